"""How much of a match each source delivered, and how soon."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from datetime import datetime

from msgspec import Struct

from scorewire.feed.item import Item
from scorewire.match.scoresheet.editing import MOST_POINTS_OF_A_PLAY
from scorewire.model import Event


class Delivery(Struct, frozen=True, gc=False):
    """An item that told of a play, as it was sent."""

    item: Item
    at: datetime


def missed(delivered: Sequence[Delivery], events: Sequence[Event], *, in_dispute: bool) -> int:
    """The match's plays beyond those that a source told of. Inferred points are as few plays as can be.

    While it is in dispute which source is right, one whose plays add up has missed only those after its last.
    """
    if not delivered:
        return 0
    last = max((each.item for each in delivered), key=lambda item: item.score)
    if in_dispute and sum(each.item.points for each in delivered) == sum(last.score):
        return sum(event.elapsed > last.elapsed and event.score > last.score for event in events)
    plays = sum(-(-event.points // MOST_POINTS_OF_A_PLAY) for event in events)
    return max(0, plays - len(delivered))


def lags(delivered: Mapping[str | None, Sequence[Delivery]]) -> dict[str | None, list[tuple[datetime, int]]]:
    """Each delivery's time, and its milliseconds behind the first of that play. A lone source has none."""
    if sum(map(bool, delivered.values())) < 2:
        return {}
    arrivals: dict[Hashable, dict[str | None, datetime]] = defaultdict(dict)
    for source, deliveries in delivered.items():
        for delivery in deliveries:
            for key in _keys(delivery.item):
                arrivals[key].setdefault(source, delivery.at)

    def lag_of(delivery: Delivery) -> int:
        shared = next((arrivals[key] for key in _keys(delivery.item) if len(arrivals[key]) > 1), None)
        seconds = (delivery.at - min(shared.values())).total_seconds() if shared else 0
        return round(1000 * float(f"{max(seconds, 0):.3g}"))  # Few values keep a stored tally small.

    return {
        source: [(each.at, lag_of(each)) for each in deliveries] for source, deliveries in delivered.items()
    }


def percentile(counts: Counter[int], share: float) -> int:
    """The least of the counted values that this share of them does not exceed."""
    left = share * counts.total()
    for value in sorted(counts):
        left -= counts[value]
        if left <= 0:
            return value
    raise ValueError("Nothing was counted.")


def _keys(item: Item) -> Iterator[Hashable]:
    """The keys by which two sources' items are taken for one play, the surest first."""
    yield item
    if item.points > 1:  # Free throws share their second.
        yield item.elapsed, item.team, item.points
    yield item.score, item.team, item.points
