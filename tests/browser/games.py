"""A night's worth of matches, for the tests and the screenshots."""

from datetime import UTC, datetime, timedelta
from itertools import count

from scorewire.simulator import simulate
from tests.support.calls import ok, send, start

QUARTERS = {"periods": 4, "seconds": 600}
HALVES = {"periods": 2, "seconds": 2700}


def item(elapsed, team, points, total1, total2):
    return hex(elapsed << 19 | total1 << 11 | total2 << 3 | (team - 1) << 2 | points)


def schedule(server, home, away, *, hours=None, **more):
    """Enters a fixture, so many hours from now."""
    if hours is not None:
        more["scheduled_at"] = (datetime.now(UTC) + timedelta(hours=hours)).isoformat()
    return start(server, home, away, status="scheduled", **more)


def command(server, match_id, name, **body):
    method = "PUT" if name == "clock" else "POST"
    return ok(server.http.request(method, f"/api/matches/{match_id}/{name}", json=body))


def play_games(server, courts):
    """Starts invented basketball games, court-1 and so on, each part played and differently faulty."""
    busy, seeds = set(), count(1)
    for court in range(1, courts + 1):
        games = (simulate(seed, faults=court % 6 * 0.04) for seed in seeds)
        game = next(game for game in games if busy.isdisjoint(game.teams))
        busy.update(game.teams)
        start(server, *game.teams, "basketball", id=f"court-{court}")
        send(server, f"court-{court}", *game.items[: 20 + court * 37 % 70])
