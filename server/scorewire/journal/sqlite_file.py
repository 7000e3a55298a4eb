"""Opening a SQLite store's file: for its one server, or for reading. Any other file is left untouched."""

import contextlib
import logging
import os
import shutil
import sqlite3
from pathlib import Path
from tempfile import TemporaryDirectory

import filelock

from scorewire.errors import Unavailable
from scorewire.journal.base import check_format
from scorewire.journal.sqlite_schema import APPLICATION_ID, upgrade
from scorewire.match.record import FORMAT_VERSION

log = logging.getLogger("scorewire")

MEMORY = ":memory:"


class StoreFile:
    """A store's file. The connections and the lock that it opens are closed with `held`."""

    def __init__(self, name: str, held: contextlib.ExitStack) -> None:
        self._name = name
        self._held = held
        self._unlocked: tuple[Path, int] | None = None
        """A file that is being read with no lock, and when it was last written."""

    def open_to_write(self) -> sqlite3.Connection:
        db = self._connect(MEMORY if self._name == MEMORY else self._claim())
        # Without `fullfsync`, macOS leaves a commit in the drive's cache.
        db.executescript("PRAGMA fullfsync = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;")
        if not db.execute("PRAGMA page_count").fetchone()[0]:
            upgrade(db, 0)
        elif (version := self._check(db)) < FORMAT_VERSION:
            log.info("Migrating %s from format %s", self._name, version)
            upgrade(db, version)
            log.info("Migrated %s to format %s", self._name, FORMAT_VERSION)
        db.execute("PRAGMA journal_mode = WAL")
        return db

    def open_to_read(self) -> sqlite3.Connection:
        """Connect without making a file beside the store, whose owner could keep a server from writing."""
        path = Path(self._name).expanduser().resolve()
        if not path.is_file():
            raise self._not_a_file()
        if not path.stat().st_size:
            raise Unavailable(f"{self._name} is empty: no server has used it.")
        self._check_header(path)
        write_ahead_log = Path(f"{path}-wal")
        if not write_ahead_log.exists():
            self._unlocked = path, path.stat().st_mtime_ns
            options = "immutable=1"
        elif Path(f"{path}-shm").exists():
            options = "mode=ro"
        else:
            folder = self._held.enter_context(TemporaryDirectory())
            shutil.copy(write_ahead_log, folder)
            path, options = Path(shutil.copy(path, folder)), "mode=ro"
        db = self._connect(f"{path.as_uri()}?{options}")
        self._check(db)
        return db

    def check_unchanged(self) -> None:
        if self._unlocked and self._unlocked[0].stat().st_mtime_ns != self._unlocked[1]:
            raise Unavailable(f"A server started on {self._name} while it was being read. Try again.")

    def _connect(self, target: str) -> sqlite3.Connection:
        db = sqlite3.connect(target, uri=True, isolation_level=None)
        return self._held.enter_context(contextlib.closing(db))

    def _claim(self) -> str:
        """Check the file without touching it, lock it against a second server, and return its URI."""
        path = Path(self._name).expanduser().resolve()
        if path.is_file():
            if path.stat().st_size:
                self._check_header(path)
        elif path.exists():
            raise self._not_a_file()
        elif not path.parent.is_dir():
            raise Unavailable(f"The folder of {self._name} does not exist. Make it, or name another store.")
        for part in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
            # SQLite would open it for reading only, without a word.
            if part.exists() and not os.access(part, os.W_OK):
                raise Unavailable(f"This account cannot write to {part}. Change its owner, or its mode.")
        # A lock of SQLite's own would also shut out backups.
        try:
            self._held.enter_context(filelock.FileLock(f"{path}.lock", blocking=False))
        except filelock.Timeout:
            raise Unavailable(
                f"{self._name} is in use by another scorewire. Stop that one, or name another --store."
            ) from None
        return path.as_uri()

    def _not_a_file(self) -> Unavailable:
        return Unavailable(f"{self._name} is not a file. Name the store's file with --store.")

    def _check_header(self, path: Path) -> None:
        """Check the file read-only. An ordinary connection would run crash recovery on a stranger's file."""
        with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
            # Without its write-ahead log, a file that is in mid-checkpoint would otherwise count as corrupt.
            db.execute("PRAGMA writable_schema = ON")
            self._check(db)

    def _check(self, db: sqlite3.Connection) -> int:
        """The store's format. Raises if the file is not a store, or is from a newer release."""
        try:
            is_ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
                raise
            is_ours = False
        if not is_ours:
            raise Unavailable(f"{self._name} is not a scorewire store. Name another file with --store.")
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        check_format(version, self._name)
        return version
