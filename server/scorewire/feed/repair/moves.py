"""Every way in which one more item can fit a hypothesis."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from msgspec.structs import replace

from scorewire.feed.item import CLOCK_PERIOD, Item
from scorewire.feed.repair import costs
from scorewire.feed.repair.beam import Beam
from scorewire.feed.repair.hypothesis import Hypothesis, PlayDraft, place_of, rewritten
from scorewire.feed.repair.pace import MOST_POINTS_OF_A_FEW
from scorewire.feed.repair.play import (
    NOTHING,
    Arrival,
    Play,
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
from scorewire.model import Score

WRONG_CLOCKS_IN_A_ROW = 5
"""How many wrong clocks in a row a move can undo. A longer run is left to `recovery`."""
_INCUMBENCY = 0.1
"""The extra cost of replacing a play, so that of two equally good copies the first stays."""


def offer_successors(hypothesis: Hypothesis, arrival: Arrival, prices: Prices, beam: Beam) -> None:
    """Offer the beam each hypothesis that follows from this one and the arrival."""
    plays, item = hypothesis.plays, arrival.item
    ignored = hypothesis.cost + noise(arrival, plays_near(plays, item) or [hypothesis.head], prices)
    beam.offer(Hypothesis(ignored, plays, hypothesis.overturned))
    for place in _places(plays, item):
        spot = _Spot(hypothesis, place, arrival, prices, beam)
        spot.doubt_the_item()
        if item.points:
            spot.doubt_the_play_before()
            spot.doubt_the_play_after()
    # A clock that jumped ahead shows only now, so it is doubted on top of any fault in this item.
    if untimed := _without_later_clocks(hypothesis, item, prices, beam.ceiling):
        _Spot(untimed, len(plays), arrival, prices, beam).doubt_the_item()
    if item.points:
        offer_reviews(hypothesis, arrival, prices, beam)


def plays_near(plays: list[Play], item: Item) -> list[Play]:
    """The plays beside each place where the item may belong, and those near it that share its second."""
    return [
        play
        for place in _places(plays, item)
        for index, play in enumerate(plays[max(place - 3, 0) : place + 1], max(place - 3, 0))
        if index >= place - 1 or play.arrival.item.elapsed == item.elapsed
    ]


def _places(plays: list[Play], item: Item) -> list[int]:
    """Where the item may belong: by its totals, by its clock and by its arrival."""
    places = {place_of(plays, item.score), len(plays)}
    if plays and wait(now := plays[-1].elapsed, item.elapsed) is None:
        then = now - (now - item.elapsed) % CLOCK_PERIOD
        places.add(bisect_right(plays, then, key=attrgetter("elapsed")))
    return sorted(places)


def _without_later_clocks(
    hypothesis: Hypothesis, item: Item, prices: Prices, ceiling: float
) -> Hypothesis | None:
    """The hypothesis with the clocks of its last plays disbelieved, if they are later than the item's."""
    plays = hypothesis.plays
    for start in range(max(len(plays) - WRONG_CLOCKS_IN_A_ROW, 0), len(plays)):
        since = play_before(plays, start).elapsed
        seconds = wait(since, item.elapsed)
        if seconds is not None and since + seconds < plays[start].elapsed:
            drafts = list(_timed_where_they_fit(plays[start:], since, since + seconds))
            return rewritten(hypothesis, start, len(plays), drafts, 0.0, prices, ceiling)
    return None


def _timed_where_they_fit(plays: list[Play], since: int, until: int) -> Iterator[PlayDraft]:
    """The plays, with only those clocks believed that run on from `since` and do not pass `until`."""
    for play in plays:
        seconds = wait(since, play.arrival.item.elapsed)
        fits = seconds is not None and since + seconds <= until
        if seconds and fits:
            since += seconds
        yield play.arrival, play.score, fits


class _Spot:
    """An arrival at one place in a hypothesis. At most one of it and its two neighbours is wrong."""

    __slots__ = ("_arrival", "_beam", "_before", "_hypothesis", "_item", "_place", "_prices", "_wait")

    def __init__(
        self, hypothesis: Hypothesis, place: int, arrival: Arrival, prices: Prices, beam: Beam
    ) -> None:
        self._hypothesis, self._place, self._arrival, self._item = hypothesis, place, arrival, arrival.item
        self._prices, self._beam = prices, beam
        self._before = play_before(hypothesis.plays, place)
        self._wait = wait(self._before.elapsed, self._item.elapsed)

    def doubt_the_item(self) -> None:
        """The item is as it was sent, or has a wrong scorer, points, clock or total."""
        place, offer = self._place, self._beam.offer
        if within(self._before.score, self._item.score):
            offer(self._put(place, place))
            offer(self._put(place, place, timed=False))
        if self._item.points and self._wait is not None:
            for score in self._other_totals():
                offer(self._put(place, place, score=score))

    def doubt_the_play_before(self) -> None:
        """The item is right, and the play before it has a wrong total or clock, or was noise."""
        place, before, offer = self._place, self._before, self._beam.offer
        begun = start_of(self._item)
        if not place or not within(play_before(self._hypothesis.plays, place - 1).score, begun):
            return
        for score in sorted({begun, before.arrival.item.score} - {before.score}):
            offer(self._put(place - 1, place, before=[(before.arrival, score, before.timed)]))
        if self._wait is None and place < len(self._hypothesis.plays):
            offer(self._put(place - 1, place, before=[(before.arrival, before.score, False)]))
        if before.missing != NOTHING or not within(before.score, begun):
            offer(self._in_place_of(place - 1))

    def doubt_the_play_after(self) -> None:
        """The item is right, and the play after it has a wrong total or clock, or was noise."""
        plays, place, item, offer = self._hypothesis.plays, self._place, self._item, self._beam.offer
        if place == len(plays) or self._wait is None or not within(self._before.score, start_of(item)):
            return
        after = plays[place]
        claim = after.arrival.item
        for score in sorted({claim.score, plus(item.score, claim.team, claim.points)} - {after.score}):
            offer(self._put(place, place + 1, after=[(after.arrival, score, after.timed)]))
        if not after.timed or wait(item.elapsed, claim.elapsed) is None:
            offer(self._put(place, place + 1, after=[(after.arrival, after.score, not after.timed)]))
        if start_of(after) != item.score:
            offer(self._in_place_of(place))

    def _other_totals(self) -> list[Score]:
        """What the item's totals may be if they are wrong: those that its neighbours call for."""
        plays, item = self._hypothesis.plays, self._item
        expected = plus(self._before.score, item.team, item.points)
        scores = {expected}
        # One total can be wrong while the other shows a lost play or two.
        if 0 < item.score[0] - expected[0] <= MOST_POINTS_OF_A_FEW:
            scores.add((item.score[0], expected[1]))
        if 0 < item.score[1] - expected[1] <= MOST_POINTS_OF_A_FEW:
            scores.add((expected[0], item.score[1]))
        if self._place < len(plays):
            after = plays[self._place]
            scores.add(start_of(after))
            scores = {score for score in scores if within(score, after.score)}
        return sorted(scores - {item.score})

    def _in_place_of(self, index: int) -> Hypothesis | None:
        """The play at `index` was noise or a poorer copy of this one, or this one corrects it."""
        play = self._hypothesis.plays[index]
        struck = play.arrival
        if (
            play.as_sent
            and is_copy(self._item, play)
            and not disputes_clock(self._arrival, play, self._prices)
        ):
            return None
        hypothesis = self._put(index, index + 1)
        if hypothesis is None:
            return None
        if corrects(self._item, struck.item):
            hypothesis.cost += self._prices.review + costs.CORRECTED
            hypothesis.overturned = (struck.n,)
        else:
            hypothesis.cost += noise(struck, [hypothesis.plays[index]], self._prices) + _INCUMBENCY
        return hypothesis

    def _put(
        self,
        start: int,
        stop: int,
        *,
        score: Score | None = None,
        timed: bool = True,
        before: Sequence[PlayDraft] = (),
        after: Sequence[PlayDraft] = (),
    ) -> Hypothesis | None:
        """The hypothesis with the arrival, and its redrafted neighbours, in place of `plays[start:stop]`."""
        arrival, plays = self._arrival, self._hypothesis.plays
        if stop - len(after) < len(plays):
            order = _lateness(plays, start + len(before), stop - len(after), arrival)
            arrival = replace(arrival, overtaken=True, late=order > 0)
        else:
            order = costs.SKIPPED * skips(arrival, play_before(plays, start + len(before)))
        drafts = [*before, (arrival, score or arrival.item.score, timed), *after]
        return rewritten(self._hypothesis, start, stop, drafts, order, self._prices, self._beam.ceiling)


def _lateness(plays: list[Play], start: int, stop: int, arrival: Arrival) -> float:
    """The cost of an item's arriving after `plays[stop:]`, when it belongs right after `plays[:start]`."""
    overtaken = len(plays) - stop
    if all(play.arrival.source != arrival.source for play in plays[stop:]):
        return 0.0  # Another source may well be ahead.
    before, after = play_before(plays, start), plays[stop]
    if before.arrival.late or after.arrival.late:
        cost = costs.BACK_FILL
    elif overtaken == 1 and sum(after.missing) <= MOST_POINTS_OF_A_FEW:
        cost = costs.SWAPPED
    else:
        cost = costs.LATE
    return cost + costs.LATE_PER_POINT * (total(plays[-1]) - total(before))
