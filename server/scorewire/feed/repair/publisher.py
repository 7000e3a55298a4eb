"""Keeps the timeline in step with the best hypothesis, redrawing only the stretch that a splice touched."""

from bisect import bisect_right

from scorewire.feed.repair.identity import inherited_ids
from scorewire.feed.repair.play import NOTHING, Play, play_before, total
from scorewire.feed.repair.search import Splice
from scorewire.feed.repair.unnumbered import UnnumberedEvent, events_of, origin_of
from scorewire.feed.timeline import Change, Timeline, difference
from scorewire.model import Event, Origin


class Publisher:
    """Owns the timeline, and gives its events their ids."""

    __slots__ = ("_items", "is_foreign", "timeline")

    def __init__(self) -> None:
        self.timeline = Timeline()
        self._items: dict[int, int] = {}
        """The number of the item behind each event's id."""
        self.is_foreign = False
        """Whether the timeline was adopted, and does not show the search's hypothesis yet."""

    def adopt(self, timeline: Timeline) -> None:
        """Go on from a published timeline, with its ids."""
        own = self.timeline.events
        if list(map(_play, own)) == list(map(_play, timeline.events)):
            same = zip(own, timeline.events, strict=True)
            self._items = {event.id: self._items.get(ours.id, 0) for ours, event in same}
        else:
            self.is_foreign, self._items = True, {}
        self.timeline = timeline.copy()

    def recover(self) -> None:
        """Redraw the whole timeline next time, since a failure may have left it out of step."""
        self.is_foreign = True

    def item_behind(self, event: Event) -> int:
        """The number of the item that an event was read from, or 0 if there is none."""
        return self._items.get(event.id, 0)

    def publish(self, plays: list[Play], splice: Splice) -> Change:
        """Bring the timeline up to `plays`, which it showed but for this splice."""
        if self.is_foreign:
            self.is_foreign = False
            return self._redraw(plays, 0, len(plays))
        start, stop = splice.start, splice.start + len(splice.added)
        if not splice.removed:
            if not splice.added:
                return Change()
            if start == len(plays) - 1 and self._just_follows(play_before(plays, start), plays[start]):
                return self.append(plays[start], origin_of(plays[start]))
        # Estimated clocks lie between known ones, so the stretch to redraw ends on those.
        while start and not plays[start - 1].timed:
            start -= 1
        while stop < len(plays) and (stop == start or not plays[stop - 1].timed):
            stop += 1
        return self._redraw(plays, start, stop)

    def append(self, play: Play, origin: Origin) -> Change:
        """Publish a last play that needs one event, and alters no other."""
        event = Event(self._new_id(), play.elapsed, play.team, play.points, play.score, origin)
        self.timeline.events.append(event)
        self._items[event.id] = play.arrival.n
        return Change((event,))

    def _just_follows(self, before: Play, play: Play) -> bool:
        return before.timed and play.timed and play.missing == NOTHING

    def _redraw(self, plays: list[Play], start: int, stop: int) -> Change:
        events, before = self.timeline.events, play_before(plays, start)
        first = bisect_right(events, total(before), key=total)
        last = len(events) if stop == len(plays) else bisect_right(events, total(plays[stop - 1]), key=total)
        old = events[first:last]
        unnumbered = events_of(before, plays[start:stop])
        ids = inherited_ids({event.id: self._unnumbered(event) for event in old}, unnumbered)
        new = [self._numbered(event, ids.get(index)) for index, event in enumerate(unnumbered)]
        events[first:last] = new
        return difference(old, new)

    def _unnumbered(self, event: Event) -> UnnumberedEvent:
        n = self._items.pop(event.id, 0)
        return UnnumberedEvent(n, event.elapsed, event.team, event.points, event.score, event.origin)

    def _numbered(self, event: UnnumberedEvent, inherited_id: int | None) -> Event:
        event_id = inherited_id or self._new_id()
        self._items[event_id] = event.n
        return Event(event_id, event.elapsed, event.team, event.points, event.score, event.origin)

    def _new_id(self) -> int:
        self.timeline.next_id += 1
        return self.timeline.next_id - 1


def _play(event: Event) -> tuple[object, ...]:
    return event.elapsed, event.team, event.points, event.score, event.origin
