"""What each command needs, and what it does. Where it is allowed is in `lifecycle.py`."""

from collections.abc import Callable, Iterator
from enum import Flag, auto
from typing import Any, NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from scorewire import limits
from scorewire.errors import NothingToSplit, Stale, TooLarge
from scorewire.feed.outcome import Ruling
from scorewire.feed.timeline import difference
from scorewire.match import corrections, disputes, finishing, fixtures, inputs, lifecycle, periods
from scorewire.match.draft import Draft
from scorewire.match.inputs import Command
from scorewire.match.lifecycle import Action, Phase
from scorewire.match.places import with_places
from scorewire.match.sports import SPORTS
from scorewire.match.tally import tallies_after
from scorewire.match.teams import checked_teams
from scorewire.model import Match, Reason, Status, Verdict

Steps = Iterator[None]
"""Work that may be long, and can be paused after each step."""


class Needs(Flag):
    NOTHING = 0
    SHEET = auto()
    HELD_ITEMS = auto()
    """The sheet, after `items.recount`."""
    ROSTER = auto()


class Row(NamedTuple):
    action: Action
    rule: Callable[[Draft, Any, Match], Steps | None]
    """Is given the match in the phase that the action leads to."""
    needs: Needs = Needs.NOTHING


def row_of(command: Command) -> Row:
    match command:
        case inputs.Start():
            return Row(Action.SCHEDULE if command.scheduled else Action.CREATE, _just_move, Needs.ROSTER)
        case inputs.Begin():
            return Row(Action.BEGIN, _just_move, Needs.ROSTER)
        case inputs.Edit():
            return Row(Action.EDIT, _edit, Needs.ROSTER)
        case inputs.SetClock():
            return Row(Action.RUN_CLOCK, _set_clock)
        case inputs.SetScore() | inputs.AddPlay() | inputs.ChangePlay() | inputs.StrikePlay() | inputs.Undo():
            return Row(Action.AMEND if command.amend else Action.CORRECT, corrections.correct, Needs.SHEET)
        case inputs.Finish(listed=True):
            return Row(Action.ENTER_RESULT, finishing.finish, Needs.ROSTER | Needs.SHEET)
        case inputs.Finish():
            action = (
                Action.AMEND_FINISH if command.amend else Action.CALL_OFF if command.ending else Action.FINISH
            )
            return Row(action, finishing.finish, Needs.ROSTER | Needs.SHEET)
        case inputs.Reopen():
            return Row(Action.REOPEN, finishing.reopen, Needs.SHEET | Needs.HELD_ITEMS | Needs.ROSTER)
        case inputs.Confirm():
            return Row(Action.CONFIRM, finishing.confirm)
        case inputs.Unconfirm():
            return Row(Action.UNCONFIRM, _just_move)
        case inputs.Split(items=()):
            return Row(Action.SPLIT, _split, Needs.SHEET | Needs.HELD_ITEMS | Needs.ROSTER)
        case inputs.Split():
            return Row(Action.HAND_OVER, _split, Needs.SHEET | Needs.ROSTER)
        case inputs.UseSource():
            return Row(Action.AMEND, disputes.use_source, Needs.SHEET)
        case inputs.Delete():
            return Row(Action.EXPIRE if command.reason == "expired" else Action.DELETE, _delete, Needs.ROSTER)
    raise TypeError(f"{command} has no row.")


_WAYS_OUT = (
    *(Action.FINISH, Action.CALL_OFF, Action.CONFIRM, Action.UNCONFIRM),
    *(Action.HAND_OVER, Action.DELETE, Action.EXPIRE),
)
"""Exempt from the limit on commands, so that a full match can still be ended and deleted."""


def needs_of(command: Command, phase: Phase, match_id: str) -> Needs:
    """Raises if the command is not allowed in this phase."""
    row = row_of(command)
    lifecycle.after(match_id, phase, row.action)
    return row.needs | Needs.ROSTER if phase is Phase.SCHEDULED else row.needs


def decide(draft: Draft, command: Command) -> Steps:
    """Add the command's record to the draft, or raise the refusal."""
    row, ledger = row_of(command), draft.ledger
    phase = lifecycle.after(ledger.id, draft.phase, row.action)
    match = draft.match or _made_by(command, draft)
    if command.if_seq not in (None, match.seq):
        raise Stale(
            f"The match has moved on: it is {match.score[0]}-{match.score[1]} at seq {match.seq}, "
            f"not seq {command.if_seq}. Check the match, then try again."
        )
    if len(ledger.history) >= limits.COMMANDS_PER_MATCH and row.action not in _WAYS_OUT:
        raise TooLarge(
            f"A match takes at most {limits.COMMANDS_PER_MATCH:,} commands. "
            f"{ledger.id} can still be finished, confirmed and deleted."
        )
    if isinstance(command, inputs.Finish) and command.idle_since not in (None, draft.health.idle_since):
        return
    yield from (
        row.rule(draft, command, match if phase is Phase.DELETED else draft.moved_to(match, phase)) or ()
    )
    record = replace(draft.records[-1], by=draft.by)
    if draft.match and draft.match.status is Status.FINISHED and not record.erases:
        record = replace(record, tallies=tallies_after(ledger, record))
    draft.records[-1] = record


def _made_by(start: Command, draft: Draft) -> Match:
    assert isinstance(start, inputs.Start)
    match = Match(draft.ledger.id, start.sport, start.teams, Status.LIVE, (0, 0), 0, 0, 0, draft.now)
    match = replace(match, **{name: getattr(start, name) for name in _DETAILS})
    return with_places(fixtures.with_valid_time(match, start), None)


_DETAILS: tuple[str, ...] = ("scheduled_at", "court", "format", "short_names", "colors")
_DETAILS += ("competition", "group", "round", "number", "knockout", "date_only", "postponed")


def _just_move(draft: Draft, command: Any, match: Match) -> None:
    draft.add(command, match)


def _edit(draft: Draft, edit: inputs.Edit, match: Match) -> None:
    details = {name: value for name in _DETAILS if (value := getattr(edit, name)) is not UNSET}
    if edit.teams is not UNSET:
        home, away = (old if new is None else new for old, new in zip(match.teams, edit.teams, strict=True))
        details["teams"] = checked_teams(home, away)
    edited = fixtures.with_valid_time(replace(match, **details), edit)
    match = edited if edit.fills_places else with_places(edited, match)
    if edit.teams is not UNSET and match.status is Status.LIVE:
        draft.roster.admit(match.id, match.sport, match.teams)
    events = draft.ledger.updates.timeline.events
    draft.add(edit, match, difference(events, periods.with_periods(match, events)))


def _set_clock(draft: Draft, command: inputs.SetClock, match: Match) -> None:
    timed = replace(match, format=match.format or SPORTS[match.sport].stoppage_time)
    clock, milliseconds = periods.clock_after(timed, command, draft.ledger.clock_milliseconds, draft.now)
    command = replace(command, milliseconds=milliseconds)
    events = draft.ledger.updates.timeline.events
    change = difference(events, periods.with_periods(timed, events))
    draft.add(command, None if clock == match.clock else replace(timed, clock=clock), change)


def _split(draft: Draft, split: inputs.Split, match: Match) -> None:
    """Only the old match's side: `games.py` gives the items to the new one."""
    draft.sheet_spoiled = draft.sheet_moved
    items = split.items or tuple(draft.sheet.other_match)
    if not items:
        raise NothingToSplit(f"{match.id} holds no items of another game, so there is nothing to split off.")
    draft.sheet_to_move().release()
    message = f"It belongs to another game, and has gone to the match {split.into}."
    revised = tuple(Ruling(n, Verdict.REJECTED, Reason.OTHER_MATCH, message) for n in items)
    draft.add(replace(split, items=items), revised=revised)


def _delete(draft: Draft, delete: inputs.Delete, match: Match) -> None:
    # The note is left out: this record is all that stays of the match.
    draft.add(inputs.Delete(delete.reason, match.seq, match.start_order))
    draft.match = None
