"""A match's feed, with what it has been given, so that it can be run again without one set score."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from scorewire.feed.feed import Feed
from scorewire.feed.offsets import Withdrawn
from scorewire.feed.outcome import Outcome
from scorewire.feed.timeline import Timeline
from scorewire.model import Event, Origin, Score


class _Item(Struct, frozen=True, gc=False):
    n: int
    text: str
    source: str | None
    withdrawn: Withdrawn


class _SetScore(Struct, frozen=True, gc=False):
    number: int
    score: Score
    elapsed: int | None
    displaced: tuple[Event, ...]


class _Release(Struct, frozen=True, gc=False):
    pass


_SAME_PLAY: tuple[Callable[[Event], Hashable], ...] = (
    lambda event: (event.elapsed, event.team, event.points, event.score, event.origin),
    lambda event: (event.elapsed, event.team, event.points),
    lambda event: (event.team, event.points, event.score[event.team - 1]),
)


class Supplied:
    def __init__(self) -> None:
        self.feed = Feed()
        self._log: list[_Item | _SetScore | _Release] = []

    def receive(self, text: str, source: str | None) -> Outcome:
        outcome = self.feed.receive(text, source)
        if outcome.repeats is None:
            self._log.append(_Item(outcome.ruling.n, text, source, self.feed.withdrawn))
        return outcome

    def set_score(self, number: int, score: Score, elapsed: int | None) -> None:
        before = self.feed.timeline.events.copy()
        change = self.feed.set_score(score, elapsed)
        touched = {*change.retracted, *(event.id for event in change.events)}
        self._log.append(_SetScore(number, score, elapsed, tuple(e for e in before if e.id in touched)))

    def release(self) -> None:
        self.feed.release()
        self._log.append(_Release())

    def renumber(self, reserved: Collection[int]) -> None:
        """A play that takes the place of a set score's points takes their id too. It must not keep these."""
        events, next_id = self.feed.timeline.events.copy(), self.feed.timeline.next_id
        for index, event in enumerate(events if reserved else ()):
            if event.id in reserved and event.origin is not Origin.MANUAL:
                events[index], next_id = replace(event, id=next_id), next_id + 1
        if next_id > self.feed.timeline.next_id:
            self.feed.adopt(Timeline(events, next_id))

    def without(self, number: int) -> Iterator[None]:
        """Take a set score back, if there is one of this number. A step for each item."""
        undone = [entry for entry in self._log if isinstance(entry, _SetScore) and entry.number == number]
        if not undone:
            return
        old, feed = self.feed, Feed()
        self._log = [entry for entry in self._log if entry is not undone[0]]
        for entry in self._log:
            if isinstance(entry, _Item):
                feed.skip(entry.n - 1 - feed.count)
                feed.withdrawn = entry.withdrawn
                feed.receive(entry.text, entry.source)
            elif isinstance(entry, _SetScore):
                feed.set_score(entry.score, entry.elapsed)
            else:
                feed.release()
            yield
        feed.skip(old.count - feed.count)
        known = [*undone[0].displaced, *old.timeline.events]
        feed.adopt(_relabelled(feed.timeline.events, known, old.timeline.next_id), old.rulings)
        self.feed = feed


def _relabelled(events: Sequence[Event], known: Sequence[Event], next_id: int) -> Timeline:
    """The events, each with the id that its play is known by, or else a new one."""
    ids: dict[int, int] = {}
    for key in _SAME_PLAY:
        used = set(ids.values())
        free: dict[Hashable, list[int]] = {}
        for event in known:
            free.setdefault(key(event), []).append(event.id)
        for index, event in enumerate(events):
            found = (event_id for event_id in free.get(key(event), ()) if event_id not in used)
            if index not in ids and (event_id := next(found, None)):
                ids[index] = event_id
                used.add(event_id)
    for index in range(len(events)):
        if index not in ids:
            ids[index], next_id = next_id, next_id + 1
    return Timeline((replace(event, id=ids[index]) for index, event in enumerate(events)), next_id)
