"""Every release opens a store of format 1 whole. The files in version_1/ must never be made again.

store.db and export.jsonl hold the same records, with every kind of input, verdict and anomaly.
redis-indexes.json has the commands that make those records' Redis keys, but for the log itself.
answers.json is what release 1.0 said of the store.
"""

import contextlib
import itertools
import json
import shutil
import subprocess
import sys
from pathlib import Path

from redis.asyncio import Redis

from scorewire.journal import journal_at
from scorewire.journal.replica import Replica
from tests.support.calls import events, ok, send, set_score, start
from tests.support.stores import as_known_to, everything, run
from tests.support.timing import PATIENCE
from tests.support.viewer import Viewer

FILES = Path(__file__).with_name("version_1")


def fill(redis):
    for position, line in enumerate((FILES / "export.jsonl").read_bytes().splitlines()[1:], 1):
        redis.client.xadd("scorewire:log", {"tag": json.loads(line)["tag"], "record": line}, f"{position}-1")
    for command in json.loads((FILES / "redis-indexes.json").read_bytes()):
        redis.client.execute_command(*command)


async def assert_whole_and_usable(server):
    answers = json.loads((FILES / "answers.json").read_bytes())
    cursors = answers.pop("cursors")
    assert as_known_to(answers, everything(server)) == answers
    for match_id, cursor in cursors.items():
        async with Viewer(match_id).connected(server) as viewer:
            assert viewer.cursor == cursor

    published = events(server, "sample")
    assert send(server, "sample", "0x1280d8ea")[0]["score"] == [27, 29]
    assert events(server, "sample")[:-1] == published
    assert ok(server.http.post("/api/matches/reopened/reopen"))["score"] == [3, 3]
    assert set_score(server, "cup", [1, 2], if_seq=3)["seq"] == 4
    assert start(server, "Sweden", "Norway")["start_order"] == len(cursors) + 1


async def test_the_sqlite_file_opens(serve, tmp_path):
    await assert_whole_and_usable(serve(store=shutil.copy(FILES / "store.db", tmp_path)))


async def test_the_redis_keys_open(redis, serve):
    fill(redis)
    await assert_whole_and_usable(serve(store=redis.url))


async def test_the_export_imports(store, serve):
    assert run("import", FILES / "export.jsonl", "--store", store).returncode == 0
    await assert_whole_and_usable(serve(store=store))


async def contents(store):
    async with journal_at(str(store)) as journal:
        await journal.follow(Replica(journal))
        finished = [finish async for page in journal.finished(None, None) for finish in page]
        listed = await journal.matches(None, None, None, 100)
        return await journal.scan(0), await journal.overview(), finished, listed


async def test_a_migration_of_sqlite_that_is_killed_anywhere_finishes_at_the_next_start(tmp_path):
    script = Path(__file__).with_name("killed_migrations.py")
    subprocess.run([sys.executable, script, FILES / "store.db", tmp_path], check=True, timeout=3 * PATIENCE)
    killed = list(tmp_path.glob("*.db"))
    expected = await contents(shutil.copy(FILES / "store.db", tmp_path / "undisturbed"))
    assert len(killed) > 20 and [match.id for _, match in expected[2]] == ["idle", "reopened"]
    for store in killed:
        assert await contents(store) == expected


class Killed(BaseException):
    pass


async def test_a_migration_of_redis_that_ends_after_any_call_finishes_at_the_next_start(redis, monkeypatch):
    """Each call is atomic, so a node's death can leave Redis in no other states."""
    monkeypatch.setattr("scorewire.journal.redis.PAGE", 1)
    fill(redis)
    expected, execute, left_unfinished = await contents(redis.url), Redis.execute_command, 0

    async def execute_or_die(*arguments, **options):
        if next(calls) == allowed:
            raise Killed
        return await execute(*arguments, **options)

    for allowed in itertools.count():  # noqa: B007
        redis.client.flushall()
        fill(redis)
        calls = itertools.count()
        with monkeypatch.context() as patch, contextlib.suppress(Killed):
            patch.setattr(Redis, "execute_command", execute_or_die)
            async with journal_at(redis.url):
                break
        left_unfinished += redis.client.hexists("scorewire:meta", "migrating")
        assert await contents(redis.url) == expected
    assert left_unfinished > 3 and [match.id for _, match in expected[2]] == ["idle", "reopened"]
