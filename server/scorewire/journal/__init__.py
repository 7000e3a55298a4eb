"""The store: one append-only log, and a node's copy of what it says."""

from scorewire.errors import BadRequest
from scorewire.journal.base import Journal


def journal_at(store: str, *, read_only: bool = False) -> Journal:
    """The journal that a `--store` value names, not yet open."""
    scheme, is_url, _ = store.partition("://")
    if not is_url:
        from scorewire.journal.sqlite import SqliteJournal

        return SqliteJournal(store, read_only=read_only)
    if scheme not in ("redis", "rediss"):
        raise BadRequest(f"A store is a file, :memory:, or a redis:// or rediss:// URL, not {scheme}://.")
    try:
        from scorewire.journal.redis import RedisJournal
    except ModuleNotFoundError as error:
        raise BadRequest('A Redis store needs the extra "redis": pip install ".[redis]".') from error
    return RedisJournal(store)
