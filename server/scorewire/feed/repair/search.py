"""The search for the likeliest match behind a faulty feed.

Theory of operation
-------------------

A rule such as "drop what does not follow the last event" stalls for good after one bad guess. So no
item is ever judged for good. The timeline is the cheapest *hypothesis* of all the items so far: a list of
plays in match order, each read from one item, with every other item put down as noise. A hypothesis's cost
is the negative logarithm of the chance that such a match is played (`pace`) and reaches us as these
items (`reading`). All figures are in `costs`, and `prices` moves them towards each feed's own record.

The search keeps a `beam` of the cheapest hypotheses, and a new item turns each into its successors
(`moves`). The item

- is noise: a wild word, an item with no points, or a copy of a play with another clock;
- is a play: at the end, or late, at the place that its totals or its clock give. It is read as sent or
  with a field wrong, and points may be missing before it;
- is right, and shows that the play before or after it has a wrong total or clock, or was noise;
- is right, and shows that a `review` took points from a recent basket;
- is a scorer's `late_entry`: a play of an earlier moment, which raises the totals since.

The cheapest successor is published at once, and the runners-up wait for evidence. A wrong total and a
lost basket, say, look alike at first: the clock tells which is likelier, and the next item tells for sure.

Items are taken in the order of their arrival, because that order is evidence too: a play that later
items keep arriving behind gets dearer with each, while a back-fill pays in full only once.

Four things stand beside this.

- Nearly every item follows exactly from the best hypothesis. It is appended, and the runners-up, which it
  has just refuted, are dropped. So a feed that adds up passes untouched whatever its pace, and at a
  constant cost. Little is lost, since a later item can still cast doubt on the play before it.
- A narrow search can lose the truth altogether. `recovery` guarantees the way back.
- Items that were disbelieved go into `quarantine`, and count if the match arrives at just their score.
- An item that may be a late entry, but may as well be a resend or another game's, is a *suspect*. It is
  left out unless the next item's totals include it.

Every play is worth a point, and totals stop at 255, so a hypothesis has at most 510 plays. That and the
number of hypotheses bound the work for one item, however many came before it.

What comes out is the splice from the old best hypothesis to the new. `publisher` turns it into a change to
the timeline, and `findings` and `audit` into verdicts and anomalies.
"""

from collections import deque
from collections.abc import Collection, Sequence
from itertools import compress, count
from math import inf
from operator import is_not, itemgetter

from msgspec import Struct
from msgspec.structs import replace

from scorewire.feed.fit import follows
from scorewire.feed.item import CLOCK_PERIOD, MAX_TOTAL, Item
from scorewire.feed.other_game import may_open_a_game
from scorewire.feed.repair import costs
from scorewire.feed.repair.beam import Beam
from scorewire.feed.repair.hypothesis import Hypothesis, place_of, rewritten
from scorewire.feed.repair.late_entry import late_entries
from scorewire.feed.repair.moves import WRONG_CLOCKS_IN_A_ROW, offer_successors, plays_near
from scorewire.feed.repair.play import (
    NOTHING,
    TIP_OFF,
    Arrival,
    Play,
    clocks_apart,
    play_before,
    start_of,
    wait,
)
from scorewire.feed.repair.prices import REMEMBERED_PLAYS, USUAL, prices_after
from scorewire.feed.repair.quarantine import Quarantine
from scorewire.feed.repair.reading import copy_cost, follow_exactly, is_copy, skips
from scorewire.feed.repair.recovery import Recovery

_SUSPECTS = 4
"""The most suspects that wait for the next item."""


class Splice(Struct, frozen=True, gc=False):
    """How the best hypothesis changed: at `start`, its plays `removed` gave way to the plays `added`."""

    start: int
    removed: list[Play]
    added: list[Play]


class Search:
    """The best hypothesis of one game, and its rivals."""

    __slots__ = (
        "_copy_offsets",
        "_last_searched",
        "_quarantine",
        "_recovery",
        "_sources",
        "best",
        "ignored",
        "rivals",
        "suspects",
    )

    def __init__(self, plays: Sequence[Play] = ()) -> None:
        self.best = Hypothesis(0.0, list(plays))
        self.rivals: list[Hypothesis] = []
        self.ignored: Item | None = None
        """The latest item that was taken for no play."""
        self.suspects: deque[Arrival] = deque(maxlen=_SUSPECTS)
        """Arrivals that were left out, and are late entries if the next item's totals include them."""
        self._last_searched: Arrival | None = None
        """The latest arrival, unless it followed exactly."""
        self._recovery = Recovery()
        self._quarantine = Quarantine()
        self._sources: set[str | None] = set()
        self._copy_offsets: deque[int] = deque(maxlen=REMEMBERED_PLAYS)

    def extend(self, arrival: Arrival) -> Play | None:
        """Take an item if all that comes of it is one more play after a timed one. Else do nothing."""
        plays, item = self.best.plays, arrival.item
        head = plays[-1] if plays else TIP_OFF
        if not head.timed or item.elapsed < head.elapsed or _may_be_a_copy(arrival, head):
            return None
        if self._recovery.may_resume() or self._quarantine.has_any_after(item.score):
            return None
        if not self._append(head, arrival):
            return None
        self._sources.add(arrival.source)
        self._recovery.begin_run(arrival, plays)
        return plays[-1]

    def take(self, arrival: Arrival, *, is_far_behind: bool = False) -> Splice:
        """Take an item that has not come before. One far behind the match may be another game's."""
        plays, length = self.best.plays, len(self.best.plays)
        self._sources.add(arrival.source)
        head = self.best.head
        is_in_doubt = self._clock_is_in_doubt(arrival.item, head.elapsed) or _may_be_a_copy(arrival, head)
        is_next = not is_in_doubt and self._append(head, arrival)
        if not is_next:
            may_open_another = is_far_behind and may_open_a_game(arrival.item)
            self._search(
                arrival, may_be_late_entry=not (may_open_another or self._may_begin_again(arrival.item))
            )
        original = None if is_next else self.original_of(arrival)
        if original:
            self._copy_offsets.append(clocks_apart(arrival.item.elapsed, original.arrival.item.elapsed))
        may_overrule = arrival.item.points > 0 and not (original or is_far_behind)
        if may_overrule and (hypothesis := self._recovery.overrule(self.best, arrival)):
            self.best, self.rivals = hypothesis, []
        if is_next and self.best.plays is plays:
            splice = Splice(length, [], plays[length:])
        else:
            splice = _difference(plays[:length], self.best.plays)
            self._quarantine_disbelieved(splice, arrival)
            if not splice.added:
                self.ignored = arrival.item
                self.suspects.append(arrival)
        if self._quarantine and splice.added and splice.added[-1] is self.best.head:
            splice.added.extend(self._take_up())
        return splice

    def retake(self, numbers: Collection[int], arrivals: Sequence[Arrival]) -> Splice:
        """Forget the items with these numbers, and take these arrivals instead."""
        before = self.best.plays.copy()
        for index in reversed(range(len(before))):
            if before[index].arrival.n in numbers:
                self.best = rewritten(self.best, index, index + 1, [], 0.0, USUAL, inf) or self.best
        self.rivals = []
        self.suspects.clear()
        self._recovery.forget_runs()
        for arrival in arrivals:
            self.take(arrival)
        return _difference(before, self.best.plays)

    def note_copy(self, arrival: Arrival) -> None:
        """Take note that another source has sent an item too, with the same clock."""
        self._sources.add(arrival.source)
        self._copy_offsets.append(0)

    def garbled_from(self, arrival: Arrival) -> Play | None:
        """Another source's play that this arrival tells of with a field wrong."""
        if len(self._sources) < 2:
            return None
        plays = self.best.plays
        others = [play for play in plays_near(plays, arrival.item) if play.arrival.source != arrival.source]
        cost, play = min(
            ((copy_cost(arrival, p, USUAL), p) for p in others), key=itemgetter(0), default=(inf, None)
        )
        return play if play and cost < USUAL.wild and not is_copy(arrival.item, play) else None

    def original_of(self, arrival: Arrival) -> Play | None:
        """The play of the best hypothesis that this arrival is another copy of."""
        plays = self.best.plays
        place = place_of(plays, arrival.item.score)
        if place < len(plays) and plays[place].arrival.n != arrival.n and is_copy(arrival.item, plays[place]):
            return plays[place]
        return None

    def _clock_is_in_doubt(self, item: Item, now: int) -> bool:
        """Whether the clock runs back, or has just wrapped: a wrap and a wrong clock look alike at first."""
        if now < CLOCK_PERIOD:
            return item.elapsed < now
        plays = self.best.plays
        then = play_before(plays, max(len(plays) - WRONG_CLOCKS_IN_A_ROW + 1, 0)).elapsed
        return item.elapsed < now % CLOCK_PERIOD or then // CLOCK_PERIOD != now // CLOCK_PERIOD

    def _append(self, head: Play, arrival: Arrival) -> bool:
        """Add the item to the best hypothesis, if it follows from its `head` exactly."""
        item = arrival.item
        seconds = wait(head.elapsed, item.elapsed)
        if seconds is None or not item.points or start_of(item) != head.score or max(item.score) > MAX_TOTAL:
            return False
        self.best.plays.append(follow_exactly(head, arrival, seconds))
        self.rivals, self._last_searched = [], None
        self.suspects.clear()
        return True

    def _search(self, arrival: Arrival, *, may_be_late_entry: bool) -> None:
        prices = prices_after(
            self.best.plays, len(self._quarantine), self._copy_offsets, has_backup=len(self._sources) > 1
        )
        beam = Beam()
        for hypothesis in (self.best, *self.rivals, *self._with_suspects(arrival.item)):
            offer_successors(hypothesis, arrival, prices, beam)
            if may_be_late_entry:
                for entered in late_entries(hypothesis, arrival, prices, beam.ceiling):
                    beam.offer(entered)
        self.best, *self.rivals = beam.hypotheses()
        self._last_searched = arrival
        self.suspects.clear()

    def _may_begin_again(self, item: Item) -> bool:
        """Whether the item may be of the real game after a warm-up, which fits as well as late entries do."""
        plays, previous = self.best.plays, self._last_searched
        if previous and follows(previous.item, item):
            return not any(play.arrival.n == previous.n and play.arrival.entered_late for play in plays)
        return start_of(item) == NOTHING and len(plays) > 1

    def _with_suspects(self, item: Item) -> list[Hypothesis]:
        """The best hypothesis with the suspects as late entries, if the item then follows from it exactly."""
        entered = self.best
        for suspect in self.suspects:
            entered = next(late_entries(entered, suspect, USUAL, inf), entered)
        if entered is self.best or not follows(entered.head, item):
            return []
        return [replace(entered, cost=self.best.cost + costs.SUSPECTED_LATE_ENTRY)]

    def _quarantine_disbelieved(self, splice: Splice, arrival: Arrival) -> None:
        explained = {*self.best.overturned, *(play.arrival.n for play in splice.added)}

        def is_disbelieved(arrival: Arrival) -> bool:
            is_unused = arrival.n not in explained and arrival.item.points > 0
            return is_unused and not self.original_of(arrival) and not self.garbled_from(arrival)

        self._quarantine.put_plays([play for play in splice.removed if is_disbelieved(play.arrival)])
        if is_disbelieved(arrival):
            self._quarantine.put(arrival)

    def _take_up(self) -> list[Play]:
        """Append, and return the plays of, the items that are in quarantine and now follow exactly."""
        plays, length = self.best.plays, len(self.best.plays)
        while stretch := self._quarantine.take_after(plays[-1]):
            in_use = {play.arrival.n for play in plays}
            for arrival in stretch:
                if arrival.n in in_use or not self._append(plays[-1], arrival):
                    break
        return plays[length:]


def _may_be_a_copy(arrival: Arrival, head: Play) -> bool:
    return arrival.item.elapsed == head.arrival.item.elapsed and skips(arrival, head)


def _difference(old: list[Play], new: list[Play]) -> Splice:
    shorter = min(len(old), len(new))
    start, tail = next(compress(count(), map(is_not, old, new)), shorter), 0
    while start + tail < shorter and old[~tail] is new[~tail]:
        tail += 1
    return Splice(start, old[start : len(old) - tail], new[start : len(new) - tail])
