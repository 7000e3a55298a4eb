"""What a correction does to a match."""

from collections.abc import Iterator

from msgspec.structs import replace

from scorewire.errors import NothingToUndo
from scorewire.feed.timeline import Change, Timeline, difference
from scorewire.match import inputs, periods
from scorewire.match.draft import Draft
from scorewire.match.inputs import Correction
from scorewire.model import Match, Origin, Status


def correct(draft: Draft, correction: Correction, match: Match) -> Iterator[None]:
    if isinstance(correction, inputs.Undo):
        correction = replace(correction, of=_to_undo(draft, correction))
    if isinstance(correction, inputs.SetScore):
        correction = _retiming(correction, draft.sheet.timeline) or correction
    # A feed has a clock of its own, and a finished match's says nothing of when a play was made.
    clock = match.clock if match.status is Status.LIVE and not draft.health.sources else None
    if clock and isinstance(correction, inputs.SetScore | inputs.AddPlay) and correction.elapsed is None:
        elapsed, added = periods.time_of_play(match, clock, draft.now)
        correction = replace(correction, elapsed=elapsed, added=correction.added or added)
    yield from draft.sheet_to_move().correct(draft.index + 1, correction)
    change = change_on_sheet(draft, match)
    # Stored even if it changes nothing: from now on, earlier items cannot undo this score.
    draft.add(correction, draft.scored(match) if change or match is not draft.match else None, change)


def _retiming(command: inputs.SetScore, timeline: Timeline) -> inputs.ChangePlay | None:
    """The same score at an earlier time corrects the last play's. A later time is the clock running on."""
    if command.elapsed is None or command.score != timeline.score or command.elapsed >= timeline.elapsed:
        return None
    last = timeline.events[-1]
    if last.origin is not Origin.MANUAL:
        return None
    return inputs.ChangePlay(last.id, elapsed=command.elapsed, added=command.added, note=command.note)


def _to_undo(draft: Draft, undo: inputs.Undo) -> int:
    for index, by in reversed(draft.ledger.corrections):
        if (by == draft.by or not undo.only_own) and draft.sheet.stands(index):
            return index
    whose = "of yours " if undo.only_own else ""
    raise NothingToUndo(
        f"No set score or correction {whose}still stands in {draft.ledger.id}. Correct the play."
    )


def change_on_sheet(draft: Draft, match: Match) -> Change:
    events = draft.sheet.timeline.events
    published = draft.ledger.updates.timeline.events
    return difference(published, periods.with_periods(match, events) if match.format else events)
