"""Delaying a court: moving the rest of its day's fixtures by one span of time."""

from datetime import timedelta

from msgspec.structs import replace

from scorewire.match import commands, fixtures
from scorewire.match.inputs import Edit
from scorewire.match.proposal import Proposal
from scorewire.match.record import Key
from scorewire.model import Match, fixture_order

_DELAYED_WITHIN = timedelta(days=3)
"""A repeated call's key is looked for on the fixtures that are this near in time."""


async def delay(
    proposal: Proposal, court: str, by: timedelta, note: str | None, key: Key | None
) -> list[Match]:
    """Move the fixtures that are due, and the rest of their day."""
    await proposal.claim_roster()
    waiting = proposal.roster.on_court(court)
    if key:
        near = (f for f in waiting if f.scheduled_at and abs(f.scheduled_at - proposal.now) < _DELAYED_WITHIN)
        answers = [(await proposal.ledger(fixture.id)).answer_to(key) for fixture in near]
        if moved := [answered.match for answered in answers if answered and answered.match]:
            return sorted(moved, key=fixture_order)
    for fixture in fixtures.delayed(waiting, proposal.now):
        assert fixture.scheduled_at is not None
        draft = proposal.draft(await proposal.ledger(fixture.id))
        await proposal.work(commands.decide(draft, Edit(scheduled_at=fixture.scheduled_at + by, note=note)))
        # On each, since any of them may have started by the time that the call comes again.
        draft.records[-1] = replace(draft.records[-1], key=key)
    return [draft.match for draft in proposal.drafts if draft.match]
