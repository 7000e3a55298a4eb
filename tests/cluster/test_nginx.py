"""The manual's nginx configuration, in front of two nodes."""

import contextlib
import json
import re
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import httpx
import pytest
from websockets import ConnectionClosed
from websockets.asyncio.client import connect

from scorewire import limits
from tests.support.calls import events, get, metric, ok, refused, send, set_score, start, steady_items
from tests.support.needs import ROOT
from tests.support.nginx import Nginx
from tests.support.proxy import Proxy
from tests.support.timing import PATIENCE
from tests.support.viewer import receive

TOKEN = "a-token-for-this-test"
OPERATOR = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def nodes(redis, serve):
    return [serve(store=redis.url, token=TOKEN) for _ in range(2)]


@pytest.fixture
def front(nodes, tmp_path):
    with nginx_before(nodes, tmp_path) as front:
        yield front


@contextlib.contextmanager
def nginx_before(nodes, folder):
    with (
        Nginx([node.port for node in nodes], folder) as nginx,
        httpx.Client(base_url=nginx.url, verify=nginx.tls, headers=OPERATOR, timeout=PATIENCE) as http,
    ):

        def socket(path, **options):
            return connect(nginx.ws_url + path, ssl=nginx.tls, proxy=None, open_timeout=PATIENCE, **options)

        yield SimpleNamespace(http=http, socket=socket, nginx=nginx, origin=f"https://127.0.0.1:{nginx.port}")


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


def test_no_request_fails_or_counts_twice_while_the_nodes_restart_in_turn(nodes, front):
    start(front, "Spain", "Brazil", id="cup")
    restarted = threading.Event()

    def restart_in_turn():
        try:
            for node in nodes:
                node.restart()
        finally:
            restarted.set()

    rounds = 0
    with ThreadPoolExecutor() as pool:
        restarting = pool.submit(restart_in_turn)
        while not restarted.is_set():
            rounds += 1
            seq = get(front, "/api/matches/cup")["seq"]
            set_score(front, "cup", [rounds % 2, 0], if_seq=seq)
            assert send(front, "a", f"junk{rounds}")[0]["n"] == rounds
            get(front, "/api/board")
        restarting.result()
    assert rounds > 1


def answer_despite_a_loss(nodes, folder, method, path, body):
    """The first node applies the write, and its answer never reaches nginx."""
    with Proxy(nodes[0].port) as lossy, nginx_before([lossy, nodes[1]], folder) as front:
        lossy.drop(to_server=False)
        with ThreadPoolExecutor() as pool:
            answer = pool.submit(front.http.request, method, path, json=body)
            assert lossy.swallowed.wait(PATIENCE)
            lossy.cut()
            return ok(answer.result())


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PUT", "score", {"score": [2, 0], "if_seq": 1}),
        ("POST", "events", {"team": 1, "points": 2}),
        ("POST", "items", {"items": ["0x781002"]}),
    ],
)
def test_a_write_whose_answer_is_lost_counts_once_and_is_answered(method, path, body, nodes, tmp_path):
    start(nodes[1], "Otters", "Herons", "basketball", id="a")
    answer_despite_a_loss(nodes, tmp_path, method, f"/api/matches/a/{path}", body)
    match = get(nodes[1], "/api/matches/a")
    assert (match["score"], match["seq"]) == ([2, 0], 2)
    assert get(nodes[1], "/api/anomalies")["anomalies"] == []


def test_a_start_whose_answer_is_lost_makes_one_match(nodes, tmp_path):
    fixture = {"sport": "football", "teams": ["Spain", "Brazil"], "status": "scheduled"}
    made = answer_despite_a_loss(nodes, tmp_path, "POST", "/api/matches", fixture)
    assert get(nodes[1], "/api/matches", status="scheduled")["matches"] == [made]


def test_a_frozen_node_delays_a_request_by_seconds(nodes, front):
    nodes[0].process.send_signal(signal.SIGSTOP)
    assert front.http.get("/api/board", timeout=15 + PATIENCE).is_success
    assert "upstream timed out" in front.nginx.log


def test_a_pages_script_is_found_while_a_node_of_another_release_is_up(server, tmp_path):
    class OtherRelease(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    (script,) = set(re.findall(r"static/\w+/js/board.js", server.http.get("/").text))
    with HTTPServer(("127.0.0.1", 0), OtherRelease) as other:
        threading.Thread(target=other.serve_forever, args=[0.01], daemon=True).start()
        try:
            with nginx_before([SimpleNamespace(port=other.server_port), server], tmp_path) as front:
                assert [front.http.get(f"/{script}").status_code for _ in range(4)] == [200] * 4
        finally:
            other.shutdown()


def test_server_sent_events_are_passed_on_as_they_come(nodes, front):
    with front.http.stream("GET", "/api/updates", headers={"Accept": "text/event-stream"}) as stream:
        data = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        updates = (message for message in data if message["type"] == "update")
        for seq, item in enumerate(steady_items(2), 1):
            send(nodes[0], "a", item)
            assert next(updates)["seq"] == seq


def test_the_link_to_a_lists_next_page_keeps_the_prefix(front):
    start(front, "Spain", "Brazil", id="older")
    start(front, "Mexico", "Canada")
    first = front.http.get("/api/matches", params={"limit": 1})
    second = front.http.get(first.url.join(first.json()["next"]))
    assert [match["id"] for match in second.json()["matches"]] == ["older"]


async def test_the_manuals_commands_let_debians_nginx_hold_more_than_its_stock_384_viewers(serve, tmp_path):
    (main := tmp_path / "main.conf").write_text("events {\n\tworker_connections 768;\n}\n")
    manual = (ROOT / "docs/deploying.md").read_text()
    (command,) = re.findall(r"(?ms)^sudo (sed .*?) /etc/nginx/nginx.conf$", manual)
    for _ in range(2):
        subprocess.run(["sh", "-c", f'{command} "$0"', main], check=True)
    files, connections = map(int, re.findall(r"\d+", main.read_text()))
    assert files > connections > 2 * (limits.CONNECTIONS + limits.OPERATOR_CONNECTIONS)
    node = serve(token=TOKEN)
    with Nginx([node.port], tmp_path, limits=main.read_text()) as nginx:
        url, viewers = f"{nginx.ws_url}/ws/matches/final", []
        try:
            for _ in range(400):
                viewers.append(await connect(url, ssl=nginx.tls, proxy=None))
            with httpx.Client(base_url=nginx.url, verify=nginx.tls, headers=OPERATOR) as feed:
                ok(feed.post("/api/matches/final/items", content=steady_items(1)[0]))
        finally:
            for viewer in viewers:
                viewer.transport.abort()
