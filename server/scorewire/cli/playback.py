"""When each item of `feed --speed` is due. Its clock may be corrupt, so later items must bear it out."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from scorewire.feed.item import CLOCK_PERIOD, try_decode

WITNESSES = 3
"""How many later items a clock is checked against."""
ORDINARY_PAUSE = 120
"""In real games, 99 pauses in 100 are shorter than so many seconds."""
FORWARD = CLOCK_PERIOD // 2
"""A longer step is taken to be a step back."""


class Pace:
    def __init__(self) -> None:
        self.begin_again()

    def begin_again(self) -> None:
        """Forget the clock, since another game has begun."""
        self._now: int | None = None
        self._last_pause = 0

    def pauses(self, items: Sequence[str]) -> Iterator[int]:
        """The seconds of match clock to wait before each item. A game's first goes at once."""
        clocks = [None if item is None else item.elapsed for item in map(try_decode, items)]
        readable = [clock for clock in clocks if clock is not None]
        pauses = (self._pause(*readable[n : n + 1 + WITNESSES]) for n in range(len(readable)))
        return (0 if clock is None else next(pauses) for clock in clocks)

    def _pause(self, clock: int, *later: int) -> int:
        if self._now is None:
            if _may_begin(clock, later):
                self._now = clock
            return 0
        pause = _step(self._now, clock)
        if pause > FORWARD:
            return 0  # It is late, or sent again.
        witnesses = [
            step for other in later if other != clock and (step := _step(self._now, other)) <= FORWARD
        ]
        # Never wait past the time of an item that is still to come: a wild clock waits for the next play.
        pause = min(pause, *witnesses or [_credible(self._last_pause)])
        self._now, self._last_pause = self._now + pause, pause
        return pause


def _may_begin(clock: int, later: Sequence[int]) -> bool:
    """Whether the items after a clock follow on from it."""
    gap = min((step for pair in pairwise(later) if (step := _step(*pair)) <= FORWARD), default=0)
    return not later or any(_step(clock, other) <= _credible(gap) for other in later)


def _credible(neighbouring_pause: int) -> int:
    """The longest pause to believe without a witness."""
    return max(ORDINARY_PAUSE, 2 * neighbouring_pause)


def _step(since: int, until: int) -> int:
    """The seconds from one time to another, on a clock that wraps."""
    return (until - since) % CLOCK_PERIOD
