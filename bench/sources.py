"""How two suppliers that part for good are told from two that only have faults, on real games.

python -m bench.sources GAMES.csv --lag 0 3 --faults 0 0.25
"""

import argparse
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random
from statistics import median

from msgspec.structs import replace

from bench.real_games import read_games
from scorewire.feed.item import Item
from scorewire.feed.repair.play import plus
from scorewire.feed.sources import Sources
from scorewire.model import Use
from scorewire.simulator import FAULT_KINDS, feed_of, merged
from scorewire.simulator.faults import Sent

FALSE_FROM = 30


def with_false_basket(plays: list[Item], place: int, team: int) -> list[Item]:
    """The game with a two that was never scored before this play, and totals that stay 2 high."""
    before, after = plays[place - 1], plays[place]
    false = Item((before.elapsed + after.elapsed) // 2, team, 2, plus(before.score, team, 2))
    return [
        *plays[:place],
        false,
        *(replace(play, score=plus(play.score, team, 2)) for play in plays[place:]),
    ]


def false_alarms(games: dict[str, list[Item]], rate: float, lag: int, seed: int) -> dict[str, float]:
    """Both suppliers send the true game, each with faults of its own."""
    opened = 0
    for name, plays in games.items():
        rng, sources = Random(f"{seed}/{name}"), Sources()
        lines = merged(feed_of(plays, rate, rng, FAULT_KINDS), feed_of(plays, rate, rng, FAULT_KINDS), lag)
        disputes = [sources.receive(sent.text, source) and sources.dispute for source, sent in lines]
        opened += any(disputes) or sources.final_dispute is not None
    return {"false_alarms": round(opened / len(games), 4)}


def partings(games: dict[str, list[Item]], rate: float, lag: int, seed: int) -> dict[str, float]:
    """The earlier and the later supplier in turn add a false basket. At the end the other is preferred."""
    count: Counter[str] = Counter()
    waits = []
    for number, (name, plays) in enumerate(games.items()):
        rng, sources = Random(f"{seed}/{name}"), Sources()
        true = feed_of(plays, rate, rng, FAULT_KINDS)
        false = feed_of(with_false_basket(plays, FALSE_FROM, rng.choice((1, 2))), rate, rng, FAULT_KINDS)
        false = [replace(sent, index=sent.index - (sent.index >= FALSE_FROM)) for sent in false]
        right, feeds = ("backup", (false, true)) if number % 2 else ("main", (true, false))
        wait, takebacks = _follow(sources, merged(*feeds, lag))
        waits += [] if wait is None else [wait]
        count.update(takebacks=takebacks, open=sources.dispute is not None)
        for _ in sources.use(right, Use.PREFER):
            pass
        count["mended"] += sources.timeline.score in (plays[-1].score, max(sent.score for sent in true))
    return {
        "open_at_the_end": round(count["open"] / len(games), 4),
        "plays_until_open_median": median(waits),
        "plays_until_open_at_most": max(waits),
        "open_within_8_plays": round(sum(wait <= 8 for wait in waits) / len(games), 4),
        "takebacks_per_game": round(count["takebacks"] / len(games), 2),
        "mended_by_preferring": round(count["mended"] / len(games), 4),
    }


def _follow(sources: Sources, lines: list[tuple[str, Sent]]) -> tuple[int | None, int]:
    """The plays that both had sent since the false one when the dispute opened, and the totals that fell."""
    newest = {"main": -1, "backup": -1}
    wait, takebacks = None, 0
    for source, sent in lines:
        shown, newest[source] = sources.timeline.score, max(newest[source], sent.index)
        sources.receive(sent.text, source)
        takebacks += any(now < then for now, then in zip(sources.timeline.score, shown, strict=True))
        if wait is None and sources.dispute and min(newest.values()) >= FALSE_FROM:
            wait = min(newest.values()) - FALSE_FROM + 1
    return wait, takebacks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path, help="a CSV file of real games")
    parser.add_argument("--faults", type=float, nargs="+", default=[0, 0.25], help="of each supplier")
    parser.add_argument("--lag", type=int, nargs="+", default=[0], help="plays that the backup is behind")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--limit", type=int, help="use only the first so many games")
    args = parser.parse_args()
    games = dict(list(read_games(args.games).items())[: args.limit])
    for rate, lag, seed in product(args.faults, args.lag, args.seeds):
        figures = false_alarms(games, rate, lag, seed) | partings(games, rate, lag, seed)
        print(f"faults={rate} seed={seed} lag={lag}", *(f"{k}={v}" for k, v in figures.items()), flush=True)


if __name__ == "__main__":
    main()
