"""The best account as a timeline: gaps become inferred events, and every event keeps its id."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterator

from msgspec.structs import replace

from scorewire.engine.repair import pace
from scorewire.engine.repair.play import NOTHING, Play, play_before, plus, total
from scorewire.engine.repair.search import Edit
from scorewire.engine.timeline import Change, Timeline, difference
from scorewire.model import Event, Origin

_ESTIMATES = (Origin.INFERRED, Origin.MANUAL)


class Publisher:
    __slots__ = ("_foreign", "_items", "timeline")

    def __init__(self) -> None:
        self.timeline = Timeline()
        self._items: dict[int, int] = {}
        """The number of the item behind each event's id."""
        self._foreign = False
        """Whether the timeline was adopted, and does not show the search's account yet."""

    def adopt(self, timeline: Timeline) -> None:
        if timeline.events != self.timeline.events:
            self._foreign = True
            self._items.clear()
        self.timeline = timeline.copy()

    def publish(self, plays: list[Play], edit: Edit) -> Change:
        """Bring the timeline up to `plays`, which it showed but for this edit."""
        if self._foreign:
            self._foreign = False
            return self._redraw(plays, 0, len(plays))
        start, stop = edit.start, edit.start + len(edit.added)
        if not edit.removed:
            if not edit.added:
                return Change()
            if start == len(plays) - 1 and self._just_follows(play_before(plays, start), plays[start]):
                return self._append(plays[start])
        # Estimated clocks lie between known ones, so the stretch to redraw ends on those.
        while start and not plays[start - 1].timed:
            start -= 1
        while stop < len(plays) and (stop == start or not plays[stop - 1].timed):
            stop += 1
        return self._redraw(plays, start, stop)

    def _just_follows(self, before: Play, play: Play) -> bool:
        settled = before.timed or (before.is_set_score and self.timeline.elapsed <= play.elapsed)
        return settled and play.missing == NOTHING and play.as_sent

    def _append(self, play: Play) -> Change:
        timeline = self.timeline
        event = Event(timeline.next_id, play.elapsed, play.team, play.points, play.score, Origin.FEED)
        timeline.events.append(event)
        timeline.next_id += 1
        self._items[event.id] = play.report.n
        return Change((event,))

    def _redraw(self, plays: list[Play], start: int, stop: int) -> Change:
        events = self.timeline.events
        before = play_before(plays, start)
        first = bisect_right(events, total(before), key=_total)
        last = len(events) if stop == len(plays) else bisect_right(events, total(plays[stop - 1]), key=_total)
        old = events[first:last]
        new = self._identified(_timed(list(_sketched(before, plays[start:stop])), before.elapsed), old)
        events[first:last] = new
        return difference(old, new)

    def _identified(self, sketches: list[Event], old: list[Event]) -> list[Event]:
        """The events with their ids. A sketch has its item's number, or 0, in place of one."""
        items = {event.id: self._items.pop(event.id, 0) for event in old}
        heirs: dict[int, int] = {}
        free = list(old)

        def pair(of_old: Callable[[Event], Hashable], of_new: Callable[[Event], Hashable]) -> None:
            waiting = {key: event for event in free if (key := of_old(event))}
            for index, sketch in enumerate(sketches):
                if index not in heirs and (event := waiting.pop(of_new(sketch), None)):
                    heirs[index] = event.id
            taken = set(heirs.values())
            free[:] = [event for event in free if event.id not in taken]

        pair(lambda event: items[event.id], lambda sketch: sketch.id)
        for key in (_same_points, _same_moment, _same_gap_end, _same_gap_start):
            if free and len(heirs) < len(sketches):
                pair(key, key)
        events = []
        for index, sketch in enumerate(sketches):
            if index not in heirs:
                heirs[index] = self.timeline.next_id
                self.timeline.next_id += 1
            if sketch.id:
                self._items[heirs[index]] = sketch.id
            events.append(
                Event(heirs[index], sketch.elapsed, sketch.team, sketch.points, sketch.score, sketch.origin)
            )
        return events


def _total(event: Event) -> int:
    return event.score[0] + event.score[1]


# What else shows that a new event is the same play as an old one, the surest first.


def _same_points(event: Event) -> Hashable:
    return event.team, event.points, event.score[event.team - 1]


def _same_moment(event: Event) -> Hashable:
    """A basket that was sent again with another worth."""
    begun = event.score[event.team - 1] - event.points
    return event.origin not in _ESTIMATES and (event.team, event.elapsed, begun)


def _same_gap_end(event: Event) -> Hashable:
    return event.origin in _ESTIMATES and (event.team, event.score[event.team - 1])


def _same_gap_start(event: Event) -> Hashable:
    return event.origin in _ESTIMATES and (event.team, event.score[event.team - 1] - event.points)


_UNKNOWN = -1


def _sketched(before: Play, plays: list[Play]) -> Iterator[Event]:
    """The events of these plays, each with its item's number for an id, and with some clocks unknown."""
    for play in plays:
        score = before.score
        for team in _gap_order(before, play):
            points = play.missing[team - 1]
            score = plus(score, team, points)
            if play.is_set_score:
                yield Event(0, play.report.item.elapsed, team, points, score, Origin.MANUAL)
            else:
                yield Event(0, _UNKNOWN, team, points, score, Origin.INFERRED)
        if not play.is_set_score:
            untouched = play.as_sent and play.points == play.report.sent.points
            origin = Origin.FEED if untouched else Origin.REPAIRED
            elapsed = play.elapsed if play.timed else _UNKNOWN
            yield Event(play.report.n, elapsed, play.team, play.points, play.score, origin)
        before = play


def _gap_order(before: Play, play: Play) -> list[int]:
    """The teams with points missing before the play, in their likelier order."""
    teams = [team for team in (1, 2) if play.missing[team - 1]]
    if len(teams) < 2 or play.is_set_score:
        return teams
    last, other = before.team, 3 - before.team
    missing = play.missing[last - 1], play.missing[other - 1]
    goes_on = pace.same_team_first(before.lead, missing, (play.team == last, play.points))
    return [last, other] if goes_on else [other, last]


def _timed(sketches: list[Event], since: int) -> list[Event]:
    """Spread unknown clocks evenly between those that items told. An operator's clock gives way to these."""
    told = [index for index, sketch in enumerate(sketches) if sketch.id and sketch.elapsed != _UNKNOWN]
    events = []
    for index, sketch in enumerate(sketches):
        following = bisect_left(told, index)
        if following == len(told):
            since = max(since, sketch.elapsed)
        else:
            steps, until = told[following] - index, sketches[told[following]].elapsed
            estimate = since + (until - since) // (steps + 1)
            since = estimate if sketch.elapsed == _UNKNOWN else min(max(since, sketch.elapsed), until)
        events.append(sketch if sketch.elapsed == since else replace(sketch, elapsed=since))
    return events
