"""Every way in which one more item can fit an account."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from scorewire.engine.item import CLOCK_PERIOD, Item
from scorewire.engine.repair import costs
from scorewire.engine.repair.account import Account, Draft, amended, place_of, rewritten
from scorewire.engine.repair.play import (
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
from scorewire.engine.repair.prices import Prices
from scorewire.engine.repair.reading import noise
from scorewire.model import Score

_REVIEW_REACH = 12
"""How many plays back a review is looked for. An older one is left to `recovery`."""
_PROMPT_REVIEW = 3
_WRONG_CLOCKS_IN_A_ROW = 3


def successors(account: Account, report: Report, prices: Prices) -> list[Account]:
    """The accounts that follow from this one and the report. The first takes it for noise."""
    plays, item = account.plays, report.item
    places = _places(plays, item)
    neighbours = [play for place in places for play in plays[max(place - 1, 0) : place + 1]]
    found: list[Account | None] = [
        Account(account.cost + noise(item, neighbours or [account.head], prices), plays, account.overturned)
    ]
    for place in places:
        spot = _Spot(account, place, report, prices)
        found += spot.as_a_play()
        if item.points:
            found += spot.doubting_the_play_before()
            found += spot.doubting_the_play_after()
    if item.points:
        found += _after_a_review(account, report, prices)
    return [each for each in found if each is not None]


def _places(plays: list[Play], item: Item) -> list[int]:
    """Where the item may belong: by its arrival, by its totals and by its clock."""
    places = {len(plays), place_of(plays, item.score)}
    if plays and wait(now := plays[-1].elapsed, item.elapsed) is None:
        then = now - (now - item.elapsed) % CLOCK_PERIOD
        places.add(bisect_right(plays, then, key=attrgetter("elapsed")))
    return sorted(places)


class _Spot:
    """A report at one place in an account. Either it is wrong in some way, or one of its neighbours is."""

    __slots__ = ("_account", "_before", "_place", "_prices", "_report")

    def __init__(self, account: Account, place: int, report: Report, prices: Prices) -> None:
        self._account, self._place, self._report, self._prices = account, place, report, prices
        self._before = play_before(account.plays, place)

    def as_a_play(self) -> Iterator[Account | None]:
        item, place = self._report.item, self._place
        believed = self._put(place, place)
        yield believed
        if believed is None or believed.plays[place].missing != NOTHING or self._crosses_the_wrap():
            yield self._put(place, place, timed=False)
        if item.points and wait(self._before.elapsed, item.elapsed) is not None:
            for score in self._other_totals():
                yield self._put(place, place, score=score)

    def doubting_the_play_before(self) -> Iterator[Account | None]:
        plays, place, item, before = self._account.plays, self._place, self._report.item, self._before
        if wait(before.elapsed, item.elapsed) is None or self._crosses_the_wrap():
            yield self._with_earlier_clocks_doubted()
        begun = start_of(item)
        if before.is_set_score or (begun == before.score and before.missing == NOTHING):
            return
        if begun != before.score:
            yield self._put(place - 1, place, before=[(before.report, begun, before.timed)])
        if before.missing != NOTHING or not within(before.score, begun):
            yield self._in_place_of(place - 1)
        if len(plays) == place and before.score not in (begun, before.report.item.score):
            yield self._put(
                place - 1, place, before=[(before.report, before.report.item.score, before.timed)]
            )

    def doubting_the_play_after(self) -> Iterator[Account | None]:
        plays, place, item = self._account.plays, self._place, self._report.item
        if place == len(plays) or (after := plays[place]).is_set_score:
            return
        if not within(self._before.score, start_of(item)) or (
            after.as_sent and start_of(after) == item.score
        ):
            return
        claim = after.report.item
        for score in {claim.score, plus(item.score, claim.team, claim.points)} - {after.score}:
            yield self._put(place, place + 1, after=[(after.report, score, after.timed)])
        if not after.timed or wait(item.elapsed, claim.elapsed) is None:
            yield self._put(place, place + 1, after=[(after.report, after.score, not after.timed)])
        yield self._in_place_of(place)

    def _crosses_the_wrap(self) -> bool:
        return self._report.item.elapsed < self._before.elapsed % CLOCK_PERIOD

    def _other_totals(self) -> list[Score]:
        """What its totals may be if they are wrong: what the play before or the one after would have."""
        plays, item = self._account.plays, self._report.item
        expected = plus(self._before.score, item.team, item.points)
        # One total can be wrong while the other shows a gap.
        scores = {expected, (expected[0], item.score[1]), (item.score[0], expected[1])}
        if self._place < len(plays) and not plays[self._place].is_set_score:
            scores.add(start_of(plays[self._place]))
        return sorted(scores - {item.score})

    def _with_earlier_clocks_doubted(self) -> Account | None:
        plays, clock = self._account.plays, self._report.item.elapsed
        start = self._place
        while start and clock < plays[start - 1].elapsed % CLOCK_PERIOD:
            start -= 1
            if self._place - start > _WRONG_CLOCKS_IN_A_ROW:
                return None
        untimed = [(play.report, play.score, False) for play in plays[start : self._place]]
        return self._put(start, self._place, before=untimed)

    def _in_place_of(self, index: int) -> Account | None:
        """The play at `index` was noise, or a poorer copy of this one, or this corrects it."""
        struck, item = self._account.plays[index], self._report.item
        account = self._put(index, index + 1)
        if account is None:
            return None
        if _corrects(item, struck):
            account.cost += costs.CORRECTED
            account.overturned = (struck.report.n,)
        else:
            account.cost += noise(struck.report.item, [account.plays[index]], self._prices) + 0.1
        return account

    def _put(
        self,
        start: int,
        stop: int,
        *,
        score: Score | None = None,
        timed: bool = True,
        before: list[Draft] | None = None,
        after: list[Draft] | None = None,
    ) -> Account | None:
        """The account with the report, and new drafts of its neighbours, in place of `plays[start:stop]`."""
        report = self._report
        lateness = _lateness(self._account.plays, start, stop - len(after or ()))
        if lateness:
            report = Report(report.n, report.sent, report.item, late=True)
        drafts = [*(before or ()), (report, score or report.item.score, timed), *(after or ())]
        return rewritten(self._account, start, stop, drafts, lateness, self._prices)


def _lateness(plays: list[Play], start: int, stop: int) -> float:
    """The cost of an item's arriving only now, when `plays[stop:]` are already here."""
    overtaken = len(plays) - stop
    if not overtaken or (overtaken == 1 and plays[-1].is_set_score):
        return 0.0  # An operator is often ahead of the feed.
    before, after = play_before(plays, start), plays[stop]
    if before.report.late or after.report.late:
        cost = costs.BACK_FILL if sum(after.missing) > 3 or overtaken > 1 else costs.SWAPPED
    else:
        cost = costs.SWAPPED if overtaken == 1 else costs.LATE
    return cost + costs.LATE_PER_POINT * (total(plays[-1]) - total(before))


def _corrects(item: Item, play: Play) -> bool:
    """Whether the item is the same basket again, a two for a three or a three for a two."""
    sent = play.report.item
    same_basket = (item.elapsed, item.team, start_of(item)) == (sent.elapsed, sent.team, start_of(sent))
    return same_basket and {item.points, sent.points} == {2, 3}


def _after_a_review(account: Account, report: Report, prices: Prices) -> Iterator[Account | None]:
    """The item's totals are lower than the account's because a recent basket was cut or wiped."""
    plays, begun = account.plays, start_of(report.item)
    excess = [have - claimed for have, claimed in zip(account.head.score, begun, strict=True)]
    taken = max(excess)
    if not 0 < taken <= 3 or min(excess) > 0:
        return
    team = excess.index(taken) + 1
    # The points that the basket may have had, and the cost of that kind of review.
    reviews = {taken: costs.WIPED} | ({3: costs.THREE_TO_TWO} if taken == 1 else {})
    for index in reversed(range(max(len(plays) - _REVIEW_REACH, 0), len(plays))):
        basket = plays[index]
        if basket.is_set_score:
            return
        if basket.team != team or basket.points not in reviews:
            continue
        delay = max(len(plays) - 1 - index - _PROMPT_REVIEW, 0)
        cost = reviews.pop(basket.points) + costs.REVIEW_DELAY * delay
        drafts = [*_reviewed(plays[index:], taken), (report, report.item.score, True)]
        if basket.points == taken:
            cost += basket.cost  # Its item was sent all the same.
        if reviewed := rewritten(account, index, len(plays), drafts, cost, prices):
            yield replace(reviewed, overturned=(basket.report.n,))


def _reviewed(plays: list[Play], taken: int) -> Iterator[Draft]:
    """The plays, with points taken from the first and from its team's total in the rest."""
    basket = plays[0]
    for play in plays:
        points = play.points - taken if play is basket else play.points
        score = plus(play.score, basket.team, -taken)
        if points:
            yield amended(play, points, score), score, play.timed
