"""A match's events in match order, consistent after every change."""

from collections.abc import Iterable
from operator import attrgetter

from msgspec import Struct

from scorewire.model import Event, Score


class Change(Struct, frozen=True, gc=False):
    """The difference between two timelines: the events added or changed, and the ids of those gone."""

    events: tuple[Event, ...] = ()
    retracted: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.events or self.retracted)


NO_CHANGE = Change()


def difference(old: Iterable[Event], new: Iterable[Event]) -> Change:
    remaining = {event.id: event for event in old}
    changed = tuple(event for event in new if remaining.pop(event.id, None) != event)
    return Change(changed, tuple(remaining))


class Timeline:
    __slots__ = ("events", "next_id")

    def __init__(self, events: Iterable[Event] = (), next_id: int = 1) -> None:
        self.events = list(events)
        self.next_id = next_id
        """Above every id that was ever published, so that a retracted id never goes to another play."""

    @property
    def score(self) -> Score:
        return self.events[-1].score if self.events else (0, 0)

    @property
    def elapsed(self) -> int:
        return self.events[-1].elapsed if self.events else 0

    @property
    def latest_time(self) -> tuple[int, int]:
        """The last event's `elapsed`, and its seconds of stoppage time."""
        return (self.events[-1].elapsed, self.events[-1].added or 0) if self.events else (0, 0)

    def copy(self) -> "Timeline":
        return Timeline(self.events, self.next_id)

    def last(self, count: int) -> list[Event]:
        return self.events[-count:] if count else []

    def apply(self, change: Change) -> Change:
        """Make a change, and return the one that undoes it."""
        events = change.events
        if len(events) == 1 and not change.retracted and events[0].id >= self.next_id:
            # A lone new event shifts no other's score, so it can only be the last.
            self.events.append(events[0])
            self.next_id = events[0].id + 1
            return Change((), (events[0].id,))
        by_id = {event.id: event for event in self.events}
        added = tuple(event.id for event in events if event.id not in by_id)
        displaced = [by_id.pop(event_id) for event_id in change.retracted]
        displaced += [by_id[event.id] for event in events if event.id in by_id]
        by_id.update((event.id, event) for event in events)
        # Neither total ever falls, so scores compare in match order.
        self.events = sorted(by_id.values(), key=attrgetter("score"))
        self.next_id = max(self.next_id, max(added, default=0) + 1)
        return Change(tuple(displaced), added)
