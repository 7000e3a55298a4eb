"""One use of every dependency. test_install.py also runs this on their lowest allowed versions.

There it has only what users install, and no conftest.
"""

import importlib
import pkgutil
import subprocess
from contextlib import contextmanager

import pytest
from standardwebhooks import Webhook

import scorewire
from tests.support.calls import get, metric, ok, send
from tests.support.process import SCOREWIRE, ServerProcess, clean_environment
from tests.support.receiver import Receiver
from tests.support.redis import RedisServer
from tests.support.samples import SAMPLE_2
from tests.support.stores import run

SECRET = "whsec_YSBzZWNyZXQgZm9yIHRoZXNlIHRlc3RzIG9ubHkhIQ=="


@contextmanager
def running(*arguments):
    environment = clean_environment(SCOREWIRE_WEBHOOK_SECRET=SECRET, no_proxy="*")
    with subprocess.Popen([*SCOREWIRE, *arguments], env=environment) as process:
        try:
            yield
        finally:
            process.kill()


def test_every_module_loads():
    names = {module.name for module in pkgutil.walk_packages(scorewire.__path__, "scorewire.")}
    assert "scorewire.journal.redis" in names
    for name in names - {"scorewire.__main__"}:
        importlib.import_module(name)


@pytest.mark.asyncio
async def test_the_fixture_carries_a_basket_from_sqlite_to_a_socket(scorewire_server):
    async with scorewire_server.subscribe("final") as match:
        await scorewire_server.send("final", "0x781002")
        assert (await match.next()).match.score == (2, 0)


def test_a_server_on_redis_works_with_the_commands_around_it(tmp_path, request):
    with RedisServer(tmp_path) as redis, Receiver() as hook, Receiver() as chat:
        server = ServerProcess("--silent-after", "0.1", store=redis.url)
        request.addfinalizer(server.kill)
        request.addfinalizer(server.http.close)
        url = ["--url", server.url]

        assert send(server, "final", *SAMPLE_2)[-1]["score"] == [25, 29]
        assert metric(server, "scorewire_live_matches") == 1
        assert "/api/matches" in get(server, "/api/openapi.json")["paths"]
        assert len(ok(server.http.post("/api/qr", json={"text": server.url}))["rows"]) >= 21
        assert server.http.get("/matches/final").is_success

        (tmp_path / "day.csv").write_text("home,away,date,time,sport\nA,B,6 March 2027,2pm,football\n")
        assert run("fixtures", tmp_path / "day.csv", "--timezone", "Europe/Madrid", *url).returncode == 0
        (fixture,) = get(server, "/api/matches", status="scheduled")["matches"]
        assert fixture["scheduled_at"] == "2027-03-06T13:00:00Z"
        assert "0:15" in run("decode", "0x781002").stdout

        chat.usual = 200
        with (
            running("forward", hook.url, "--position-file", tmp_path / "position", *url),
            running("notify", f"json://{chat.address}", "--gather", "0", *url),
        ):
            first = hook.next()
            assert Webhook(SECRET).verify(first.body, first.headers)["seq"] == 1
            assert "silent" in chat.next().json["message"]
