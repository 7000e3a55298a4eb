"""What each command needs, and what it does. Where it is allowed is in `lifecycle.py`."""

from collections.abc import Callable, Iterator
from enum import Flag, auto
from itertools import takewhile
from typing import Any, NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from scorewire import limits
from scorewire.errors import BadRequest, Stale, TooLarge
from scorewire.feed.timeline import difference
from scorewire.match import (
    corrections,
    devices,
    disputes,
    finishing,
    fixtures,
    inputs,
    lifecycle,
    periods,
    progress,
    setting_aside,
)
from scorewire.match.draft import Draft
from scorewire.match.inputs import Command
from scorewire.match.ledger import Ledger
from scorewire.match.lifecycle import Action, Phase
from scorewire.match.places import with_places
from scorewire.match.sports import SPORTS
from scorewire.match.tally import tallies_after
from scorewire.match.teams import checked_teams
from scorewire.model import Match, Status, score_text

Steps = Iterator[None]
"""Work that may be long, and can be paused after each step."""


class Needs(Flag):
    NOTHING = 0
    SHEET = auto()
    HELD_ITEMS = auto()
    """The scoresheet must first be given the items that came after the finish."""
    ROSTER = auto()


class CommandRow(NamedTuple):
    action: Action
    rule: Callable[[Draft, Any, Match], Steps | None]
    """Carries the command out. It is given the match in the phase that the action leads to."""
    needs: Needs = Needs.NOTHING


def row_of(command: Command) -> CommandRow:
    match command:
        case inputs.Start():
            return CommandRow(
                Action.SCHEDULE if command.scheduled else Action.CREATE, _change_phase_only, Needs.ROSTER
            )
        case inputs.Begin():
            return CommandRow(Action.BEGIN, _change_phase_only, Needs.ROSTER)
        case inputs.Edit():
            return CommandRow(Action.EDIT, _edit, Needs.ROSTER)
        case inputs.SetClock():
            return CommandRow(Action.RUN_CLOCK, _set_clock)
        case inputs.SetScore() | inputs.AddPlay() | inputs.ChangePlay() | inputs.StrikePlay() | inputs.Undo():
            return CommandRow(
                Action.AMEND if command.amend else Action.CORRECT, corrections.correct, Needs.SHEET
            )
        case inputs.Finish(listed=True):
            return CommandRow(Action.ENTER_RESULT, finishing.finish, Needs.ROSTER | Needs.SHEET)
        case inputs.Finish():
            action = (
                Action.AMEND_FINISH if command.amend else Action.CALL_OFF if command.ending else Action.FINISH
            )
            return CommandRow(action, finishing.finish, Needs.ROSTER | Needs.SHEET)
        case inputs.Reopen():
            return CommandRow(Action.REOPEN, finishing.reopen, Needs.SHEET | Needs.HELD_ITEMS | Needs.ROSTER)
        case inputs.Confirm():
            return CommandRow(Action.CONFIRM, finishing.confirm)
        case inputs.Unconfirm():
            return CommandRow(Action.UNCONFIRM, _change_phase_only)
        case inputs.Split(items=()):
            return CommandRow(
                Action.SPLIT, setting_aside.split, Needs.SHEET | Needs.HELD_ITEMS | Needs.ROSTER
            )
        case inputs.Split():
            return CommandRow(Action.HAND_OVER, setting_aside.split, Needs.SHEET | Needs.ROSTER)
        case inputs.SetAside():
            return CommandRow(Action.SET_ASIDE, setting_aside.set_aside, Needs.SHEET | Needs.ROSTER)
        case inputs.UseSource():
            return CommandRow(Action.AMEND, disputes.use_source, Needs.SHEET)
        case inputs.Delete():
            return CommandRow(
                Action.EXPIRE if command.reason == "expired" else Action.DELETE, _delete, Needs.ROSTER
            )
    raise TypeError(f"{command} has no row.")


_EXEMPT_FROM_LIMIT = (
    *(Action.FINISH, Action.CALL_OFF, Action.CONFIRM, Action.UNCONFIRM),
    *(Action.HAND_OVER, Action.DELETE, Action.EXPIRE),
)
"""Exempt from the limit on commands, so that a full match can still be ended and deleted."""


def needs_of(command: Command, phase: Phase, match_id: str) -> Needs:
    """What must be gathered before the command is decided. Raises if this phase does not allow it."""
    row = row_of(command)
    lifecycle.after(match_id, phase, row.action)
    return row.needs | Needs.ROSTER if phase is Phase.SCHEDULED else row.needs


def decide(draft: Draft, command: Command) -> Steps:
    """Add the command's record to the draft, or raise the refusal."""
    row, ledger = row_of(command), draft.ledger
    phase = lifecycle.after(ledger.id, draft.phase, row.action)
    match = draft.match or made_by(command, draft)
    require_current(ledger, match, command, row.action)
    if isinstance(command, inputs.Finish) and command.idle_since not in (None, progress.quiet_since(ledger)):
        return
    yield from (
        row.rule(draft, command, match if phase is Phase.DELETED else draft.moved_to(match, phase)) or ()
    )
    draft.records[-1] = replace(draft.records[-1], by=None if command.automatic else draft.by)
    yield from store_tallies(draft)


def require_current(ledger: Ledger, match: Match, command: Command, action: Action) -> None:
    """Raise if the match has moved on since the command's `if_seq`, or takes no more commands."""
    if command.if_seq not in (None, match.seq):
        raise Stale(
            f"The match has moved on: it is {score_text(match.score)} at seq {match.seq}, "
            f"not seq {command.if_seq}. Check the match, then try again."
        )
    if len(ledger.history) >= limits.COMMANDS_PER_MATCH and not (
        action in _EXEMPT_FROM_LIMIT or command.automatic
    ):
        raise TooLarge(
            f"A match takes at most {limits.COMMANDS_PER_MATCH:,} commands. "
            f"{ledger.id} can still be finished, confirmed and deleted."
        )


def require_same_game(ledger: Ledger, seen_seq: int) -> None:
    """Raise if a game has moved to or from the match since a person saw it. Other plays may have come."""
    for step in takewhile(lambda step: step.match.seq > seen_seq, reversed(ledger.updates.steps)):
        if isinstance(move := step.record.input, inputs.Move):
            where = f"has been moved to {move.to}" if move.to else "has been replaced"
            raise Stale(f"Since this was entered, the game of {ledger.id} {where}. Check the match first.")


def store_tallies(draft: Draft) -> Steps:
    """If the match is finished, put what its sources have sent on the draft's last record."""
    *earlier, last = draft.records
    if draft.match is None or draft.match.status is not Status.FINISHED:
        return
    ledger = draft.ledger
    if earlier or last.game is not None:
        ledger = Ledger(ledger.id)
        for record in (*draft.ledger.game, *earlier) if last.game is None else last.game:
            ledger.apply(record)
            yield
    counted = tallies_after(ledger, last if last.game is None else replace(last, change=None))
    draft.records[-1] = replace(last, tallies=counted)


def made_by(start: Command, draft: Draft) -> Match:
    assert isinstance(start, inputs.Start)
    match = Match(draft.ledger.id, start.sport, start.teams, Status.LIVE, (0, 0), 0, 0, 0, draft.now)
    match = replace(match, **{name: getattr(start, name) for name in _DETAILS})
    return with_places(fixtures.with_valid_time(match, start), None)


_DETAILS: tuple[str, ...] = ("scheduled_at", "court", "format", "short_names", "colors")
_DETAILS += ("competition", "group", "round", "number", "knockout", "date_only", "postponed")


def _change_phase_only(draft: Draft, command: Any, match: Match) -> None:
    draft.add(command, match)


def _edit(draft: Draft, edit: inputs.Edit, match: Match) -> None:
    details = {name: value for name in _DETAILS if (value := getattr(edit, name)) is not UNSET}
    if edit.teams is not UNSET:
        home, away = (old if new is None else new for old, new in zip(match.teams, edit.teams, strict=True))
        details["teams"] = checked_teams(home, away)
    if edit.sport is not UNSET and edit.sport is not match.sport:
        if match.status is not Status.SCHEDULED:
            raise BadRequest(f"Only a fixture's sport can be changed. Move the game off {match.id} first.")
        details["sport"] = edit.sport
    swaps_names = details.get("teams") == match.teams[::-1]
    edited = fixtures.with_valid_time(replace(match, **details), edit)
    match = edited if edit.fills_places else with_places(edited, match)
    if edit.teams is not UNSET and match.status is Status.LIVE:
        draft.admit(match)
    events = draft.published.events
    draft.add(edit, match, difference(events, periods.with_periods(match, events)))
    if swaps_names:
        draft.clear_alerts(devices.open_alerts(draft))


def _set_clock(draft: Draft, command: inputs.SetClock, match: Match) -> None:
    timed = replace(match, format=match.format or SPORTS[match.sport].stoppage_time)
    clock, milliseconds = periods.clock_after(timed, command, draft.ledger.clock_milliseconds, draft.now)
    command = replace(command, milliseconds=milliseconds)
    events = draft.published.events
    change = difference(events, periods.with_periods(timed, events))
    draft.add(command, None if clock == match.clock else replace(timed, clock=clock), change)


def _delete(draft: Draft, delete: inputs.Delete, match: Match) -> None:
    # The note is left out: this record is all that stays of the match.
    draft.add(inputs.Delete(delete.reason, match.seq, match.start_order))
    draft.match = None
