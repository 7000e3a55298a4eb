"""The store: one append-only log, and a node's copy of what it says."""

import re

from scorewire.errors import BadRequest
from scorewire.journal.base import Journal

_MEANT_AS_A_URL = re.compile(r"://|^rediss?:|:\d+(/\d*)?$")
"""Taken for a file, `localhost:6379` would give each node a store of its own."""


def journal_at(store: str, *, read_only: bool = False) -> Journal:
    """The journal that a `--store` value names, not yet open."""
    if not _MEANT_AS_A_URL.search(store):
        from scorewire.journal.sqlite import SqliteJournal

        return SqliteJournal(store, read_only=read_only)
    if not store.startswith(("redis://", "rediss://")):
        raise BadRequest("A store is a file, :memory:, or a URL such as redis://HOST:6379 or rediss://HOST.")
    try:
        from scorewire.journal.redis import RedisJournal
    except ModuleNotFoundError as error:
        raise BadRequest('A Redis store needs the extra "redis": pip install ".[redis]".') from error
    return RedisJournal(store, read_only=read_only)
