"""A hypothesis is one explanation of all the items so far. This module rewrites parts of one."""

from bisect import bisect_left

from msgspec import Struct
from msgspec.structs import replace

from scorewire.feed.repair.play import TIP_OFF, Arrival, Play, play_before, total
from scorewire.feed.repair.prices import Prices
from scorewire.feed.repair.reading import cost_at, read
from scorewire.model import Score

PlayDraft = tuple[Arrival, Score, bool]
"""An arrival, the score after it, and whether its clock is believed: what `read` makes a play of."""


class Hypothesis(Struct, gc=False):
    """The plays, in match order, that the items stand for. Every other item is noise."""

    cost: float
    plays: list[Play]
    overturned: tuple[int, ...] = ()
    """The items whose plays were most recently taken back, rather than disbelieved."""

    @property
    def head(self) -> Play:
        return self.plays[-1] if self.plays else TIP_OFF


def place_of(plays: list[Play], score: Score) -> int:
    """The index that a play which ends on this score has, or would have."""
    return bisect_left(plays, score[0] + score[1], key=total)


def rewritten(
    hypothesis: Hypothesis,
    start: int,
    stop: int,
    drafts: list[PlayDraft],
    surcharge: float,
    prices: Prices,
    ceiling: float,
) -> Hypothesis | None:
    """The hypothesis with `drafts` in place of `plays[start:stop]`, unless inconsistent or too dear."""
    plays = hypothesis.plays
    # A play is read from the one before it. So what follows is read again, up to a clock that stands firm.
    end = stop
    while end < len(plays) and (end == stop or not plays[end - 1].timed):
        end += 1
    cost = hypothesis.cost + surcharge
    for index in range(start, end):
        cost -= cost_at(plays, index)
    before, new = play_before(plays, start), []
    for arrival, score, timed in drafts + [
        (play.arrival, play.score, play.timed) for play in plays[stop:end]
    ]:
        if (reading := read(before, arrival, score, timed, prices, ceiling - cost)) is None:
            return None
        new.append(before := reading)
        cost += reading.cost
    if end < len(plays) and before.elapsed != plays[end - 1].elapsed:
        return None  # It would move the rest of the match across the clock's wrap.
    return Hypothesis(cost, [*plays[:start], *new, *plays[end:]], hypothesis.overturned)


def amended(play: Play, points: int, score: Score) -> Arrival:
    """The play's arrival, once it is cut to these points and this score. Any error in it stays as large."""
    item = play.arrival.item
    totals = item.score[0] + score[0] - play.score[0], item.score[1] + score[1] - play.score[1]
    claimed = points if item.points == play.points else item.points
    return replace(play.arrival, item=replace(item, points=claimed, score=totals))
