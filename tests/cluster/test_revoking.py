"""Once a revocation has been answered, the token does nothing more, on any node."""

import json
import socket
from datetime import UTC, datetime, timedelta

import pytest
from websockets import ConnectionClosed

from tests.support.calls import call, get, make_token, ok, refused, start, steady_items
from tests.support.timing import PATIENCE
from tests.support.viewer import websocket

TOKEN = "a-token-for-this-test"
UNAUTHORIZED = (401, "unauthorized")
GOAL = ("POST", "cup/events", {"team": 1})


@pytest.fixture
def nodes(redis, serve):
    nodes = [serve(store=redis.url, token=TOKEN) for _ in range(2)]
    start(nodes[0], "Sweden", "Norway", id="cup")
    return nodes


def test_the_tokens_that_an_operator_made_end_with_theirs(nodes):
    first, second = nodes
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    scorers = {}
    for maker in ("Desk", "other"):
        body = {"name": f"{maker}-table", "role": "scorer", "match": "cup", "expires_at": tomorrow}
        made = call(first, "POST", "/api/tokens", body, token=make_token(first, maker, "operator"))
        scorers[maker] = ok(made)["token"]
        ok(call(second, *GOAL, token=scorers[maker]))
    ok(call(first, "DELETE", "/api/tokens/desk"))
    assert refused(call(second, *GOAL, token=scorers["Desk"])) == UNAUTHORIZED
    assert ok(call(second, *GOAL, token=scorers["other"]))["score"] == [3, 0]
    assert {token["name"] for token in get(second, "/api/tokens")["tokens"]} == {"other", "other-table"}


async def test_no_call_or_frame_gets_through_another_node_just_after(nodes):
    first, second = nodes
    (item,) = steady_items(1)
    for number in range(40):
        role, *request = [
            ("scorer", *GOAL),
            ("feed", "POST", "fed/items", [item]),
            ("operator", "GET", "/api/anomalies", None),
            ("feed",),
        ][number % 4]
        secret = make_token(second, f"t{number}", role)
        if request:
            ok(call(first, "DELETE", f"/api/tokens/t{number}"))
            assert refused(call(second, *request, token=secret)) == UNAUTHORIZED
            continue
        headers = {"Authorization": f"Bearer {secret}"}
        async with websocket(second, "/ws/ingest/fed", additional_headers=headers) as feed:
            ok(call(first, "DELETE", f"/api/tokens/t{number}"))
            with pytest.raises(ConnectionClosed):
                await feed.send(item)
                assert "unauthorized" in await feed.recv()
                await feed.recv()
    assert [(m["id"], m["score"]) for m in get(first, "/api/matches")["matches"]] == [("cup", [0, 0])]


@pytest.mark.parametrize(("path", "body"), [("matches/cup/events", {"team": 1}), ("qr", {"text": "a"})])
def test_a_body_that_arrives_after_the_revocation_is_refused(serve, path, body):
    server, data = serve(token=TOKEN), json.dumps(body).encode()
    start(server, "Sweden", "Norway", id="cup")
    head = (
        f"POST /api/{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(data)}\r\n"
        f"Expect: 100-continue\r\nAuthorization: Bearer {make_token(server, 'desk', 'operator')}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as slow:
        slow.sendall(head.encode())
        assert slow.recv(4096).startswith(b"HTTP/1.1 100")
        ok(call(server, "DELETE", "/api/tokens/desk"))
        slow.sendall(data)
        assert slow.recv(4096).startswith(b"HTTP/1.1 401")
    assert get(server, "/api/matches/cup")["score"] == [0, 0]
