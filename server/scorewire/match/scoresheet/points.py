"""Follows each point of a feed's score, from when it appears until the feed takes it back.

Repair splits, joins and moves events as it learns more. A point keeps its identity through all that, so an
edit stays with what the person saw, and what is left over is what the supplier really gained or lost.
"""

from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

from scorewire.feed.item import Item
from scorewire.feed.outcome import Outcome, Ruling
from scorewire.feed.sources import Sources
from scorewire.feed.timeline import Change
from scorewire.model import Event, Origin, Reason

_UNCOUNTED_ITEMS = 200
"""How many items with uncounted points are remembered, so that a flood of faults slows nothing."""
_TOTALS_FALL_SHORT = (
    Reason.DUPLICATE,
    Reason.IMPLAUSIBLE,
    Reason.OVERTURNED,
    Reason.WRONG_POINTS,
    Reason.WRONG_TEAM,
    Reason.WRONG_TOTAL,
)


class Point(Struct, eq=False, gc=False):
    event: Event
    """The feed's event that has it, or had it last."""
    gained: int
    """The step at which it appeared."""
    lost: int | None = None
    withdrawn: Reason | None = None
    """Set if an item gave it, and the supplier's totals do not count it: what repair made of that."""


class FeedPoints:
    def __init__(self, feed: Sources) -> None:
        self.feed = feed
        self.step = 0
        """Counts the items and the choices between sources, but for items that only repeat an earlier one."""
        self.of_event = {e.id: [Point(e, 0) for _ in range(e.points)] for e in feed.timeline.events}
        self._event_of_item = {feed.item_behind(event): event for event in feed.timeline.events}
        """By an item's number, the last event that it stood for."""
        self._lost: list[Point] = []
        self._uncounted: dict[int, list[Point]] = {}
        self._seen_until = 0
        self.choices: set[int] = set()
        """The steps at which a person chose between sources."""

    def lost(self) -> Iterator[Point]:
        return chain(self._lost, *self._uncounted.values())

    def note_edit(self) -> int:
        """A person has seen the points so far. Returns the step."""
        self._seen_until = self.step
        return self.step

    def find(self, seen: Event) -> list[Point]:
        """The points of the event that an edit names, or of the closest if repair now reads it otherwise."""
        points = [p for p in chain(*self.of_event.values(), self.lost()) if p.event.team == seen.team]

        def distance(point: Point) -> tuple[bool, int, bool]:
            event = point.event
            return event.points != seen.points, abs(event.elapsed - seen.elapsed), event.score != seen.score

        closest = min(points, key=distance, default=None)
        return [point for point in points if closest and point.event.id == closest.event.id]

    def follow(self, outcome: Outcome) -> bool:
        """Take note of what an item did to the feed. False if it was only a repeat."""
        if outcome.repeats is not None and not outcome.change:
            return False
        self.step += 1
        self._lose(self._redistribute(outcome.change, outcome.ruling.n))
        for ruling in (outcome.ruling, *outcome.revised):
            self._note_uncounted(ruling)
        return True

    def follow_choice(self, change: Change) -> None:
        """Take note of what preferring or muting a source did to the feed."""
        self.step += 1
        self.choices.add(self.step)
        self._lose(self._redistribute(change, None))

    def _lose(self, points: list[Point]) -> None:
        # Those that came after the last edit went unseen, as the points of a wrong total do.
        for point in (point for point in points if point.gained <= self._seen_until):
            point.lost = self.step
            self._lost.append(point)

    def _redistribute(self, change: Change, n: int | None) -> list[Point]:
        """Give each changed event its points, and return those that no event has any more."""
        freed = [point for gone in change.retracted for point in self.of_event.pop(gone, ())]
        short = []
        for event in change.events:
            own = self.of_event.setdefault(event.id, [])
            is_next = n is not None and self._is_next_play(event, own[0].event if own else None, n)
            kept = 0 if is_next or (own and own[0].event.team != event.team) else event.points
            freed += own[kept:]
            del own[kept:]
            short.append((event, own, is_next))
            self._event_of_item[self.feed.item_behind(event)] = event
        for event, own, is_next in short:
            while len(own) < event.points:
                own.append((not is_next and self._reused(event, freed)) or Point(event, self.step))
            for point in own:
                point.event = event
        return freed

    def _is_next_play(self, event: Event, before: Event | None, n: int) -> bool:
        """Whether the latest item has carried the game on, and not told again of points that the feed had."""
        is_resent = before and before.origin is not Origin.INFERRED and before.elapsed == event.elapsed
        return not is_resent and event == self.feed.timeline.events[-1] and self.feed.item_behind(event) == n

    def _reused(self, event: Event, freed: list[Point]) -> Point | None:
        """A point that only moves to this event, or that the feed had taken from it and now restores."""
        restored = (p for p in self._lost if p.event.elapsed == event.elapsed or p.event.score == event.score)
        points = (point for point in chain(freed, restored) if point.event.team == event.team)
        point = min(points, key=lambda point: abs(point.event.elapsed - event.elapsed), default=None)
        if point is not None:
            (freed if point.lost is None else self._lost).remove(point)
            point.lost = point.withdrawn = None
        return point

    def _note_uncounted(self, ruling: Ruling) -> None:
        """An item's points that the totals lack may be a fault, or the supplier taking other points off."""
        earlier = self._uncounted.pop(ruling.n, None)
        item = self.feed.item(ruling.n)
        if item is None or ruling.reason not in _TOTALS_FALL_SHORT:
            return
        if ruling.reason is Reason.IMPLAUSIBLE and not _falls_just_short(item, self.feed.timeline.events):
            return
        event = self._event_of_item.get(ruling.n)
        points = self.of_event.get(event.id) if event else None
        if event is None or event.team != item.team or (points and points[0].event != event):
            event, points = (
                Event(-ruling.n, item.elapsed, item.team, item.points, item.score, Origin.FEED),
                [],
            )
        known = [point for point in self._lost if point.event.id == event.id]
        for point in known:
            point.withdrawn = ruling.reason
        step, count = (
            earlier[0].gained if earlier else self.step,
            item.points - len(known) - len(points or ()),
        )
        self._uncounted[ruling.n] = [Point(event, step, step, ruling.reason) for _ in range(count)]
        if len(self._uncounted) > _UNCOUNTED_ITEMS:
            del self._uncounted[next(iter(self._uncounted))]


def _falls_just_short(item: Item, events: list[Event]) -> bool:
    """Whether an item that was left out would be a play of its time, but for a few points of its own team."""
    side = item.team - 1
    before = next((event.score for event in reversed(events) if event.elapsed < item.elapsed), (0, 0))
    return abs(item.score[1 - side] - before[1 - side]) <= 3 and abs(item.score[side] - before[side]) <= 2
