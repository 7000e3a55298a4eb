"""An item, and the play that it is taken for."""

from msgspec import Struct

from scorewire.feed.item import CLOCK_PERIOD, MAX_TOTAL, Item
from scorewire.feed.repair.pace import Lead
from scorewire.model import Event, Score

NOTHING: Score = (0, 0)

LONG_WAIT = CLOCK_PERIOD // 4
"""A clock that would need longer than this to come round across its wrap is late or wrong instead."""


class Arrival(Struct, frozen=True, gc=False):
    """The match's nth item. `item` is what was `sent`, amended for the reviews and late entries since."""

    n: int
    sent: Item
    item: Item
    source: str | None = None
    trust: float = 0.0
    """What its source's record adds to the cost of taking it for wrong."""
    reached: int = MAX_TOTAL * 2
    """The sum of the totals that its source had come to. It has skipped any later play of another source."""
    overtaken: bool = False
    """Whether the item came after later plays, of any source."""
    late: bool = False
    """Whether the item came after later plays of its own source."""
    entered_late: bool = False
    """Whether the item came after later plays whose totals lacked its points."""

    @property
    def was_cut(self) -> bool:
        return self.item.points != self.sent.points


class Play(Struct, gc=False, eq=False):
    """One reading of an arrival, given the play before it."""

    arrival: Arrival
    team: int
    points: int
    score: Score
    elapsed: int
    """The play's clock. If that is not believed, the earliest that it can be: that of the play before."""
    timed: bool
    """Whether the item's clock is believed."""
    missing: Score
    """Each team's points between the play before and this one, for which no item has come."""
    as_sent: bool
    """Whether every field of its item is believed."""
    lead: int
    """A `Lead`: what this play says of the next."""
    cost: float
    """The cost of this play after the one before it, and of whatever its item has wrong.

    It is NaN if the play followed exactly and no search has weighed it yet, so read it by `reading.cost_at`.
    """


_NO_ITEM = Item(0, 1, 0, NOTHING)
TIP_OFF = Play(Arrival(0, _NO_ITEM, _NO_ITEM), 1, 0, NOTHING, 0, True, NOTHING, True, Lead.TWO, 0.0)
"""Stands before a match's first play, so that every play has one before it."""


def play_before(plays: list[Play], index: int) -> Play:
    return plays[index - 1] if index else TIP_OFF


def last_of(plays: list[Play]) -> Play:
    return plays[-1] if plays else TIP_OFF


def total(play: Play | Event | Item) -> int:
    """The sum of the two totals, which puts plays in match order."""
    return play.score[0] + play.score[1]


def plus(score: Score, team: int, points: int) -> Score:
    return (score[0] + points, score[1]) if team == 1 else (score[0], score[1] + points)


def start_of(scoring: Item | Play) -> Score:
    """The score just before a play."""
    total1, total2 = scoring.score
    return (total1 - scoring.points, total2) if scoring.team == 1 else (total1, total2 - scoring.points)


def within(score: Score, limit: Score) -> bool:
    return score[0] <= limit[0] and score[1] <= limit[1]


def wait(elapsed: int, clock: int) -> int | None:
    """The seconds from `elapsed` until an item's 12-bit clock reads `clock`, or None if that is past."""
    seconds = clock - elapsed % CLOCK_PERIOD
    if seconds >= 0:
        return seconds
    seconds += CLOCK_PERIOD
    return seconds if seconds <= LONG_WAIT else None


def clocks_apart(one: int, other: int) -> int:
    seconds = (one - other) % CLOCK_PERIOD
    return min(seconds, CLOCK_PERIOD - seconds)
