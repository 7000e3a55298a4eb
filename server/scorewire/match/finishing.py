"""What finishing, reopening and confirming do to a match."""

from msgspec import UNSET
from msgspec.structs import replace

from scorewire.errors import BadRequest, WrongSport
from scorewire.match import corrections, disputes, inputs, periods
from scorewire.match.draft import Draft
from scorewire.match.lifecycle import Phase
from scorewire.match.sports import SPORTS
from scorewire.model import Match, Reason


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
    draft.add(finish, ended, change, edits=edits)
    if finish.score:
        corrections.clear_guesses(draft, before.score, is_whole_score=True)
    elif not ending:
        disputes.review(draft)


def reopen(draft: Draft, reopen: inputs.Reopen, match: Match) -> None:
    rulings = {r.n: r for outcome in draft.recounted for r in (outcome.ruling, *outcome.revised)}
    faults = [f for outcome in draft.recounted for f in outcome.faults if f.kind is not Reason.MALFORMED]
    match = replace(draft.scored(match), finished_at=None, ending=None, shootout=None, awarded=False)
    draft.add(
        reopen, match, corrections.change_on_sheet(draft, match), faults, revised=tuple(rulings.values())
    )
    disputes.review(draft)


def confirm(draft: Draft, confirm: inputs.Confirm, match: Match) -> None:
    draft.add(confirm, replace(match, provisional=False, settled=match.score))
    draft.clear_alerts(draft.health.doubts.values())
