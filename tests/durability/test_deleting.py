"""A deleted match leaves none of its data in the store."""

import time

from scorewire.simulator import simulate
from tests.support.calls import call, finish, get, ok, schedule, send, send_to_court, start, steady_items
from tests.support.stores import run
from tests.support.timing import PATIENCE

GAME = simulate(3, 0.3).items
SECRETS = [b"Secret", *(item.encode() for item in GAME if len(item) > 8)]


def play_in_secret(server):
    """Its records lie among those of a match that stays."""
    schedule(server, "m", "Secret home", "Secret away", court="c1")
    for item, other in zip(GAME, steady_items(len(GAME)), strict=True):
        send_to_court(server, "c1", item)
        send(server, "kept", other)
    ok(server.http.post("/api/matches/m/items?source=Secret", json=["Secret junk"] * 12))
    for alert in get(server, "/api/alerts")["alerts"]:
        ok(call(server, "POST", f"/api/alerts/{alert['id']}/ack", {"note": "Secret note"}))
    ok(call(server, "POST", "m/events", {"team": 1, "note": "Secret play"}, key="k"))
    finish(server, "m")


def values(client):
    read = {
        b"stream": client.xrange,
        b"hash": client.hgetall,
        b"string": client.get,
        b"list": lambda key: client.lrange(key, 0, -1),
        b"zset": lambda key: client.zrange(key, 0, -1),
    }
    return repr({key: read[client.type(key)](key) for key in client.scan_iter()}).encode()


def test_a_removed_match_is_in_no_file_value_or_export(store, serve, tmp_path, request):
    def traces():
        assert run("export", tmp_path / "store.jsonl", "--store", store).returncode == 0
        stored = b"".join(path.read_bytes() for path in tmp_path.glob("store.*"))
        if store.startswith("redis"):
            stored += values(request.getfixturevalue("redis").client)
        return [secret for secret in SECRETS if secret in stored]

    server = serve(store=store)
    play_in_secret(server)
    assert traces() == SECRETS
    ok(call(server, "DELETE", "m?note=Secret"))
    assert traces() == []
    assert get(server, "/api/matches/kept")["seq"] == len(GAME)


def test_a_deleted_match_holds_no_block_of_redis_memory(redis, serve):
    server = serve(store=redis.url)

    def size_after(numbers):
        for number in numbers:
            send(server, f"m{number}", *GAME)
            ok(call(server, "DELETE", f"m{number}"))
        return sum(redis.client.memory_usage(key, samples=0) for key in redis.client.scan_iter())

    before = size_after(range(10))
    assert (size_after(range(10, 50)) - before) / 40 < 600


def test_keep_days_frees_a_redis_that_is_already_full(redis, serve):
    server = serve(store=redis.url)
    finish(server, start(server, "Peru", "Chile")["id"])
    server.stop()
    redis.client.config_set("maxmemory", 1)
    server = serve("--keep-days", "0.000001", store=redis.url)
    deadline = time.monotonic() + PATIENCE
    while get(server, "/api/matches")["matches"]:
        assert time.monotonic() < deadline
