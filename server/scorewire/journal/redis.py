"""The journal in Redis or Valkey, shared by any number of nodes. Its operations are in redis.lua.

Keys, after the prefix:

    log                  stream: the nth record has the id n-1, and the fields `tag` and `record`
    match:ID             list: the positions of a match's records
    tips, matches        hashes, by match id: the tag of its last record, and its state
    list:STATUS:SPORT    sorted sets: match ids by start order
    finished, anomalies  the recently finished, and the positions of the recent records with anomalies
    meta                 hash: the format version, the roster's tag and the last start order

A node gets all records through one operation, `commit`, which first checks that Redis still holds the
last record that the node saw. So a node never skips a record, and never builds on a history that is lost.
"""

import asyncio
import contextlib
import logging
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec
from redis import ReadOnlyError, RedisError, ResponseError
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from scorewire import limits
from scorewire.errors import BadRequest, Unavailable
from scorewire.journal.base import PAGE, Append, Journal, Overview, check_format
from scorewire.match.record import FORMAT_VERSION, Record, encode_record
from scorewire.model import Match, Sport, Status

log = logging.getLogger("scorewire")

DEFAULT_PREFIX = "scorewire"
TIMEOUT_SECONDS = 2
LONGEST_BLOCK_SECONDS = 1
READERS = 8
"""Connections for reads, however many viewers ask at once."""

_decode_records = msgspec.json.Decoder(list[Record]).decode
_decode_matches = msgspec.json.Decoder(list[Match]).decode


class RedisJournal(Journal):
    def __init__(self, url: str) -> None:
        super().__init__()
        try:
            self._redis, self._prefix = _client(url)
        except (ValueError, TypeError, RedisError):
            # The error's own text could quote the password.
            raise BadRequest(
                "That is not a Redis URL such as redis://:PASSWORD@HOST:6379/0?prefix=NAME. "
                "Check its options, and percent-encode any punctuation in the password."
            ) from None
        options = self._redis.connection_pool.connection_kwargs
        self._name = f"Redis at {options.get('host', 'localhost')}:{options.get('port', 6379)}"
        # A read that blocked for longer than the socket's timeout would look like an outage.
        self._block_ms = max(1, int(1000 * min(LONGEST_BLOCK_SECONDS, options["socket_timeout"] / 4)))
        self._script = self._redis.register_script(files(__package__).joinpath("redis.lua").read_text())
        self._readers = asyncio.Semaphore(READERS)
        self._lost = False

    async def overview(self) -> Overview:
        version, position, tag, roster_tag, last_start_order, live, finished, records = await self._call(
            "overview", {"sports": list(Sport)}
        )
        check_format(version, f"The store in {self._name}")
        return Overview(
            position,
            tag.decode(),
            roster_tag.decode(),
            last_start_order,
            _decode_matches(live),
            _decode_matches(finished),
            [anomaly for record in _decode_records(records) for anomaly in record.anomalies],
        )

    async def history(self, match_id: str, after: int, until: int) -> list[Record]:
        async with self._readers:
            page = await self._call("history", {"match_id": match_id, "after": after, "until": until})
        if page is None:
            raise Unavailable(
                "The store has lost history, and this node is about to start afresh. Try again."
            )
        return _decode_records(page)

    async def scan(self, after: int) -> list[Record]:
        return _decode_records(await self._call("scan", {"after": after}))

    async def matches(
        self, status: str | None, sport: str | None, before: int | None, limit: int
    ) -> list[Match]:
        query = {
            "statuses": [status] if status else [Status.LIVE, Status.FINISHED],
            "sports": [sport] if sport else list(Sport),
            "before": "+inf" if before is None else f"({before}",
            "limit": limit,
        }
        async with self._readers:
            found = _decode_matches(await self._call("matches", query))
        return sorted(found, key=lambda match: match.start_order, reverse=True)[:limit]

    async def _open(self) -> None:
        with self._reaching_redis():
            version = await self._redis.hget(f"{self._prefix}meta", "format")
            check_format(int(version or 0), f"The store in {self._name}")
            await self._warn_of_data_loss()

    async def _close(self) -> None:
        await self._redis.aclose()

    async def _commit(self, group: Sequence[Append]) -> list[bool]:
        arguments = {
            "appends": [_described(append) for append in group],
            "format": FORMAT_VERSION,
            "recent_anomalies": limits.RECENT_ANOMALIES,
            "recently_finished": limits.RECENTLY_FINISHED,
        }
        bodies = [encode_record(record) for append in group for record in append.records]
        found: set[str] = set()
        while not self._lost and (reply := await self._call("commit", arguments, *bodies)) is not None:
            for record in _decode_records(reply[0]):
                found.add(record.tag)
                self._deliver(record)
            if len(reply) > 1:
                for append, stored in zip(group, reply[1], strict=True):
                    for record in append.records if stored else ():
                        self._deliver(record)
                # If a reply was lost, the second try finds our own records among those that we missed.
                return [
                    bool(stored) or a.records[0].tag in found
                    for a, stored in zip(group, reply[1], strict=True)
                ]
        await self._start_afresh()
        return [False] * len(group)

    async def _start_afresh(self) -> None:
        if not self._lost:
            log.error("%s has lost records that this node had. Viewers get a new snapshot", self._name)
        # Stays set if Redis goes away again, since the follower is then of neither history.
        self._lost = True
        await self._start_follower()
        self._lost = False

    async def _watch(self) -> None:
        """The blocking read is only a doorbell. Its timing out also has the history checked."""
        asked = self.position
        with self._reaching_redis():
            await self._redis.xread({f"{self._prefix}log": f"{asked}-1"}, 1, self._block_ms)
        # Our own record rings too, often before its commit is answered, and a commit brings all the news.
        await self._idle.wait()
        if self.position == asked:
            await self.sync()

    async def _probe(self) -> None:
        """This changes nothing, yet a Redis that is full, read-only or unable to save refuses it."""
        with self._reaching_redis():
            await self._redis.setrange(f"{self._prefix}probe", 0, "")

    async def _call(self, operation: str, arguments: dict[str, Any], *bodies: bytes) -> Any:
        known = {"position": self.position, "tag": self.tag, "page": PAGE}
        with self._reaching_redis():
            return await self._script(
                args=[self._prefix, operation, msgspec.json.encode(arguments | known), *bodies]
            )

    @contextlib.contextmanager
    def _reaching_redis(self) -> Iterator[None]:
        try:
            yield
        except (RedisError, OSError) as error:
            raise Unavailable(f"{self._name} failed: {str(error).rstrip('.')}.") from error

    async def _warn_of_data_loss(self) -> None:
        # INFO, because hosted services often withhold CONFIG.
        try:
            info = await self._redis.info()
        except ResponseError:
            log.warning("%s does not say whether it keeps its data. Check that yourself", self._name)
            return
        if not info.get("aof_enabled"):
            log.warning(
                "%s has no append-only file, so a crash loses matches. Set appendonly yes", self._name
            )
        if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
            log.warning("%s may evict matches (%s). Set maxmemory-policy noeviction", self._name, policy)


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
        # After a failover, the old connection leads to a replica, and a new one to the new primary.
        retry_on_error=[ReadOnlyError],
        # Protocol 3 sends the password with HELLO, and a server that lacks that command quotes it back.
        protocol=2,
    )
    # Opens no socket. An unknown option would otherwise be found only at the first call.
    client.connection_pool.make_connection()  # type: ignore[no-untyped-call]
    return client, f"{prefix}:"


def _described(append: Append) -> dict[str, Any]:
    """What the script needs to know, so that it never has to parse a record."""
    described: dict[str, Any] = {
        "match_id": append.records[0].subject,
        "follows": append.follows,
        "entries": [],
    }
    if append.roster_tag is not None:
        described["roster_tag"] = append.roster_tag
    latest = None
    for record in append.records:
        entry: dict[str, Any] = {"tag": record.tag, "has_anomalies": bool(record.anomalies)}
        if (match := record.match) is not None:
            latest = match
            if record.changes_roster:
                entry["listing"] = {
                    "sport": match.sport,
                    "status": match.status,
                    "start_order": match.start_order,
                }
        described["entries"].append(entry)
    if latest is not None:
        described["summary"] = msgspec.json.encode(latest).decode()
    return described
