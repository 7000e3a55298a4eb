"""The timeline that is published: the feed's plays with people's marks laid over them.

It is drawn afresh from both, so no item can undo a mark, and a mark that is taken back leaves no trace.
A written play counts once even if the feed comes to have it too:

- One with a claim is the feed's next points for its team.
- Any other is a new play of the feed at about its time, or else new points that no item has told of.
"""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from scorewire.match.scoresheet.marks import Mark, Struck, Written, folded, team_total
from scorewire.model import Event, Origin, Score

SAME_PLAY_SECONDS = 60
"""How far a person's time for a play may be from the feed's."""

ToldPoints = Callable[[Event], int]
"""How many of a feed play's points its item gave. The others follow only from the totals."""


class Line(Struct, gc=False):
    """A play to be shown: the feed's, a written one, or one that is both."""

    points: int
    fed: Event | None
    written: Written | None

    @property
    def team(self) -> int:
        play = self.fed or self.written
        assert play is not None
        return play.team

    @property
    def order(self) -> tuple[tuple[int, int], float]:
        if self.fed:
            return (self.fed.elapsed, 0), sum(self.fed.score)
        assert self.written is not None
        return self.written.time, self.written.rank


class Overlay:
    def __init__(self, fed: Sequence[Event], marks: Iterable[Mark], told: ToldPoints) -> None:
        self.written, strikes = folded(marks)
        self._by_id = {event.id: event for event in fed}
        self._told = told
        self._struck = {strike.shown_as: self._hidden_by(strike, fed) for strike in strikes}
        hidden = {event.id for events in self._struck.values() for event in events}
        self._fed = [Line(event.points, event, None) for event in fed if event.id not in hidden]
        self._taken: dict[int, int] = {}
        """Of each feed play, the points that are a written one's."""
        self.awaited = [0, 0]
        """Each team's claimed points that the feed has yet to send."""
        own = [self._claimed(play) if play.claim else self._dated(play) for play in self.written.values()]
        self.lines = sorted((line for line in self._fed + own if line.points), key=lambda line: line.order)

    def events(self) -> list[Event]:
        totals, events = [0, 0], []
        for line in self.lines:
            totals[line.team - 1] += line.points
            events.append(_event(line, (totals[0], totals[1])))
        return events

    def withdrawn(self) -> dict[int, tuple[int, int]]:
        """By the play's id, the team and the points that the supplier's totals would lose if it agreed."""
        found = {}
        for event_id, events in self._struck.items():
            for team in {event.team for event in events if event.origin is not Origin.MANUAL}:
                kept = play.points if (play := self.written.get(event_id)) and play.team == team else 0
                if (points := sum(event.points for event in events) - kept) > 0:
                    found[event_id] = team, points
        return found

    def settled(self, fed_settled: Score) -> Score:
        """The score after the last of the feed's settled plays that is shown."""
        totals, score = [0, 0], (0, 0)
        for line in self.lines:
            totals[line.team - 1] += line.points
            if line.fed and sum(line.fed.score) <= sum(fed_settled):
                score = totals[0], totals[1]
        return score

    def _hidden_by(self, strike: Struck, fed: Sequence[Event]) -> list[Event]:
        is_gone = strike.event.id not in self._by_id
        return [event for event in fed if strike.hides(event, is_gone)]

    def _claimed(self, play: Written) -> Line:
        assert play.claim is not None
        anchor = self._by_id.get(play.claim.event or 0)
        total = team_total(anchor) if anchor and anchor.team == play.team else play.claim.total
        own, left = Line(play.points, None, play), play.points
        for line in self._fed:
            event = line.fed
            if not left or event is None or event.team != play.team:
                continue
            points = min(left, min(event.points, team_total(event) - total) - self._taken.get(event.id, 0))
            if points <= 0:
                continue
            self._take(event, points)
            left -= points
            if not self._told(event):
                line.points -= points
                continue
            own.points -= points
            if not own.points and line.written is None:
                line.written = play
        self.awaited[play.team - 1] += left
        return own

    def _dated(self, play: Written) -> Line:
        left = play.points - sum(e.points for e in self._struck.get(play.id, ()) if e.team == play.team)
        new = [
            (line, event)
            for line in (self._fed if left > 0 else ())
            if (event := line.fed) and event.id >= play.new_from and event.team == play.team
        ]
        for line, event in new:
            is_near = abs(event.elapsed - play.time[0]) <= SAME_PLAY_SECONDS
            is_late = sum(event.score) < play.rank + play.points and self._told(event)
            if is_near and is_late and event.points == left == play.points and event.id not in self._taken:
                self._take(event, left)
                line.points = 0
                return Line(play.points, None, play)
        for line, event in new:
            untold = event.points - self._told(event) - self._taken.get(event.id, 0)
            if event.origin is not Origin.MANUAL and (points := min(left, untold)) > 0:
                self._take(event, points)
                line.points -= points
                left -= points
        return Line(play.points, None, play)

    def _take(self, event: Event, points: int) -> None:
        self._taken[event.id] = self._taken.get(event.id, 0) + points


def _event(line: Line, score: Score) -> Event:
    fed, play = line.fed, line.written
    if fed:
        event_id = play.id if play else fed.id
        flags = fed.untimed, fed.interim
        return Event(event_id, fed.elapsed, fed.team, line.points, score, fed.origin, None, None, *flags)
    assert play is not None
    elapsed, added = play.time[0], None if play.untimed else play.time[1] or None
    flags = play.untimed, play.interim
    return Event(play.id, elapsed, play.team, line.points, score, Origin.MANUAL, None, added, *flags)
