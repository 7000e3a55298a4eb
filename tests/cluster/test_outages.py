"""A Redis that is away, deaf, full or forgetful."""

import asyncio
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.calls import events, get, ok, refused, send, start, steady_items
from tests.support.proxy import Proxy
from tests.support.redis import RedisServer
from tests.support.stores import everything, post_item, status
from tests.support.timing import PATIENCE
from tests.support.viewer import Viewer, receive, websocket

UNAVAILABLE = (503, "unavailable")
ITEMS = steady_items(10)


@pytest.fixture
def proxy(redis):
    with Proxy(redis.port) as proxy:
        yield proxy


def through(proxy, query=""):
    return f"redis://127.0.0.1:{proxy.port}{query}"


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.005)


async def next_news(viewer):
    return await viewer.next(skip=("heartbeat", "status"))


async def test_while_redis_is_away_writes_are_refused_and_viewers_keep_a_stale_score(redis, serve):
    node = serve(store=redis.url)
    send(node, "a", *ITEMS[:3])
    async with Viewer("a").connected(node) as viewer, websocket(node, "/ws/board") as board:
        await receive(board)
        redis.kill()
        assert await viewer.next() == await receive(board) == status(stale=True)
        assert refused(post_item(node, "a", ITEMS[9])) == UNAVAILABLE
        assert refused(node.http.post("/api/matches/a/finish")) == UNAVAILABLE
        assert f":{redis.port}" not in node.http.get("/api/board").text
        for path in ("/readyz", "/api/matches/a", "/api/matches", "/api/board", "/api/anomalies"):
            assert refused(node.http.get(path)) == UNAVAILABLE
        assert node.http.get("/healthz").is_success

        async with Viewer("a").connected(node) as newcomer:
            assert (newcomer.events, await newcomer.next()) == (viewer.events, status(stale=True))
            redis.start()
            assert await viewer.next() == await newcomer.next() == await receive(board) == status()
            assert node.http.get("/readyz").is_success
            send(node, "a", ITEMS[3])
            assert await viewer.next() == await newcomer.next()
    assert (viewer.seq, viewer.match["score"]) == (4, [2, 2])
    assert node.log.count("Writes are refused") == 1


async def test_a_node_that_was_cut_off_delivers_what_it_missed_with_no_hole(redis, proxy, serve):
    connected, cut_off = serve(store=redis.url), serve(store=through(proxy, "?socket_timeout=0.5"))
    async with Viewer("a").connected(cut_off) as viewer:
        proxy.drop()
        assert await viewer.next() == status(stale=True)
        send(connected, "a", *steady_items(300))
        proxy.recover()
        await viewer.reach(300)
        assert await viewer.next() == status()
    assert len(viewer.updates) == 300


async def test_a_frozen_redis_gets_writes_refused_and_does_not_hold_up_a_shutdown(redis, serve):
    node = serve(store=f"{redis.url}?socket_timeout=0.5")
    send(node, "a", ITEMS[0])
    async with Viewer("a").connected(node) as viewer:
        with redis.frozen():
            assert refused(post_item(node, "a", ITEMS[1])) == UNAVAILABLE
            assert await viewer.next() == status(stale=True)
            assert await asyncio.to_thread(node.stop) == 0


def test_a_page_does_not_wait_for_a_frozen_redis(redis, serve):
    node = serve(store=f"{redis.url}?socket_timeout={PATIENCE * 4}")
    send(node, "a", ITEMS[0])
    with redis.frozen():
        assert 'id="opening"' not in node.http.get("/matches/a").raise_for_status().text
    assert '"score":[1,0]' in node.http.get("/matches/a").text


@pytest.mark.parametrize("second_try", ["gets through", "is lost too"])
async def test_an_append_whose_reply_was_lost_is_applied_once(redis, proxy, serve, second_try):
    witness, node = serve(store=redis.url), serve(store=through(proxy, f"?socket_timeout={PATIENCE * 4}"))
    send(node, "a", ITEMS[0])
    async with Viewer("a").connected(witness) as direct, Viewer("a").connected(node) as viewer:
        send(node, "a", ITEMS[1])
        # Both nodes now wait for a record, so the next call that loses its reply is the append.
        await until(lambda: redis.client.info("clients")["blocked_clients"] == 2)
        proxy.drop(to_server=False)
        answer = asyncio.create_task(asyncio.to_thread(post_item, node, "a", ITEMS[2]))
        await direct.reach(3)
        if second_try == "gets through":
            proxy.recover()
            proxy.cut()
            assert [(r["n"], r["verdict"]) for r in ok(await answer)["results"]] == [(3, "accepted")]
        else:
            while not (await asyncio.wait([answer], timeout=0.05))[0]:
                proxy.cut()
            assert refused(await answer) == UNAVAILABLE
            proxy.recover()
            proxy.cut()
        await viewer.reach(3)
        assert send(node, "a", ITEMS[3])[0]["n"] == 4
        await viewer.reach(4)
    assert [result["item"] for result in get(witness, "/api/matches/a/items")["items"]] == ITEMS[:4]
    assert [update["seq"] for update in viewer.updates] == [2, 3, 4]


async def test_a_quiet_log_outlasts_the_socket_timeout(redis, serve):
    node = serve("--heartbeat", "0.5", store=f"{redis.url}?socket_timeout=1")
    async with Viewer("a").connected(node) as viewer:
        end = time.monotonic() + 3
        while time.monotonic() < end:
            assert await viewer.next(skip=()) == {"type": "heartbeat"}
        send(serve(store=redis.url), "a", ITEMS[0])
        assert (await viewer.next())["seq"] == 1
    assert "refused" not in node.log


async def test_when_redis_comes_back_with_less_viewers_get_a_snapshot_never_a_wrong_resume(
    redis, serve, tmp_path
):
    node, early, late = serve(store=redis.url), Viewer("a"), Viewer("a")
    send(node, "a", *ITEMS[:2])
    backup = shutil.copytree(redis.folder, tmp_path / "backup")
    async with early.connected(node):
        send(node, "a", *ITEMS[2:4])
        start(node, "Sweden", "Norway", id="lost")
    async with (
        late.connected(node),
        Viewer("a").connected(node) as stayer,
        Viewer("lost").connected(node) as bereft,
        websocket(node, "/ws/board") as board,
    ):
        await receive(board)
        redis.kill()
        assert await stayer.next() == status(stale=True)
        shutil.copytree(backup, redis.folder, dirs_exist_ok=True)
        redis.start()
        assert ((await next_news(stayer))["type"], stayer.seq) == ("snapshot", 2)
        assert (await next_news(bereft))["match"] is None
        assert [m["seq"] for m in (await receive(board, skip=("heartbeat", "status")))["matches"]] == [2]
        # The new history reaches the lost one's seq, and passes it, with other plays.
        await stayer.reach(send(node, "a", *ITEMS[4:8])[-1]["seq"])
    assert stayer.events == events(node, "a")
    async with early.connected(node), late.connected(node):
        assert (early.first["type"], late.first["type"]) == ("resumed", "snapshot")
        await early.reach(stayer.seq)
    assert early.events == late.events == stayer.events
    assert start(node, "Sweden", "Norway")["start_order"] == 2
    assert "has lost records" in node.log


async def test_a_node_notices_a_new_history_that_is_longer_than_the_lost_one(redis, proxy, serve):
    busy, away = serve(store=redis.url), serve(store=through(proxy))
    send(busy, "a", *ITEMS[:3])
    async with Viewer("a").connected(away) as viewer:
        proxy.drop()
        redis.client.flushall()
        send(busy, "a", *ITEMS[1:])
        proxy.recover()
        proxy.cut()
        assert (await next_news(viewer))["type"] == "snapshot"
    assert viewer.events == events(busy, "a")
    assert everything(away) == everything(busy)


@pytest.mark.parametrize(
    ("setting", "bad", "good"), [("maxmemory", 1, 0), ("min-replicas-to-write", 1, 0)], ids=["full", "alone"]
)
async def test_a_redis_that_refuses_writes_is_not_ready_until_it_takes_them(redis, serve, setting, bad, good):
    node = serve("--heartbeat", "0.2", store=redis.url)
    send(node, "a", ITEMS[0])
    before = everything(node)
    async with Viewer("a").connected(node) as viewer:
        redis.client.config_set(setting, bad)
        assert refused(post_item(node, "a", ITEMS[1])) == UNAVAILABLE
        assert await viewer.next() == status(stale=True)
        assert [(await viewer.next(skip=()))["type"] for _ in range(3)] == ["heartbeat"] * 3
        assert refused(node.http.get("/readyz")) == UNAVAILABLE
        assert everything(node) == before
        redis.client.config_set(setting, good)
        assert await viewer.next() == status()
    assert send(node, "a", ITEMS[1])[0]["n"] == 2


async def test_after_a_failover_nodes_find_the_new_primary_behind_the_same_address(
    redis, proxy, serve, tmp_path
):
    redis.client.config_set("repl-diskless-sync-delay", 0)
    with RedisServer(tmp_path, replicaof=f"127.0.0.1 {redis.port}") as standby:
        writer, reader = serve(store=through(proxy)), serve(store=through(proxy))
        async with Viewer("a").connected(reader) as viewer:
            await viewer.reach(send(writer, "a", ITEMS[0])[0]["seq"])
            await until(lambda: standby.client.exists("scorewire:records"))
            # The old primary keeps its connections, and as a replica never gets the new one's writes.
            standby.client.replicaof("NO", "ONE")
            standby.client.execute_command("ACL", "SETUSER", "default", "-psync", "-sync")
            proxy.upstream_port = standby.port
            redis.client.replicaof("127.0.0.1", standby.port)
            await until(lambda: standby.client.info("clients")["blocked_clients"] == 2)
            for seq, item in enumerate(ITEMS[1:], 2):
                send(writer, "a", item)
                assert get(reader, "/api/matches/a")["seq"] == seq
                assert (await next_news(viewer))["type"] == "update"
        assert standby.client.llen("scorewire:match:a") == len(ITEMS)


@pytest.mark.parametrize("serves_stale_data", ["yes", "no"])
async def test_no_pooled_reader_stays_on_an_old_primary_whose_link_is_down(
    redis, proxy, serve, tmp_path, serves_stale_data
):
    redis.client.config_set("repl-diskless-sync-delay", 0)
    redis.client.config_set("replica-serve-stale-data", serves_stale_data)
    with RedisServer(tmp_path, replicaof=f"127.0.0.1 {redis.port}") as standby, ThreadPoolExecutor(8) as pool:
        node = serve(store=through(proxy))

        def lists():
            pages = pool.map(lambda _: get(node, "/api/matches")["matches"], range(24))
            return {tuple(match["id"] for match in page) for page in pages}

        send(node, "a", ITEMS[0])
        assert lists() == {("a",)}
        await until(lambda: standby.client.exists("scorewire:records"))
        standby.client.replicaof("NO", "ONE")
        standby.client.execute_command("ACL", "SETUSER", "default", "-psync", "-sync")
        proxy.upstream_port = standby.port
        redis.client.replicaof("127.0.0.1", standby.port)
        send(serve(store=standby.url), "b", ITEMS[0])
        assert lists() == {("b", "a")}
        send(node, "c", ITEMS[0])
        assert lists() == {("c", "b", "a")}


async def test_a_node_that_writes_nothing_also_tells_of_a_full_redis(redis, serve):
    writer, idle = serve(store=redis.url), serve(store=redis.url)
    send(writer, "a", ITEMS[0])
    async with Viewer("a").connected(idle) as viewer:
        redis.client.config_set("maxmemory", 1)
        assert refused(post_item(writer, "a", ITEMS[1])) == UNAVAILABLE
        assert await viewer.next() == status(stale=True)
        assert refused(idle.http.get("/readyz")) == UNAVAILABLE
        redis.client.config_set("maxmemory", 0)
        assert await viewer.next() == status()
