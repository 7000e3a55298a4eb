"""What the tests of the stored formats share. Each format's files are in a folder such as version_2/.

store.db and export.jsonl hold the same records.
redis-indexes.json has the commands that make those records' Redis keys, but for the streams.
answers.json is what the server that wrote them said of the store, and the secrets of its tokens.
An answer may gain fields, but those that it had keep their values.
"""

import json
import re
import shutil

import pytest

from tests.support.calls import get
from tests.support.stores import as_known_to, everything, everything_else, run
from tests.support.viewer import Viewer

TOKEN = "the-token-of-the-fixtures"


def lines_of(files):
    return (files / "export.jsonl").read_bytes().splitlines()[1:]


def stored_answers(files):
    return json.loads((files / "answers.json").read_bytes())


def fill_redis(redis, files):
    for number, line in enumerate(lines_of(files), 1):
        record, body = json.loads(line), re.sub(rb',"position":\d+(?=(,"replayed":true)?}$)', b"", line)
        if "position" not in record:
            stream = "log"  # Format 1's only one.
        else:
            stream = "deletions" if record["input"]["type"] == "delete" else "records"
        entry = {"tag": record["tag"], "record": body}
        redis.client.xadd(f"scorewire:{stream}", entry, f"{record.get('position', number)}-1")
    for command in json.loads((files / "redis-indexes.json").read_bytes()):
        redis.client.execute_command(*command)


@pytest.fixture(params=["sqlite file", "redis keys", "export into sqlite", "export into redis"])
def stored(request, tmp_path):
    """A `--store` with the records of the test module's `FILES`. Name it before `serve`."""
    files = request.module.FILES
    if request.param == "sqlite file":
        return shutil.copy(files / "store.db", tmp_path)
    if request.param == "redis keys":
        fill_redis(redis := request.getfixturevalue("redis"), files)
        return redis.url
    store = request.getfixturevalue("redis").url if "redis" in request.param else tmp_path / "store.db"
    assert run("import", files / "export.jsonl", "--store", store).returncode == 0
    return store


def answers_since_format_2(server):
    return everything(server) | everything_else(server) | {"updates": get(server, "/api/updates", limit=1000)}


async def assert_cursors_hold(server, cursors):
    for match_id, cursor in cursors.items():
        async with Viewer(match_id).connected(server) as viewer:
            assert viewer.cursor == cursor


def assert_positions_hold(server, updates):
    first, *others = updates
    following = get(server, "/api/updates", after=first["position"], limit=1000)["updates"]
    assert as_known_to(others, following) == others
