"""What only a file has to face: other accounts, old libraries and drives that cache."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from scorewire.errors import Unavailable
from scorewire.journal import journal_at
from scorewire.journal.base import PAGE
from tests.support.calls import send, steady_items
from tests.support.records import Story, joined, store_all, unplaced
from tests.support.timing import PATIENCE

# Modes do not bind root, which therefore becomes another account, once it has read the code.
EXPORT_AS_A_READER = """
import asyncio, encodings.utf_8_sig, os, pathlib, sys
import scorewire.journal.sqlite
from scorewire.journal.archive import export_store
if os.getuid() == 0:
    os.setuid(65534)
print(asyncio.run(export_store(sys.argv[1], pathlib.Path(sys.argv[2]), lambda *_: None)))
"""


@pytest.fixture
def folders():
    """For the store and for its backup. Unlike `tmp_path`, another account can reach them."""
    with TemporaryDirectory() as data, TemporaryDirectory() as backups:
        Path(backups).chmod(0o777)
        yield Path(data), Path(backups)


@pytest.mark.parametrize("folder_mode", [0o555, 0o777], ids=["read-only folder", "open folder"])
@pytest.mark.parametrize("state", ["running", "stopped", "killed", "killed, and without its -shm"])
def test_another_account_exports_a_store_and_leaves_nothing_beside_it(folders, serve, folder_mode, state):
    (data, backups), items = folders, steady_items(4)
    server = serve(store=data / "store.db")
    send(server, "a", *items[:3])
    if state != "running":
        server.stop() if state == "stopped" else server.kill()
    if state.endswith("-shm"):
        (data / "store.db-shm").unlink()
    before = {path.name: path.owner() for path in data.iterdir()}
    data.chmod(folder_mode)
    command = [sys.executable, "-c", EXPORT_AS_A_READER, data / "store.db", backups / "backup.jsonl"]
    done = subprocess.run(command, capture_output=True, text=True)
    data.chmod(0o700)
    assert (done.stdout, done.stderr) == ("4\n", "")
    assert {path.name: path.owner() for path in data.iterdir()} == before
    if state != "running":
        server.start()
    assert send(server, "a", items[3])[0]["seq"] == 4


async def test_a_file_that_the_account_cannot_write_is_named_before_any_server_is_ready(
    tmp_path, following, monkeypatch
):
    (tmp_path / "store.db-wal").touch()
    monkeypatch.setattr(os, "access", lambda path, mode: path.name != "store.db-wal")
    with pytest.raises(Unavailable, match=r"cannot write to .*store\.db-wal"):
        async with following(str(tmp_path / "store.db")):
            pass


async def test_a_reader_of_a_stopped_store_fails_if_a_server_changes_it_meanwhile(tmp_path, following):
    path, story = str(tmp_path / "store.db"), Story("a")
    async with following(path) as (journal, _):
        await store_all(journal, story.start())
    os.utime(path, (0, 0))
    async with journal_at(path, read_only=True) as reader:
        async with following(path) as (journal, _):
            await store_all(journal, story.finish())
        with pytest.raises(Unavailable, match="A server started"):
            await reader.scan(0)


async def test_no_statement_has_more_variables_than_an_old_sqlite_allows(following, monkeypatch):
    connect = sqlite3.connect

    def connect_as_before_3_32(*arguments, **options):
        db = connect(*arguments, **options)
        db.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
        return db

    monkeypatch.setattr(sqlite3, "connect", connect_as_before_3_32)
    stories = [Story(f"m{n}", n) for n in range(1, 1100)]
    async with following(":memory:") as (journal, _), journal_at(":memory:") as copy:
        await store_all(journal, *(story.start() for story in stories))
        await store_all(journal, joined(*(stories[0].junk() for _ in range(PAGE))))
        assert len(await journal.last_records([story.match.id for story in stories])) == len(stories)
        assert await copy.restore(await journal.scan(0), after=0)


async def test_the_file_of_an_idle_server_soon_holds_every_record(tmp_path, following, monkeypatch):
    monkeypatch.setattr("scorewire.journal.sqlite.CHECKPOINT_SECONDS", 0.3)
    path, story = str(tmp_path / "store.db"), Story("a")
    async with following(path) as (journal, _), asyncio.timeout(PATIENCE):
        for step in (story.start, story.finish):
            await store_all(journal, step())
            while journal._checkpointed < journal.position:
                await asyncio.sleep(0.05)
            async with journal_at(shutil.copy(path, f"{path}.copy"), read_only=True) as copy:
                assert unplaced(await copy.scan(0)) == story.records


async def test_a_commit_goes_through_the_drives_cache(tmp_path, following):
    """Only a power cut on macOS would show it, so this reads the settings."""
    async with following(str(tmp_path / "store.db")) as (journal, _):
        settings = await journal._run(
            lambda: [journal._value(f"PRAGMA {p}") for p in ("fullfsync", "synchronous")]
        )
    assert settings == [1, 2]
