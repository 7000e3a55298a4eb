"""How well repair reads real games that seeded faults have damaged.

python -m bench.accuracy GAMES.csv --faults 0 0.05 0.25 --seeds 1 2 3
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random

from bench.real_games import read_games
from scorewire import BasketballMatch
from scorewire.feed.item import Item
from scorewire.model import Event
from scorewire.simulator.faults import FAULT_KINDS, Sent, damage


def measure(
    games: dict[str, list[Item]], rate: float, seed: int, kinds: Sequence[str] = FAULT_KINDS
) -> dict[str, float]:
    count: Counter[str] = Counter()
    for name, plays in games.items():
        count.update(judge(plays, damage(plays, rate, Random(f"{seed}/{name}"), kinds)))
    return {
        "live_score_right": round(count["live"] / count["lines"], 5),
        "events_f1": round(2 * count["right"] / (count["plays"] + count["events"]), 5),
        "final_score_right": round(count["final"] / len(games), 4),
        "takebacks_per_game": round(count["takebacks"] / len(games), 2),
        "inconsistent_games": count["inconsistent"],
    }


def judge(plays: list[Item], feed: list[Sent]) -> Counter[str]:
    """Count what was right in one game. The right score is that of the latest play sent so far."""
    match = BasketballMatch()
    count = Counter(lines=len(feed), plays=len(plays))
    newest, right, shown = -1, (0, 0), (0, 0)
    for sent in feed:
        if sent.index > newest:
            newest, right = sent.index, sent.score
        score = match.receive(sent.text).score
        count["live"] += score == right
        count["takebacks"] += score[0] < shown[0] or score[1] < shown[1]
        shown = score
    events = match.events()
    count.update(final=shown == right, events=len(events), inconsistent=not is_consistent(events))

    # A play's clock has to be right only if some item told it.
    timed = {sent.index for sent in feed if sent.clock_intact}
    clocks = {(event.team, event.points, event.score): event.elapsed for event in events}
    for index, play in enumerate(plays):
        clock = clocks.get((play.team, play.points, play.score))
        count["right"] += clock is not None and (index not in timed or clock == play.elapsed)
    return count


def is_consistent(events: list[Event]) -> bool:
    """Whether the clock never runs back, and every total is the sum of the points so far."""
    totals, clock = [0, 0], 0
    for event in events:
        totals[event.team - 1] += event.points
        if event.points < 1 or event.elapsed < clock or event.score != tuple(totals):
            return False
        clock = event.elapsed
    return True


def ends_on_its_highest_score(plays: list[Item]) -> bool:
    match = BasketballMatch()
    for play in plays:
        match.receive(hex(play.word))
    return match.score == max((play.score for play in plays), key=sum) and is_consistent(match.events())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path, help="a CSV file of real games")
    parser.add_argument(
        "--faults", type=float, nargs="+", default=[0.25], help="chance of a fault at each play"
    )
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--kinds", nargs="+", choices=FAULT_KINDS, default=FAULT_KINDS)
    parser.add_argument("--limit", type=int, help="use only the first so many games")
    parser.add_argument("--as-published", action="store_true", help="the file has its own errors: add none")
    args = parser.parse_args()
    games = dict(list(read_games(args.games).items())[: args.limit])
    if args.as_published:
        right = sum(map(ends_on_its_highest_score, games.values()))
        print(f"{right} of {len(games)} games are consistent and end on the highest score in their feed")
        return
    for rate in args.faults:
        for seed in args.seeds:
            figures = measure(games, rate, seed, args.kinds)
            print(f"faults={rate} seed={seed}", *(f"{name}={value}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
