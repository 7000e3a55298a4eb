"""Every call and socket against every role. A new one fails here until it has a row."""

import asyncio
import json
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from websockets import ConnectionClosed, InvalidStatus

from scorewire.web.app import CALLS
from scorewire.web.sockets import SOCKETS
from tests.support.calls import (
    call,
    finish,
    get,
    make_token,
    ok,
    refused,
    schedule,
    send,
    start,
    steady_items,
)
from tests.support.stores import redis, run  # noqa: F401
from tests.support.timing import PATIENCE
from tests.support.viewer import receive, websocket

TOKEN = "correct-horse"
ROLES = ("reader", "feed", "scorer", "operator")
M = "/api/matches/{id}"
LOWEST_ROLE = {
    "public": f"""
        GET {M}, GET {M}/events, GET {M}/events/last, GET {M}/events.csv, GET /api/matches, GET /api/board,
        GET /api/board.txt, GET /api/results.csv, GET /api/time, GET /api/courts, GET /api/courts/{{court}},
        GET /api/session, DELETE /api/session, GET /healthz, GET /readyz, GET /api/openapi.json,
        GET /api/competitions, GET /api/competitions/{{competition}}, GET /api/calendar.ics, WS /ws/matches,
        WS /ws/matches/{{id}}, WS /ws/board, WS /ws/courts/{{court}}""",
    "any": "POST /api/session",
    "reader": "GET /api/updates, WS /ws/updates",
    "feed": f"""
        POST {M}/items, POST /api/courts/{{court}}/items, WS /ws/ingest/{{id}},
        WS /ws/courts/{{court}}/ingest""",
    "scorer": f"""
        POST /api/matches, POST {M}/start, PUT {M}/score, PUT {M}/clock, POST {M}/events, POST {M}/undo,
        PATCH {M}/events/{{event}}, DELETE {M}/events/{{event}}, POST {M}/finish, GET {M}/activity""",
    "operator": f"""
        PATCH {M}, POST {M}/reopen, POST {M}/confirm, POST {M}/split, GET {M}/items, GET {M}/items.txt,
        POST {M}/move, POST /api/courts/{{court}}/delay,
        GET {M}/history, GET {M}/log, PUT {M}/sources/{{name}},
        GET {M}/feed, GET /api/anomalies, GET /api/feeds, GET /api/alerts, GET /api/report,
        POST /api/alerts/{{alert}}/ack, GET /metrics, POST /api/qr, GET /api/tokens, POST /api/tokens,
        GET {M}/recording, POST {M}/replay,
        PATCH /api/competitions/{{competition}}, GET /api/questions,
        DELETE /api/tokens/{{name}}, POST /api/fixtures, WS /ws/anomalies""",
    "admin": f"DELETE {M}, DELETE {M}/confirm, POST /api/testing/drop, POST /api/testing/disturb",
}
ROUTES = {route.strip(): role for role, routes in LOWEST_ROLE.items() for route in routes.split(",")}


def in_days(days):
    return (datetime.now(UTC) + timedelta(days=days)).isoformat()


async def status_of(server, route, token):
    method, path = route.format(
        id="m", competition="cup", court="c1", event=1, alert="m.1", name="nobody"
    ).split()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    if method != "WS":
        return httpx.request(method, server.url + path, headers=headers, verify=False).status_code
    try:
        async with websocket(server, path, additional_headers=headers):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def test_every_route_has_a_row():
    routes = {f"{c.method} {c.path}" for c in CALLS} | {f"WS {socket.path}" for socket in SOCKETS}
    assert routes == set(ROUTES)


async def test_each_role_may_use_its_routes_and_no_others(serve):
    server = serve(token=TOKEN)
    tokens = {role: make_token(server, role, role) for role in ROLES} | {"admin": TOKEN, "nobody": None}
    for route, lowest in ROUTES.items():
        allowed = {"public": set(tokens), "any": {*ROLES}, "admin": set()}.get(lowest, {lowest, "operator"})
        for role, token in tokens.items():
            status = await status_of(server, route, token)
            if role in allowed | {"admin"}:
                assert status not in (401, 403) and status < 500, (route, role)
            else:
                assert status == (403 if token else 401), (route, role)


def test_a_scorer_neither_amends_nor_enters_fixtures_and_undoes_only_their_own(serve):
    server = serve(token=TOKEN)
    scorer = make_token(server, "left", "scorer")
    start(server, "Peru", "Chile", id="m")
    ok(call(server, "POST", "m/events", {"team": 1}, key="k", token=scorer))
    assert ok(call(server, "POST", "m/events", {"team": 2}, key="k"))["score"] == [1, 1]
    assert ok(call(server, "POST", "m/undo", token=scorer))["score"] == [0, 1]
    assert [h["by"] for h in get(server, "/api/matches/m/history")["history"]] == [
        "admin",
        "left",
        "admin",
        "left",
    ]
    finish(server, "m")
    fixture = {"sport": "football", "teams": ["A", "B"], "status": "scheduled"}
    for path, body in [("m/events?amend=true", {"team": 1}), ("/api/matches", fixture)]:
        assert refused(call(server, "POST", path, body, token=scorer)) == (403, "forbidden")


def test_a_confined_token_reaches_its_match_or_its_courts_current_and_due(serve):
    server = serve(token=TOKEN)
    for n, match_id in enumerate(["on", "next", "later"]):
        schedule(server, match_id, f"A{n}", f"B{n}", court="c1")
    schedule(server, "next-month", "G", "H", court="c1", scheduled_at=in_days(30))
    ok(call(server, "POST", "on/start"))
    start(server, "C", "D", id="elsewhere")

    def reach(token):
        matches = ("on", "next", "later", "next-month", "elsewhere")
        return [m for m in matches if call(server, "POST", f"{m}/undo", token=token).status_code != 403]

    on_court, on_match = (
        make_token(server, "a", "scorer", court="c1"),
        make_token(server, "b", "scorer", match="on"),
    )
    assert (reach(on_court), reach(on_match)) == (["on", "next", "later"], ["on"])
    for token in (on_court, on_match):
        made = call(server, "POST", "/api/matches", {"sport": "football", "teams": ["E", "F"]}, token=token)
        assert refused(made) == (403, "forbidden")
    device = make_token(server, "device", "feed", court="c1")
    (result,) = ok(call(server, "POST", "/api/courts/c1/items", ["0x781002"], token=device))["results"]
    assert (result["match"], result["source"]) == ("on", "device")
    for path in ("/api/courts/c2/items", "/api/courts/c1/items?source=other", "new/items"):
        assert refused(call(server, "POST", path, ["0x781002"], token=device)) == (403, "forbidden")


async def test_an_ingest_socket_has_its_tokens_source_and_keeps_to_its_reach(serve):
    server = serve(token=TOKEN)
    for match_id in ("on", "next"):
        schedule(server, match_id, f"{match_id} A", f"{match_id} B", court="c1")
    device = make_token(server, "device", "feed", court="c1")
    for path in ("/ws/courts/c2/ingest", "/ws/courts/c1/ingest?source=other", "/ws/ingest/next"):
        assert await status_of(server, f"WS {path}", device) == 403
    headers = {"Authorization": f"Bearer {device}"}
    async with (
        websocket(server, "/ws/courts/c1/ingest", additional_headers=headers) as court,
        websocket(server, "/ws/ingest/on?source=device", additional_headers=headers) as match,
        websocket(server, "/ws/ingest/on?source=backup") as backup,
    ):
        results = []
        for socket, item in zip((court, match, backup), steady_items(3), strict=True):
            await socket.send(item)
            results += (await receive(socket))["results"]
        assert [(r["source"], r.get("match")) for r in results] == [
            ("device", "on"), ("device", None), ("backup", None)
        ]  # fmt: skip
        finish(server, "on")
        ok(call(server, "POST", "next/start"))
        await match.send("0x781002")
        assert (await receive(match))["error"]["code"] == "forbidden"
    assert len(get(server, "/api/matches/on/items")["items"]) == 3


async def test_a_token_that_another_node_has_just_made_opens_a_socket(redis, serve):  # noqa: F811
    first, second = (serve(token=TOKEN, store=redis.url) for _ in range(2))
    for n in range(20):
        assert await status_of(second, "WS /ws/updates", make_token(first, f"t{n}", "reader")) == 101


def test_an_operator_manages_only_short_lived_confined_scorers(serve):
    server = serve(token=TOKEN)
    operator = make_token(server, "night", "operator")
    volunteer = {"name": "v", "role": "scorer", "court": "c1", "expires_at": in_days(3)}
    for change in ({"role": "feed"}, {"court": None}, {"expires_at": None}, {"expires_at": in_days(3.1)}):
        assert refused(call(server, "POST", "/api/tokens", volunteer | change, token=operator))[0] == 403
    assert call(server, "POST", "/api/tokens", volunteer, token=operator).status_code == 201
    assert [t["name"] for t in ok(call(server, "GET", "/api/tokens", token=operator))["tokens"]] == ["v"]
    assert refused(call(server, "DELETE", "/api/tokens/night", token=operator))[0] == 403
    ok(call(server, "DELETE", "/api/tokens/v", token=operator))
    for name in ("v", "Night", "admin", "local"):
        assert refused(call(server, "POST", "/api/tokens", {"name": name, "role": "reader"})) == (
            409,
            "id_taken",
        )


def test_only_a_tokens_hash_is_kept_and_it_outlives_a_restart(serve, tmp_path):
    server = serve(token=TOKEN, store=tmp_path / "s.db")
    secret = make_token(server, "supplier", "feed")
    server.restart()
    ok(call(server, "POST", "m/items", ["0x781002"], token=secret))
    assert run("export", tmp_path / "all.jsonl", "--store", tmp_path / "s.db").returncode == 0
    told = [(tmp_path / "all.jsonl").read_text(), server.log, json.dumps(get(server, "/api/tokens"))]
    assert all("supplier" in text and secret not in text for text in told)


def test_a_server_without_a_token_makes_none(shared):
    assert refused(call(shared, "POST", "/api/tokens", {"name": "a", "role": "feed"})) == (403, "forbidden")


@pytest.mark.parametrize("end", ["revoke", "sign out", "expire"])
async def test_an_ended_token_or_session_is_shut_out_of_every_node(redis, serve, end):  # noqa: F811
    first, second = (serve(token=TOKEN, store=redis.url) for _ in range(2))
    lifetime = PATIENCE / 10 / 86400 if end == "expire" else 1
    secret = make_token(first, "night", "operator", expires_at=in_days(lifetime))
    signed_in = httpx.post(f"{second.url}/api/session", json={"token": secret}, verify=False)
    assert ok(signed_in) == {"token_required": True, "signed_in": True, "name": "night", "role": "operator"}
    cookie = {"Cookie": signed_in.headers["set-cookie"].split(";")[0]}
    async with (
        websocket(second, "/ws/anomalies", additional_headers=cookie) as console,
        websocket(second, "/ws/ingest/m", additional_headers=cookie) as ingest,
    ):
        await receive(console)
        if end == "revoke":
            ok(call(first, "DELETE", "/api/tokens/night"))
        elif end == "sign out":
            ok(httpx.delete(f"{first.url}/api/session", headers=cookie, verify=False))
        for socket in (console, ingest):
            with pytest.raises(ConnectionClosed) as closed:
                await asyncio.wait_for(receive(socket), PATIENCE)
            assert closed.value.rcvd.code == 1008
    for node in (first, second):
        assert refused(httpx.get(f"{node.url}/api/feeds", headers=cookie, verify=False))[0] == 401
        assert call(node, "GET", "/api/feeds", token=secret).status_code == (
            200 if end == "sign out" else 401
        )


def test_signing_in_to_a_second_server_on_one_host_keeps_the_first_session(serve):
    servers = [serve(token="one"), serve(token="two")]
    send(servers[0], "m", "0x781002")
    with httpx.Client(verify=False) as browser:
        for server in servers:
            ok(browser.post(f"{server.url}/api/session", json={"token": server.token}))
        assert [browser.get(f"{server.url}/api/feeds").status_code for server in servers] == [200, 200]
        ok(browser.delete(f"{servers[1].url}/api/session"))
        assert [browser.get(f"{server.url}/api/feeds").status_code for server in servers] == [200, 401]
