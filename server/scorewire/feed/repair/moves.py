"""Every way in which one more item can fit an account."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from msgspec.structs import replace

from scorewire.feed.item import CLOCK_PERIOD, Item
from scorewire.feed.repair import costs
from scorewire.feed.repair.account import Account, Draft, place_of, rewritten
from scorewire.feed.repair.pace import MOST_POINTS_OF_A_FEW
from scorewire.feed.repair.play import (
    NOTHING,
    Play,
    Report,
    play_before,
    plus,
    start_of,
    total,
    wait,
    within,
)
from scorewire.feed.repair.prices import Prices
from scorewire.feed.repair.reading import disputes_clock, is_copy, noise, skips
from scorewire.feed.repair.review import corrects, offer_reviews
from scorewire.feed.repair.shortlist import Shortlist
from scorewire.model import Score

WRONG_CLOCKS_IN_A_ROW = 5
"""More than these are left to `recovery`."""
_INCUMBENCY = 0.1
"""Of two copies of a play that are equally good, the first stays."""


def offer_successors(account: Account, report: Report, prices: Prices, shortlist: Shortlist) -> None:
    """Offer the shortlist each account that follows from this one and the report."""
    plays, item = account.plays, report.item
    ignored = account.cost + noise(report, plays_near(plays, item) or [account.head], prices)
    shortlist.offer(Account(ignored, plays, account.overturned))
    for place in _places(plays, item):
        spot = _Spot(account, place, report, prices, shortlist)
        spot.doubt_the_item()
        if item.points:
            spot.doubt_the_play_before()
            spot.doubt_the_play_after()
    # A clock that jumped ahead shows only now, so it is doubted on top of any fault in this item.
    if untimed := _without_later_clocks(account, item, prices, shortlist.ceiling):
        _Spot(untimed, len(plays), report, prices, shortlist).doubt_the_item()
    if item.points:
        offer_reviews(account, report, prices, shortlist)


def plays_near(plays: list[Play], item: Item) -> list[Play]:
    """Those beside the item's places, and those of its second."""
    return [
        play
        for place in _places(plays, item)
        for index, play in enumerate(plays[max(place - 3, 0) : place + 1], max(place - 3, 0))
        if index >= place - 1 or play.report.item.elapsed == item.elapsed
    ]


def _places(plays: list[Play], item: Item) -> list[int]:
    """Where the item may belong: by its totals, by its clock and by its arrival."""
    places = {place_of(plays, item.score), len(plays)}
    if plays and wait(now := plays[-1].elapsed, item.elapsed) is None:
        then = now - (now - item.elapsed) % CLOCK_PERIOD
        places.add(bisect_right(plays, then, key=attrgetter("elapsed")))
    return sorted(places)


def _without_later_clocks(account: Account, item: Item, prices: Prices, ceiling: float) -> Account | None:
    """The account with the clocks of its last plays disbelieved, if they are later than the item's."""
    plays = account.plays
    for start in range(max(len(plays) - WRONG_CLOCKS_IN_A_ROW, 0), len(plays)):
        since = play_before(plays, start).elapsed
        seconds = wait(since, item.elapsed)
        if seconds is not None and since + seconds < plays[start].elapsed:
            drafts = list(_timed_where_they_fit(plays[start:], since, since + seconds))
            return rewritten(account, start, len(plays), drafts, 0.0, prices, ceiling)
    return None


def _timed_where_they_fit(plays: list[Play], since: int, until: int) -> Iterator[Draft]:
    """The plays, with only those clocks believed that run on from `since` and do not pass `until`."""
    for play in plays:
        seconds = wait(since, play.report.item.elapsed)
        fits = seconds is not None and since + seconds <= until and not play.is_set_score
        if seconds and fits:
            since += seconds
        yield play.report, play.score, fits


class _Spot:
    """A report at one place in an account. At most one of it and its two neighbours is taken to be wrong."""

    __slots__ = ("_account", "_before", "_item", "_place", "_prices", "_report", "_shortlist", "_wait")

    def __init__(
        self, account: Account, place: int, report: Report, prices: Prices, shortlist: Shortlist
    ) -> None:
        self._account, self._place, self._report, self._item = account, place, report, report.item
        self._prices, self._shortlist = prices, shortlist
        self._before = play_before(account.plays, place)
        self._wait = wait(self._before.elapsed, self._item.elapsed)

    def doubt_the_item(self) -> None:
        """The item is as it was sent, or has a wrong scorer, points, clock or total."""
        place, offer = self._place, self._shortlist.offer
        if within(self._before.score, self._item.score):
            offer(self._put(place, place))
            offer(self._put(place, place, timed=False))
        if self._item.points and self._wait is not None:
            for score in self._other_totals():
                offer(self._put(place, place, score=score))

    def doubt_the_play_before(self) -> None:
        """The item is right, and the play before it has a wrong total or clock, or was noise."""
        place, before, offer = self._place, self._before, self._shortlist.offer
        begun = start_of(self._item)
        if before.is_set_score or not within(play_before(self._account.plays, place - 1).score, begun):
            return
        for score in sorted({begun, before.report.item.score} - {before.score}):
            offer(self._put(place - 1, place, before=[(before.report, score, before.timed)]))
        if self._wait is None and place < len(self._account.plays):
            offer(self._put(place - 1, place, before=[(before.report, before.score, False)]))
        if before.missing != NOTHING or not within(before.score, begun):
            offer(self._in_place_of(place - 1))

    def doubt_the_play_after(self) -> None:
        """The item is right, and the play after it has a wrong total or clock, or was noise."""
        plays, place, item, offer = self._account.plays, self._place, self._item, self._shortlist.offer
        if place == len(plays) or self._wait is None or not within(self._before.score, start_of(item)):
            return
        after = plays[place]
        if after.is_set_score:
            return
        claim = after.report.item
        for score in sorted({claim.score, plus(item.score, claim.team, claim.points)} - {after.score}):
            offer(self._put(place, place + 1, after=[(after.report, score, after.timed)]))
        if not after.timed or wait(item.elapsed, claim.elapsed) is None:
            offer(self._put(place, place + 1, after=[(after.report, after.score, not after.timed)]))
        if start_of(after) != item.score:
            offer(self._in_place_of(place))

    def _other_totals(self) -> list[Score]:
        """What the item's totals may be if they are wrong: those that its neighbours call for."""
        plays, item = self._account.plays, self._item
        expected = plus(self._before.score, item.team, item.points)
        scores = {expected}
        # One total can be wrong while the other shows a lost play or two.
        if 0 < item.score[0] - expected[0] <= MOST_POINTS_OF_A_FEW:
            scores.add((item.score[0], expected[1]))
        if 0 < item.score[1] - expected[1] <= MOST_POINTS_OF_A_FEW:
            scores.add((expected[0], item.score[1]))
        if self._place < len(plays):
            after = plays[self._place]
            if not after.is_set_score:
                scores.add(start_of(after))
            scores = {score for score in scores if within(score, after.score)}
        return sorted(scores - {item.score})

    def _in_place_of(self, index: int) -> Account | None:
        """The play at `index` was noise or a poorer copy of this one, or this one corrects it."""
        play = self._account.plays[index]
        struck = play.report
        if (
            play.as_sent
            and is_copy(self._item, play)
            and not disputes_clock(self._report, play, self._prices)
        ):
            return None
        account = self._put(index, index + 1)
        if account is None:
            return None
        if corrects(self._item, struck.item):
            account.cost += self._prices.review + costs.CORRECTED
            account.overturned = (struck.n,)
        else:
            account.cost += noise(struck, [account.plays[index]], self._prices) + _INCUMBENCY
        return account

    def _put(
        self,
        start: int,
        stop: int,
        *,
        score: Score | None = None,
        timed: bool = True,
        before: Sequence[Draft] = (),
        after: Sequence[Draft] = (),
    ) -> Account | None:
        """The account with the report, and new drafts of its neighbours, in place of `plays[start:stop]`."""
        report, plays = self._report, self._account.plays
        if stop - len(after) < len(plays):
            order = _lateness(plays, start + len(before), stop - len(after), report)
            report = replace(report, overtaken=not plays[-1].is_set_score, late=order > 0)
        else:
            order = costs.SKIPPED * skips(report, play_before(plays, start + len(before)))
        drafts = [*before, (report, score or report.item.score, timed), *after]
        return rewritten(self._account, start, stop, drafts, order, self._prices, self._shortlist.ceiling)


def _lateness(plays: list[Play], start: int, stop: int, report: Report) -> float:
    """The cost of an item's arriving after `plays[stop:]`, when it belongs right after `plays[:start]`."""
    overtaken = len(plays) - stop
    if not overtaken or (overtaken == 1 and plays[-1].is_set_score):
        return 0.0  # An operator is often ahead of the feed.
    if all(play.report.n and play.report.source != report.source for play in plays[stop:]):
        return 0.0  # So may another source be.
    before, after = play_before(plays, start), plays[stop]
    if before.report.late or after.report.late:
        cost = costs.BACK_FILL
    elif overtaken == 1 and sum(after.missing) <= MOST_POINTS_OF_A_FEW:
        cost = costs.SWAPPED
    else:
        cost = costs.LATE
    return cost + costs.LATE_PER_POINT * (total(plays[-1]) - total(before))
