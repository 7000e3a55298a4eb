"""HTTP as odd or misbehaving clients speak it."""

import contextlib
import json
import socket
from http.client import HTTPResponse
from urllib.parse import urlsplit

import pytest

from scorewire import limits
from scorewire.node.settings import Settings
from scorewire.testing.thread import ServerThread
from tests.support.calls import metric, metric_reaches, ok
from tests.support.timing import PATIENCE
from tests.support.viewer import HANDSHAKE

HEALTH = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n"
SUBSCRIBE = HANDSHAKE.format("/ws/board").removesuffix("\r\n")


def connected(port):
    return socket.create_connection(("127.0.0.1", port), PATIENCE)


@pytest.mark.parametrize("copies", [1, 2000])
@pytest.mark.parametrize("framing", [bytes, lambda body: iter([body])], ids=["length", "chunked"])
def test_an_offer_of_http_2_loses_no_item(shared, match_id, framing, copies):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABk"}
    body = framing(b"0x781002\n" * copies)
    results = ok(shared.http.post(f"/api/matches/{match_id}/items", content=body, headers=offer))["results"]
    assert [result["item"] for result in results] == ["0x781002"] * copies


@pytest.mark.parametrize(
    ("head", "status", "code"),
    [
        ("GET /api/matches/a b HTTP/1.1\r\n\r\n", 400, "bad_request"),
        ("CONNECT localhost:1 HTTP/1.1\r\n\r\n", 400, "bad_request"),
        ("POST /ops HTTP/1.1\r\n\r\n", 405, "bad_request"),
        ("GET /ws/board HTTP/1.1\r\n\r\n", 404, "not_found"),
        (SUBSCRIBE.replace("Key", "Lock") + "\r\n", 400, "bad_request"),
        (SUBSCRIBE + f"Cookie: {'a' * 9000}\r\n\r\n", 431, "too_large"),
        ((HEALTH + "Cookie: ").ljust(limits.HEAD_BYTES, "a"), 431, "too_large"),
    ],
    ids=["space", "proxy", "page", "no upgrade", "no key", "long handshake", "endless head"],
)
def test_what_reaches_no_call_gets_the_error_body_too(shared, head, status, code):
    with connected(shared.port) as client, HTTPResponse(client) as answer:
        client.sendall(head.encode())
        answer.begin()
        assert (answer.status, json.load(answer)["error"]["code"]) == (status, code)


@pytest.mark.parametrize("requests", [1, 200])
def test_a_client_that_half_closes_gets_every_answer(shared, match_id, requests):
    post = f"POST /api/matches/{match_id}/items HTTP/1.1\r\nHost: localhost\r\n"
    post += "Content-Length: 8\r\n\r\n0x781002"
    with connected(shared.port) as client, client.makefile("rb") as answers:
        client.sendall(post.encode() * requests)
        client.shutdown(socket.SHUT_WR)
        assert answers.read().count(b'"verdict"') == requests


def test_a_range_of_a_file_gets_the_whole(shared):
    assert shared.http.get("/ops", headers={"Range": "bytes=999999-"}).text == shared.http.get("/ops").text


async def test_requests_sent_far_ahead_are_not_held_and_leave_no_traceback(server):
    before = {name: metric(server, name) for name in ("process_resident_memory_bytes", "scorewire_tasks")}
    with connected(server.port) as client:
        client.setblocking(False)
        for _ in range(30):
            with contextlib.suppress(BlockingIOError):
                client.sendall(f"{HEALTH}\r\n".encode() * 3000)
            memory = metric(server, "process_resident_memory_bytes")
        assert memory - before["process_resident_memory_bytes"] < 10e6
    await metric_reaches(server, "scorewire_tasks", before["scorewire_tasks"])
    server.stop()
    assert "Traceback" not in server.log


@pytest.mark.parametrize("sent", ["", HEALTH, f"{HEALTH}\r\n{HEALTH}"], ids=["nothing", "half", "a second"])
def test_a_connection_whose_request_never_comes_is_closed(monkeypatch, sent):
    monkeypatch.setattr(limits, "HEAD_SECONDS", 0.2)
    server = ServerThread(Settings(port=0, store=":memory:"))
    try:
        with connected(urlsplit(server.url).port) as client, client.makefile("rb") as answers:
            client.sendall(sent.encode())
            assert answers.read().count(b"200 OK") == sent.count("\r\n\r\n")
    finally:
        server.stop()


def test_a_body_that_never_ends_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "BODY_SECONDS", 0.2)
    server = ServerThread(Settings(port=0, store=":memory:"))
    try:
        with connected(urlsplit(server.url).port) as client:
            client.sendall(
                b"POST /api/matches/a/items HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n0x"
            )
            assert client.recv(12) == b"HTTP/1.1 400"
    finally:
        server.stop()


def test_a_path_with_a_line_end_after_it_is_another_path(shared):
    for path in ("/api/board%0A", "/api/matches/final/events%0A", "/ops%0A"):
        assert "There is nothing at" in shared.http.get(path).json()["error"]["message"]
