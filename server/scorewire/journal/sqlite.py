"""The journal in a SQLite file, for one server.

All SQL runs on one thread, off the event loop. An ordinary commit and each read is a single statement with
a single row of output, because sqlite3 gives up the GIL for every statement and every row, and has to wait
for it again behind a busy event loop.
"""

import asyncio
import contextlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from scorewire import limits
from scorewire.errors import Unavailable
from scorewire.journal.base import PAGE, RETRY_SECONDS, Append, Journal, Overview, body_of, prepared
from scorewire.journal.listing import SHORT_PERIOD, MatchFilter, is_open_doubt, sortable
from scorewire.journal.sqlite_file import StoreFile
from scorewire.journal.sqlite_schema import MATCH_NOW, filter_columns
from scorewire.journal.worker import Worker
from scorewire.match.inputs import Delete
from scorewire.match.key_values import MARK
from scorewire.match.record import FORMAT_VERSION, Record
from scorewire.match.teams import team_key
from scorewire.model import Alert, Match, Status

T = TypeVar("T")
Statement = tuple[str, Sequence[object]]

ROWS_PER_INSERT = 140
"""A row has 7 variables, and SQLite before 3.32 allows 999."""
REMEMBERED_TIPS = 20_000
CHECKPOINT_SECONDS = 5
"""How long a write stays in the write-ahead log alone. After that, a copy of the file has it."""

# More than the cache holds, so it reaches the disk; rolled back, so it takes none of the room that it finds.
PROBE = f"""
BEGIN;
CREATE TABLE probe AS SELECT zeroblob(2500000);
ROLLBACK;
PRAGMA user_version = {FORMAT_VERSION};
"""

# As a blob, or `substr` would walk through the text character by character.
SELECT_RECORDS = """SELECT '{"position":' || position || ',' || substr(CAST(body AS BLOB), 2) AS json
    FROM records"""
SELECT_MATCHES = f"SELECT {MATCH_NOW} AS json FROM listing"
RELIST = """
INSERT INTO listing VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
    start_order = excluded.start_order, sport = excluded.sport, status = excluded.status,
    status_position = CASE status WHEN excluded.status THEN status_position ELSE excluded.status_position END,
    status_at = CASE status WHEN excluded.status THEN status_at ELSE excluded.status_at END,
    time = excluded.time, competition = excluded.competition,
    home_key = excluded.home_key, away_key = excluded.away_key
"""
EARLIER = "FROM records WHERE match_id = ? AND match_index < ?"


class SqliteJournal(Journal):
    def __init__(self, path: str, *, read_only: bool = False) -> None:
        super().__init__()
        self._read_only = read_only
        self._thread = Worker("scorewire-sqlite")
        self._held = contextlib.ExitStack()
        self._file = StoreFile(path, self._held)
        self._db: sqlite3.Connection
        self._next_checkpoint = 0.0
        self._checkpointed = 0
        """The last position that is known to be in the file itself."""
        self._tips: dict[str, str] = {}
        """The last tags of the subjects written lately. No other can have changed since it was read."""

    async def sync(self) -> None:
        """Nobody else writes here, so the follower is always up to date."""

    async def overview(self) -> Overview:
        return await self._run(self._read_overview)

    async def history(self, subject: str, after: int, until: int) -> list[Record]:
        query = f"""
            {SELECT_RECORDS} WHERE match_id = ? AND match_index > ? AND +position <= ?
            ORDER BY match_index LIMIT ?
        """
        return await self._run(lambda: self._select(Record, query, subject, after, until, PAGE))

    async def last_records(self, subjects: Sequence[str]) -> list[Record]:
        query = f"""{SELECT_RECORDS} WHERE position IN (
            SELECT (SELECT position FROM records WHERE match_id = value ORDER BY match_index DESC LIMIT 1)
            FROM json_each(?)
        )"""
        return await self._run(lambda: self._select(Record, query, msgspec.json.encode(subjects).decode()))

    async def matches(self, wanted: MatchFilter, before: int | None, limit: int) -> list[Match]:
        def read() -> list[Match]:
            count = "SELECT count(*) FROM (SELECT 1 FROM listing WHERE time >= ? AND time < ? LIMIT ?)"
            in_period = self._value(count, *wanted.period, SHORT_PERIOD + 1) if wanted.period else 0
            query, values = _page_of(wanted, before, limit, is_short_period=in_period <= SHORT_PERIOD)
            return self._select(Match, query, *values)

        return await self._run(read)

    async def team_keys(self, after: str, count: int) -> list[str]:
        query = """SELECT json_quote(key) AS json FROM (
            SELECT home_key AS key FROM listing WHERE home_key > ?
            UNION SELECT away_key FROM listing WHERE away_key > ? ORDER BY key LIMIT ?
        )"""
        return await self._run(lambda: self._select(str, query, after, after, count))

    async def restore(self, records: Sequence[Record], after: int) -> bool:
        return await self._write([("UPDATE facts SET importing = 1", ()), *_statements(records)])

    async def end_import(self) -> None:
        await self._write([("UPDATE facts SET importing = 0", ())])

    async def is_importing(self) -> bool:
        def read() -> bool:
            has_facts = self._value("PRAGMA user_version") != 1
            return has_facts and bool(self._value("SELECT importing FROM facts"))

        return await self._run(read)

    async def _scan(self, after: int, count: int) -> list[Record]:
        query = f"{SELECT_RECORDS} WHERE position > ? ORDER BY position LIMIT ?"
        return await self._run(lambda: self._select(Record, query, after, count))

    async def _finished_page(self, after: tuple[str, str], before: str) -> list[tuple[str, Match]]:
        query = f"""
            SELECT '["' || status_at || '",' || {MATCH_NOW} || ']' AS json FROM listing
            WHERE status = 'finished' AND (status_at, id) > (?, ?) AND status_at < ?
            ORDER BY status_at, id LIMIT ?
        """
        return await self._run(lambda: self._select(tuple[str, Match], query, *after, before, PAGE))

    async def _open(self) -> None:
        self._thread.start()
        self._db = await self._run(self._file.open_to_read if self._read_only else self._file.open_to_write)

    async def _close(self) -> None:
        await self._run(self._held.close)
        self._thread.stop()

    async def _commit(self, group: Sequence[Append]) -> list[bool]:
        outcomes, records, tips, roster_tag = [], list[Record](), dict[str, str](), self.roster_tag
        for append in group:
            holds = append.roster_tag in (None, roster_tag) and all(
                (tips.get(subject) or self._tips.get(subject, tag)) == tag
                for subject, tag in append.follows.items()
            )
            outcomes.append(holds)
            for record in append.records if holds else ():
                records.append(replace(record, position=self.position + len(records) + 1))
                tips[record.subject] = record.tag
                if record.changes_roster:
                    roster_tag = record.tag
        if records and not await self._write(await prepared(records, lambda: list(_statements(records)))):
            return [False] if len(group) == 1 else [(await self._commit([append]))[0] for append in group]
        for subject, tag in tips.items():
            self._tips.pop(subject, None)
            self._tips[subject] = tag
        while len(self._tips) > REMEMBERED_TIPS:
            del self._tips[next(iter(self._tips))]
        await self._deliver_all(records)
        if any(type(record.input) is Delete and record.input.reason == "removed" for record in records):
            # What a person has deleted must not linger in the write-ahead log. It is deleted in any case.
            with contextlib.suppress(Unavailable):
                await self._write([("PRAGMA wal_checkpoint(TRUNCATE)", ())])
        return outcomes

    async def _watch(self) -> None:
        """Nobody else writes to the file, so the only chore is the checkpoint."""
        await asyncio.sleep(RETRY_SECONDS)
        now, position = asyncio.get_running_loop().time(), self.position
        if position == self._checkpointed:
            self._next_checkpoint = now + CHECKPOINT_SECONDS
        elif now >= self._next_checkpoint:
            self._next_checkpoint = now + CHECKPOINT_SECONDS
            # A reader may hold some of it back, or the disk be full. The records are safe in any case.
            with contextlib.suppress(Unavailable):
                _, frames, moved = await self._run(
                    lambda: self._db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
                )
                if moved == frames:
                    self._checkpointed = position

    async def _probe(self) -> None:
        def probe() -> None:
            with self._db:
                self._db.executescript(PROBE)

        await self._run(probe)

    async def _write(self, statements: Sequence[Statement]) -> bool:
        """Run statements as one transaction. False if a record's index is taken: another append won."""

        def write() -> bool:
            try:
                with self._db:
                    if len(statements) > 1:
                        self._db.execute("BEGIN")
                    for statement in statements:
                        self._db.execute(*statement)
            except sqlite3.IntegrityError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_CONSTRAINT_UNIQUE:
                    raise
                return False
            return True

        return await self._run(write)

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await self._thread.run(work)
        except (sqlite3.Error, OSError, msgspec.DecodeError) as error:
            self._file.check_unchanged()
            raise Unavailable(
                f"The store failed: {error}. Check its folder, its disk and its space."
            ) from error

    def _select(self, kind: type[T], query: str, *parameters: object) -> list[T]:
        as_bytes = f"SELECT CAST(group_concat(json) AS BLOB) FROM ({query})"
        (found,) = self._db.execute(as_bytes, parameters).fetchone()
        self._file.check_unchanged()
        return msgspec.json.decode(b"[%b]" % (found or b""), type=list[kind])  # type: ignore[valid-type]

    def _value(self, query: str, *parameters: object) -> int:
        return int(self._db.execute(query, parameters).fetchone()[0])

    def _read_overview(self) -> Overview:
        def latest(where: str, count: int) -> list[Record]:
            return self._select(
                Record, f"{SELECT_RECORDS} WHERE {where} ORDER BY position DESC LIMIT ?", count
            )

        def listed(status: str, count: int = -1) -> list[Match]:
            query = f"{SELECT_MATCHES} WHERE status = ? ORDER BY status_position DESC LIMIT ?"
            return self._select(Match, query, status, count)[::-1]

        last = latest("true", 1)
        with_alerts = latest("position IN with_alerts", 2 * limits.RECENT_ALERTS)
        key_values = f"{SELECT_RECORDS} WHERE match_id >= ? AND match_id < ?"
        return Overview(
            position=last[0].position if last else 0,
            tag=last[0].tag if last else "",
            roster_tag="".join(record.tag for record in latest("changes_roster", 1)),
            last_start_order=self._value("SELECT last_start_order FROM facts"),
            live=listed("live"),
            finished=listed("finished", limits.RECENTLY_FINISHED),
            anomalies=[
                a for r in latest("has_anomalies", limits.RECENT_ANOMALIES)[::-1] for a in r.anomalies
            ],
            scheduled=listed("scheduled"),
            key_values=self._select(Record, key_values, MARK, chr(ord(MARK) + 1)),
            alerts=[alert for record in with_alerts[::-1] for alert in record.alerts]
            + self._select(Alert, "SELECT json FROM doubts"),
        )


def _page_of(wanted: MatchFilter, before: int | None, limit: int, *, is_short_period: bool) -> Statement:
    """The query for a page of matches. It names only the conditions that are given."""
    team = None if wanted.team is None else team_key(wanted.team)
    # A plus keeps SQLite from a column's index, where that would have most of the store sorted.
    status = "+status" if Status.FINISHED in wanted.statuses else "status"
    time = "time" if is_short_period else "+time"
    conditions: dict[str, Sequence[object]] = {
        f"{status} IN ({','.join('?' * len(wanted.statuses))})": wanted.statuses,
        "sport = ?": [wanted.sport],
        "competition = ?": [wanted.competition],
        "(home_key = ? OR away_key = ?)": [team, team],
        f"{time} >= ? AND {time} < ?": wanted.period or [None],
        "start_order < ?": [before],
    }
    given = {condition: values for condition, values in conditions.items() if None not in values}
    page = (
        f"SELECT id, start_order FROM listing WHERE {' AND '.join(given)} ORDER BY start_order DESC LIMIT ?"
    )
    query = f"SELECT {MATCH_NOW} AS json FROM ({page}) AS listing ORDER BY start_order DESC"
    return query, [*(value for values in given.values() for value in values), limit]


def _statements(records: Sequence[Record]) -> Iterator[Statement]:
    """The statements that store records, each at its position."""
    for start in range(0, len(records), ROWS_PER_INSERT):
        rows = records[start : start + ROWS_PER_INSERT]
        values: list[object] = []
        for record in rows:
            flags = record.match is not None, record.changes_roster, bool(record.anomalies)
            values += record.position, record.subject, record.index, *flags, body_of(record).decode()
        # With the default, ABORT, SQLite would keep a copy of each page for undoing this statement alone.
        yield "INSERT OR ROLLBACK INTO records VALUES " + ",".join(["(?,?,?,?,?,?,?)"] * len(rows)), values
    for record in records:
        if record.alerts:
            yield from _index_alerts(record)
        if record.erases and record.index > 1:
            yield from _erase_before(record)
        if record.changes_roster:
            yield from _relist(record)


def _index_alerts(record: Record) -> Iterator[Statement]:
    yield "INSERT INTO with_alerts VALUES (?)", (record.position,)
    for alert in record.alerts:
        if is_open_doubt(alert):
            text = msgspec.json.encode(alert).decode()
            yield "REPLACE INTO doubts VALUES (?, ?, ?)", (record.subject, alert.id, text)
        else:
            yield "DELETE FROM doubts WHERE match_id = ? AND alert_id = ?", (record.subject, alert.id)


def _erase_before(record: Record) -> Iterator[Statement]:
    earlier = record.subject, record.index
    yield f"DELETE FROM with_alerts WHERE position IN (SELECT position {EARLIER})", earlier
    if isinstance(record.input, Delete) and record.input.reason == "removed":
        # Deleting moves rows between pages, and leaves copies of them that secure_delete misses.
        blank = "printf('%*s', length(CAST(body AS BLOB)), '')"
        yield f"UPDATE records SET body = {blank} WHERE position IN (SELECT position {EARLIER})", earlier
    yield f"DELETE {EARLIER}", earlier
    yield "DELETE FROM listing WHERE id = ?", (record.subject,)
    yield "DELETE FROM doubts WHERE match_id = ?", (record.subject,)


def _relist(record: Record) -> Iterator[Statement]:
    if (match := record.match) is not None:
        start_order, status = match.start_order, (match.status, record.position, sortable(record.at))
        yield RELIST, (match.id, start_order, match.sport, *status, *filter_columns(match))
    else:
        assert isinstance(record.input, Delete)
        start_order = record.input.start_order
    yield "UPDATE facts SET last_start_order = max(last_start_order, ?)", (start_order,)
