"""Which stores a server opens, and that it leaves the others as they were."""

import contextlib
import shutil
import sqlite3

import pytest

from tests.support.calls import send, steady_items
from tests.support.stores import everything, refusal_to_serve, run


@pytest.fixture
def file(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / "store.db"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def execute(file, script):
    with contextlib.closing(sqlite3.connect(file)) as db:
        db.executescript(script)


def text_file(file):
    file.write_text("0x781002\n" * 100)


def tiny_file(file):
    file.write_text("x")


def other_database(file):
    execute(file, "CREATE TABLE records (name); INSERT INTO records VALUES ('mine');")


def other_database_after_its_crash(file):
    """All that it holds is still in its write-ahead log."""
    original = file.parent.parent / "original.db"
    with contextlib.closing(sqlite3.connect(original)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text);")
        for suffix in ("", "-wal"):
            shutil.copy(f"{original}{suffix}", f"{file}{suffix}")


@pytest.mark.parametrize("make", [text_file, tiny_file, other_database, other_database_after_its_crash])
def test_a_file_that_is_not_ours_is_refused_and_untouched(file, make):
    make(file)
    before = contents(file.parent)
    assert f"{file} is not a scorewire store" in refusal_to_serve(file)
    assert contents(file.parent) == before


def test_a_file_from_a_newer_release_is_refused_and_untouched(serve, file, tmp_path):
    serve(store=file).stop()
    execute(file, "PRAGMA user_version = 4")
    before = contents(file.parent)
    assert "from a newer release" in refusal_to_serve(file)
    assert "from a newer release" in run("export", tmp_path / "backup.jsonl", "--store", file).stderr
    assert contents(file.parent) == before


def test_a_redis_store_from_a_newer_release_is_refused_and_untouched(redis):
    redis.client.hset("scorewire:meta", "format", 4)
    assert "from a newer release" in refusal_to_serve(redis.url)
    assert redis.client.keys() == [b"scorewire:meta"]
    assert redis.client.hgetall("scorewire:meta") == {b"format": b"4"}


def test_a_second_server_is_refused_under_any_name_and_the_first_goes_on(serve, file, tmp_path):
    server, items = serve(store=file), steady_items(2)
    send(server, "a", items[0])
    (tmp_path / "link.db").symlink_to(file)
    execute(file, "PRAGMA wal_checkpoint(TRUNCATE)")  # Or the first server would do that meanwhile.
    before = contents(file.parent)
    for name in (file, tmp_path / "link.db"):
        assert "in use by another scorewire" in refusal_to_serve(name)
    assert contents(file.parent) == before
    assert send(server, "a", items[1])[0]["seq"] == 2


def test_a_path_that_cannot_be_a_store_is_named(file):
    assert "is not a file" in refusal_to_serve(file.parent)
    assert "does not exist" in refusal_to_serve(file / "store.db")
    assert not contents(file.parent)


def test_an_empty_file_becomes_a_store(serve, file):
    file.touch()
    assert send(serve(store=file), "a", *steady_items(1))[0]["seq"] == 1


def test_a_crash_in_the_middle_of_a_checkpoint_leaves_a_store_that_opens(
    serve, file, tmp_path, hold_back_checkpoints
):
    """A checkpoint copies the first page first, and that page counts the pages that are still to come."""
    server = serve(store=file)
    reader = hold_back_checkpoints(file)
    send(server, "a", *steady_items(200))
    before = everything(server)
    server.kill()
    reader.close()
    checkpointed = shutil.copytree(file.parent, tmp_path / "copy") / file.name
    execute(checkpointed, "PRAGMA wal_checkpoint(TRUNCATE)")
    assert checkpointed.stat().st_size > file.stat().st_size
    with file.open("r+b") as torn:
        torn.write(checkpointed.read_bytes()[:4096])
    server.start()
    assert everything(server) == before
