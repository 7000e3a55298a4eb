"""What officials do in a day, for tests that kill servers meanwhile.

Each job is given `call(method, path, body, shows_in=None)`, which repeats a call under one Idempotency-Key
until it is answered. `shows_in` names a match that the call updates, so that a kill can be aimed at it.
"""

import asyncio
import uuid

from tests.feed.watched_feed import words
from tests.support.calls import get, ok
from tests.support.stores import timeless
from tests.support.timing import PATIENCE

BASKETS = [(1 + n % 2, 2) for n in range(24)]
GAME = words(BASKETS)
DISSENT = words([*BASKETS[:4], (1, 3), *BASKETS[5:]])
"""`GAME` by a source that took one basket for a three."""
FRIENDLIES = 30
"""The rows of a list besides its cup's three."""


async def correct(call, day):
    match = f"corrected-{day}"
    path = f"/api/matches/{match}"
    await call("POST", f"{path}/items", GAME[:8])
    added = await call("POST", f"{path}/events", {"team": 1, "points": 3, "awaited": False}, match)
    await call("PATCH", f"{path}/events/2", {"points": 1})
    await call("DELETE", f"{path}/events/3", None, match)
    await call("POST", f"{path}/items", GAME[8:12])
    assert (await call("POST", f"{path}/undo", {}, match))["score"] == [15, 11]
    await call("PUT", f"{path}/score", {"score": [15, 16], "awaited": False})
    history = (await call("GET", f"{path}/history"))["history"]
    (addition,) = (entry["id"] for entry in history if entry["event"] == added["event"])
    await call("POST", f"{path}/undo", {"of": addition})
    assert (await call("POST", f"{path}/items", GAME[12:14]))["results"][-1]["score"] == [14, 18]


async def move(call, day):
    early, late = f"early-{day}", f"late-{day}"
    for match in early, late:
        fixture = {"id": match, "sport": "basketball", "teams": [f"{match} home", f"{match} away"]}
        await call("POST", "/api/matches", fixture | {"status": "scheduled"})
    await call("POST", f"/api/matches/{early}/items", GAME[:6])
    await call("POST", f"/api/matches/{early}/events", {"team": 2, "points": 1, "awaited": False})
    assert (await call("POST", f"/api/matches/{early}/move", {"to": late}, early))["score"] == [6, 7]
    await call("POST", f"/api/matches/{early}/start", {})
    await call("POST", f"/api/matches/{early}/events", {"team": 1, "points": 3})
    assert (await call("POST", f"/api/matches/{late}/move", {"to": early}, late))["score"] == [6, 7]
    assert (await call("POST", f"/api/matches/{early}/undo", {}))["score"] == [6, 6]
    assert (await call("GET", f"/api/matches/{late}"))["score"] == [3, 0]


async def choose_sources(call, day):
    match = f"disputed-{day}"
    path = f"/api/matches/{match}"
    await call("POST", f"{path}/items?source=north", GAME[:16])
    await call("POST", f"{path}/items?source=south", DISSENT[:16])
    assert (await call("PUT", f"{path}/sources/south", {"use": "prefer"}, match))["score"] == [17, 16]
    assert (await call("PUT", f"{path}/sources/south", {"use": "mute"}, match))["score"] == [16, 16]
    muted = await call("POST", f"{path}/items?source=south", DISSENT[16:18])
    assert muted["results"][-1]["score"] == [16, 16]
    await call("PUT", f"{path}/sources/south", {"use": "normal"})


async def hold_a_cup(call, day):
    cup = f"cup-{day}"
    otters, herons, owls, foxes = (f"{name} {day}" for name in ("Otters", "Herons", "Owls", "Foxes"))
    pairs = [(otters, herons), (owls, foxes), ("Winner 1", "Winner 2")]
    pairs += [(f"Home {day}-{n}", f"Away {day}-{n}") for n in range(FRIENDLIES)]

    async def upload(time, action):
        rows = (f"{cup}-{n},{n},2040-03-06,{time},{a},{b}" for n, (a, b) in enumerate(pairs, 1))
        text = "\n".join(["id,number,date,time,home,away", *rows])
        path = f"/api/fixtures?competition={cup}&sport=football&timezone=UTC"
        actions = [row["action"] for row in (await call("POST", path, text, f"{cup}-1"))["rows"]]
        # An attempt that got no answer may have entered the list, but not a part of it.
        assert actions in ([action] * len(pairs), ["unchanged"] * len(pairs)), actions

    async def final_comes_to(*teams):
        async with asyncio.timeout(PATIENCE):
            while (await call("GET", f"/api/matches/{cup}-3"))["teams"] != list(teams):
                pass

    await upload("10:00", "entered")
    await upload("11:00", "updated")
    first, second = f"/api/matches/{cup}-1", f"/api/matches/{cup}-2"
    for path in first, second:
        await call("POST", f"{path}/start", {})
        await call("PUT", f"{path}/score", {"score": [1, 0]})
    await call("POST", f"{first}/finish", {}, f"{cup}-1")
    await final_comes_to(otters, "Winner 2")
    await call("POST", f"{second}/finish", {})
    await final_comes_to(otters, owls)
    await call("PUT", f"{second}/score?amend=true", {"score": [1, 2]}, f"{cup}-2")
    await final_comes_to(otters, foxes)


JOBS = [correct, move, choose_sources, hold_a_cup]


def request_of(body):
    """The options for httpx of one call, and of each of its repetitions."""
    content = {"content" if isinstance(body, str) else "json": body}
    return content | {"headers": {"Idempotency-Key": uuid.uuid4().hex}}


async def assert_as_if_undisturbed(server, calm, days):
    """Do each job on `calm`, a server with an empty store, for its number of `days`, and compare the two."""

    async def call(method, path, body=None, shows_in=None):
        return ok(calm.http.request(method, path, **request_of(body)))

    for job, count in days.items():
        for day in range(count):
            await job(call, day)
    for expected, found in zip(_matches(calm), _matches(server), strict=True):
        assert found == expected
        if found["seq"] > 2:  # Or it is a fixture that only the two lists have touched.
            for part in ("events", "items", "history"):
                path = f"/api/matches/{found['id']}/{part}"
                assert timeless(get(server, path)) == timeless(get(calm, path)), path


def _matches(server):
    """The jobs' matches, without what depends on the time or on other clients."""
    matches = []
    for path in ("/api/matches?limit=500", "/api/matches?limit=500&status=scheduled"):
        while path:
            page = ok(server.http.get(path))
            matches, path = matches + page["matches"], page["next"]
    return [
        timeless(match) | {"start_order": None, "time": match.get("scheduled_at")}
        for match in sorted(matches, key=lambda match: match["id"])
        if match["id"].startswith(("corrected-", "early-", "late-", "disputed-", "cup-"))
    ]
