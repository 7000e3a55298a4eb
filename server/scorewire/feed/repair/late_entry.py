"""A scorer enters a play long after it happened.

Its item has the clock and the totals of that moment. The items that were sent in between lack its points,
and all later ones include them. So the play goes in its place, and the totals since are raised.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from scorewire.feed.fit import follows
from scorewire.feed.item import MAX_TOTAL, Item
from scorewire.feed.repair import costs
from scorewire.feed.repair.hypothesis import Hypothesis, amended, place_of, rewritten
from scorewire.feed.repair.play import Arrival, Play, play_before, plus, start_of, wait, within
from scorewire.feed.repair.prices import Prices


def late_entries(
    hypothesis: Hypothesis, arrival: Arrival, prices: Prices, ceiling: float
) -> Iterator[Hypothesis]:
    """The hypotheses in which the arrival is right, and the plays after its moment were sent without it."""
    plays, item = hypothesis.plays, arrival.item
    place = _place_for(plays, item)
    if place is None:
        return
    draft = replace(arrival, entered_late=True), item.score, True
    for stop, cost in _ends(plays, place, item):
        raised = [_raised(play, item) for play in plays[place:stop]]
        if max(raised[-1].score) > MAX_TOTAL:
            continue
        rest: Hypothesis | None = replace(hypothesis, plays=[*plays[:place], *raised, *plays[stop:]])
        if rest and stop < len(plays):
            rest = rewritten(rest, stop, stop, [], 0.0, prices, ceiling)
        if rest and (entered := rewritten(rest, place, place, [draft], cost, prices, ceiling)):
            yield entered


def fits_exactly(plays: list[Play], item: Item) -> bool:
    """Whether the item can be a late entry that follows exactly from an earlier play."""
    place = _place_for(plays, item)
    return place is not None and follows(play_before(plays, place), item)


def _place_for(plays: list[Play], item: Item) -> int | None:
    """The index of the first play after the item's moment, if that play's totals lack the item's points."""
    begun = start_of(item)
    place = place_of(plays, plus(begun, item.team, 1))
    if not item.points or place == len(plays):
        return None
    before, after = play_before(plays, place), plays[place]
    seconds = wait(before.elapsed, item.elapsed)
    in_time = seconds is not None and (not after.timed or before.elapsed + seconds <= after.elapsed)
    fits = in_time and within(before.score, begun) and within(begun, start_of(after))
    fills_a_gap = within(item.score, start_of(after))
    return place if fits and not fills_a_gap else None


def _ends(plays: list[Play], place: int, item: Item) -> Iterator[tuple[int, float]]:
    """Where the plays that lack the item's points may end, and the cost of its coming so late.

    As a rule they all do. But the totals may have gained the points before the item came.
    """
    is_in_a_batch = any(play.arrival.entered_late and play.arrival.n > plays[-1].arrival.n for play in plays)
    cost = costs.NEXT_LATE_ENTRY if is_in_a_batch else costs.late_entry(len(plays) - place)
    yield len(plays), cost
    side = item.team - 1
    for stop in range(len(plays) - 1, place, -1):
        if start_of(plays[stop].arrival.item)[side] - plays[stop - 1].score[side] >= item.points:
            yield stop, cost + (costs.SWAPPED if stop == len(plays) - 1 else costs.LATE)
            return


def _raised(play: Play, item: Item) -> Play:
    """A later play, with the item's points in its totals. It costs what it did."""
    score = plus(play.score, item.team, item.points)
    return replace(play, score=score, arrival=amended(play, play.points, score))
