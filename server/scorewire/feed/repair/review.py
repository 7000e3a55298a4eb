"""The move for a review, which cuts or wipes a basket. The totals stay lower from then on."""

from collections.abc import Iterator

from scorewire.feed.item import Item
from scorewire.feed.repair import costs
from scorewire.feed.repair.beam import Beam
from scorewire.feed.repair.hypothesis import Hypothesis, PlayDraft, amended, rewritten
from scorewire.feed.repair.play import Arrival, Play, last_of, plus, start_of
from scorewire.feed.repair.prices import Prices
from scorewire.feed.repair.reading import cost_at

_REACH = 30
"""How many plays back a review is looked for. An older one is left to `recovery`."""


def offer_reviews(hypothesis: Hypothesis, arrival: Arrival, prices: Prices, beam: Beam) -> None:
    """Offer the hypotheses in which the arrival is right, and its low total is due to a review."""
    plays = hypothesis.plays
    for index, taken, cost in _suspects(plays, arrival.item):
        drafts = [*_reviewed(plays[index:], taken), (arrival, arrival.item.score, True)]
        cost += prices.review
        if reviewed := rewritten(hypothesis, index, len(plays), drafts, cost, prices, beam.ceiling):
            reviewed.overturned = (plays[index].arrival.n,)
            beam.offer(reviewed)


def corrects(item: Item, earlier: Item) -> bool:
    """Whether the item is the same basket again, a two for a three or a three for a two."""
    same_basket = (item.elapsed, item.team) == (earlier.elapsed, earlier.team)
    return same_basket and start_of(item) == start_of(earlier) and {item.points, earlier.points} == {2, 3}


def _suspects(plays: list[Play], item: Item) -> Iterator[tuple[int, int, float]]:
    """The latest basket for each kind of review that would do: its index, the points taken, and the cost."""
    score, begun = last_of(plays).score, start_of(item)
    excess = score[0] - begun[0], score[1] - begun[1]
    taken = max(excess)
    if not 0 < taken <= 3 or min(excess) > 0:
        return
    team = excess.index(taken) + 1
    cost_by_points = {taken: costs.WIPED} | ({3: costs.THREE_TO_TWO} if taken == 1 else {})
    for plays_since, basket in enumerate(reversed(plays[-_REACH:])):
        index = len(plays) - 1 - plays_since
        if basket.as_sent and basket.team == team and basket.points in cost_by_points:
            cost = cost_by_points.pop(basket.points) + costs.review_delay(plays_since)
            if basket.points == taken:
                cost += cost_at(plays, index)  # It leaves the hypothesis, but its item is still paid for.
            yield index, taken, cost


def _reviewed(plays: list[Play], taken: int) -> Iterator[PlayDraft]:
    """The plays, with points taken from the first and from its team's total in the rest."""
    basket = plays[0]
    for play in plays:
        points = play.points - taken if play is basket else play.points
        score = plus(play.score, basket.team, -taken)
        if points:
            yield amended(play, points, score), score, play.timed
