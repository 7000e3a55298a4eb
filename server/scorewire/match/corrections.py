"""What a correction does to a match."""

from msgspec.structs import replace

from scorewire.feed.timeline import Change, Timeline, difference
from scorewire.match import devices, inputs, periods
from scorewire.match.draft import Draft
from scorewire.match.inputs import Correction
from scorewire.match.scoresheet.edits import PlayEdit
from scorewire.model import Match, Origin, Remedy, Score, Status


def correct(draft: Draft, correction: Correction, match: Match) -> None:
    edits: tuple[PlayEdit, ...] = ()
    if isinstance(correction, inputs.Undo):
        number = draft.ledger.history.to_undo(correction.of, draft.by, only_own=correction.only_own)
        correction = replace(correction, of=number)
        draft.sheet_to_move().undo(number)
    else:
        correction = _timed(correction, draft, match)
        edits = edit(draft, correction)
    change, scored = change_on_sheet(draft, match), draft.scored(match)
    is_news = change or match is not draft.match or scored.provisional != match.provisional
    draft.add(correction, scored if is_news else None, change, edits=edits)
    if isinstance(correction, inputs.AddPlay) and draft.match:
        draft.answer = replace(draft.match, event=edits[0].id)
    if not getattr(correction, "awaited", None):
        clear_guesses(draft, match.score, is_whole_score=isinstance(correction, inputs.SetScore))


def edit(draft: Draft, correction: inputs.Editing) -> tuple[PlayEdit, ...]:
    """Make the correction on the sheet. A refusal leaves the sheet unmoved, and so fit to be kept."""
    edits = draft.sheet.editor().edits(correction)
    draft.sheet_to_move().apply(draft.number + 1, edits, vouches=isinstance(correction, inputs.SetScore))
    return edits


def change_on_sheet(draft: Draft, match: Match) -> Change:
    events = draft.sheet.timeline.events
    published = draft.published.events
    return difference(published, periods.with_periods(match, events) if match.format else events)


def clear_guesses(draft: Draft, before: Score, *, is_whole_score: bool) -> None:
    """A person has dealt with a guess once they give the whole score, or move it by the guess's remedy."""
    moves = [Remedy(team, draft.sheet.timeline.score[team - 1] - before[team - 1]) for team in (1, 2)]
    alerts = [alert for alert in draft.health.doubts.values() if alert.remedy]
    draft.clear_alerts(alerts if is_whole_score else [a for a in alerts if a.remedy in moves][:1])
    if is_whole_score:
        draft.clear_alerts(devices.open_alerts(draft))


def _timed(correction: inputs.Editing, draft: Draft, match: Match) -> inputs.Editing:
    """The correction, with the time that the person meant."""
    timeline = draft.sheet.timeline
    if isinstance(correction, inputs.SetScore) and (retiming := _retiming(correction, timeline)):
        return retiming
    # A feed has a clock of its own, and a finished match's says nothing of when a play was made.
    clock = match.clock if match.status is Status.LIVE and not draft.health.sources else None
    if clock and isinstance(correction, inputs.SetScore | inputs.AddPlay) and correction.elapsed is None:
        elapsed, added = periods.time_of_play(match, clock, draft.now)
        # It is the latest play, even if the clock has been set back.
        elapsed, added = max((elapsed, correction.added or added or 0), timeline.latest_time)
        return replace(correction, elapsed=elapsed, added=added or None)
    return correction


def _retiming(command: inputs.SetScore, timeline: Timeline) -> inputs.ChangePlay | None:
    """The same score at an earlier time corrects the last play's. A later time is the clock running on."""
    if command.elapsed is None or command.score != timeline.score or command.elapsed >= timeline.elapsed:
        return None
    last = timeline.events[-1]
    if last.origin is not Origin.MANUAL:
        return None
    return inputs.ChangePlay(last.id, elapsed=command.elapsed, added=command.added, note=command.note)
