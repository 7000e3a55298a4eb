"""Fit the basketball figures of scorewire/feed/repair/costs.py to consistent real games.

python -m bench.fit_costs GAMES.csv
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from math import exp, log
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from bench.real_games import read_games
from scorewire.feed.item import Item
from scorewire.feed.repair.pace import Lead

_STRETCH_PLAYS = 10
"""About the length of an outage."""


class Step(NamedTuple):
    """One play, seen from the one before."""

    lead: Lead
    again: bool
    points: int
    seconds: int


def steps_of(plays: list[Item]) -> Iterator[Step]:
    lead = Lead(plays[0].points)
    for before, play in pairwise(plays):
        step = Step(lead, play.team == before.team, play.points, play.elapsed - before.elapsed)
        yield step
        lead = Lead.LAST_FREE_THROW if is_next_free_throw(step) else Lead(play.points)


def is_next_free_throw(step: Step) -> bool:
    return step.again and step.points == 1 and not step.seconds


def fit_plays(steps: list[Step]) -> dict[str, object]:
    waited = [step for step in steps if step.seconds]
    points = Counter(step.points for step in waited)
    odd = fmean(not step.seconds and not is_next_free_throw(step) for step in steps)
    log_waits = defaultdict(list)
    for step in waited:
        log_waits[step.again, step.points == 1].append(log(step.seconds))
    return {
        "POINTS": {worth: round(points[worth] / len(waited), 3) for worth in (1, 2, 3)},
        "SAME_TEAM_AGAIN": round(fmean(step.again for step in waited), 3),
        "FREE_THROW_NEXT": tuple(
            round(fmean(is_next_free_throw(step) for step in steps if step.lead is lead), 3) for lead in Lead
        ),
        "ODD_SAME_SECOND": round(odd / 5, 4),  # Two teams and three worths, less the next free throw.
        "WAITS": {
            kind: (round(exp(fmean(log_waits[kind])), 1), round(stdev(log_waits[kind]), 2))
            for kind in product((False, True), repeat=2)
        },
    }


def fit_stretches(games: list[list[Item]]) -> dict[str, object]:
    stretches = [
        (last.elapsed - first.elapsed, last.score[0] - first.score[0], last.score[1] - first.score[1])
        for plays in games
        for first, last in pairwise(plays[::_STRETCH_PLAYS])
    ]
    points = sum(one + two for _, one, two in stretches)
    pace = sum(seconds for seconds, _, _ in stretches) / points
    wait_variance = sum((seconds - pace * (one + two)) ** 2 for seconds, one, two in stretches)
    lead_variance = sum((one - two) ** 2 for _, one, two in stretches)
    return {
        "SECONDS_PER_POINT": round(pace, 1),
        "WAIT_VARIANCE_PER_POINT": round(wait_variance / points),
        "LEAD_VARIANCE_PER_POINT": round(lead_variance / points, 2),
    }


def fit(games: list[list[Item]]) -> dict[str, object]:
    """The figures, by their names in the table."""
    return fit_plays([step for plays in games for step in steps_of(plays)]) | fit_stretches(games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path, help="a CSV file of real games")
    for name, value in fit(list(read_games(parser.parse_args().games).values())).items():
        print(f"{name} = {value}")


if __name__ == "__main__":
    main()
