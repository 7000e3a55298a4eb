"""An item, and the play that it is taken for."""

from msgspec import Struct

from scorewire.engine.item import CLOCK_PERIOD, Item
from scorewire.engine.repair.pace import Lead
from scorewire.model import Score

NOTHING: Score = (0, 0)

# A clock that runs back across its wrap by less than three quarters of its range is late or wrong.
_LONGEST_WAIT_ACROSS_THE_WRAP = CLOCK_PERIOD // 4


class Report(Struct, frozen=True, gc=False):
    """The match's nth item. `item` is what was `sent`, less any points that were taken back since."""

    n: int
    sent: Item
    item: Item
    late: bool = False


class Play(Struct, frozen=True, gc=False, eq=False):
    """One reading of a report, given the play before it.

    A set score is a play too: it has no points of its own, and its report has the number 0, the clock
    that the operator gave and the score that was overruled.
    """

    report: Report
    team: int
    points: int
    score: Score
    elapsed: int
    """Where it is not `timed`, the earliest that it can be: the clock of the play before."""
    timed: bool
    missing: Score
    """Each team's points between the play before and this one, for which no item has come."""
    lead: int
    cost: float

    @property
    def is_set_score(self) -> bool:
        return not self.points

    @property
    def as_sent(self) -> bool:
        """Whether every field of its item is believed."""
        item = self.report.item
        return self.timed and (self.score, self.team, self.points) == (item.score, item.team, item.points)


_NO_ITEM = Item(0, 1, 0, NOTHING)
TIP_OFF = Play(Report(0, _NO_ITEM, _NO_ITEM), 1, 0, NOTHING, 0, True, NOTHING, Lead.TWO, 0.0)


def play_before(plays: list[Play], index: int) -> Play:
    return plays[index - 1] if index else TIP_OFF


def total(play: Play) -> int:
    """What puts plays in match order."""
    return play.score[0] + play.score[1]


def plus(score: Score, team: int, points: int) -> Score:
    return (score[0] + points, score[1]) if team == 1 else (score[0], score[1] + points)


def start_of(scoring: Item | Play) -> Score:
    """The score just before it."""
    return plus(scoring.score, scoring.team, -scoring.points)


def within(score: Score, limit: Score) -> bool:
    return score[0] <= limit[0] and score[1] <= limit[1]


def wait(elapsed: int, clock: int) -> int | None:
    """The seconds from `elapsed` until an item's 12-bit clock reads `clock`, or None if that is past."""
    seconds = clock - elapsed % CLOCK_PERIOD
    if seconds >= 0:
        return seconds
    seconds += CLOCK_PERIOD
    return seconds if seconds <= _LONGEST_WAIT_ACROSS_THE_WRAP else None


def clocks_apart(one: int, other: int) -> int:
    seconds = (one - other) % CLOCK_PERIOD
    return min(seconds, CLOCK_PERIOD - seconds)
