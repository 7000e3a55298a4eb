"""How an item sits with another, or with a timeline. Cheap tests, for the steps in front of the search."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from scorewire.feed.item import CLOCK_PERIOD, Item
from scorewire.feed.repair.play import NOTHING, Play, start_of, total, wait, within
from scorewire.model import Event, Origin

NEAR = 10
"""The `distance` of an item after a few lost or swapped plays, or with one field wrong."""
_USUAL_WAIT, _SECONDS_A_STEP, _MOST_STEPS = 120, 30, 9

Position = Item | Play | Event
START = Item(0, 1, 0, NOTHING)


def follows(before: Position, item: Item) -> bool:
    return start_of(item) == before.score and wait(before.elapsed, item.elapsed) is not None


def runs_on(before: Position, item: Item) -> bool:
    """Whether the item follows, but for a few lost plays."""
    is_later = wait(before.elapsed, item.elapsed) is not None and within(before.score, start_of(item))
    return is_later and distance(before, item) < NEAR


def distance(before: Position, item: Item) -> int:
    """How far the item is from being the next: the points between them, and some for a clock that is out."""
    begun = start_of(item)
    ahead = (item.elapsed - before.elapsed) % CLOCK_PERIOD
    seconds = min(max(ahead - _USUAL_WAIT, 0), CLOCK_PERIOD - ahead)
    points = abs(begun[0] - before.score[0]) + abs(begun[1] - before.score[1])
    return points + min(-(-seconds // _SECONDS_A_STEP), _MOST_STEPS)


def plays_after(events: Sequence[Event], item: Item) -> int:
    """How many events are beyond the item both by its totals and by its clock."""
    by_totals = bisect_right(events, total(item), key=total)
    return len(events) - max(by_totals, bisect_right(events, item.elapsed, key=attrgetter("elapsed")))


def event_at(events: Sequence[Event], item: Item) -> Event | None:
    """The event that ends on the item's totals."""
    place = bisect_left(events, total(item), key=total)
    return events[place] if place < len(events) and events[place].score == item.score else None


def has_room_for(events: Sequence[Event], item: Item) -> bool:
    """Whether the item lies between two plays that came as sent, with something unsure between them."""
    place = bisect_left(events, total(item), key=total)
    if place == len(events) or events[place].origin is Origin.FEED:
        return False
    before = next((events[i] for i in range(place - 1, -1, -1) if events[i].origin is Origin.FEED), START)
    after = next((event for event in events[place:] if event.origin is Origin.FEED), events[-1])
    seconds = wait(before.elapsed, item.elapsed)
    in_time = seconds is not None and before.elapsed + seconds <= after.elapsed
    return in_time and within(before.score, start_of(item)) and within(item.score, after.score)
