"""What finishing, reopening and confirming do to a match."""

from collections.abc import Iterator

from msgspec.structs import replace

from scorewire.errors import BadRequest, WrongSport
from scorewire.match import corrections, inputs, periods
from scorewire.match.draft import Draft
from scorewire.match.lifecycle import Phase
from scorewire.match.sports import SPORTS
from scorewire.model import Match, Reason


def finish(draft: Draft, finish: inputs.Finish, match: Match) -> Iterator[None]:
    if finish.shootout and not SPORTS[match.sport].has_shootouts:
        raise WrongSport(f"{match.id} is a {match.sport} match, which has no shoot-out. Give only its score.")
    if finish.shootout and finish.shootout[0] == finish.shootout[1]:
        raise BadRequest("A shoot-out has a winner, so its two totals differ. Check them.")
    change = None
    if finish.score:
        yield from draft.sheet_to_move().correct(draft.index + 1, inputs.SetScore(finish.score))
        match, change = draft.scored(match), corrections.change_on_sheet(draft, match)
    finished_at = match.finished_at if draft.phase is Phase.FINISHED else draft.now.replace(microsecond=0)
    clock = match.clock and periods.clock_set(match, False, None, None, draft.now)
    ended = replace(
        match, finished_at=finished_at, clock=clock, ending=finish.ending, shootout=finish.shootout
    )
    draft.add(finish, ended, change)


def reopen(draft: Draft, reopen: inputs.Reopen, match: Match) -> None:
    rulings = {r.n: r for outcome in draft.recounted for r in (outcome.ruling, *outcome.revised)}
    faults = [f for outcome in draft.recounted for f in outcome.faults if f.kind is not Reason.MALFORMED]
    match = replace(draft.scored(match), finished_at=None, ending=None, shootout=None)
    draft.add(
        reopen, match, corrections.change_on_sheet(draft, match), faults, revised=tuple(rulings.values())
    )


def confirm(draft: Draft, confirm: inputs.Confirm, match: Match) -> None:
    draft.add(confirm, replace(match, provisional=False, settled=match.score))
    draft.clear_alerts(draft.health.doubts.values())
