"""A match that starts while one of its teams is still on the board in another."""

from collections.abc import Sequence

from scorewire.match import commands, progress
from scorewire.match.draft import Draft
from scorewire.match.inputs import Finish
from scorewire.match.proposal import Proposal
from scorewire.match.teams import teams_and_id
from scorewire.model import AlertKind, Match


async def is_playing(proposal: Proposal, fixture: Match, besides: str | None) -> bool:
    """Whether one of a fixture's teams is in the middle of another game."""
    for rival in proposal.roster.rivals(fixture):
        if rival.id != besides and not progress.may_be_finished(
            await proposal.ledger(rival.id), proposal.now
        ):
            return True
    return False


async def finish_those_over(
    proposal: Proposal, starting: Draft, match: Match, *, only_fed: bool = False
) -> list[Match]:
    """Finish the other games of the match's teams that are over or forgotten. Returns those that go on."""
    playing = []
    drafted = {draft.ledger.id for draft in proposal.drafts}
    for rival in proposal.roster.rivals(match):
        if rival.id in drafted:
            continue
        ledger = await proposal.ledger(rival.id)
        is_fed = bool(ledger.health.sources)
        if (is_fed or not only_fed) and progress.may_be_finished(ledger, proposal.now):
            note = f"One of its teams began {starting.ledger.id}."
            finish = Finish(automatic=True, unsure=progress.lacks_its_end(ledger), note=note)
            await proposal.work(commands.decide(await proposal.open(ledger, with_sheet=True), finish))
            starting.excused |= {rival.id}
        else:
            playing.append(rival)
    return playing


def raise_clash(draft: Draft, playing: Sequence[Match]) -> None:
    if playing:
        others = " and ".join(map(teams_and_id, playing))
        message = (
            f"This match has its feed's items, but one of its teams is also live in {others}. "
            "Finish the game that is over, or move the one that is on the wrong fixture."
        )
        draft.raise_doubt(AlertKind.FIXTURE, message)
