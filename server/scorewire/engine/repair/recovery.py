"""The guarantee beside the costs: a few items in a row that agree with each other always win.

The search keeps only accounts that are nearly as cheap as the best. So once wrong items have confirmed
each other, or an operator has set a wrong score, no account that it holds may have room for the truth.
A run of items that each follow exactly from the one before then overrules the best account, unless it
looks like a back-fill.
"""

from msgspec.structs import replace

from scorewire.engine.item import Item
from scorewire.engine.repair import costs
from scorewire.engine.repair.account import Account, lowered, place_of
from scorewire.engine.repair.play import (
    NOTHING,
    Play,
    Report,
    play_before,
    start_of,
    total,
    wait,
    within,
)
from scorewire.engine.repair.prices import USUAL
from scorewire.engine.repair.reading import link

_RUN = 3
_SHORT_RUN = 2
"""Enough against an operator, or to go back to an account that was overruled."""
_POINTS_VOUCHED_BY_A_PLAY = 15
"""How large a gap a back-fill may have left, for each confirmed play beyond it."""
_POINTS_VOUCHED_BY_A_TIMED_SET_SCORE = 60
_POINTS_OF_LAG = 8
"""How far an operator who gave no clock may be ahead of the feed."""


class Recovery:
    __slots__ = ("_by_operator", "_overruled", "_run")

    def __init__(self) -> None:
        self._run: list[Report] = []
        self._overruled: list[Play] = []
        """The plays as they stood before the last run or set score overruled them."""
        self._by_operator = False

    def note_set_score(self, overruled: list[Play]) -> None:
        self._run = []
        # Of several set scores in a row, the first is the one that left the feed's own account.
        if not (self._by_operator and overruled and overruled[-1].is_set_score):
            self._overruled = overruled
        self._by_operator = True

    def predates_set_score(self, item: Item) -> bool:
        """Whether the item is from before the last play that came before an operator set the score."""
        if not self._by_operator or not self._overruled:
            return False
        last = self._overruled[-1]
        return within(item.score, last.score) and not wait(last.elapsed, item.elapsed)

    def overrule(self, best: Account, report: Report) -> Account | None:
        """Take note of a scoring item. Returns the account that its run makes, if that must replace `best`."""
        run = self._run
        if self._by_operator and _was_awaited(self._overruled, report.item):
            return None
        if not (run and _follows(run[-1].item, report.item)):
            self._run = [report]
            return None
        run.append(report)
        resumes = bool(self._overruled) and start_of(run[0].item) == self._overruled[-1].score
        head = best.head
        if head.report is report and head.as_sent and not resumes:
            return None
        against_operator = any(play.is_set_score for play in best.plays[-len(run) - 1 :])
        if len(run) < (_SHORT_RUN if resumes or against_operator else _RUN) or _has_room(best.plays, run):
            return None
        account = _ending_with(self._overruled if resumes else best.plays, run, best.cost)
        self._overruled, self._by_operator = [] if resumes else best.plays, False
        return account


def _follows(earlier: Item, later: Item) -> bool:
    return start_of(later) == earlier.score and wait(earlier.elapsed, later.elapsed) is not None


def _was_awaited(plays: list[Play], item: Item) -> bool:
    """Whether the item fills part of a gap in these plays."""
    place = place_of(plays, item.score)
    if place == len(plays) or plays[place].is_set_score:
        return False
    fits = within(play_before(plays, place).score, start_of(item)) and within(
        item.score, start_of(plays[place])
    )
    return fits and _awaits(plays, place, item)


def _has_room(plays: list[Play], run: list[Report]) -> bool:
    """Whether the account, which does not end with the run, has a good enough place for it."""
    last = run[-1]
    place = place_of(plays, last.item.score)
    if place == len(plays) or plays[place].report.n != last.n or plays[place].score != last.item.score:
        return False
    ahead = plays[place + 1 :]
    if not ahead:
        # Only the clocks disagree. Those of the longer run are believed.
        return not plays[place].timed and len(run) <= _later_clocks(plays, run[0].item)
    lag = total(ahead[-1]) - total(plays[place])
    if len(ahead) == 1 and ahead[0].is_set_score and len(run) < _RUN and lag <= _POINTS_OF_LAG:
        return True
    return _awaits(plays, place + 1, last.item)


def _later_clocks(plays: list[Play], item: Item) -> int:
    return sum(play.timed and wait(play.elapsed, item.elapsed) is None for play in plays)


def _awaits(plays: list[Play], start: int, item: Item) -> bool:
    """Whether `plays[start:]` are solid enough for the item before them to be late, rather than them wrong."""
    vouched, unseen = 0, 0
    for index, play in enumerate(plays[start:]):
        unseen += sum(play.missing)
        if play.is_set_score:
            vouched += _POINTS_VOUCHED_BY_A_TIMED_SET_SCORE * (play.report.item.elapsed > item.elapsed)
        elif not index or play.missing == NOTHING:
            vouched += _POINTS_VOUCHED_BY_A_PLAY
    return unseen <= vouched and plays[start].cost < costs.WILD


def _ending_with(plays: list[Play], run: list[Report], cost: float) -> Account:
    """The run as it was sent, after as much of these plays as can come before it."""
    first = run[0].item
    limit = start_of(first)
    if min(limit) < 0:
        # No score can come before the first item, so it is wrong, and the others agree without it.
        return _ending_with(plays, run[1:], cost)
    numbers = {report.n for report in run}
    earlier = [
        play
        for play in plays
        if play.report.n not in numbers
        and (within(play.score, limit) or not (play.is_set_score or _is_doubtful(play, first)))
    ]
    kept = lowered(earlier, limit)
    while kept and kept[-1].is_set_score:
        kept.pop()
    kept = _no_later_than(kept, first)
    for report in run:
        before, item = play_before(kept, len(kept)), report.item
        seconds = wait(before.elapsed, item.elapsed)
        kept.append(link(before, report, item.team, item.points, item.score, seconds, 0.0, USUAL))
    return Account(cost, kept, tuple(play.report.n for play in earlier if not within(play.score, limit)))


def _is_doubtful(play: Play, first: Item) -> bool:
    """Whether a play above the run's score was never true, rather than taken back later."""
    return play.missing != NOTHING or wait(play.elapsed, first.elapsed) is None


def _no_later_than(plays: list[Play], item: Item) -> list[Play]:
    """The plays, with the clocks that are later than the item's no longer believed."""
    start = len(plays)
    while start and wait(plays[start - 1].elapsed, item.elapsed) is None:
        start -= 1
    elapsed = play_before(plays, start).elapsed
    return plays[:start] + [replace(play, elapsed=elapsed, timed=False) for play in plays[start:]]
