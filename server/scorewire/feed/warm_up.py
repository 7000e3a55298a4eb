"""Telling where a game begins among the items of a warm-up that came before it.

A warm-up is too short for `other_game`, which needs a settled timeline to compare with. So this reads one
source's items as they were sent: the game has begun where a run of them starts again from about 0-0, with
the clock set back, and cannot be fitted in among the sound ones before it.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from scorewire.feed.fit import NEAR, START, distance, follows, runs_on
from scorewire.feed.item import Item
from scorewire.feed.other_game import OPENING_POINTS, Numbered
from scorewire.feed.repair.play import start_of, total, within

_RUN, _LONGEST_RUN = 3, 8
_STOPPED_CLOCK_SECONDS = 60
"""A warm-up's clock is often never started."""


def game_after_warm_up(latest_first: Iterable[Numbered], most_plays: int) -> int | None:
    """The number of the game's first item, if the latest shows one begun after under `most_plays` others."""
    scoring = (each for each in latest_first if each[1].points)
    last = next(scoring, None)
    if last is None or total(last[1]) > OPENING_POINTS:
        return None  # As nearly always, so the earlier items are not read.
    numbers, items = zip(*reversed([last, *scoring]), strict=True)
    for place in range(max(2, len(items) - _LONGEST_RUN), len(items) - _RUN + 1):
        first, before = items[place], items[:place]
        if (
            distance(START, first) < NEAR
            and min(start_of(first)) >= 0
            and _begins_again(before, items[place:])
        ):
            return numbers[place] if len(set(before)) < most_plays else None
    return None


def _begins_again(before: Sequence[Item], latest: Sequence[Item]) -> bool:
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


def _run_from(items: Sequence[Item]) -> list[Item]:
    """The first item, and those that go on from it."""
    run = [items[0]]
    for item in items[1:]:
        if runs_on(run[-1], item):
            run.append(item)
    return run


def _fit(one: Item, other: Item) -> bool:
    """Whether both can be plays of one game."""
    first, second = sorted((one, other), key=total)
    return first.elapsed <= second.elapsed and within(first.score, start_of(second))
