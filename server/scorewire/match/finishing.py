"""What finishing, reopening and confirming do to a match."""

from msgspec import UNSET
from msgspec.structs import replace

from scorewire.errors import BadRequest, WrongSport
from scorewire.match import corrections, disputes, inputs, periods
from scorewire.match.draft import Draft
from scorewire.match.lifecycle import Phase
from scorewire.match.sports import SPORTS
from scorewire.model import Alert, AlertKind, Match, Reason

_UNSURE_FINISH = (
    "The server has finished the match, which may not have been over. Check the result, and confirm it."
)
_GUESSED_SCORE = "The score rests on a guess about the feed's last items. Check the result, and confirm it."


def finish(draft: Draft, finish: inputs.Finish, match: Match) -> None:
    if finish.shootout and not SPORTS[match.sport].has_shootouts:
        raise WrongSport(f"{match.id} is a {match.sport} match, which has no shoot-out. Give only its score.")
    if finish.shootout and finish.shootout[0] == finish.shootout[1]:
        raise BadRequest("A shoot-out has a winner, so its two totals differ. Check them.")
    before, change, edits = match, None, None
    if finish.score:
        edits = corrections.edit(draft, inputs.SetScore(finish.score, awaited=False))
        match, change = draft.scored(match), corrections.change_on_sheet(draft, match)
    ending = match.ending if finish.ending is UNSET else finish.ending
    shootout = match.shootout if finish.shootout is UNSET else finish.shootout
    awarded = ending is not None and (match.awarded or match.score != before.score)
    finished_at = match.finished_at if draft.phase is Phase.FINISHED else draft.now.replace(microsecond=0)
    if finish.listed and match.scheduled_at and match.scheduled_at < draft.now:
        match, finished_at = replace(match, started_at=match.scheduled_at), match.scheduled_at
    clock = match.clock and periods.clock_set(match, False, None, finish.stopped_at, draft.now)
    ended = replace(
        match, finished_at=finished_at, clock=clock, ending=ending, shootout=shootout, awarded=awarded
    )
    is_provisional = draft.sheet.provisional or finish.unsure
    ended = replace(ended, auto_finished=finish.automatic, provisional=is_provisional)
    given_up = _unsure_finish_alerts(draft)
    kept = _alerts_kept(draft, finish)
    draft.add(finish, ended, change, edits=edits, alerts=kept)
    draft.clear_alerts(given_up)
    if finish.unsure and all(alert.kind is not AlertKind.SILENT for alert in kept):
        draft.raise_doubt(AlertKind.SILENT, f"The feed has gone quiet. {_UNSURE_FINISH}")
    elif not finish.unsure and finish.automatic and is_provisional and match.competition:
        # Nobody has seen this result, and it is about to decide a table or a place.
        draft.raise_doubt(AlertKind.SILENT, _GUESSED_SCORE)
    if finish.score:
        corrections.clear_guesses(draft, before.score, is_whole_score=True)
    elif not ending:
        disputes.review(draft)


def reopen(draft: Draft, reopen: inputs.Reopen, match: Match) -> None:
    rulings = {r.n: r for outcome in draft.recounted for r in (outcome.ruling, *outcome.revised)}
    faults = [f for outcome in draft.recounted for f in outcome.faults if f.kind is not Reason.MALFORMED]
    match = replace(draft.scored(match), finished_at=None, ending=None, shootout=None, awarded=False)
    match = replace(match, auto_finished=False)
    draft.add(
        reopen, match, corrections.change_on_sheet(draft, match), faults, revised=tuple(rulings.values())
    )
    draft.clear_alerts(_unsure_finish_alerts(draft))
    disputes.review(draft)


def confirm(draft: Draft, confirm: inputs.Confirm, match: Match) -> None:
    draft.add(confirm, replace(match, provisional=False, settled=match.score))
    draft.clear_alerts(draft.health.doubts.values())


def _alerts_kept(draft: Draft, finish: inputs.Finish) -> tuple[Alert, ...]:
    """The alerts that a person's finish would answer, but the server's own does not."""
    kept: dict[AlertKind, Alert] = {}
    for alert in draft.health.alerts.values() if finish.automatic else ():
        if alert.kind is AlertKind.OTHER_MATCH:
            kept[alert.kind] = alert
        elif alert.kind is AlertKind.SILENT and finish.unsure:
            kept[alert.kind] = replace(alert, message=f"{alert.message} {_UNSURE_FINISH}")
    return tuple(replace(alert, at_stake=True, ack=None) for alert in kept.values())


def _unsure_finish_alerts(draft: Draft) -> list[Alert]:
    return draft.health.doubts_of(AlertKind.SILENT)
