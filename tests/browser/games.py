"""Matches put on a real server through its HTTP calls, as a feed or a scorer would."""

from scorewire.simulator import simulate


def send(server, match_id, *items):
    server.http.post(f"/api/matches/{match_id}/items", json={"items": items}).raise_for_status()


def start(server, match_id, home, away, sport="football"):
    body = {"id": match_id, "sport": sport, "teams": [home, away]}
    server.http.post("/api/matches", json=body).raise_for_status()


def set_score(server, match_id, *score, **more):
    server.http.put(f"/api/matches/{match_id}/score", json={"score": score, **more}).raise_for_status()


def finish(server, match_id):
    server.http.post(f"/api/matches/{match_id}/finish").raise_for_status()


def fetch(server, match_id):
    return server.http.get(f"/api/matches/{match_id}").raise_for_status().json()


def play_games(server, count):
    """Starts invented basketball games, court-1 and so on, each part played and differently faulty."""
    busy, seed = set(), 0
    for number in range(1, count + 1):
        while busy & set((game := simulate(seed := seed + 1, faults=(number % 6) * 0.04)).teams):
            assert seed < 10_000, "The simulator has too few team names."
        busy |= set(game.teams)
        start(server, f"court-{number}", *game.teams, sport="basketball")
        send(server, f"court-{number}", *game.items[: 20 + number * 37 % 70])
