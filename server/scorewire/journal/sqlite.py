"""The journal in a SQLite file, for one server.

All SQL runs on one thread, off the event loop. Each commit and each read is a single statement with a
single row of output, because sqlite3 gives up the GIL for every statement and every row, and has to wait
for it again behind a busy event loop.
"""

import asyncio
import contextlib
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import filelock
import msgspec

from scorewire import limits
from scorewire.errors import Unavailable
from scorewire.journal.base import PAGE, RETRY_SECONDS, Append, Journal, Overview, check_format
from scorewire.match.record import FORMAT_VERSION, Record, encode_record
from scorewire.model import Match

T = TypeVar("T")

MEMORY = ":memory:"
APPLICATION_ID = int.from_bytes(b"SCRW")

SCHEMA = f"""
BEGIN;
CREATE TABLE records (
    position INTEGER PRIMARY KEY,
    match_id TEXT NOT NULL,
    match_index INTEGER NOT NULL,
    is_update INTEGER NOT NULL,
    changes_roster INTEGER NOT NULL,
    has_anomalies INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (match_id, match_index)
);
CREATE INDEX records_with_anomalies ON records (position) WHERE has_anomalies;
CREATE INDEX records_of_roster ON records (position) WHERE changes_roster;

CREATE TABLE matches (
    start_order INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    sport TEXT NOT NULL,
    status TEXT NOT NULL,
    status_position INTEGER NOT NULL
);
CREATE INDEX matches_by_status ON matches (status, status_position);

CREATE TRIGGER list_match AFTER INSERT ON records WHEN NEW.changes_roster BEGIN
    INSERT INTO matches VALUES (
        json_extract(NEW.body, '$.match.start_order'),
        NEW.match_id,
        json_extract(NEW.body, '$.match.sport'),
        json_extract(NEW.body, '$.match.status'),
        NEW.position
    )
    ON CONFLICT (start_order) DO UPDATE
    SET status = excluded.status, status_position = excluded.status_position
    WHERE status != excluded.status;
END;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""

# More than the cache holds, so it reaches the disk; rolled back, so it takes none of the room that it finds.
PROBE = f"""
BEGIN;
CREATE TABLE probe AS SELECT zeroblob(2500000);
ROLLBACK;
PRAGMA user_version = {FORMAT_VERSION};
"""

SELECT_MATCHES = """
SELECT (
    SELECT json_extract(body, '$.match') FROM records
    WHERE match_id = matches.id AND is_update ORDER BY match_index DESC LIMIT 1
) AS body FROM matches
"""


class SqliteJournal(Journal):
    def __init__(self, path: str, *, read_only: bool = False) -> None:
        super().__init__()
        self._name = path
        self._read_only = read_only
        self._thread = ThreadPoolExecutor(1, "scorewire-sqlite")
        self._held = contextlib.ExitStack()
        self._db: sqlite3.Connection

    async def sync(self) -> None:
        """Nobody else writes here, so the follower is always up to date."""

    async def overview(self) -> Overview:
        return await self._run(self._read_overview)

    async def history(self, match_id: str, after: int, until: int) -> list[Record]:
        query = """
            SELECT body FROM records WHERE match_id = ? AND match_index > ? AND +position <= ?
            ORDER BY match_index LIMIT ?
        """
        return await self._run(lambda: self._select(Record, query, match_id, after, until, PAGE))

    async def scan(self, after: int) -> list[Record]:
        query = "SELECT body FROM records WHERE position > ? ORDER BY position LIMIT ?"
        return await self._run(lambda: self._select(Record, query, after, PAGE))

    async def matches(
        self, status: str | None, sport: str | None, before: int | None, limit: int
    ) -> list[Match]:
        query = f"""
            {SELECT_MATCHES} WHERE status = coalesce(?, status) AND sport = coalesce(?, sport)
            AND start_order < coalesce(?, 1 << 62) ORDER BY start_order DESC LIMIT ?
        """
        return await self._run(lambda: self._select(Match, query, status, sport, before, limit))

    async def _open(self) -> None:
        await self._run(self._connect)

    async def _close(self) -> None:
        await self._run(self._held.close)
        self._thread.shutdown()

    async def _commit(self, group: Sequence[Append]) -> list[bool]:
        if self._roster_holds(group):
            records = [record for append in group for record in append.records]
            if await self._insert(records):
                for record in records:
                    self._deliver(record)
                return [True] * len(group)
        if len(group) == 1:
            return [False]
        return [(await self._commit([append]))[0] for append in group]

    async def _watch(self) -> None:
        """Nothing happens to the file but what this server does."""
        await asyncio.sleep(RETRY_SECONDS)

    async def _probe(self) -> None:
        def probe() -> None:
            with self._db:
                self._db.executescript(PROBE)

        await self._run(probe)

    def _roster_holds(self, group: Sequence[Append]) -> bool:
        roster_tag = self.roster_tag
        for append in group:
            if append.roster_tag not in (None, roster_tag):
                return False
            for record in append.records:
                if record.changes_roster:
                    roster_tag = record.tag
        return True

    async def _insert(self, records: Sequence[Record]) -> bool:
        """False if a match has moved on: a file has one history, so a taken index says it all."""
        statement = "INSERT INTO records VALUES " + ",".join(["(NULL,?,?,?,?,?,?)"] * len(records))
        values: list[object] = []
        for record in records:
            flags = int(record.match is not None), int(record.changes_roster), int(bool(record.anomalies))
            values += record.subject, record.index, *flags, encode_record(record).decode()

        def insert() -> bool:
            try:
                self._db.execute(statement, values)
            except sqlite3.IntegrityError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_CONSTRAINT_UNIQUE:
                    raise
                return False
            return True

        return await self._run(insert)

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except (sqlite3.Error, OSError, msgspec.DecodeError) as error:
            raise Unavailable(
                f"The store failed: {error}. Check its folder, its disk and its space."
            ) from error

    def _select(self, kind: type[T], query: str, *parameters: object) -> list[T]:
        (bodies,) = self._db.execute(f"SELECT group_concat(body) FROM ({query})", parameters).fetchone()
        return msgspec.json.decode(f"[{bodies or ''}]", type=list[kind])  # type: ignore[valid-type]

    def _read_overview(self) -> Overview:
        def latest(where: str, count: int) -> list[Record]:
            query = f"SELECT body FROM records WHERE {where} ORDER BY position DESC LIMIT ?"
            return self._select(Record, query, count)[::-1]

        def highest(column: str, table: str) -> int:
            return int(self._db.execute(f"SELECT coalesce(max({column}), 0) FROM {table}").fetchone()[0])

        by_status = f"{SELECT_MATCHES} WHERE status = ? ORDER BY status_position DESC LIMIT ?"
        with_anomalies = latest("has_anomalies", limits.RECENT_ANOMALIES)
        return Overview(
            position=highest("position", "records"),
            tag="".join(record.tag for record in latest("true", 1)),
            roster_tag="".join(record.tag for record in latest("changes_roster", 1)),
            last_start_order=highest("start_order", "matches"),
            live=self._select(Match, by_status, "live", -1),
            finished=self._select(Match, by_status, "finished", limits.RECENTLY_FINISHED)[::-1],
            anomalies=[anomaly for record in with_anomalies for anomaly in record.anomalies],
        )

    def _connect(self) -> None:
        target = MEMORY if self._name == MEMORY else self._claim_file()
        self._db = self._held.enter_context(
            contextlib.closing(sqlite3.connect(target, uri=True, isolation_level=None))
        )
        if self._db.execute("PRAGMA page_count").fetchone()[0]:
            self._check(self._db)
        elif self._read_only:
            raise Unavailable(f"{self._name} is empty: no server has used it.")
        else:
            self._db.executescript(SCHEMA)
        if not self._read_only:
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")

    def _claim_file(self) -> str:
        """Check the file without touching it, lock it against a second server, and return its URI."""
        path = Path(self._name).expanduser().resolve()
        if path.is_file():
            if path.stat().st_size:
                self._check_header(path)
        elif self._read_only or path.exists():
            raise Unavailable(f"{self._name} is not a file. Name the store's file with --store.")
        elif not path.parent.is_dir():
            raise Unavailable(f"The folder of {self._name} does not exist. Make it, or name another store.")
        if self._read_only:
            return f"{path.as_uri()}?mode=ro"
        # A lock of SQLite's own would also shut out backups.
        try:
            self._held.enter_context(filelock.FileLock(f"{path}.lock", blocking=False))
        except filelock.Timeout:
            raise Unavailable(
                f"{self._name} is in use by another scorewire. Stop that one, or name another --store."
            ) from None
        return path.as_uri()

    def _check_header(self, path: Path) -> None:
        """An ordinary connection would first recover whatever a crash has left beside a stranger's file."""
        with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
            # Without its write-ahead log, a file that is in mid-checkpoint would otherwise count as corrupt.
            db.execute("PRAGMA writable_schema = ON")
            self._check(db)

    def _check(self, db: sqlite3.Connection) -> None:
        try:
            is_ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
                raise
            is_ours = False
        if not is_ours:
            raise Unavailable(f"{self._name} is not a scorewire store. Name another file with --store.")
        check_format(db.execute("PRAGMA user_version").fetchone()[0], self._name)
