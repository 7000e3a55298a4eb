import json
import subprocess

import httpx
import pytest
from websockets import InvalidStatus

from scorewire.journal import journal_at
from scorewire.journal.replica import Replica
from scorewire.web import access
from tests.support.calls import ok, refused, send
from tests.support.process import SCOREWIRE, ServerProcess, clean_environment
from tests.support.timing import PATIENCE
from tests.support.viewer import receive, websocket

TOKEN = "correct-horse"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PROTECTED = [
    "POST /api/matches",
    "POST /api/matches/final/items",
    "GET /api/matches/final/items",
    "GET /api/matches/final/items.txt",
    "PATCH /api/matches/final",
    "PUT /api/matches/final/score",
    "POST /api/matches/final/finish",
    "POST /api/matches/final/reopen",
    "GET /api/anomalies",
    "GET /api/feeds",
    "GET /metrics",
]
PROTECTED_SOCKETS = ["/ws/anomalies", "/ws/ingest/final"]
PUBLIC = ["/api/board", "/api/board.txt", "/api/matches", "/api/matches/final", "/api/matches/final/events"]
OTHER_SITES = [
    {"Origin": "https://elsewhere.example"},
    {"Origin": "http://127.0.0.1:1"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "cross-site"},
    {"Sec-Fetch-Site": "same-site"},
]


@pytest.fixture(scope="module")
def guarded():
    server = ServerProcess(token=TOKEN)
    send(server, "final", "0x781002")
    yield server
    server.http.close()
    server.kill()
    assert TOKEN not in server.log and "Traceback" not in server.log


@pytest.fixture
def stranger(guarded):
    with httpx.Client(base_url=guarded.url, verify=False, timeout=PATIENCE) as client:
        yield client


def refusals(client, headers=None):
    return {refused(client.request(*call.split(), headers=headers)) for call in PROTECTED}


async def socket_refusals(server, headers):
    found = set()
    for path in PROTECTED_SOCKETS:
        with pytest.raises(InvalidStatus) as refusal:
            async with websocket(server, path, additional_headers=headers):
                pass
        response = refusal.value.response
        found.add((response.status_code, json.loads(response.body)["error"]["code"]))
    return found


def test_the_server_will_not_face_a_network_without_a_token(tmp_path):
    ran = subprocess.run(
        [*SCOREWIRE, "serve", "--host", "0.0.0.0", "--port", "0"],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=clean_environment(SCOREWIRE_TOKEN=" "),
        timeout=PATIENCE,
    )
    assert ran.returncode == 2 and "secrets.token_urlsafe" in ran.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Authorization": "Bearer wrong"},
        {"Authorization": "Bearer"},
        {"Authorization": f"Basic {TOKEN}"},
        {"Cookie": f"{access.COOKIE}=99999999999.00"},
        {"Cookie": f"{access.COOKIE}={TOKEN}"},
    ],
)
async def test_protected_routes_need_the_token(guarded, stranger, headers):
    assert refusals(stranger, headers) == await socket_refusals(guarded, headers) == {(401, "unauthorized")}


@pytest.mark.parametrize("headers", OTHER_SITES)
async def test_another_sites_page_is_refused_with_or_without_a_token(shared, guarded, headers):
    for server in (shared, guarded):
        assert refusals(server.http, headers) == {(403, "forbidden")}
        assert await socket_refusals(server, BEARER | headers) == {(403, "forbidden")}
        assert refused(server.http.post("/api/session", headers=headers)) == (403, "forbidden")


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=127.0.0.1"},
        {"X-Real-IP": "::1"},
        {"Via": "1.1 proxy"},
    ],
)
async def test_without_a_token_a_proxied_request_is_refused(shared, headers):
    assert refusals(shared.http, headers) == await socket_refusals(shared, headers) == {(403, "forbidden")}


@pytest.mark.parametrize(
    "host", ["rebound.example:8000", "localhost.rebound.example", "127.0.0.1.example", ""]
)
def test_without_a_token_a_rebound_name_is_refused(shared, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert refusals(shared.http, headers) == {(403, "forbidden")}


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "127.0.0.2:1", "[::1]:8000"])
def test_without_a_token_the_servers_own_page_is_let_in(shared, host):
    assert shared.http.get("/api/anomalies", headers={"Host": host, "Origin": f"http://{host}"}).is_success


async def test_any_site_may_read_scores_and_nothing_else(guarded, stranger):
    elsewhere = OTHER_SITES[0]
    for path in PUBLIC:
        answer = stranger.get(path, headers=elsewhere)
        assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, "*")
    for call in [*PROTECTED, "GET /api/session", "OPTIONS /api/matches/final/items"]:
        assert "access-control-allow-origin" not in stranger.request(*call.split(), headers=elsewhere).headers
    async with websocket(guarded, "/ws/matches/final", additional_headers=elsewhere) as socket:
        assert (await receive(socket))["match"]["score"] == [2, 0]


@pytest.mark.parametrize("proof", [{"json": {"token": f" {TOKEN}\n"}}, {"headers": BEARER}])
async def test_signing_in_gives_a_cookie_that_opens_calls_and_sockets(guarded, stranger, proof):
    assert ok(stranger.get("/api/session")) == {"token_required": True, "signed_in": False}
    cookie = stranger.post("/api/session", **proof).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie and TOKEN not in cookie
    assert ok(stranger.get("/api/session"))["signed_in"] and stranger.get("/api/anomalies").is_success
    headers = {"Cookie": cookie.split(";")[0], "Origin": guarded.url}
    async with websocket(guarded, "/ws/anomalies", additional_headers=headers) as socket:
        assert (await receive(socket))["type"] == "snapshot"
    assert refusals(stranger, OTHER_SITES[0]) == {(403, "forbidden")}
    ok(stranger.delete("/api/session"))
    assert refusals(stranger) == {(401, "unauthorized")}


def test_a_wrong_token_gives_no_cookie(stranger):
    answer = stranger.post("/api/session", json={"token": "wröng"})
    assert refused(answer) == (401, "unauthorized") and "set-cookie" not in answer.headers


def test_a_cookie_cannot_renew_itself(stranger):
    ok(stranger.post("/api/session", headers=BEARER))
    assert refused(stranger.post("/api/session")) == (401, "unauthorized")


def test_a_cookie_given_over_tls_stays_on_tls(stranger):
    assert (
        "Secure"
        in stranger.post("/api/session", headers=BEARER | {"X-Forwarded-Proto": "https"}).headers[
            "set-cookie"
        ]
    )


def test_a_session_ends_with_its_day_or_its_token(stranger, monkeypatch):
    def status(token):
        issuer = access.Access(token, Replica(journal_at(":memory:")))
        session = issuer.cookie_with(issuer.holder_of(token.encode()), {})
        return stranger.get("/api/feeds", headers={"Cookie": f"{access.COOKIE}={session}"})

    assert (status(TOKEN).status_code, status("an earlier token").status_code) == (200, 401)
    monkeypatch.setattr(access, "SESSION_SECONDS", -1)
    assert status(TOKEN).status_code == 401
