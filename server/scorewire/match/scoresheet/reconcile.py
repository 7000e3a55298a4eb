"""Lays people's edits over a feed's plays, and decides when the supplier has made the same correction.

Theory of operation
-------------------

The match is told again from the start, as the feed now knows it: each gain and loss of points at the step
at which it came, and each edit at the step at which it was made. Nothing looks ahead to a later edit. So a
new edit changes only its own play, and leaving one out gives just what the others would have.

A play that a person has touched is shown as they left it. It `has` the feed's points that it stands for,
which are hidden. With fewer than its worth it is *short*, and may take points that the feed gains. With
more, as after a strike, it has a *surplus*, which points that the feed loses may settle. If those were
another play's, that play is put back.

A lost basket looks just like a supplier that has added ours, so most such agreements are a `Guess`.
"""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from math import inf
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from scorewire.match.scoresheet.edits import Added, Amended, MatchTime, PlayEdit
from scorewire.match.scoresheet.points import FeedPoints, Point
from scorewire.model import Event, Origin, Reason, Remedy

SAME_PLAY_SECONDS = 60
"""How far a person's time for a play may be from the feed's."""
AGREES_WITHIN_PLAYS = 7
"""Points that appear with no play any later are a lost item's, and not a person's missed play."""
LOST_WITHIN_PLAYS = 5
"""Repair may explain one fall in the totals by several plays, so far apart."""
MOVED_PAST_PLAYS = 3
"""After so many plays that no person had entered, the feed is not going to send those that they did."""
_USUAL_FAULTS = (None, Reason.WRONG_POINTS, Reason.WRONG_TEAM)
"""Faults too common to be worth an alert, unless the points are just those that a person took off."""


class Placed(Struct, frozen=True, gc=False):
    """An edit, with where the feed stood when it was made."""

    edit: PlayEdit
    step: int
    rank: float
    points: tuple[Point, ...]
    """The points of the feed's event that the edit amends."""


class Line(Struct, gc=False):
    """A play to be shown. `event` has no running score yet, and the feed's own id unless it is `edited`."""

    event: Event
    order: tuple[MatchTime, float]
    fed: Event | None
    edited: bool = False
    awaited: bool = False
    replaces: int | None = None
    """The id of a person's play whose place it has taken."""


class GuessKind(Enum):
    GAINED = auto()
    """Points of the feed were taken for a person's."""
    LOST = auto()
    """Points that the feed took off were taken for those that a person did."""
    GAINED_MORE = auto()
    """The feed gained more points than a person had added, and they were taken for other plays."""
    LOST_OTHER = auto()
    """The feed took off more or fewer points than a person had, and they were taken for another play."""
    UNSENT = auto()
    """The feed has moved past points that it was to send."""


class Guess(Struct, frozen=True, gc=False):
    kind: GuessKind
    event: int
    remedy: Remedy
    elapsed: int
    """The match time at which the feed gave cause for the guess."""


class _Edited(Struct, eq=False):
    id: int
    team: int
    points: int
    time: MatchTime
    rank: float
    added: Added | None
    has: list[Point]
    fed: Event | None = None
    awaited: bool | None = False
    step: int = 0
    plays_before: int = 0
    passed: int = 0
    """The feed's plays since, that no person had entered."""
    is_lone: bool = True
    """It has waited by itself, so nothing else shows that the person was keeping the score."""

    def surplus(self, team: int) -> int:
        return sum(point.event.team == team for point in self.has) - self.points * (team == self.team)

    @property
    def short(self) -> int:
        return max(0, -self.surplus(self.team))


class _Gain(Struct, gc=False):
    """Points that came to one of the feed's events at one step."""

    event: Event
    points: list[Point]
    told: int
    """How many of the event's points its item gave. The others follow only from the totals."""
    is_exact: bool
    overtaken_at: float
    """The earliest step at which the feed had a later play."""
    is_chosen: bool
    """The points came with a person's choice between sources."""


def reconciled(feed: FeedPoints, edits: Iterable[Placed]) -> tuple[list[Line], list[Guess]]:
    """The plays in match order, and the guesses that they rest on."""
    telling = _Retelling()
    losses: dict[int, list[Point]] = {}
    for point in feed.lost():
        losses.setdefault(point.lost or 0, []).append(point)
    facts: list[tuple[int, int, list[Point] | _Gain | Placed]] = [
        *((step, 0, points) for step, points in losses.items()),
        *((gain.points[0].gained, 1, gain) for gain in _gains(feed)),
        *((placed.step, 2, placed) for placed in edits),
    ]
    for _, _, fact in sorted(facts, key=lambda fact: fact[:2]):
        if isinstance(fact, Placed):
            telling.edit(fact)
        elif isinstance(fact, _Gain):
            telling.gain(fact)
        else:
            telling.lose(fact)
    lines = sorted(telling.lines(feed), key=attrgetter("order"))
    return lines, list(telling.guesses.values())


def _gains(feed: FeedPoints) -> list[_Gain]:
    gains, events = [], feed.feed.timeline.events
    overtaken_at = inf
    for place in reversed(range(len(events))):
        event, points = events[place], feed.of_event[events[place].id]
        steps = {point.gained for point in points}
        if steps != {0}:
            item = feed.feed.item(feed.feed.item_behind(event))
            told = min(item.points, event.points) if item and item.team == event.team else 0
            after_a_gap = place and events[place - 1].origin is Origin.INFERRED
            is_exact = event.origin is Origin.FEED and not after_a_gap
            for step in steps - {0}:
                gained = [point for point in points if point.gained == step]
                gains.append(_Gain(event, gained, told, is_exact, overtaken_at, step in feed.choices))
        overtaken_at = min(overtaken_at, *steps)
    return gains[::-1]


class _Retelling:
    def __init__(self) -> None:
        self.guesses: dict[tuple[int, int], Guess] = {}
        """The latest guess about each play and team."""
        self._edited: dict[int, _Edited] = {}
        self._short: dict[int, _Edited] = {}
        self._hidden: dict[Point, _Edited] = {}
        self._restored: dict[Point, None] = {}
        self._replaced: dict[int, int] = {}
        self._plays = 0
        self._unexplained: list[tuple[int, Point]] = []
        """Lost points that have settled nothing yet, each with the count of the feed's plays then."""

    def edit(self, placed: Placed) -> None:
        edit, play = placed.edit, self._edited.get(placed.edit.id)
        if isinstance(edit, Added):
            play = _Edited(
                edit.id, edit.team, edit.points, edit.time, placed.rank, edit, [], None, edit.awaited
            )
        elif not (play and (play.points or not edit.fed)) and not (play := self._taken_over(placed)):
            return  # The correction that made the play has been undone.
        self._edited[play.id] = play
        if isinstance(edit, Amended):
            _amend(play, edit)
        if isinstance(edit, Added) or edit.team or edit.points is not None:
            play.step, play.plays_before, play.passed = placed.step, self._plays, 0
            for team in (1, 2):
                self.guesses.pop((play.id, team), None)
        if play.short:
            self._short[play.id] = play

    def gain(self, gain: _Gain) -> None:
        """Awaited plays take the feed's next points, and missed ones only what it adds to its own past."""
        self._plays += gain.told > 0
        self._short = {play.id: play for play in self._short.values() if play.short}
        waiting = [play for play in self._short.values() if play.awaited is not False]
        free = gain.points.copy()
        for play in waiting:
            play.is_lone &= len(waiting) == 1
            if free and play.team == gain.event.team and _is_awaited_by(play, gain):
                if play.awaited is None and play.is_lone and len(free) >= play.short:
                    self._guess(GuessKind.GAINED, play, play.team, play.short, gain.event)
                self._deliver(play, gain, free)
        for play in waiting if gain.told and len(free) == len(gain.points) else ():
            self._pass(play, gain)
        missed = [p for p in self._short.values() if p.awaited is False and p.team == gain.event.team]
        if free and missed:
            self._offer_missed(missed, gain, free)

    def lose(self, points: list[Point]) -> None:
        for point in points:
            play = self._hidden.get(point)
            if play and point in play.has and play.surplus(point.event.team) > 0:
                play.has.remove(point)
            else:
                self._unexplained.append((self._plays, point))
        self._unexplained = [
            (plays, point) for plays, point in self._unexplained if plays >= self._plays - LOST_WITHIN_PLAYS
        ]
        for team in {point.event.team for point in points}:
            self._settle(team, [point for _, point in self._unexplained if point.event.team == team])

    def lines(self, feed: FeedPoints) -> Iterator[Line]:
        events = {event.id: event for event in feed.feed.timeline.events}
        shown = {key: sum(p not in self._hidden for p in points) for key, points in feed.of_event.items()}
        for point in self._restored:
            key = events.setdefault(point.event.id, point.event).id
            shown[key] = shown.get(key, 0) + 1
        for key, event in events.items():
            if shown[key]:
                order = (event.elapsed, 0), _rank(event)
                yield Line(replace(event, points=shown[key]), order, event, replaces=self._replaced.get(key))
        for play in self._edited.values():
            if play.points:
                untimed, interim = (play.added.untimed, play.added.interim) if play.added else (False, False)
                added = None if untimed else play.time[1] or None
                event = Event(play.id, play.time[0], play.team, play.points, (0, 0), Origin.MANUAL)
                event = replace(event, added=added, untimed=untimed, interim=interim)
                is_awaited = play.awaited is not False and play.short > 0
                rank = _rank(play.fed) if play.fed else play.rank
                yield Line(event, (play.time, rank), play.fed, edited=True, awaited=is_awaited)

    def _taken_over(self, placed: Placed) -> _Edited | None:
        """The feed's play that an edit amends, with those of its points that were shown then."""
        edit = placed.edit
        assert isinstance(edit, Amended)
        points = [
            point
            for point in placed.points
            if point in self._restored or (point not in self._hidden and (point.lost or inf) > placed.step)
        ]
        if not (points and edit.fed):
            return None
        play = _Edited(
            edit.id, edit.fed.team, len(points), (edit.fed.elapsed, 0), 0, None, [], points[0].event
        )
        for point in points:
            self._restored.pop(point, None)
        self._hide(play, points)
        return play

    def _deliver(self, play: _Edited, gain: _Gain, free: list[Point]) -> None:
        """A play that the feed tells of is shown in the person's place. A gap says less than they did."""
        taken, play.is_lone = _take(free, play.short), False
        if not gain.told:
            self._hide(play, taken)
            return
        play.points -= len(taken)
        if not play.points:
            self._replaced.setdefault(gain.event.id, play.id)

    def _pass(self, play: _Edited, gain: _Gain) -> None:
        if play.awaited is None and gain.is_exact:
            play.awaited = False
        elif play.awaited and gain.event.elapsed >= play.time[0]:
            play.passed += 1
            if play.passed == MOVED_PAST_PLAYS:
                play.awaited = False
                self._guess(GuessKind.UNSENT, play, play.team, -play.short, gain.event)

    def _offer_missed(self, plays: list[_Edited], gain: _Gain, free: list[Point]) -> None:
        """A missed play may come late, or its points may soon appear in the totals with no item."""
        event = gain.event
        for play in plays if gain.told else ():
            is_timed = not (play.added and play.added.untimed)
            is_near = is_timed and abs(event.elapsed - play.time[0]) <= SAME_PLAY_SECONDS
            is_late = gain.overtaken_at <= play.step or len(gain.points) < event.points
            if is_late and len(free) == play.short and (is_near or not is_timed or gain.is_chosen):
                self._agree(play, free, None if is_near else event)
                return
        # A wrong scorer looks like a correction only of a play that has changed teams too.
        is_wrong_scorer = not gain.told and event.origin is not Origin.INFERRED
        untold = min(len(free), event.points - gain.told)
        soon = [
            play
            for play in plays
            if self._plays - play.plays_before <= AGREES_WITHIN_PLAYS and (play.has or not is_wrong_scorer)
        ]
        for group in _alone_or_together(soon):
            if sum(play.short for play in group) == untold:
                for play in group:
                    self._agree(play, free, event)
                return
        for play in soon:
            if untold > play.short:
                self._guess(GuessKind.GAINED_MORE, play, play.team, -play.short, event)

    def _agree(self, play: _Edited, free: list[Point], doubted: Event | None) -> None:
        self.guesses.pop((play.id, play.team), None)
        if doubted:
            self._guess(GuessKind.GAINED, play, play.team, play.short, doubted)
        self._hide(play, _take(free, play.short))

    def _settle(self, team: int, lost: list[Point]) -> None:
        """Take the points that the feed has just lost for those of one play's surplus, or of all plays'."""
        plays = [play for play in reversed(self._edited.values()) if play.has and play.surplus(team) > 0]
        for group in _alone_or_together(plays):
            own = [point for point in lost if all(_may_settle(point, play) for play in group)]
            latest = [point for point in own if point.lost == own[-1].lost]
            surplus = sum(play.surplus(team) for play in group)
            if points := next((each for each in (latest, own) if len(each) == surplus), None):
                for play in group:
                    count = play.surplus(team)
                    self._guess(GuessKind.LOST, play, team, -count, points[0].event)
                    for point in [point for point in play.has if point.event.team == team][:count]:
                        play.has.remove(point)
                self._restored |= dict.fromkeys(point for point in points if point not in self._hidden)
                self._unexplained = [each for each in self._unexplained if each[1] not in points]
                return
        for play in plays:
            if (last := lost[-1:]) and _may_settle(last[0], play) and last[0].withdrawn not in _USUAL_FAULTS:
                self._guess(GuessKind.LOST_OTHER, play, team, play.surplus(team), last[0].event)

    def _hide(self, play: _Edited, points: list[Point]) -> None:
        play.has += points
        self._hidden |= dict.fromkeys(points, play)

    def _guess(self, kind: GuessKind, play: _Edited, team: int, remedy: int, cause: Event) -> None:
        self.guesses[play.id, team] = Guess(kind, play.id, Remedy(team, remedy), cause.elapsed)


def _amend(play: _Edited, edit: Amended) -> None:
    play.team = edit.team or play.team
    play.points = play.points if edit.points is None else edit.points
    if edit.time:
        play.time, play.added = edit.time, play.added and replace(play.added, untimed=False)
    if edit.is_past:
        play.awaited = False


def _is_awaited_by(play: _Edited, gain: _Gain) -> bool:
    """Unless the person said that the feed will send theirs, an exact play must be that very one."""
    is_lump = play.added is not None and play.added.is_lump
    fits = len(gain.points) == play.short or (is_lump and len(gain.points) < play.short)
    return bool(play.awaited) or not gain.is_exact or fits


def _may_settle(point: Point, play: _Edited) -> bool:
    if point.withdrawn is Reason.WRONG_TEAM and not (play.points and play.team != point.event.team):
        return False
    return (point.lost or 0) > play.step and (point.gained <= play.step or point.withdrawn is not None)


def _alone_or_together(plays: list[_Edited]) -> list[list[_Edited]]:
    return [[play] for play in plays] + [plays] * (len(plays) > 1)


def _take(points: list[Point], count: int) -> list[Point]:
    taken, points[:] = points[:count], points[count:]
    return taken


def _rank(event: Event) -> float:
    """An event's order among the plays of one second."""
    return sum(event.score)
