"""A night's worth of matches, for the tests and the screenshots."""

from itertools import count

from scorewire.simulator import simulate
from tests.support.calls import send, start


def play_games(server, courts):
    """Starts invented basketball games, court-1 and so on, each part played and differently faulty."""
    busy, seeds = set(), count(1)
    for court in range(1, courts + 1):
        games = (simulate(seed, faults=court % 6 * 0.04) for seed in seeds)
        game = next(game for game in games if busy.isdisjoint(game.teams))
        busy.update(game.teams)
        start(server, *game.teams, "basketball", id=f"court-{court}")
        send(server, f"court-{court}", *game.items[: 20 + court * 37 % 70])
