"""Takes a match's items and edits, and keeps the timeline that follows from them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from scorewire import limits
from scorewire.feed.item import MAX_TOTAL
from scorewire.feed.outcome import Outcome, Ruling
from scorewire.feed.sources import Sources
from scorewire.feed.timeline import Timeline, difference
from scorewire.match.scoresheet.editing import Editor
from scorewire.match.scoresheet.edits import Added, Amended, PlayEdit
from scorewire.match.scoresheet.points import FeedPoints
from scorewire.match.scoresheet.reconcile import Guess, Line, Placed, reconciled
from scorewire.model import Event, Score, Use


class Scoresheet:
    """A feed and people's edits, as one timeline. That is worked out only when read, so once in a replay."""

    def __init__(self, *, fed: bool) -> None:
        self._highest_total = MAX_TOTAL if fed else limits.SCORE
        self._feed = Sources()
        self._points: FeedPoints | None = None
        """None until the first edit, so that a match which nobody corrects pays nothing for corrections."""
        self._edits: dict[int, list[Placed]] = {}
        """The edits, by the number of the correction that made them."""
        self._vouched = False
        """A person has set the score, and the feed has not moved it since."""
        self._is_drawn = True
        self._lines: list[Line] = []
        self._guesses: list[Guess] = []
        self._shown = Timeline()
        self._published: list[Event] | None = None
        """The events that viewers have, kept after a replay so that the next change is made from them."""
        self._ids: dict[int, int] = {}
        """The id under which each of the feed's events is shown."""
        self.reported = self._guesses
        """The guesses that people have been told of."""

    @property
    def timeline(self) -> Timeline:
        if self._points is None:
            return self._feed.timeline
        self._draw()
        return self._shown

    @property
    def guesses(self) -> list[Guess]:
        self._draw()
        return self._guesses

    @property
    def provisional(self) -> bool:
        return self._feed.provisional and not self._vouched

    @property
    def settled(self) -> Score:
        """The score after the feed's last settled play, or before a play that the feed may yet move."""
        if self._points is None:
            return self._feed.settled
        score = 0, 0
        for event, line in zip(self.timeline.events, self._lines, strict=True):
            if line.awaited or (
                line.fed and not line.edited and sum(line.fed.score) > sum(self._feed.settled)
            ):
                break
            if line.fed and not line.edited:
                score = event.score
        return score

    @property
    def sources(self) -> Sources:
        return self._feed

    @property
    def other_match(self) -> Sequence[int]:
        return self._feed.other_match

    def receive(self, text: str, source: str | None) -> Outcome:
        if self._points is None:
            return self._feed.receive(text, source)
        before = self.timeline.events if self._published is None else self._published
        outcome = self.replay(text, source)
        if self._is_drawn:
            return outcome
        return replace(outcome, change=difference(before, self.timeline.events))

    def replay(self, text: str, source: str | None) -> Outcome:
        """Take an item whose change has been published already. The outcome is the feed's own."""
        outcome = self._feed.receive(text, source)
        if self._points and self._points.follow(outcome):
            self._outdate()
        if outcome.change:
            self._vouched = False
        return outcome

    def use(self, source: str | None, use: Use) -> Iterator[None]:
        """Prefer or mute a source, or do neither. A step for each item."""
        before = self._feed.timeline.events.copy()
        yield from self._feed.use(source, use)
        if self._points and (change := difference(before, self._feed.timeline.events)):
            self._points.follow_choice(change)
            self._outdate()
            self._vouched = False

    def skip(self, count: int) -> None:
        """Pass over the numbers of some items."""
        self._feed.skip(count)

    def release(self) -> None:
        """Let go of the items of another game."""
        self._feed.release()

    def editor(self) -> Editor:
        timeline = self.timeline
        fed = {event.id: event for event in timeline.events}
        if self._points:
            fed = {e.id: line.fed for e, line in zip(timeline.events, self._lines, strict=True) if line.fed}
        return Editor(timeline, fed, self._feed.timeline.elapsed, self._highest_total)

    def apply(self, number: int, edits: Iterable[PlayEdit], *, vouches: bool = False) -> None:
        """Take the edits of a correction. `vouches`: the person gave the whole score."""
        if self._points is None:
            self._points, self._shown = FeedPoints(self._feed), self._feed.timeline.copy()
            self._ids = {event.id: event.id for event in self._shown.events}
        step, rank = self._points.note_edit(), sum(self._feed.timeline.score) + 0.5
        for edit in edits:
            points = self._points.find(edit.fed) if isinstance(edit, Amended) and edit.fed else ()
            self._edits.setdefault(number, []).append(Placed(edit, step, rank, tuple(points)))
            self._shown.next_id = max(self._shown.next_id, edit.id + 1)
        self._outdate()
        self._vouched |= vouches

    def undo(self, number: int) -> None:
        for placed in self._edits.pop(number, ()):
            if placed.points:
                self._ids.setdefault(placed.points[0].event.id, placed.edit.id)
        self._outdate()
        self._vouched = False

    def take_ids(self, published: Timeline) -> tuple[list[Line], list[Event]]:
        """In a replay, show the plays under their published ids. Returns those that only one side has."""
        if self._points is None:
            self._feed.adopt(_without_periods(published))
            return [], []
        self._draw()
        edited = {line.event.id for line in self._lines if line.edited}
        alike: dict[tuple[int, ...], list[Event]] = defaultdict(list)
        for event in reversed(published.events):
            alike[_likeness(event, event.id in edited)].append(event)
        self._ids, unpaired = {}, []
        for line in self._lines:
            if not (events := alike[_likeness(line.event, line.edited)]):
                unpaired.append(line)
            elif (event := events.pop()) and not line.edited:
                self._ids[line.event.id] = event.id
        self._number(published.next_id)
        return unpaired, sorted(chain(*alike.values()), key=lambda event: event.score)

    def resume(self, published: Timeline, rulings: Mapping[int, Ruling]) -> None:
        """End a replay: go on from what was published, even if another release decided otherwise.

        Where people have corrected the match, a difference may be their doing, so it is kept as edits.
        """
        drawn, missing = self.take_ids(published)
        if drawn or missing:
            struck = (
                Amended(line.event.id if line.edited else -number, points=0, fed=line.fed)
                for number, line in enumerate(drawn, 1)
            )
            self.apply(0, [*struck, *map(_as_added, missing)])
            self.take_ids(published)
        self._published, self.reported = _without_periods(published).events, self.guesses
        self._feed.adopt(self._feed.timeline, rulings)

    def _outdate(self) -> None:
        self._is_drawn, self._published = False, None

    def _draw(self) -> None:
        if self._points and not self._is_drawn:
            self._lines, self._guesses = reconciled(self._points, chain(*self._edits.values()))
            self._is_drawn = True
            self._number(self._shown.next_id)

    def _number(self, next_id: int) -> None:
        """Make the timeline of the lines. A play keeps its id, or takes that of a person's play for it."""
        used = {line.event.id for line in self._lines if line.edited}
        known, self._ids = self._ids, {}
        fed = [line for line in self._lines if not line.edited]
        for line in sorted(fed, key=lambda line: line.event.id not in known):
            event_id = known.get(line.event.id, line.replaces)
            if event_id is None or event_id < 0 or event_id in used:
                event_id, next_id = next_id, next_id + 1
            self._ids[line.event.id] = event_id
            used.add(event_id)
        totals, events = [0, 0], []
        for line in self._lines:
            event = line.event
            totals[event.team - 1] += event.points
            event_id = event.id if line.edited else self._ids[event.id]
            events.append(replace(event, id=event_id, score=(totals[0], totals[1])))
        self._shown = Timeline(events, next_id)


def _without_periods(timeline: Timeline) -> Timeline:
    return Timeline((replace(event, period=None) for event in timeline.events), timeline.next_id)


def _likeness(event: Event, is_edited: bool) -> tuple[int, ...]:
    return event.id * is_edited, event.team, event.points, event.elapsed


def _as_added(event: Event) -> Added:
    time = event.elapsed, event.added or 0
    return Added(event.id, event.team, event.points, time, event.untimed, event.interim, awaited=False)
