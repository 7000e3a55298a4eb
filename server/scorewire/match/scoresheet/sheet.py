"""Takes a match's items and corrections, and keeps the timeline that follows from them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from scorewire import limits
from scorewire.errors import BadRequest, NotFound
from scorewire.feed.feed import Feed
from scorewire.feed.item import MAX_TOTAL
from scorewire.feed.outcome import Outcome, Ruling
from scorewire.feed.timeline import Timeline, difference
from scorewire.match.inputs import AddPlay, ChangePlay, Correction, SetScore, StrikePlay, Undo
from scorewire.match.scoresheet.marks import Amended, Claim, Mark, Struck, Written, team_total
from scorewire.match.scoresheet.overlay import Line, Overlay
from scorewire.match.scoresheet.supplied import Supplied
from scorewire.model import Event, Origin, Reason, Score


class Scoresheet:
    """Deterministic, as a feed is. Without a feed, every play is a written one."""

    def __init__(self, *, fed: bool) -> None:
        self._fed = fed
        self._supplied = Supplied()
        self._marks: dict[int, list[Mark]] = {}
        """By the number of the correction that made them."""
        self._set_scores: set[int] = set()
        """Those that the feed was given, and has not overruled."""
        self._overlay: Overlay | None = None
        """None until the first mark, so that a match which nobody corrects pays nothing for corrections."""
        self._shown = Timeline()

    @property
    def timeline(self) -> Timeline:
        return self._shown if self._overlay else self._supplied.feed.timeline

    @property
    def provisional(self) -> bool:
        return self._supplied.feed.provisional

    @property
    def settled(self) -> Score:
        settled = self._supplied.feed.settled
        return self._overlay.settled(settled) if self._overlay else settled

    @property
    def other_match(self) -> Sequence[int]:
        return self._feed.other_match

    def receive(self, text: str, source: str | None) -> Outcome:
        outcome = self._supplied.receive(text, source)
        if self._set_scores and any(fault.kind is Reason.OVERRULED for fault in outcome.faults):
            self._set_scores.clear()
        if not (self._overlay and outcome.change):
            return outcome
        before = self._shown.events
        self._draw()
        return replace(outcome, change=difference(before, self._shown.events))

    def skip(self, count: int) -> None:
        """Pass over the numbers of some items."""
        self._feed.skip(count)

    def release(self) -> None:
        """Let go of the items of another game."""
        self._supplied.release()

    def correct(self, number: int, correction: Correction) -> Iterator[None]:
        """Raises before it has changed anything. An undo may take many steps."""
        match correction:
            case SetScore():
                self._set_score(number, correction)
            case AddPlay():
                self._mark(number, self._added(correction))
            case ChangePlay():
                self._mark(number, *self._changed(correction))
            case StrikePlay():
                self._mark(number, *self._struck(self._line(correction.event)))
            case Undo(of=int(undone)):
                self._marks.pop(undone, None)
                self._set_scores.discard(undone)
                yield from self._supplied.without(undone)
        if self._overlay:
            self._draw()

    def stands(self, number: int) -> bool:
        """Whether undoing this correction would take something back."""
        written = self._overlay.written if self._overlay else {}
        return number in self._set_scores or any(
            isinstance(mark, Struck)
            or mark.id in written
            or (isinstance(mark, Amended) and mark.fields.get("points") == 0)
            for mark in self._marks.get(number, ())
        )

    def follow(self, published: Timeline) -> None:
        """In a replay, go on from what was published, even if another release decided otherwise."""
        events = [replace(event, period=None) for event in published.events]
        if self._overlay:
            self._shown = Timeline(events, published.next_id)
            self._feed.timeline.next_id = max(self._feed.timeline.next_id, published.next_id)
        else:
            self._feed.adopt(Timeline(events, published.next_id))

    def adopt(self, rulings: Mapping[int, Ruling]) -> None:
        """The same for the verdicts, at the end of a replay."""
        self._feed.adopt(self._feed.timeline, rulings)

    @property
    def _feed(self) -> Feed:
        return self._supplied.feed

    def _draw(self) -> Overlay:
        feed, marks = self._feed, list(chain.from_iterable(self._marks.values()))
        struck = (mark.event for mark in marks if isinstance(mark, Struck))
        self._supplied.renumber({event.id for event in struck if event.origin is Origin.MANUAL})
        overlay = Overlay(feed.timeline.events, marks, feed.points_told)
        self._overlay, self._shown = overlay, Timeline(overlay.events(), feed.timeline.next_id)
        feed.withdrawn = overlay.withdrawn()
        return overlay

    def _mark(self, number: int, *marks: Mark) -> None:
        if marks:
            self._marks.setdefault(number, []).extend(marks)
            self._draw()

    def _lines(self) -> list[Line]:
        if self._overlay:
            return self._overlay.lines
        return [Line(event.points, event, None) for event in self._feed.timeline.events]

    def _line(self, event_id: int) -> Line:
        for line in self._lines():
            if (play := line.written or line.fed) and play.id == event_id:
                return line
        was_known = 0 < event_id < self.timeline.next_id
        cause = "It has been struck, or the feed has taken it back." if was_known else "It never had one."
        raise NotFound(f"The match has no play {event_id}. {cause} Look at its plays again.")

    def _check_total(self, team: int, total: int) -> None:
        limit = MAX_TOTAL if self._fed else limits.SCORE
        if total > limit:
            raise BadRequest(
                f"Team {team} would have {total:,}, but in this sport a total is at most {limit}."
            )

    def _written(self, team: int, points: int, time: tuple[int, int] | None) -> Written:
        """A new play. With no time, it comes last."""
        fed, lines = self._feed.timeline, self._lines()
        latest = lines[-1].order[0] if lines else (0, 0)
        fed.next_id += 1
        untimed = time is None and latest > (0, 0)
        return Written(
            fed.next_id - 1, team, points, time or latest, sum(fed.score) + 0.5, fed.next_id, None, untimed
        )

    def _added(self, add: AddPlay) -> Written:
        self._check_total(add.team, self.timeline.score[add.team - 1] + add.points)
        play = self._written(
            add.team, add.points, None if add.elapsed is None else (add.elapsed, add.added or 0)
        )
        events = self._feed.timeline.events
        told = (event for event in reversed(events) if event.origin is not Origin.MANUAL)
        if not self._fed or ((latest := next(told, None)) and play.time[0] < latest.elapsed):
            return play
        return replace(play, claim=self._next_points_of(add.team))

    def _next_points_of(self, team: int) -> Claim:
        last = next((event for event in reversed(self._feed.timeline.events) if event.team == team), None)
        return Claim(team_total(last), last.id) if last else Claim(0, None)

    def _changed(self, change: ChangePlay) -> list[Mark]:
        line = self._line(change.event)
        team, points = change.team or line.team, change.points or line.points
        self._check_total(team, self.timeline.score[team - 1] + points - line.points * (team == line.team))
        fields: dict[str, object] = {}
        if (team, points) != (line.team, line.points):
            fields["points"] = points + self._sent_of(line) * (team == line.team)
        if team != line.team:
            is_awaited = line.fed is None and line.written is not None and line.written.claim is not None
            fields |= {"team": team, "claim": self._next_points_of(team) if is_awaited else None}
        if change.elapsed is not None or change.added is not None:
            elapsed = line.order[0][0] if change.elapsed is None else change.elapsed
            fields |= {"time": (elapsed, change.added or 0), "untimed": False}
        if line.fed is None:
            return [Amended(change.event, fields)] * bool(fields)
        copy = self._copy_of(line.fed, change.event, line.points)
        if line.written:
            fields = {"points": line.points, "time": copy.time, "rank": copy.rank, "claim": None} | fields
        return [self._strike(line.fed, change.event), copy, Amended(change.event, fields)]

    def _sent_of(self, line: Line) -> int:
        """The points of a written play that smaller plays of the feed have taken over."""
        return line.written.points - line.points if line.written and not line.fed else 0

    def _copy_of(self, event: Event, event_id: int, points: int) -> Written:
        """A written play to stand for the feed's. A set score's points are still awaited from the feed."""
        claim = Claim(team_total(event) - event.points, None) if event.origin is Origin.MANUAL else None
        time, new_from = (event.elapsed, 0), self._feed.timeline.next_id
        return Written(event_id, event.team, points, time, sum(event.score), new_from, claim, event.untimed)

    def _strike(self, event: Event, shown_as: int) -> Struck:
        return Struck(event, shown_as, self._feed.timeline.next_id)

    def _struck(self, line: Line) -> Iterator[Mark]:
        if line.written:
            yield Amended(line.written.id, {"points": 0})
        if line.fed:
            yield self._strike(line.fed, line.written.id if line.written else line.fed.id)

    def _set_score(self, number: int, command: SetScore) -> None:
        for team, total in enumerate(command.score, 1):
            self._check_total(team, total)
        before = self.timeline.events.copy()
        if self._fed:
            self._give_feed(number, command)
            if self._overlay:
                self._draw()
        # What the feed's plays could not bring about is done by hand.
        for team, total in enumerate(command.score, 1):
            while (excess := self.timeline.score[team - 1] - total) > 0:
                line = next(line for line in reversed(self._lines()) if line.team == team)
                self._mark(number, *self._cut(line, excess))
        self._mark(number, *self._raised(command))
        if self._fed and self.timeline.events != before:
            self._set_scores.add(number)

    def _give_feed(self, number: int, command: SetScore) -> None:
        """The feed's own totals leave out the written plays, and include the struck ones."""
        target = list(self._feed.timeline.score)
        for side, total in enumerate(command.score):
            excess = self.timeline.score[side] - total
            if excess < 0:
                awaited = self._overlay.awaited[side] if self._overlay else 0
                target[side] = min(target[side] + awaited - excess, MAX_TOTAL)
            marks: list[Mark] = []
            for line in reversed(self._lines()):
                if excess > 0 and line.team == side + 1:
                    if line.fed:
                        target[side] = team_total(line.fed) - min(excess, line.points)
                    if line.written:
                        marks.append(Amended(line.written.id, {"points": max(0, line.points - excess)}))
                    excess -= line.points
            self._mark(number, *marks)
        self._supplied.set_score(number, (target[0], target[1]), command.elapsed)

    def _cut(self, line: Line, points: int) -> list[Mark]:
        play = line.written or line.fed
        assert play is not None
        if points >= line.points:
            return list(self._struck(line))
        return self._changed(ChangePlay(play.id, points=line.points - points))

    def _raised(self, command: SetScore) -> list[Written]:
        lines, score = self._lines(), self.timeline.score
        time = None if command.elapsed is None else (command.elapsed, command.added or 0)
        if time and lines:
            time = max(time, lines[-1].order[0])
        rises = [
            (side + 1, total - score[side]) for side, total in enumerate(command.score) if total > score[side]
        ]
        plays = [self._written(team, points, time) for team, points in rises]
        return [replace(play, interim=play is not plays[-1]) for play in plays]
