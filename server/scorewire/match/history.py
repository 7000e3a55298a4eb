"""Who did what to a match, in plain words, and which of their corrections can still be undone."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import fields, replace

from scorewire.errors import Forbidden, NothingToUndo
from scorewire.feed.item import clock
from scorewire.feed.timeline import NO_CHANGE, Change
from scorewire.match import inputs
from scorewire.match.record import Record
from scorewire.model import UNNAMED_SOURCE, Ending, Event, Format, HistoryEntry, Match, Use, score_text

_ACTIONS: dict[type, str] = {inputs.Begin: "start", inputs.Edit: "edit"}
"""The names of actions in the history, where they differ from the commands' stored tags."""
_PLAIN = {
    "start": "Started the match",
    "schedule": "Entered the fixture",
    "reopen": "Reopened the match",
    "confirm": "Confirmed the result",
    "unconfirm": "Lifted the confirmation",
}
_ENDINGS = {
    None: "Finished",
    Ending.FORFEIT: "Finished by forfeit",
    Ending.ABANDONED: "Abandoned",
    Ending.CANCELLED: "Cancelled",
}
_USES = {
    Use.PREFER: "Preferred the source {}",
    Use.NORMAL: "Put the source {} back to normal",
    Use.MUTE: "Muted the source {}",
}
_NOT_DETAILS = {"seq", "clock"}


class CommandHistory:
    def __init__(self) -> None:
        self._entries: dict[int, HistoryEntry] = {}
        """The entries by id, which is the number of the command's record."""

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[HistoryEntry]:
        """A copy of the entries, oldest first, which later commands do not disturb."""
        return iter(list(self._entries.values()))

    def entry(self, entry_id: int) -> HistoryEntry | None:
        return self._entries.get(entry_id)

    def add(self, command: inputs.Command, record: Record, before: Match, match: Match, undo: Change) -> None:
        """Add a command's entry. `undo` holds the plays that its record displaced."""
        action = _ACTIONS.get(type(command)) or str(command.__struct_config__.tag)
        if isinstance(command, inputs.Start) and command.scheduled:
            action = "schedule"
        event = getattr(command, "event", None)
        if isinstance(command, inputs.AddPlay):
            event = record.edits[0].id if record.edits else max(undo.retracted, default=None)
        old, new = (_play_in(change, event) for change in (undo, record.change or NO_CHANGE))
        if isinstance(command, inputs.Undo) and command.of in self._entries:
            undone = self._entries[command.of] = replace(self._entries[command.of], undoable=False)
            event, message = undone.event, f"Took back: {undone.message}"
        else:
            message = _message(command, before, match, old, new) or _PLAIN.get(action, action.capitalize())
        is_correction = isinstance(command, inputs.Editing | inputs.Finish)
        undoable = is_correction and bool(record.change or record.edits)
        self._entries[record.index] = HistoryEntry(
            record.at, record.by, action, command.note, before.score, match.score,
            record.index, message, event, undoable,
        )  # fmt: skip

    def end_game(self) -> None:
        """Make every entry final, since the game has moved away with its corrections."""
        self._entries = {entry.id: replace(entry, undoable=False) for entry in self}

    def drop_set_scores(self) -> None:
        """Make the set scores final: the feed has overruled them, as it could up to store format 2."""
        for entry in self:
            if entry.action in ("score", "finish"):
                self._entries[entry.id] = replace(entry, undoable=False)

    def to_undo(self, named: int | None, by: str | None, *, only_own: bool) -> int:
        """The id of the correction that an undo means: the named one, or else the latest that stands."""
        if named is None:
            for entry in reversed(self._entries.values()):
                if entry.undoable and (entry.by == by or not only_own):
                    return entry.id
            whose = "of yours " if only_own else ""
            raise NothingToUndo(f"No set score or correction {whose}still stands. Correct the play.")
        if (meant := self._entries.get(named)) is None:
            raise NothingToUndo(f"The history has no entry {named}. Look at it again.")
        if not meant.undoable:
            raise NothingToUndo(f"This has been undone already, or corrected nothing: {meant.message}.")
        if only_own and meant.by != by:
            raise Forbidden("That correction is another person's, which only an operator can undo.")
        return named


def _message(
    command: inputs.Command, before: Match, match: Match, old: Event | None, new: Event | None
) -> str:
    score = score_text(match.score)
    match command:
        case inputs.AddPlay(team=team, points=points):
            return f"Added {_named(new, match) if new else f'{points} for {match.teams[team - 1]}'}"
        case inputs.StrikePlay() if old:
            return f"Struck {_named(old, match)}"
        case inputs.ChangePlay():
            return (
                f"Changed {_named(old, match)} to {_named(new, match)}" if old and new else "Changed nothing"
            )
        case inputs.SetScore():
            return f"Set the score to {score}"
        case inputs.SetClock() if match.clock:
            verb = "Ran" if command.running else "Stopped"
            return f"{verb} the clock at {clock(match.clock.elapsed)}, in period {match.clock.period}"
        case inputs.Finish():
            result = f"{_ENDINGS[match.ending]} at {score}"
            result += f" ({score_text(match.shootout)} on penalties)" if match.shootout else ""
            return f"Amended the finish: {result}" if before.finished_at else result
        case inputs.Edit():
            return "; ".join(_details_changed(before, match)) or "Changed nothing"
        case inputs.UseSource(source=source, use=use):
            return _USES[use].format(source or UNNAMED_SOURCE)
        case inputs.Move(to=str(to), origin=str()):
            return f"Changed games with the match {to}"
        case inputs.Move(origin=str(origin)):
            return f"Took over the game of the match {origin}, at {score}"
        case inputs.Move(to=to):
            return f"Moved its game to the match {to}" if to else "Went back to being a fixture"
        case inputs.SetAside(first=first, last=last):
            return f"Set aside items {first:,} to {last:,}, which are another game's"
        case inputs.Split():
            return f"Gave {len(command.items):,} of its items to the match {command.into}"
    return ""


def _play_in(change: Change, event_id: int | None) -> Event | None:
    return next((event for event in change.events if event.id == event_id), None)


def _named(play: Event, match: Match) -> str:
    time = "" if play.untimed or not play.elapsed else f" at {clock(play.elapsed)}"
    return (
        f"{play.points} for {match.teams[play.team - 1]}{time}{f'+{clock(play.added)}' if play.added else ''}"
    )


def _details_changed(before: Match, match: Match) -> Iterator[str]:
    for name in (field.name for field in fields(Match) if field.name not in _NOT_DETAILS):
        if (old := getattr(before, name)) != (new := getattr(match, name)):
            yield f"Changed {name.replace('_', ' ')} from {_shown(old)} to {_shown(new)}"


def _shown(value: object) -> str:
    match value:
        case None | bool():
            return {None: "none", True: "yes", False: "no"}[value]
        case tuple():
            return " - ".join(map(str, value))
        case Format(periods=periods, seconds=seconds, overtime=overtime):
            return f"{periods} x {clock(seconds)}" + (f", overtime {clock(overtime)}" if overtime else "")
        case datetime():
            return f"{value:%Y-%m-%d %H:%M} UTC"
    return str(value)
