"""Turns a correction into edits, by the plays as the person sees them. It changes nothing itself."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from scorewire.errors import BadRequest, NotFound
from scorewire.feed.timeline import Timeline
from scorewire.match.inputs import AddPlay, ChangePlay, Editing, SetScore, StrikePlay
from scorewire.match.scoresheet.edits import Added, Amended, MatchTime, PlayEdit
from scorewire.model import Event

MOST_POINTS_OF_A_PLAY = 3


class Editor(Struct, frozen=True):
    timeline: Timeline
    fed: dict[int, Event]
    """By a play's id, the feed's own event for it."""
    feed_elapsed: int
    highest_total: int

    def edits(self, correction: Editing) -> tuple[PlayEdit, ...]:
        """Raises if the correction cannot be made."""
        match correction:
            case SetScore():
                return tuple(self._set_score(correction))
            case AddPlay(team=team, points=points):
                self._check_total(team, self.timeline.score[team - 1] + points)
                return (self._added(team, points, _time_of(correction), correction.awaited),)
            case ChangePlay():
                return tuple(self._changed(correction))
            case StrikePlay():
                return (self._cut(self._play(correction.event), 0),)

    def _added(self, team: int, points: int, time: MatchTime | None, awaited: bool | None) -> Added:
        """A new play. With no time, it comes last."""
        if awaited is None and time and time[0] < self.feed_elapsed:
            awaited = False
        untimed, is_lump = time is None and self.timeline.latest_time > (0, 0), points > MOST_POINTS_OF_A_PLAY
        return Added(
            self.timeline.next_id,
            team,
            points,
            time or self.timeline.latest_time,
            untimed,
            False,
            awaited,
            is_lump,
        )

    def _changed(self, change: ChangePlay) -> Iterator[Amended]:
        play = self._play(change.event)
        team, points = change.team or play.team, change.points or play.points
        self._check_total(team, self.timeline.score[team - 1] + points - play.points * (team == play.team))
        edit = Amended(
            play.id, team if team != play.team else None, points if points != play.points else None
        )
        if change.elapsed is not None or change.added is not None:
            time = play.elapsed if change.elapsed is None else change.elapsed, change.added or 0
            if play.untimed or time != (play.elapsed, play.added or 0):
                edit = replace(edit, time=time, is_past=time[0] < self.feed_elapsed)
        if edit != Amended(play.id):
            yield replace(edit, fed=self.fed.get(play.id))

    def _set_score(self, command: SetScore) -> Iterator[PlayEdit]:
        """Take a lowered team's points off its latest plays, and add one play for each raised team."""
        for team, total in enumerate(command.score, 1):
            self._check_total(team, total)
        rises = [total - shown for total, shown in zip(command.score, self.timeline.score, strict=True)]
        for play in reversed(self.timeline.events):
            if (excess := min(play.points, -rises[play.team - 1])) > 0:
                rises[play.team - 1] += excess
                yield self._cut(play, play.points - excess)
        time = _time_of(command)
        raised = [team for team in (1, 2) if rises[team - 1]]
        for count, team in enumerate(raised):
            added = self._added(
                team, rises[team - 1], time and max(time, self.timeline.latest_time), command.awaited
            )
            yield replace(added, id=added.id + count, interim=team != raised[-1], is_lump=True)

    def _cut(self, play: Event, points: int) -> Amended:
        return Amended(play.id, points=points, fed=self.fed.get(play.id))

    def _play(self, event_id: int) -> Event:
        for event in self.timeline.events:
            if event.id == event_id:
                return event
        was_known = 0 < event_id < self.timeline.next_id
        cause = "It has been struck, or the feed has taken it back." if was_known else "It never had one."
        raise NotFound(f"The match has no play {event_id}. {cause} Look at its plays again.")

    def _check_total(self, team: int, total: int) -> None:
        # Corrections may have put a total above the feed's limit, and it must be possible to bring it down.
        if total > max(self.highest_total, self.timeline.score[team - 1]):
            raise BadRequest(
                f"Team {team} would have {total:,}, but in this sport a total is at most "
                f"{self.highest_total}."
            )


def _time_of(command: SetScore | AddPlay) -> MatchTime | None:
    return None if command.elapsed is None else (command.elapsed, command.added or 0)
