"""Several nodes on a Redis that works."""

import asyncio
import contextlib
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from random import Random

import pytest

from scorewire.simulator import simulate
from tests.support.calls import events, finish, get, ok, refused, send, set_score, start, steady_items
from tests.support.process import ServerProcess
from tests.support.redis import RedisServer
from tests.support.stores import everything, play_an_evening, status, timeless
from tests.support.viewer import Viewer, receive, websocket


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("cluster")) as redis, contextlib.ExitStack() as stack:
        nodes = []
        for _ in range(3):
            nodes.append(node := ServerProcess(store=redis.url))
            stack.callback(node.kill)
            stack.enter_context(node.http)
        yield redis, nodes


@pytest.fixture
def nodes(cluster):
    """Three nodes, which the tests share because they take a while to start, on an empty store."""
    redis, nodes = cluster
    redis.client.flushall()
    assert all(get(node, "/api/board") == {"matches": []} for node in nodes)
    yield nodes
    assert not any("Traceback" in node.log for node in nodes)


def at_once(call, arguments):
    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(call, arguments))


class AnyNode:
    """Stands in for a server, and sends each call to the next node."""

    def __init__(self, nodes):
        self._nodes = cycle(nodes)

    @property
    def http(self):
        return next(self._nodes).http


def test_every_node_serves_the_same_whichever_took_each_call(nodes):
    play_an_evening(AnyNode(nodes))
    told = everything(nodes[0])
    assert len(told["matches"]) == 4
    assert everything(nodes[1]) == everything(nodes[2]) == told


async def test_a_feed_spread_over_the_nodes_equals_its_solo_run_on_every_stream(nodes, server):
    items, rng = simulate(7, faults=0.3).items, Random(7)
    expected = send(server, "a", *items)
    anomalies = get(server, "/api/anomalies")["anomalies"]
    async with contextlib.AsyncExitStack() as stack:
        viewers = [await stack.enter_async_context(Viewer("a").connected(node)) for node in nodes]
        consoles = [await stack.enter_async_context(websocket(node, "/ws/anomalies")) for node in nodes]
        boards = [await stack.enter_async_context(websocket(node, "/ws/board")) for node in nodes]
        for socket in consoles + boards:
            await receive(socket)
        assert [send(rng.choice(nodes), "a", item)[0] for item in items] == expected
        heard = [[(await receive(console))["anomaly"] for _ in anomalies] for console in consoles]
        for viewer, board in zip(viewers, boards, strict=True):
            await viewer.reach(expected[-1]["seq"])
            while (await receive(board))["match"] != viewer.match:
                pass
    assert viewers[0].updates == viewers[1].updates == viewers[2].updates
    assert viewers[0].events == events(server, "a")
    assert heard[0] == heard[1] == heard[2]
    assert [(a["n"], a["kind"]) for a in heard[0]] == [(a["n"], a["kind"]) for a in anomalies]


async def test_a_viewer_resumes_on_another_node_the_moment_it_has_an_update(nodes):
    viewer, items = Viewer("a"), iter(steady_items(30))
    async with viewer.connected(nodes[0]):
        pass
    for turn in range(15):
        send(nodes[turn % 3], "a", next(items))
        async with viewer.connected(nodes[(turn + 1) % 3]):
            assert viewer.first["type"] == "resumed"
            await viewer.reach(send(nodes[(turn + 1) % 3], "a", next(items))[0]["seq"])
    assert [update["seq"] for update in viewer.updates] == list(range(1, 31))


def test_a_read_on_any_node_sees_an_acknowledged_write(nodes):
    start(nodes[0], "Sweden", "Norway", id="a")
    reads = cycle(
        [
            lambda node: get(node, "/api/matches/a")["score"],
            lambda node: get(node, "/api/board")["matches"][0]["score"],
            lambda node: get(node, "/api/matches")["matches"][0]["score"],
            lambda node: get(node, "/api/matches/a/events/last")["event"]["score"],
        ]
    )
    for goals, read in zip(range(1, 101), reads, strict=False):
        set_score(nodes[goals % 3], "a", [goals, 0], if_seq=goals)
        assert read(nodes[(goals + 1) % 3]) == [goals, 0]


def test_of_racing_starts_for_one_team_exactly_one_wins(nodes):
    for team in "ABCDEFGHIJ":

        def try_start(n, team=team):
            body = {"sport": "football", "teams": [team, f"{team}{n}"]}
            return nodes[n % 3].http.post("/api/matches", json=body)

        losers = [refused(answer) for answer in at_once(try_start, range(6)) if not answer.is_success]
        assert losers == [(409, "already_live")] * 5


def test_a_start_a_renaming_and_a_reopening_do_not_all_get_one_team(nodes):
    for team in "ABCDEFGHIJ":
        finish(nodes[0], start(nodes[0], team, f"{team}1", id=f"old-{team}")["id"])
        start(nodes[0], f"{team}2", f"{team}3", id=f"other-{team}")
        calls = [
            (nodes[0], "POST", "", {"sport": "football", "teams": [team, f"{team}4"]}),
            (nodes[1], "PATCH", f"/other-{team}", {"teams": [team, f"{team}3"]}),
            (nodes[2], "POST", f"/old-{team}/reopen", None),
        ]
        answers = at_once(lambda c: c[0].http.request(c[1], f"/api/matches{c[2]}", json=c[3]), calls)
        assert [refused(answer) for answer in answers if not answer.is_success] == [(409, "already_live")] * 2


def test_racing_starts_get_one_start_order_each_and_the_same_on_every_node(nodes):
    def begin(n):
        if n % 2:
            return start(nodes[n % 3], f"Home {n}", f"Away {n}")
        return send(nodes[n % 3], f"fed-{n}", "junk", *steady_items(1))

    at_once(begin, range(30))
    matches = get(nodes[0], "/api/matches")["matches"]
    assert [match["start_order"] for match in matches] == list(range(30, 0, -1))
    assert get(nodes[0], "/api/board") == get(nodes[1], "/api/board") == get(nodes[2], "/api/board")


def test_of_racing_scorers_with_one_seq_exactly_one_wins(nodes):
    start(nodes[0], "Sweden", "Norway", id="a")
    for seq in range(1, 11):
        body = {"score": [seq, 0], "if_seq": seq}
        answers = at_once(lambda node, body=body: node.http.put("/api/matches/a/score", json=body), nodes)
        assert [refused(answer) for answer in answers if not answer.is_success] == [(409, "stale")] * 2


def test_one_feed_sent_to_every_node_at_once_counts_once(nodes):
    items = steady_items(60)
    answers = at_once(lambda node: [send(node, "a", item)[0] for item in items], nodes)
    results = sorted((result for answer in answers for result in answer), key=lambda result: result["n"])
    assert results == timeless(get(nodes[0], "/api/matches/a/items")["items"])
    assert [result["item"] for result in results if result["verdict"] != "duplicate"] == items


async def test_a_silence_is_raised_once_and_told_on_every_node(redis, serve):
    nodes = [serve("--silent-after", "0.2", store=redis.url) for _ in range(3)]
    ids = [f"m{n}" for n in range(10)]
    async with contextlib.AsyncExitStack() as stack:
        boards = [await stack.enter_async_context(websocket(node, "/ws/board")) for node in nodes]
        for group in (ids[:-1], ids):
            # The last match falls silent only after every node has had its chance at the others.
            for match_id in set(group) - {match["id"] for match in get(nodes[0], "/api/board")["matches"]}:
                send(nodes[0], match_id, *steady_items(1))
            for board in boards:
                while await receive(board) != status(silent=group):
                    pass
    assert sorted(anomaly["match"] for anomaly in get(nodes[2], "/api/anomalies")["anomalies"]) == ids


async def test_a_match_reopened_by_a_node_that_then_dies_is_watched_by_the_others(redis, serve):
    first = serve(store=redis.url)
    send(first, "a", *steady_items(1))
    finish(first, "a")
    second = serve("--finish-after", "0.2", store=redis.url)
    async with websocket(second, "/ws/board") as board:
        ok(first.http.post("/api/matches/a/reopen"))
        first.kill()
        while (await receive(board)).get("match", {}).get("seq") != 4:
            pass
    assert get(second, "/api/matches/a")["status"] == "finished"


async def test_viewers_cost_redis_nothing_once_they_have_joined(cluster, nodes):
    redis, items = cluster[0], steady_items(20)
    async with contextlib.AsyncExitStack() as stack:
        viewers = [await stack.enter_async_context(Viewer("a").connected(nodes[n % 3])) for n in range(150)]
        redis.client.config_resetstat()
        send(nodes[0], "a", *items)
        await asyncio.gather(*(viewer.reach(len(items)) for viewer in viewers))
        assert redis.client.info("commandstats")["cmdstat_evalsha"]["calls"] < len(viewers) / 2
