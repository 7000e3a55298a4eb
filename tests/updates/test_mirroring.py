"""Whatever befalls the node, the store or the consumer, a mirror ends equal to the server."""

import asyncio
import contextlib
import json
import shutil
import subprocess

import httpx
import pytest
from websockets import WebSocketException

from scorewire.simulator import simulate
from tests.support.calls import (
    finish,
    get,
    metric,
    metric_reaches,
    ok,
    refused,
    send,
    set_score,
    start,
    steady_items,
)
from tests.support.needs import ROOT, program
from tests.support.stores import play_an_evening, post_item, run
from tests.support.timing import PATIENCE
from tests.support.viewer import bare_subscriber, receive, websocket
from tests.updates.mirror import EVENT_STREAM, WAYS, Mirror, by_events, by_pages, by_socket, http_client

CUT_OFF = (OSError, httpx.HTTPError, WebSocketException, StopAsyncIteration)


async def test_all_three_ways_give_the_same_messages_and_the_servers_state(store, serve):
    server = serve(store=store)
    play_an_evening(server)
    start(server, "Peru", "Chile", id="tomorrow", status="scheduled")
    ok(server.http.delete("/api/matches/rough"))
    mirrors = [Mirror(way) for way in WAYS]
    for mirror in mirrors:
        await mirror.catch_up(server)
        await mirror.read(server, until=lambda mirror=mirror: mirror.messages[-1]["type"] == "deleted")
    assert mirrors[0].messages == mirrors[1].messages == mirrors[2].messages
    *updates, deleted = mirrors[0].messages
    assert (deleted["id"], deleted["reason"]) == ("rough", "removed")
    assert "rough" not in {update["match"]["id"] for update in updates}


async def test_consumers_that_come_and_go_in_a_burst_miss_and_repeat_nothing(store, serve):
    server = serve(store=store)

    def supply():
        for match_id in "abc":
            items = steady_items(400)
            for first in range(0, 400, 8):
                send(server, match_id, *items[first : first + 8])

    async def consume(way, stride):
        mirror = Mirror(way)
        for count in range(stride, 1201, stride):
            await mirror.read(server, until=lambda count=count: len(mirror.messages) == count)
        await mirror.catch_up(server)

    consumers = [consume(way, stride) for way in (by_events, by_socket) for stride in (60, 1200)]
    await asyncio.gather(asyncio.to_thread(supply), consume(by_pages, 400), *consumers)


async def test_kills_of_the_node_and_of_redis_in_mid_stream_cost_nothing(store, serve, request):
    server = serve(store=store)
    mirrors = [Mirror(way) for way in WAYS]

    async def insist(mirror):
        while not mirror.has("last", 1):
            try:
                await mirror.read(server, until=lambda: mirror.has("last", 1))
            except AssertionError as refusal:
                if "unavailable" not in str(refusal):
                    raise
            except CUT_OFF:
                await asyncio.sleep(0.02)

    def insist_on(call):
        for _ in range(int(100 * PATIENCE)):
            with contextlib.suppress(httpx.TransportError):
                if call().status_code != 503:
                    return
        pytest.fail("The server did not come back.")

    def wreak_havoc():
        for seed in range(4):
            insist_on(lambda seed=seed: post_item(server, f"m{seed}", *simulate(seed, 0.25).items))
            if seed == 2:
                insist_on(lambda: server.http.delete("/api/matches/m1"))
            if seed % 2 and store.startswith("redis"):
                request.getfixturevalue("redis").restart()
            else:
                server.kill()
                server.start()
        insist_on(lambda: post_item(server, "last", "0x781002"))

    await asyncio.gather(asyncio.to_thread(wreak_havoc), *map(insist, mirrors))
    for mirror in mirrors:
        await mirror.catch_up(server)
        assert mirror.matches.keys() == {"m0", "m2", "m3", "last"}


async def test_a_position_holds_at_another_node_and_after_its_match_is_deleted(redis, serve):
    first, second = serve(store=redis.url), serve(store=redis.url)
    mirror = Mirror(by_socket)
    send(first, "mistake", *steady_items(20))
    await mirror.read(first, until=lambda: mirror.has("mistake", 5))
    ok(first.http.delete("/api/matches/mistake"))
    following = asyncio.create_task(mirror.read(second, until=lambda: mirror.has("final", 30)))
    for item in steady_items(30):
        await asyncio.to_thread(send, first, "final", item)
    await following
    assert (mirror.messages[5]["type"], mirror.messages[5]["seq"]) == ("deleted", 20)
    await mirror.catch_up(second)


async def test_a_migrated_store_is_mirrored_and_its_positions_outlive_an_export(store, serve, tmp_path):
    old = shutil.copy(ROOT / "tests/durability/version_1/store.db", tmp_path / "old.db")
    server, whole, half = serve(store=old), Mirror(by_events), Mirror(by_pages)
    await whole.catch_up(server)
    await half.read(server, until=lambda: len(half.messages) == len(whole.messages) // 2)
    ok(server.http.delete("/api/matches/cup"))
    assert run("export", tmp_path / "backup.jsonl", "--store", old).returncode == 0
    assert run("import", tmp_path / "backup.jsonl", "--store", store).returncode == 0
    moved = serve(store=store)
    send(moved, "sample", "0x1280d8ea")
    for mirror in (whole, half):
        await mirror.catch_up(moved)


async def test_a_restored_backup_honours_only_the_positions_that_it_holds(serve, tmp_path):
    store, backup = tmp_path / "store.db", tmp_path / "backup.db"
    server, items = serve(store=store), steady_items(12)
    kept, lost = Mirror(by_socket), Mirror(by_events)
    send(server, "final", *items[:4])
    await kept.catch_up(server)
    server.stop()
    shutil.copy(store, backup)
    server.start()
    send(server, "final", *items[4:8])
    await lost.catch_up(server)
    restored = serve(store=backup)

    def ask_from_the_lost_position():
        return refused(restored.http.get("/api/updates", params={"after": lost.position}))

    assert ask_from_the_lost_position() == (410, "gone")
    # The new history grows past that place, and then even its record there is erased.
    send(restored, "other", *items)
    assert ask_from_the_lost_position() == (410, "gone")
    ok(restored.http.delete("/api/matches/other"))
    assert ask_from_the_lost_position() == (410, "gone")
    await kept.catch_up(restored)


async def test_an_expired_match_comes_with_its_last_seq(store, serve):
    server, mirror = serve("--keep-days", "0.00001", store=store), Mirror(by_events)
    send(server, "old", *steady_items(3))
    await mirror.read(server, until=lambda: mirror.has("old", 3))
    last_seq = finish(server, "old")["seq"]
    await mirror.read(server, until=lambda: not mirror.matches)
    deleted = {
        "type": "deleted",
        "id": "old",
        "reason": "expired",
        "seq": last_seq,
        "position": mirror.position,
    }
    assert get(server, "/api/updates")["updates"] == [mirror.messages[-1]] == [deleted]


async def test_a_consumer_that_is_killed_in_mid_stream_goes_on_from_its_last_whole_event(server):
    for match_id in "abc":
        send(server, match_id, *steady_items(400))
    tasks, mirror = metric(server, "scorewire_tasks"), Mirror(by_events)
    for _ in range(3):
        headers = ["-H", "Accept: text/event-stream", "-H", f"Last-Event-ID: {mirror.position or ''}"]
        command = [
            program("curl", package="curl"),
            "-sN",
            "--noproxy",
            "*",
            *headers,
            f"{server.url}/api/updates",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as consumer:
            *whole, _torn = consumer.stdout.read(100_000).split(b"\n\n")
            consumer.kill()
        for event in whole[1:]:
            mirror.take(json.loads(event.partition(b"\ndata: ")[2]))
    assert 0 < len(mirror.messages) < 1200
    await metric_reaches(server, "scorewire_tasks", tasks)
    await mirror.catch_up(server)


async def test_lost_history_ends_the_streams_and_its_positions_are_gone(redis, serve):
    server = serve(store=redis.url)
    send(server, "final", *steady_items(3))
    position = get(server, "/api/updates")["position"]
    async with (
        websocket(server, f"/ws/updates?after={position}") as socket,
        http_client(server) as http,
        http.stream("GET", f"/api/updates?after={position}", headers=EVENT_STREAM) as stream,
    ):
        redis.client.flushall()
        assert b"data:" not in await stream.aread()
        async with asyncio.timeout(PATIENCE):
            await socket.wait_closed()
        assert socket.close_code == 1013
    send(server, "other", *steady_items(10))
    assert refused(server.http.get("/api/updates", params={"after": position})) == (410, "gone")


async def test_a_socket_is_told_while_the_store_is_away_and_then_goes_on(redis, serve):
    server = serve(store=redis.url)
    async with websocket(server, "/ws/updates?after=now") as socket:
        await receive(socket)
        redis.kill()
        assert await receive(socket) == {"type": "status", "stale": True, "silent": []}
        redis.start()
        assert await receive(socket) == {"type": "status", "stale": False, "silent": []}
        send(server, "final", "0x781002")
        assert (await receive(socket))["seq"] == 1


async def test_a_consumer_that_stalls_for_many_backlogs_is_not_cut_off(server):
    start(server, "Peru", "Chile", id="heavy")
    for away in range(301):
        set_score(server, "heavy", [500, away])
    with bare_subscriber(server, "/ws/updates?after=now") as stalled, stalled.makefile("rb") as incoming:
        # Each shifts 300 events: 5 MB in all.
        seqs = [set_score(server, "heavy", [home, 300])["seq"] for home in range(499, 299, -1)]
        assert metric(server, "scorewire_evictions_total") == 0
        while incoming.readline() != b"\r\n":
            pass
        seen = []
        while len(seen) < len(seqs):
            size = incoming.read(2)[1]
            message = json.loads(incoming.read(int.from_bytes(incoming.read(2)) if size == 126 else size))
            seen += [message["seq"]] if message["type"] == "update" else []
    assert seen == seqs
