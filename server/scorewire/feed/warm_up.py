"""Telling where a game begins among the items of a warm-up that came before it.

A warm-up is too short for `other_game`, which needs a settled timeline to compare with. So this reads one
source's items as they were sent: the game has begun where a run of them starts again from about 0-0, with
the clock set back, and cannot be fitted in among the sound ones before it.
"""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

from scorewire.feed.fit import NEAR, START, distance, follows, runs_on
from scorewire.feed.item import Item
from scorewire.feed.other_game import Numbered
from scorewire.feed.repair.play import start_of, total, within

_RUN, _LONGEST_RUN = 3, 8
_STOPPED_CLOCK_SECONDS = 60
"""A warm-up's clock is often never started."""


def game_after_warm_up(sent: Sequence[Numbered]) -> int | None:
    """The number of the game's first item, if the last of these shows that one has begun."""
    scoring = [(n, item) for n, item in sent if item.points]
    for place in range(max(2, len(scoring) - _LONGEST_RUN), len(scoring) - _RUN + 1):
        first = scoring[place][1]
        if distance(START, first) < NEAR and min(start_of(first)) >= 0:
            items = [item for _, item in scoring]
            if _begins_again(items[:place], items[place:]):
                return scoring[place][0]
    return None


def may_have_begun(latest_first: Iterable[Item]) -> bool:
    """A quick test before `game_after_warm_up`: whether one of the latest plays is near a game's start."""
    scoring = (item for item in latest_first if item.points)
    return any(distance(START, item) < NEAR for item in islice(scoring, _LONGEST_RUN))


def _begins_again(before: list[Item], latest: list[Item]) -> bool:
    sound = [item for last, item in pairwise([START, *before]) if distance(last, item) <= 1]
    if len(sound) < 2 or any(runs_on(last, latest[0]) for last in sound[-2:]):
        return False
    reached = sound[-1]
    if latest[0].elapsed >= reached.elapsed > _STOPPED_CLOCK_SECONDS or total(latest[0]) > total(reached):
        return False
    run = _run_from(latest)
    exact = sum(map(follows, [START, *run], run))
    if run[-1] != latest[-1] or exact < _RUN:
        return False
    # A resend, even with its clock a little out, has the same scores.
    known = {item.score for item in before}
    new = [item for item in run if item.score not in known]
    conflicts = [(item, other) for item in new for other in sound if not _fit(item, other)]
    return all(len({pair[side] for pair in conflicts}) >= 2 for side in (0, 1))


def _run_from(items: list[Item]) -> list[Item]:
    """The first item, and those that go on from it."""
    run = items[:1]
    for item in items[1:]:
        if runs_on(run[-1], item):
            run.append(item)
    return run


def _fit(one: Item, other: Item) -> bool:
    """Whether both can be plays of one game."""
    first, second = sorted((one, other), key=total)
    return first.elapsed <= second.elapsed and within(first.score, start_of(second))
