"""How well repair reads real games that seeded faults have damaged.

python -m bench.accuracy GAMES.csv --faults 0 0.05 0.25 --seeds 1 2 3
python -m bench.accuracy GAMES.csv --backup 0 1 3 10
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from random import Random

from bench.real_games import read_games
from scorewire import BasketballMatch
from scorewire.feed.item import Item
from scorewire.model import Event
from scorewire.simulator import ALL_KINDS, FAULT_KINDS, feed_of, merged
from scorewire.simulator.faults import Sent

Line = tuple[str | None, Sent]
"""A source, and what it sent."""


def measure(
    games: dict[str, list[Item]],
    rate: float,
    seed: int,
    kinds: Sequence[str] = FAULT_KINDS,
    lag: int | None = None,
    backup_rate: float | None = None,
) -> dict[str, float]:
    """With `lag`, a second source sends each game too, so many plays behind the first."""
    count: Counter[str] = Counter()
    for name, plays in games.items():
        rng = Random(f"{seed}/{name}")
        feed = feed_of(plays, rate, rng, kinds)
        lines: Sequence[Line] = [(None, sent) for sent in feed]
        if lag is not None:
            lines = merged(
                feed, feed_of(plays, rate if backup_rate is None else backup_rate, rng, kinds), lag
            )
        count.update(judge(plays, lines))
    return {
        "live_score_right": round(count["live"] / count["lines"], 5),
        "events_f1": round(2 * count["right"] / (count["plays"] + count["events"]), 5),
        "final_score_right": round(count["final"] / len(games), 4),
        "takebacks_per_game": round(count["takebacks"] / len(games), 2),
        "inconsistent_games": count["inconsistent"],
        "provisional": round(count["provisional"] / count["lines"], 4),
        "wrong_unless_provisional": round(
            count["wrong and sure"] / (count["lines"] - count["provisional"]), 5
        ),
        "settled_never_true": round(count["false settled"] / count["lines"], 5),
        "settled_trails_by": round(count["unsettled"] / count["lines"], 2),
    }


def judge(plays: list[Item], feed: Sequence[Line]) -> Counter[str]:
    """Count what was right in one game. The right score is that of the latest play sent so far."""
    match = BasketballMatch()
    count = Counter(lines=len(feed), plays=len(plays))
    newest, right, shown = -1, (0, 0), (0, 0)
    places = {(0, 0): -1} | {play.score: index for index, play in enumerate(plays)}
    for source, sent in feed:
        if sent.index > newest or sent.entered_after >= newest >= 0:
            newest, right = max(sent.index, sent.entered_after), sent.score
        score = match.receive(sent.text, source).score
        count["live"] += score == right
        count["takebacks"] += score[0] < shown[0] or score[1] < shown[1]
        count["provisional"] += match.provisional
        count["wrong and sure"] += score != right and not match.provisional
        count["false settled"] += match.settled not in places
        count["unsettled"] += newest - places.get(match.settled, newest)
        shown = score
    events = match.events()
    count.update(final=shown == right, events=len(events), inconsistent=not is_consistent(events))

    # A play's clock has to be right only if some item told it.
    timed = {sent.index for _, sent in feed if sent.clock_intact}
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


def has_every_play_at_its_clock(entered: list[Item]) -> bool:
    """Of a game whose rows are all true plays, in the order in which they were entered."""
    match = BasketballMatch()
    for play in entered:
        match.receive(hex(play.word))
    shown = Counter((event.elapsed, event.team, event.points) for event in match.events())
    return shown == Counter((play.elapsed, play.team, play.points) for play in entered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path, help="a CSV file of real games")
    parser.add_argument(
        "--faults", type=float, nargs="+", default=[0.25], help="chance of a fault at each play"
    )
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--kinds", nargs="+", choices=ALL_KINDS, default=FAULT_KINDS)
    parser.add_argument("--without", nargs="+", choices=ALL_KINDS, default=[], help="kinds to leave out")
    parser.add_argument("--also", nargs="+", choices=ALL_KINDS, default=[], help="kinds to add")
    parser.add_argument(
        "--backup", type=int, nargs="+", metavar="LAG", help="add a source, so many plays late"
    )
    parser.add_argument("--backup-faults", type=float, help="its chance of a fault, if that is another")
    parser.add_argument("--limit", type=int, help="use only the first so many games")
    parser.add_argument("--as-published", action="store_true", help="the file has its own errors: add none")
    parser.add_argument("--as-entered", action="store_true", help="its plays are true, but some came late")
    args = parser.parse_args()
    games = dict(list(read_games(args.games).items())[: args.limit])
    if args.as_published:
        right = sum(map(ends_on_its_highest_score, games.values()))
        print(f"{right} of {len(games)} games are consistent and end on the highest score in their feed")
        return
    if args.as_entered:
        right = sum(map(has_every_play_at_its_clock, games.values()))
        print(f"{right} of {len(games)} games have every play at its own clock, and so end right")
        return
    kinds = [kind for kind in (*args.kinds, *args.also) if kind not in args.without]
    for rate, lag, seed in product(args.faults, args.backup or [None], args.seeds):
        figures = measure(games, rate, seed, kinds, lag, args.backup_faults)
        run = f"faults={rate} seed={seed}" + ("" if lag is None else f" lag={lag}")
        print(run, *(f"{name}={value}" for name, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
