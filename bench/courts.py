"""Real games in a row on one court of a real server: does each become one match, with its own items?

python -m bench.courts GAMES.csv --faults 0 0.05 0.25 --seeds 1 2 3
"""

import argparse
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random

from bench.real_games import read_games
from bench.store.rig import Server, serving
from scorewire.feed.item import Item
from scorewire.simulator import FAULT_KINDS, feed_of


def measure(server: Server, games: dict[str, list[Item]], rate: float, seed: int) -> dict[str, int]:
    """A game is right if the match that has most of its items has no other's, and ends on its last score."""
    feeds = [feed_of(plays, rate, Random(f"{seed}/{name}"), FAULT_KINDS) for name, plays in games.items()]
    went_to = []
    for feed in feeds:
        answer = server.http.post("/api/courts/c1/items", json=[sent.text for sent in feed])
        went_to.append([result["match"] for result in answer.raise_for_status().json()["results"]])
    made = {match for matches in went_to for match in matches}
    scores = {match: tuple(server.http.get(f"/api/matches/{match}").json()["score"]) for match in made}
    owners = [Counter(matches).most_common(1)[0][0] for matches in went_to]
    count = Counter(games=len(feeds), matches=len(scores))
    for feed, matches, owner in zip(feeds, went_to, owners, strict=True):
        last = max(feed, key=lambda sent: sent.index)
        count["right"] += owners.count(owner) == 1 and scores[owner] == last.score
        count["plays_elsewhere"] += sum(
            sent.index >= 0 and match != owner for sent, match in zip(feed, matches, strict=True)
        )
    return dict(count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path, help="a CSV file of real games")
    parser.add_argument("--faults", type=float, nargs="+", default=[0.25], help="chance of one at each play")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--limit", type=int, default=100, help="use the first so many games")
    args = parser.parse_args()
    games = dict(list(read_games(args.games).items())[: args.limit])
    for rate, seed in product(args.faults, args.seeds):
        with serving(":memory:") as server:
            figures = measure(server, games, rate, seed)
        print(f"faults={rate} seed={seed}", *(f"{name}={n}" for name, n in figures.items()), flush=True)


if __name__ == "__main__":
    main()
