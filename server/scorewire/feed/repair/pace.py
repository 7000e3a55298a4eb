"""How likely basketball is to go from one play to the next, with or without unseen plays in between.

A play depends on the one before it: who scores, how much, and after what wait. Waits are log-logistic,
whose long tails forgive an unusual game. Up to two unseen plays are spelled out one by one. More are an
outage, which is judged as a whole: by its length, its pace and how evenly the teams shared its points.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache
from itertools import product
from math import exp, log, pi, sqrt
from typing import NamedTuple

from scorewire.feed.repair import costs

Missing = tuple[int, int]
"""Unseen points: of the team that scored before them, and of its opponent."""
_Shot = tuple[bool, int]
"""A play: whether it is by the team that scored before the gap, and its points."""

MOST_POINTS_OF_A_FEW = 6
"""The most points that two unseen plays can be worth. A larger gap is an outage."""

_LOGISTIC_SCALE = sqrt(3) / pi
_NEGLIGIBLE = 0.02
"""A way across a gap is dropped if it is so much less likely than the likeliest."""


class Lead(IntEnum):
    """What a play says of the next. After a first free throw, a second is likely."""

    LAST_FREE_THROW = 0
    FIRST_FREE_THROW = 1
    TWO = 2
    THREE = 3


class _Way(NamedTuple):
    """One way across a gap. `wait` is a log-median and a scale, or None if the clock stands still."""

    unseen: int
    chance: float
    wait: tuple[float, float] | None


def tempo(elapsed: int, points: int) -> float:
    """The match's seconds per point so far, as a multiple of the usual."""
    usual = costs.SECONDS_PER_POINT
    prior = costs.PACE_PRIOR_POINTS
    return min(costs.SLOWEST_TEMPO, (elapsed + prior * usual) / ((points + prior) * usual))


def few_lost(
    lead: int, missing: Missing, shot: _Shot, seconds: int | None, tempo: float, lost: float
) -> float:
    """The chance of this play after these seconds (None: any), if at most two were lost before it."""
    total = 0.0
    log_wait = log(seconds / tempo) if seconds else 0.0
    for unseen, chance, wait in _ways(lead, missing, shot):
        if seconds is None or (wait is None and not seconds):
            total += lost**unseen * chance
        elif wait and seconds:
            total += lost**unseen * chance * (_logistic(log_wait - wait[0], wait[1]) / seconds)
    return total


def after_untimed(lead: int, missing: Missing, shot: _Shot, seconds: int, tempo: float, lost: float) -> float:
    """The chance of this play after one whose clock is unknown. `seconds` run from the last known clock."""
    points = sum(missing) + shot[1] + 2  # The untimed play is taken for a two.
    timing = _wait_chance(seconds or 1, tempo, *_stretch(points))
    return few_lost(lead, missing, shot, None, tempo, lost) * timing


def outage(missing: Missing, points: int, seconds: int | None, tempo: float) -> float:
    """The chance that an outage of this size is shared so, lasts so long, and ends with such a play."""
    size = sum(missing)
    spread = sqrt(costs.LEAD_VARIANCE_PER_POINT * size + (costs.MISMATCH_SPREAD * size) ** 2)
    # The difference between two shares of a fixed sum moves in steps of 2.
    sharing = min(1.0, 2 * _logistic(missing[0] - missing[1], spread * _LOGISTIC_SCALE))
    timing = 1.0 if seconds is None else _wait_chance(seconds or 1, tempo, *_stretch(size + points))
    return sharing * timing * costs.POINTS[points] / 2


def outage_length(points: int) -> float:
    """The chance that an outage hides so many points."""
    return costs.OUTAGE_POINTS / (points + costs.OUTAGE_POINTS) ** 2


@lru_cache(maxsize=1024)
def same_team_first(lead: int, missing: Missing, shot: _Shot) -> bool:
    """Where both teams have unseen points, whether the team that scored before them likelier went on."""
    same, other = (True, min(missing[0], 3)), (False, min(missing[1], 3))

    def chance(*shots: _Shot) -> float:
        return sum(way.chance for way in _timings(lead, shots))

    return chance(same, other, shot) > chance(other, same, shot)


@lru_cache(maxsize=4096)
def _ways(lead: int, missing: Missing, shot: _Shot) -> tuple[_Way, ...]:
    ways = [way for unseen in _spellings().get(missing, ()) for way in _timings(lead, (*unseen, shot))]
    weights = [way.chance * costs.LOST**way.unseen * bool(way.wait) for way in ways]
    least = _NEGLIGIBLE * max(weights, default=0)
    return tuple(way for way, weight in zip(ways, weights, strict=True) if weight >= least or not way.wait)


@cache
def _spellings() -> dict[Missing, list[tuple[_Shot, ...]]]:
    """Every run of up to two plays, by the points that it scores."""
    shots = list(product((True, False), costs.POINTS))
    runs: dict[Missing, list[tuple[_Shot, ...]]] = {}
    for count in range(3):
        for run in product(shots, repeat=count):
            same = sum(points for by_same, points in run if by_same)
            runs.setdefault((same, sum(points for _, points in run) - same), []).append(run)
    return runs


def _timings(lead: int, shots: tuple[_Shot, ...]) -> Iterator[_Way]:
    """Every way to time these plays: each shares the second of the one before it, or follows a wait."""
    for stopped_clocks in product((True, False), repeat=len(shots)):
        chance, mean, variance, before, scorer = 1.0, 0.0, 0.0, lead, True
        for (team, points), stopped in zip(shots, stopped_clocks, strict=True):
            again, free_throw = team == scorer, points == 1
            if stopped:
                chance *= costs.FREE_THROW_NEXT[before] if again and free_throw else costs.ODD_SAME_SECOND
            else:
                chance *= (1 - costs.FREE_THROW_NEXT[before]) * costs.POINTS[points]
                chance *= costs.SAME_TEAM_AGAIN if again else 1 - costs.SAME_TEAM_AGAIN
                median, spread = costs.WAITS[again, free_throw]
                mean += median * exp(spread**2 / 2)
                variance += median**2 * exp(spread**2) * (exp(spread**2) - 1)
            before, scorer = Lead.LAST_FREE_THROW if stopped and free_throw else points, team
        yield _Way(len(shots) - 1, chance, _log_wait(mean, variance) if mean else None)


@lru_cache(maxsize=1024)
def _stretch(points: int) -> tuple[float, float]:
    """The log-median and the scale of the wait for so many points."""
    mean = points * costs.SECONDS_PER_POINT
    return _log_wait(mean, points * costs.WAIT_VARIANCE_PER_POINT + (costs.PACE_SPREAD * mean) ** 2)


def _log_wait(mean: float, variance: float) -> tuple[float, float]:
    log_variance = log(1 + variance / mean**2)
    return log(mean) - log_variance / 2, sqrt(log_variance) * _LOGISTIC_SCALE


def _wait_chance(seconds: int, tempo: float, log_median: float, scale: float) -> float:
    return _logistic(log(seconds / tempo) - log_median, scale) / seconds


def _logistic(deviation: float, scale: float) -> float:
    tail = exp(-abs(deviation) / scale)
    return tail / (scale * (1 + tail) ** 2)
