"""Short forms of the HTTP calls that most tests make, on a `ServerProcess`."""

import asyncio

from prometheus_client.parser import text_string_to_metric_families

from tests.support.timing import PATIENCE


def ok(response):
    assert response.is_success, response.text
    return response.json()


def refused(response):
    """The status and code of an error, which must have the contract's body."""
    error = response.json()["error"]
    assert set(error) - {"field"} == {"code", "message"} and error["message"]
    return response.status_code, error["code"]


def get(server, path, **query):
    return ok(server.http.get(path, params=query or None))


def send(server, match_id, *items):
    return ok(server.http.post(f"/api/matches/{match_id}/items", content="\n".join(items)))["results"]


def start(server, home, away, sport="football", **more):
    return ok(server.http.post("/api/matches", json={"sport": sport, "teams": [home, away], **more}))


def set_score(server, match_id, score, **more):
    return ok(server.http.put(f"/api/matches/{match_id}/score", json={"score": score, **more}))


def finish(server, match_id):
    return ok(server.http.post(f"/api/matches/{match_id}/finish"))


def events(server, match_id):
    return get(server, f"/api/matches/{match_id}/events")["events"]


def metric(server, name, **labels):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    (value,) = (
        s.value for family in families for s in family.samples if (s.name, s.labels) == (name, labels)
    )
    return value


async def metric_reaches(server, name, value):
    """A server announces nothing when it has cleaned up after a client, so this has to ask."""
    async with asyncio.timeout(PATIENCE):
        while await asyncio.to_thread(metric, server, name) != value:
            pass


def steady_items(count):
    """Up to 510 items that each make one update: a point for each team in turn."""
    return [
        hex((7 * n) << 19 | (n + 1) // 2 << 11 | n // 2 << 3 | (1 - n % 2) << 2 | 1)
        for n in range(1, count + 1)
    ]


def call(server, method, path, body=None, key=None, token=None):
    """The response, whatever it is. A path without a leading slash is under /api/matches/."""
    headers = {"Idempotency-Key": key} if key else {}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    path = path if path.startswith("/") else f"/api/matches/{path}"
    return server.http.request(method, path, json=body, headers=headers)


def schedule(server, match_id, home, away, sport="basketball", **more):
    return start(server, home, away, sport, id=match_id, status="scheduled", **more)


def send_to_court(server, court, *items):
    return ok(server.http.post(f"/api/courts/{court}/items", content="\n".join(items)))["results"]


def make_token(server, name, role, **more):
    return ok(call(server, "POST", "/api/tokens", {"name": name, "role": role, **more}))["token"]
