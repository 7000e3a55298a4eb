"""Every release opens a store of format 1 whole. The files in version_1/ must never be made again.

store.db and export.jsonl hold the same records, with every kind of input, verdict and anomaly.
redis-indexes.json has the commands that make those records' Redis keys, but for the log itself.
answers.json is what release 1.0 said of the store.
"""

import json
import shutil
from pathlib import Path

from tests.support.calls import events, ok, send, set_score, start
from tests.support.stores import as_known_to, everything, run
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
