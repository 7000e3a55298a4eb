"""A connection to Redis from a store's URL, and whether the server that it reaches keeps its data."""

import logging
import re
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec
from redis import RedisError, ResponseError
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from scorewire.errors import BadRequest, Unavailable

log = logging.getLogger("scorewire")

DEFAULT_PREFIX = "scorewire"
TIMEOUT_SECONDS = 2
_OR_ACCEPT = "To accept the risk, add lossy=true to the options of its URL."


class RedisStore(NamedTuple):
    client: Redis
    """A client that has opened no socket yet."""
    prefix: str
    """The start of each of the store's keys."""
    lossy: bool
    """The user accepts a Redis that can lose matches."""


def redis_store_at(url: str) -> RedisStore:
    try:
        return _parse(url)
    except (ValueError, TypeError, RedisError, msgspec.ValidationError):
        # The error's own text could quote the password.
        raise BadRequest(
            "That is not a Redis URL such as redis://:PASSWORD@HOST:6379/0?prefix=NAME. "
            "Check its options, and percent-encode any punctuation in the password."
        ) from None


async def require_durable(redis: Redis, name: str) -> None:
    """Refuse a Redis that can lose matches. One that only syncs its file too seldom is set right."""
    # INFO, because hosted services often withhold CONFIG.
    try:
        info = await redis.info()
    except ResponseError:
        raise Unavailable(
            f"{name} does not say whether it keeps its data. Allow this user the command INFO. {_OR_ACCEPT}"
        ) from None
    faults, mends = [], []
    if not info.get("aof_enabled"):
        faults.append("has no append-only file, so a crash would lose matches")
        mends += ["`appendonly yes`", "`appendfsync always`"]
    # The `volatile-*` policies take only keys with a time to live, and ours have none.
    if (policy := info.get("maxmemory_policy", "")).startswith("allkeys"):
        faults.append(f"may evict matches ({policy})")
        mends.append("`maxmemory-policy noeviction`")
    if not faults and not await _syncs_each_write(redis, name):
        faults.append("acknowledges writes that are not yet on its disk")
        mends.append("`appendfsync always`")
    if faults:
        raise Unavailable(
            f"{name} {', and '.join(faults)}. Set {' and '.join(mends)} in its configuration. {_OR_ACCEPT}"
        )


async def _syncs_each_write(redis: Redis, name: str) -> bool:
    """Turn `appendfsync always` on. With Redis's default, a power cut loses the last second or two."""
    try:
        policy = (await redis.config_get("appendfsync")).get("appendfsync", "always")
    except ResponseError:
        return True  # A hosted service: its users can neither see this setting nor choose it.
    if policy != "always":
        try:
            await redis.config_set("appendfsync", "always")
        except ResponseError:
            return False
        log.info("%s had `appendfsync %s`. It is now `always`, so that it loses no write", name, policy)
    return True


def _parse(url: str) -> RedisStore:
    parts = urlsplit(url)
    options = dict(parse_qsl(parts.query))
    if "@" in parts.query + parts.fragment or not re.fullmatch(r"/?\d*/?", parts.path):
        raise ValueError("a password's own characters have ended the host, or the database is no number")
    if options.keys() & {"decode_responses", "protocol"}:
        raise ValueError("the form of the replies is not the user's to choose")
    prefix = options.pop("prefix", DEFAULT_PREFIX)
    lossy = msgspec.convert(options.pop("lossy", "false"), bool, strict=False)
    client = Redis.from_url(
        parts._replace(query=urlencode(options)).geturl(),
        socket_timeout=TIMEOUT_SECONDS,
        socket_connect_timeout=TIMEOUT_SECONDS,
        # One more try gets past a connection that died while idle. It is safe: appends are conditional.
        retry=Retry(NoBackoff(), 1),
        # Protocol 3 sends the password with HELLO, and a server that lacks that command quotes it back.
        protocol=2,
    )
    # Opens no socket. An unknown option would otherwise be found only at the first call.
    client.connection_pool.make_connection()  # type: ignore[no-untyped-call]
    return RedisStore(client, f"{prefix}:", lossy)
