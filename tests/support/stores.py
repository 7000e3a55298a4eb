"""Stores of both kinds, ways to fill and copy them, and all that a server tells of one."""

import re
import subprocess

import pytest

from scorewire.simulator import simulate
from tests.support import forked
from tests.support.calls import finish, get, ok, send, set_score, start, steady_items
from tests.support.process import SCOREWIRE, clean_environment
from tests.support.redis import RedisServer
from tests.support.samples import SAMPLE_2
from tests.support.timing import PATIENCE


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture(params=["sqlite", "redis"])
def store(request, tmp_path):
    """A `--store` value. Name it before `serve`, so that Redis outlives the servers."""
    return request.getfixturevalue("redis").url if request.param == "redis" else str(tmp_path / "store.db")


def run(*arguments, env=None, **options):
    """A `scorewire` command, to its end."""
    command = [*SCOREWIRE, *map(str, arguments)]
    env = clean_environment(**env or {})
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    done = forked.run(command, text=True, env=env, timeout=PATIENCE, **pipes | options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def refusal_to_serve(store, env=None):
    done = run("serve", "--port", 0, "--store", store, env=env)
    assert done.returncode and not done.stdout
    return done.stderr


def play_an_evening(server):
    """Every input that a caller can give, over more than one page of records."""
    send(server, "sample", "Final, first half", *SAMPLE_2)
    ok(server.http.patch("/api/matches/sample", json={"teams": ["Žalgiris", "Fenerbahçe"]}))
    send(server, "rough", *simulate(3, 0.5).items)
    send(server, "junk", "null")
    send(server, "late", *steady_items(140))
    finish(server, "late")
    send(server, "late", *steady_items(142)[140:])
    start(server, "Côte d'Ivoire", "Bosnia & Herzegovina", id="cup")
    set_score(server, "cup", [2, 1], elapsed=600)
    set_score(server, "cup", [1, 1], if_seq=2)
    finish(server, "cup")
    ok(server.http.post("/api/matches/cup/reopen"))


def everything(server):
    """What the HTTP calls say of the whole store."""
    matches = get(server, "/api/matches", limit=500)["matches"]
    paths = ["/api/board", "/api/anomalies"]
    for match in matches:
        paths += [f"/api/matches/{match['id']}{part}" for part in ("", "/events", "/items")]
    return {"matches": matches} | {path: get(server, path) for path in paths}


def everything_else(server):
    """What the calls say that the first release lacked."""
    fixtures = get(server, "/api/matches", status="scheduled")["matches"]
    paths = ["/api/alerts", "/api/tokens", "/api/courts", "/api/report"]
    paths += [f"/api/matches/{m['id']}/history" for m in fixtures + get(server, "/api/matches")["matches"]]
    return {"fixtures": fixtures} | {path: get(server, path) for path in paths}


def post_item(server, match_id, *items):
    """The response, whatever it is."""
    return server.http.post(f"/api/matches/{match_id}/items", content="\n".join(items))


def status(*, stale=False, silent=()):
    return {"type": "status", "stale": stale, "silent": list(silent)}


def timeless(value):
    """What two runs of the same calls agree on."""
    if isinstance(value, dict):
        return {name: timeless(inner) for name, inner in value.items() if not re.fullmatch("(.+_)?at", name)}
    return [timeless(inner) for inner in value] if isinstance(value, list | tuple) else value


def as_known_to(old, new):
    """`new` without the fields that `old` lacks: an answer may gain fields, but must not change."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: as_known_to(old[name], value) for name, value in new.items() if name in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_known_to, old, new))
    return new


def without_times(update):
    """What two runs of the same items agree on."""
    match = {name: value for name, value in update["match"].items() if not name.startswith("start")}
    return update["seq"], match, update["events"], update["retracted"]
