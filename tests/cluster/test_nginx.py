"""The manual's nginx configuration, in front of two nodes."""

import contextlib
import json
from types import SimpleNamespace

import httpx
import pytest
from websockets import ConnectionClosed
from websockets.asyncio.client import connect

from tests.support.calls import events, get, metric, refused, send, steady_items
from tests.support.nginx import Nginx
from tests.support.timing import PATIENCE
from tests.support.viewer import receive

TOKEN = "a-token-for-this-test"
OPERATOR = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def nodes(redis, serve):
    return [serve(store=redis.url, token=TOKEN) for _ in range(2)]


@pytest.fixture
def front(nodes, tmp_path):
    with (
        Nginx([node.port for node in nodes], tmp_path) as nginx,
        httpx.Client(base_url=nginx.url, verify=nginx.tls, headers=OPERATOR, timeout=PATIENCE) as http,
    ):

        def socket(path, **options):
            return connect(nginx.ws_url + path, ssl=nginx.tls, proxy=None, open_timeout=PATIENCE, **options)

        yield SimpleNamespace(http=http, socket=socket, origin=f"https://127.0.0.1:{nginx.port}")


async def test_viewers_are_spread_over_the_nodes_and_outlive_one(nodes, front):
    items = steady_items(6)
    async with contextlib.AsyncExitStack() as stack:
        sockets = [await stack.enter_async_context(front.socket("/ws/matches/a")) for _ in range(4)]
        assert {(await receive(socket))["seq"] for socket in sockets} == {0}
        assert [metric(node, "scorewire_subscribers") for node in nodes] == [2, 2]
        send(front, "a", items[0])
        (cursor,) = {(await receive(socket))["cursor"] for socket in sockets}

        nodes[0].kill()
        for item in items[1:]:
            send(front, "a", item)
        moved = 0
        for socket in sockets:
            try:
                first = await receive(socket)
            except ConnectionClosed:
                moved += 1
                socket = await stack.enter_async_context(front.socket(f"/ws/matches/a?after={cursor}"))
                assert (await receive(socket))["type"] == "resumed"
                first = await receive(socket)
            assert [first["seq"]] + [(await receive(socket))["seq"] for _ in range(4)] == [2, 3, 4, 5, 6]
    assert moved == 2
    assert events(front, "a") == events(nodes[1], "a")


async def test_a_session_from_one_node_is_good_on_the_other(nodes, front):
    del front.http.headers["Authorization"]
    assert refused(front.http.get("/api/anomalies")) == (401, "unauthorized")
    front.http.headers["Origin"] = front.origin
    assert front.http.post("/api/session", json={"token": TOKEN}).is_success
    for item in steady_items(4):
        send(front, "a", item)
    assert [metric(node, "scorewire_items_total", verdict="accepted") for node in nodes] == [2, 2]

    cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in front.http.cookies.items())}
    async with front.socket("/ws/ingest/a", origin=front.origin, additional_headers=cookie) as feed:
        await feed.send(json.dumps({"items": steady_items(5)[4:]}))
        assert (await receive(feed))["results"][0]["seq"] == get(front, "/api/matches/a")["seq"] == 5
