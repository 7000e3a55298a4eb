"""Every release opens a store of format 2 whole. The files in version_2/ must never be made again.

store.db and export.jsonl hold the same records, with every kind of record that format 2 had.
redis-indexes.json has the commands that make those records' Redis keys, but for the streams.
answers.json is what the server that wrote them said of the store, and the secrets of its tokens.
An answer may gain fields, but those that it had keep their values.
"""

import json
import re
import shutil
from pathlib import Path

from tests.support.calls import call, events, get, ok, refused, send, steady_items
from tests.support.stores import as_known_to, everything, everything_else, run
from tests.support.viewer import Viewer

FILES = Path(__file__).with_name("version_2")
TOKEN = "the-token-of-the-fixtures"
TAP = ("POST", "cup/events", {"team": 1, "elapsed": 2700, "added": 180}, "tap-1")
ITEMS = steady_items(11)


def lines():
    return (FILES / "export.jsonl").read_bytes().splitlines()[1:]


def fill(redis):
    for line in lines():
        record, body = json.loads(line), re.sub(rb',"position":\d+}$', b"}", line)
        stream = "scorewire:deletions" if record["input"]["type"] == "delete" else "scorewire:records"
        redis.client.xadd(stream, {"tag": record["tag"], "record": body}, f"{record['position']}-1")
    for command in json.loads((FILES / "redis-indexes.json").read_bytes()):
        redis.client.execute_command(*command)


def answers_of(server):
    return everything(server) | everything_else(server) | {"updates": get(server, "/api/updates", limit=1000)}


def assert_counted_anew(old, new):
    """Format 2 counted resends as faults, and the 4 items that were split off in both of their matches."""
    assert [(s["items"], s["repeats"]) for s in new] == [(76 - 4, 10), (5, 0), (26, 16), (24, 22)]
    for then, now in zip(old, new, strict=True):
        kept = ("source", "matches", "silences", "silent_seconds")
        assert [now[name] for name in kept] == [then[name] for name in kept]
        faults = {kind: n for kind, n in then["faults"].items() if kind not in ("duplicate", "other_match")}
        assert now["faults"] == faults | ({"after_finish": 12 - 9} if "after_finish" in faults else {})


async def assert_whole_and_usable(server):
    answers = json.loads((FILES / "answers.json").read_bytes())
    cursors, secrets, tap = (answers.pop(name) for name in ("cursors", "secrets", "tap"))
    report, today = answers.pop("/api/report"), answers_of(server)
    assert as_known_to(answers, today) == answers
    assert_counted_anew(report["sources"], today["/api/report"]["sources"])
    for match_id, cursor in cursors.items():
        async with Viewer(match_id).connected(server) as viewer:
            assert viewer.cursor == cursor
    first, *others = answers["updates"]["updates"]
    assert (
        as_known_to(others, get(server, "/api/updates", after=first["position"], limit=1000)["updates"])
        == others
    )

    assert as_known_to(tap, ok(call(server, *TAP, token=secrets["desk"]))) == tap
    assert refused(call(server, *TAP, token=secrets["lost"])) == (401, "unauthorized")
    assert refused(call(server, "POST", "removed/items", ITEMS)) == (409, "id_taken")
    assert refused(call(server, "POST", "off/reopen")) == (409, "confirmed")
    published = events(server, "sample")
    assert send(server, "sample", "0x1280d8ea")[0]["score"] == [27, 29]
    assert events(server, "sample")[:-1] == published
    assert ok(call(server, "POST", "held/reopen"))["score"] == [3, 3]
    assert ok(call(server, "POST", "corrected/items?source=north", ITEMS))["results"][-1]["score"] == [5, 5]
    (result,) = ok(call(server, "POST", "/api/courts/c1/items", ITEMS[5:6], token=secrets["acme"]))["results"]
    assert (result["match"], result["score"]) == ("first", [3, 3])


async def test_the_sqlite_file_opens(serve, tmp_path):
    await assert_whole_and_usable(serve(store=shutil.copy(FILES / "store.db", tmp_path), token=TOKEN))


async def test_the_redis_keys_open(redis, serve):
    fill(redis)
    await assert_whole_and_usable(serve(store=redis.url, token=TOKEN))


async def test_the_export_imports(store, serve):
    assert run("import", FILES / "export.jsonl", "--store", store).returncode == 0
    await assert_whole_and_usable(serve(store=store, token=TOKEN))
