"""The journal in Redis or Valkey, shared by any number of nodes. Its operations are in redis.lua.

Keys, after the prefix:

    records                stream: the record at position n has the id n-1, and the fields `tag` and `record`
    deletions              stream: the same, for the records of deleted matches
    log                    string: where format 1 had its records, so that its nodes can do nothing here
    match:SUBJECT          list: the positions of a match's or a key's records
    tips, matches          hashes: the tag of each subject's last record, and each match's state
    index, indexed         sorted set that finds matches (see redis_index.py), and hash of each one's members
    by-finish, finish-of   sorted set of "TIME ID", and hash of those times: the finished matches
    finished               sorted set: the recently finished
    anomalies, alerts      lists: the positions of the recent records that have any
    doubts                 sorted set of "MATCH ID JSON": the open alerts that put a result at stake
    registers, epochs      hash and sorted set: where each key's and each epoch's record is
    meta                   hash: the format, the last position and start order, and the roster's tag

A node gets all records through one operation, `commit`, which first checks the format, and that Redis still
holds the history that the node saw. So a node never skips a record, and never builds on a lost history.
"""

import asyncio
import contextlib
import logging
import re
import ssl
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from importlib.resources import files
from typing import Any

import msgspec
from msgspec.structs import replace
from redis import ReadOnlyError, RedisError, ResponseError
from redis.exceptions import ClusterCrossSlotError

from scorewire import limits
from scorewire.errors import Unavailable
from scorewire.journal.base import PAGE, Append, Journal, Overview, body_of, check_format, prepared
from scorewire.journal.listing import SHORT_PERIOD, MatchFilter, is_open_doubt, sortable
from scorewire.journal.redis_client import redis_store_at, require_durable
from scorewire.journal.redis_index import Range, label_ranges, members_of, time_range
from scorewire.match.inputs import Delete
from scorewire.match.key_values import Epoch
from scorewire.match.record import FORMAT_VERSION, Record
from scorewire.model import Alert, Match, Sport, Status

log = logging.getLogger("scorewire")

LONGEST_BLOCK_SECONDS = 1
PROBE_SECONDS = 1
"""How often a node that writes nothing asks whether it could."""
READERS = 8
"""Connections for reads, however many viewers ask at once."""

STREAMS = ["records", "deletions"]
SYNC_KEYS = [*STREAMS, "log", "meta", "epochs", "probe"]
PLAY_KEYS = [*SYNC_KEYS, "tips", "matches", "anomalies", "alerts", "doubts"]
ALL_KEYS = [*PLAY_KEYS, "index", "indexed", "finished", "by-finish", "finish-of", "registers"]
OLD_KEYS = [f"list:{status}:{sport}" for status in Status for sport in Sport]
"""What formats 1 and 2 had in place of `index`."""
_IS_A_REPLICA = re.compile(r"READONLY|MASTERDOWN|Link with MASTER")
"""A replica's errors. Before Redis 7, they come wrapped in a script's error."""

_decode_records = msgspec.json.Decoder(list[Record]).decode
_decode_matches = msgspec.json.Decoder(list[Match]).decode


class RedisJournal(Journal):
    def __init__(self, url: str, *, read_only: bool = False) -> None:
        super().__init__()
        self._redis, self._prefix, self._lossy = redis_store_at(url)
        self._read_only = read_only
        options = self._redis.connection_pool.connection_kwargs
        self._name = f"Redis at {options.get('host', 'localhost')}:{options.get('port', 6379)}"
        # A read that blocked for longer than the socket's timeout would look like an outage.
        self._block_ms = max(1, int(1000 * min(LONGEST_BLOCK_SECONDS, options["socket_timeout"] / 4)))
        self._script = self._redis.register_script(_script_text(read_only))
        self._keys = {key: (self._prefix + key).encode() for key in ALL_KEYS + OLD_KEYS}
        self._readers = asyncio.Semaphore(READERS)
        self._lost = False
        self._probed_at = 0.0

    async def overview(self) -> Overview:
        position, tag, roster_tag, last_start_order, *documents, doubts = await self._call("overview", {})
        live, finished, scheduled = map(_decode_matches, documents[:3])
        with_anomalies, key_values, with_alerts = map(_decode_records, documents[3:])
        anomalies = [anomaly for record in with_anomalies for anomaly in record.anomalies]
        alerts = [alert for record in with_alerts for alert in record.alerts]
        alerts += msgspec.json.decode(doubts, type=list[Alert])
        known = position, tag.decode(), roster_tag.decode(), last_start_order
        return Overview(*known, live, finished, anomalies, scheduled, key_values, alerts)

    async def history(self, subject: str, after: int, until: int) -> list[Record]:
        query = {"subject": subject, "after": after, "until": until}
        return _decode_records(await self._read("history", query, [subject]))

    async def last_records(self, subjects: Sequence[str]) -> list[Record]:
        return _decode_records(await self._read("last_records", {"subjects": subjects}, subjects))

    async def matches(self, wanted: MatchFilter, before: int | None, limit: int) -> list[Match]:
        ranges, enough = label_ranges(wanted, before), limit
        if wanted.period and wanted.team is None and wanted.competition is None:
            period = time_range(*wanted.period)
            if (count := await self._read("count", {"range": period})) <= SHORT_PERIOD:
                ranges, enough = [period], count + 1
        found: dict[str, Match] = {}
        for members in ranges:
            goal = len(found) + enough
            async for page in self._walk(members):
                earlier = (match for match in page if before is None or match.start_order < before)
                found |= {match.id: match for match in earlier if wanted.admits(match)}
                if len(found) >= goal:
                    break
        return sorted(found.values(), key=lambda match: match.start_order, reverse=True)[:limit]

    async def team_keys(self, after: str, count: int) -> list[str]:
        return [key.decode() for key in await self._read("team_keys", {"after": after, "count": count})]

    async def restore(self, records: Sequence[Record], after: int) -> bool:
        entries = [
            entry | {"position": r.position} for entry, r in zip(_entries(records), records, strict=True)
        ]
        query = {"after": after, "entries": entries}
        return bool(await self._call("restore", query, {r.subject for r in records}, map(body_of, records)))

    async def end_import(self) -> None:
        with self._reaching_redis():
            await self._redis.hdel(f"{self._prefix}meta", "importing")

    async def is_importing(self) -> bool:
        with self._reaching_redis():
            return bool(await self._redis.hexists(f"{self._prefix}meta", "importing"))

    async def _scan(self, after: int, count: int) -> list[Record]:
        return _decode_records(await self._read("scan", {"after": after, "count": count}))

    async def _finished_page(self, after: tuple[str, str], before: str) -> list[tuple[str, Match]]:
        page = await self._read("finished", {"after": "({} {}".format(*after), "before": f"({before}"})
        return msgspec.json.decode(page, type=list[tuple[str, Match]])

    async def _walk(self, members: Range) -> AsyncIterator[list[Match]]:
        """The matches of a range of the index, from the top, in pages that do not hold Redis up."""
        while True:
            page, *last = await self._read("walk", {"range": members})
            yield _decode_matches(page)
            if not last:
                return
            members = f"({last[0].decode()}", members[1]

    async def _open(self) -> None:
        await self._require_durable()
        await self._migrate()

    async def _require_durable(self) -> None:
        if not (self._lossy or self._read_only):
            with self._reaching_redis():
                await require_durable(self._redis, self._name)

    async def _close(self) -> None:
        await self._redis.aclose()

    async def _migrate(self) -> None:
        """Rebuild an older format's indexes. Any node finishes this, and none writes until it is done."""
        version, is_unfinished = await self._call("migrate", {})
        check_format(version, f"The store in {self._name}")
        if self._read_only or not is_unfinished:
            return
        log.info("Migrating the store in %s", self._name)
        cursor = None
        while cursor != 0:
            with self._reaching_redis():
                cursor, summaries = await self._redis.hscan(f"{self._prefix}matches", cursor or 0, count=PAGE)
            matches = _decode_matches(b"[%b]" % b",".join(summaries.values()))  # type: ignore[arg-type, union-attr]
            entries = [{"subject": m.id, "status": m.status, "members": members_of(m)} for m in matches]
            await self._call("reindex", {"entries": entries}, [match.id for match in matches])
        await self._call("end_migration", {"old_keys": OLD_KEYS}, shared_keys=ALL_KEYS + OLD_KEYS)
        log.info("Migrated the store in %s to format %s", self._name, FORMAT_VERSION)

    async def _commit(self, group: Sequence[Append]) -> list[bool]:
        if group and not self.available:
            await self._require_durable()
        records = [record for append in group for record in append.records]
        subjects = {record.subject for record in records}
        appends, bodies = await prepared(
            records, lambda: (list(map(_query_of, group)), list(map(body_of, records)))
        )
        found: set[str] = set()
        while not self._lost:
            query = {"appends": appends, **self._last_seen()}
            if (reply := await self._call("commit", query, subjects, bodies, _keys_for(records))) is None:
                break
            for record in _decode_records(reply[0]):
                found.add(record.tag)
                self._deliver(record)
            if len(reply) > 1:
                outcomes = list(zip(group, reply[1], strict=True))
                for append, first in outcomes:
                    placed = enumerate(append.records if first else (), first)
                    await self._deliver_all([replace(record, position=at) for at, record in placed])
                # If a reply was lost, the second try finds our own records among those that we missed.
                return [bool(first) or append.records[0].tag in found for append, first in outcomes]
        await self._start_afresh()
        return [False] * len(group)

    async def _start_afresh(self) -> None:
        if not self._lost:
            log.error("%s has lost records that this node had. Viewers get a new snapshot", self._name)
        # Stays set if Redis goes away again, since the follower is then of neither history.
        self._lost = True
        await self._open()  # It may have come back with other settings, or from a backup of an older format.
        await self._start_follower()
        self._lost = False

    async def _watch(self) -> None:
        """Block until the log grows, and then sync. A timeout syncs too, which checks the history."""
        asked = self.position
        with self._reaching_redis():
            await self._redis.xread({self._prefix + key: f"{asked}-1" for key in STREAMS}, 1, self._block_ms)
        # Our own record also ends the wait, often before its commit returns with all new records.
        await self._idle.wait()
        if self.position == asked:
            await self.sync()
        if (now := asyncio.get_running_loop().time()) > self._probed_at + PROBE_SECONDS / 2:
            self._probed_at = now
            await self._probe()

    async def _probe(self) -> None:
        """An empty write. A Redis that is full, read-only or unable to save refuses it."""
        if not self.available:
            await self._require_durable()  # It may have restarted, with other settings.
        with self._reaching_redis():
            try:
                await self._redis.setrange(f"{self._prefix}probe", 0, "")
            except ResponseError as error:
                await self._leave_if_replica(error)
                await self._redis.setrange(f"{self._prefix}probe", 0, "")

    def _last_seen(self) -> dict[str, object]:
        """What the script needs to check that it has our history. An export has none to lose."""
        if self._read_only:
            return {}
        return {"position": self.position, "tag": self.tag, "epoch": self.epochs.at(self.position)}

    async def _read(self, operation: str, query: dict[str, Any], subjects: Iterable[str] = ()) -> Any:
        async with self._readers:
            for _ in range(2):
                reply = await self._call(operation, query | self._last_seen(), subjects)
                if reply is not None:
                    return reply
                # The connection may still lead to a primary that the others have left.
                await self._redis.connection_pool.disconnect(inuse_connections=False)
        raise Unavailable("The store has lost history, and this node is about to start afresh. Try again.")

    async def _call(
        self,
        operation: str,
        query: dict[str, Any],
        subjects: Iterable[str] = (),
        bodies: Iterable[bytes] = (),
        shared_keys: Iterable[str] = ALL_KEYS,
    ) -> Any:
        keys = [self._keys[key] for key in shared_keys]
        keys += (f"{self._prefix}match:{subject}".encode() for subject in subjects)
        args: list[str | bytes] = [self._prefix, operation, msgspec.json.encode(query), *bodies]
        with self._reaching_redis():
            try:
                return await self._script(keys, args)
            except ResponseError as error:
                await self._leave_if_replica(error)
                return await self._script(keys, args)

    async def _leave_if_replica(self, error: ResponseError) -> None:
        """After a failover, the old connections lead to a replica, and new ones to the new primary."""
        if not isinstance(error, ReadOnlyError) and not _IS_A_REPLICA.search(str(error)):
            raise error
        await self._redis.connection_pool.disconnect(inuse_connections=False)

    @contextlib.contextmanager
    def _reaching_redis(self) -> Iterator[None]:
        try:
            yield
        except ClusterCrossSlotError as error:
            raise Unavailable(
                f"{self._name} is a cluster, where a store's keys must share a slot. "
                "Put the URL's prefix in braces, as in ?prefix={scorewire}."
            ) from error
        except (RedisError, OSError) as error:
            message = f"{self._name} failed: {str(error).rstrip('.')}."
            if isinstance(error.__context__, ssl.SSLCertVerificationError):
                message += (
                    " If it signs its own certificate, set SCOREWIRE_REDIS_OPTIONS to ssl_ca_certs=FILE "
                    "or, to go without the check, to ssl_cert_reqs=none."
                )
            raise Unavailable(message) from error


def _script_text(read_only: bool) -> str:
    constants = {
        "FORMAT": FORMAT_VERSION,
        "PAGE": PAGE,
        "RECENT_ANOMALIES": limits.RECENT_ANOMALIES,
        "RECENT_ALERTS": 2 * limits.RECENT_ALERTS,
        "RECENTLY_FINISHED": limits.RECENTLY_FINISHED,
        "READ_ONLY": read_only,
    }
    values = msgspec.json.encode(list(constants.values())).decode()[1:-1]
    # On the file's first line, so that Redis's errors give the file's own line numbers.
    return f"local {', '.join(constants)} = {values} {files(__package__).joinpath('redis.lua').read_text()}"


def _keys_for(records: Sequence[Record]) -> list[str]:
    """The keys that a commit may use. Each that is declared costs Redis time, used or not."""
    if any(record.changes_roster or record.is_key_value for record in records):
        return ALL_KEYS
    return PLAY_KEYS if records else SYNC_KEYS


def _query_of(append: Append) -> dict[str, Any]:
    roster_tag = append.roster_tag is not None and append.roster_tag
    return {"follows": append.follows, "roster_tag": roster_tag, "entries": _entries(append.records)}


def _entries(records: Sequence[Record]) -> list[dict[str, Any]]:
    """What the script needs to know of each record, so that it never has to parse one."""
    entries: list[dict[str, Any]] = []
    tips: dict[str, dict[str, Any]] = {}
    summaries: dict[str, tuple[dict[str, Any], Match]] = {}
    for record in records:
        flags = {
            "has_anomalies": record.anomalies,
            "erases": record.erases,
            "is_key_value": record.is_key_value,
            "is_epoch": isinstance(record.input, Epoch),
        }
        entry: dict[str, Any] = {"subject": record.subject, "tag": record.tag}
        entry |= {name: True for name, value in flags.items() if value}
        if record.alerts:
            entry["alerts"] = [
                (alert.id, is_open_doubt(alert) and msgspec.json.encode(alert).decode())
                for alert in record.alerts
            ]
        if (match := record.match) is not None:
            summaries[record.subject] = entry, match
            if record.changes_roster:
                entry |= {"status": match.status, "start_order": match.start_order}
                entry |= {"members": members_of(match), "at": sortable(record.at)}
        elif isinstance(record.input, Delete):
            entry["start_order"] = record.input.start_order
        entries.append(entry)
        tips[record.subject] = entry
    for entry in tips.values():
        entry["is_tip"] = True
    for entry, match in summaries.values():
        entry["summary"] = msgspec.json.encode(match).decode()
    return entries
