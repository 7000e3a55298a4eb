"""A connection to Redis from a store's URL, and what to say of the server that it reaches."""

import logging
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from redis import RedisError, ResponseError
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from scorewire.errors import BadRequest

log = logging.getLogger("scorewire")

DEFAULT_PREFIX = "scorewire"
TIMEOUT_SECONDS = 2


def client_for(url: str) -> tuple[Redis, str]:
    """The client, which has opened no socket yet, and the prefix of the store's keys."""
    try:
        return _client(url)
    except (ValueError, TypeError, RedisError):
        # The error's own text could quote the password.
        raise BadRequest(
            "That is not a Redis URL such as redis://:PASSWORD@HOST:6379/0?prefix=NAME. "
            "Check its options, and percent-encode any punctuation in the password."
        ) from None


async def warn_of_data_loss(redis: Redis, name: str) -> None:
    # INFO, because hosted services often withhold CONFIG.
    try:
        info = await redis.info()
    except ResponseError:
        log.warning("%s does not say whether it keeps its data. Check that yourself", name)
        return
    if not info.get("aof_enabled"):
        log.warning("%s has no append-only file, so a crash loses matches. Set appendonly yes", name)
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        log.warning("%s may evict matches (%s). Set maxmemory-policy noeviction", name, policy)


def _client(url: str) -> tuple[Redis, str]:
    parts = urlsplit(url)
    options = dict(parse_qsl(parts.query))
    if "@" in parts.query + parts.fragment or not re.fullmatch(r"/?\d*/?", parts.path):
        raise ValueError("a password's own characters have ended the host, or the database is no number")
    if options.keys() & {"decode_responses", "protocol"}:
        raise ValueError("the form of the replies is not the user's to choose")
    prefix = options.pop("prefix", DEFAULT_PREFIX)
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
    return client, f"{prefix}:"
