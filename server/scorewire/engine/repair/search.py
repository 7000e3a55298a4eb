"""The search for the likeliest match behind a faulty feed.

Theory of operation
-------------------

A rule such as "drop what does not follow the last event" stalls for good after one bad guess. So no
item is ever judged for good. The timeline is the cheapest *account* of all the items so far: a list of
plays in match order, each read from one item, with every other item put down as noise. An account's cost
is the negative logarithm of the chance that such a match is played (`pace`) and reaches us as these
items (`reading`). All figures are in `costs`, and `prices` moves them towards each feed's own record.

The search keeps the few cheapest accounts. A new item turns each into its successors (`moves`). The item

- is noise: a wild word, an item with no points, or a copy of a play with another clock;
- is a play: at the end, or late, at the place that its totals or its clock give. It is read as sent or
  with a field wrong, and points may be missing before it;
- is right, and shows that the play before or after it has a wrong total or clock, or was noise;
- is right, and shows that a review took points from a recent basket.

The cheapest successor is published at once, and the runners-up wait for evidence. A wrong total and a
lost basket, say, look alike at first: the clock tells which is likelier, and the next item tells for sure.

Items are taken in the order of their arrival, because that order is evidence too: a play that later
items keep arriving behind gets dearer with each, while a back-fill pays in full only once.

Three things stand beside this.

- Nearly every item follows exactly from the best account. It is appended, and the runners-up, which it
  has just refuted, are dropped. So a feed that adds up passes untouched whatever its pace, and at a
  constant cost. Nothing is lost, since a later item can still cast doubt on the play before it.
- A narrow search can lose the truth altogether. `recovery` guarantees the way back.
- Items that were disbelieved are set aside, and taken up again if the match arrives at just their score.

Every play is worth a point, and totals stop at 255, so an account has at most 510 plays. That and the
number of accounts bound the work for one item, however many came before it.
"""

from operator import attrgetter

from msgspec import Struct

from scorewire.engine.item import CLOCK_PERIOD, Item
from scorewire.engine.repair.account import Account, lowered, place_of
from scorewire.engine.repair.moves import successors
from scorewire.engine.repair.pace import Lead
from scorewire.engine.repair.play import Play, Report, play_before, start_of, wait
from scorewire.engine.repair.prices import USUAL, prices_after
from scorewire.engine.repair.reading import is_copy, link
from scorewire.engine.repair.recovery import Recovery
from scorewire.model import Score

_ACCOUNTS = 4
_MARGIN = 12.0
"""How much dearer than the best an account may be, and still be kept."""
_DISTINCT_PLAYS = 4
"""Accounts that agree on so many of their last plays have the same future, so only the cheapest is kept."""
_SET_ASIDE_ITEMS = 256
_SET_ASIDE_SECONDS = 180
"""How soon after the last play one that was set aside must be, to be taken up again."""


class Edit(Struct, frozen=True, gc=False):
    """How the best account changed: at `start`, its plays `removed` gave way to the plays `added`."""

    start: int
    removed: list[Play]
    added: list[Play]


class Search:
    __slots__ = ("_recovery", "_rivals", "_set_aside", "best")

    def __init__(self) -> None:
        self.best = Account(0.0, [])
        self._rivals: list[Account] = []
        self._recovery = Recovery()
        self._set_aside: dict[Score, Report] = {}
        """By the score that would come just before each."""

    def take(self, report: Report) -> Edit:
        """Take an item that has not come before."""
        plays, item = self.best.plays, report.item
        length = len(plays)
        if self._extend(report):
            counts = True
        else:
            self._search(report, keep_score=self._recovery.predates_set_score(item))
            counts = item.points > 0 and self.original_of(report) is None
        if counts and (account := self._recovery.overrule(self.best, report)):
            self.best, self._rivals = account, []
        if self.best.plays is plays and len(plays) > length:
            edit = Edit(length, [], plays[length:])
        else:
            edit = _difference(plays[:length], self.best.plays)
            self._put_aside(edit, report)
        return self._take_up(edit) if self._set_aside else edit

    def set_score(self, score: Score, elapsed: int) -> None:
        """An operator's word: no account that goes against it is kept."""
        overruled = self.best.plays
        plays = lowered(overruled, score)
        before = play_before(plays, len(plays))
        word = Item(elapsed, 1, 0, self.best.head.score)
        missing = score[0] - before.score[0], score[1] - before.score[1]
        plays.append(Play(Report(0, word, word), 1, 0, score, before.elapsed, False, missing, Lead.TWO, 0.0))
        self.best, self._rivals = Account(0.0, plays), []
        self._recovery.note_set_score(overruled)
        self._set_aside.clear()

    def original_of(self, report: Report) -> Play | None:
        """The play of the best account that this report is another copy of."""
        plays = self.best.plays
        place = place_of(plays, report.item.score)
        if place < len(plays) and plays[place].report.n != report.n and is_copy(report.item, plays[place]):
            return plays[place]
        return None

    def _extend(self, report: Report) -> bool:
        """Append an item that follows exactly. The clock's wrap could be a wrong clock, so it is searched."""
        head, item = self.best.head, report.item
        seconds = item.elapsed - head.elapsed % CLOCK_PERIOD
        if seconds < 0 or not item.points or start_of(item) != head.score:
            return False
        self.best.plays.append(link(head, report, item.team, item.points, item.score, seconds, 0.0, USUAL))
        self._rivals = []
        return True

    def _search(self, report: Report, keep_score: bool) -> None:
        prices = prices_after(self.best.plays)
        found = [each for old in (self.best, *self._rivals) for each in successors(old, report, prices)]
        if keep_score:
            found = [each for each in found if each.head.score == self.best.head.score]
        found.sort(key=attrgetter("cost"))
        kept: dict[object, Account] = {}
        for account in found:
            if account.cost > found[0].cost + _MARGIN or len(kept) == _ACCOUNTS:
                break
            ending = tuple(
                (play.report.n, play.score, play.timed) for play in account.plays[-_DISTINCT_PLAYS:]
            )
            kept.setdefault(ending, account)
        self.best, *self._rivals = kept.values()

    def _put_aside(self, edit: Edit, report: Report) -> None:
        used = {play.report.n for play in edit.added}.union(self.best.overturned)
        for unused in (*(play.report for play in edit.removed), report):
            if unused.n and unused.item.points and unused.n not in used and not self.original_of(unused):
                self._set_aside[start_of(unused.item)] = unused
        while len(self._set_aside) > _SET_ASIDE_ITEMS:
            del self._set_aside[next(iter(self._set_aside))]

    def _take_up(self, edit: Edit) -> Edit:
        """Append the items that were set aside and now follow exactly."""
        plays = self.best.plays
        if not edit.added or edit.added[-1] is not plays[-1]:
            return edit
        while report := self._set_aside.pop(plays[-1].score, None):
            seconds = wait(plays[-1].elapsed, report.item.elapsed)
            in_use = any(play.report.n == report.n for play in plays)
            if seconds is None or seconds > _SET_ASIDE_SECONDS or in_use or not self._extend(report):
                break
            edit.added.append(plays[-1])
        return edit


def _difference(old: list[Play], new: list[Play]) -> Edit:
    shorter = min(len(old), len(new))
    start = next((index for index in range(shorter) if old[index] is not new[index]), shorter)
    same_tail = next(
        (count for count in range(shorter - start) if old[~count] is not new[~count]), shorter - start
    )
    return Edit(start, old[start : len(old) - same_tail], new[start : len(new) - same_tail])
