"""Giving a match one input of a recording.

A recording holds the server's own decisions too, such as a reopening or the end of a warm-up. So only the
input's own rule is run: nothing follows from it by itself, and no other match is touched.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from scorewire.errors import BadRequest, IdTaken, NothingToUndo
from scorewire.match import commands, inputs, items
from scorewire.match.commands import Needs
from scorewire.match.draft import Draft
from scorewire.match.ledger import Ledger
from scorewire.match.lifecycle import Phase
from scorewire.match.proposal import Proposal
from scorewire.match.recording import Replayed, ResentItems, standing_corrections
from scorewire.model import Match


async def replay(proposal: Proposal, ledger: Ledger, given: Replayed) -> Match | None:
    """The match just after the input."""
    if ledger.match is not None and not ledger.match.replay:
        raise IdTaken(f"{ledger.id} is a real match, and a replay makes a new one. Give another id.")
    if isinstance(given, inputs.Command):
        draft = await _command(proposal, ledger, _for_ledger(given, ledger))
    else:
        texts = given.texts if isinstance(given, ResentItems) else (given.text,)
        draft = await proposal.open(ledger, with_sheet=items.counts_items(ledger.phase))
        items.admit(draft, texts, given.source)
        if ledger.phase in (Phase.UNKNOWN, Phase.SCHEDULED):
            await _claim_roster(proposal, draft)
        await proposal.work(_receive(draft, texts, given.source), is_long=len(texts) > 1)
    draft.match = _marked(draft.match)
    draft.records[:] = (replace(r, replayed=True, match=_marked(r.match)) for r in draft.records)
    return draft.match


async def _command(proposal: Proposal, ledger: Ledger, command: inputs.Command) -> Draft:
    needs = commands.needs_of(command, ledger.phase, ledger.id)
    if ledger.match is not None:
        # What was the server's own decision is now the caller's: it counts to the limit, and has their name.
        action = commands.row_of(command).action
        commands.require_current(ledger, ledger.match, replace(command, automatic=False), action)
    draft = await proposal.open(ledger, with_sheet=Needs.SHEET in needs)
    if Needs.HELD_ITEMS in needs:
        await proposal.work(items.recount(draft), is_long=True)
    if Needs.ROSTER in needs:
        await _claim_roster(proposal, draft)
    await proposal.work(commands.decide(draft, command), is_long=True)
    draft.records[-1] = replace(draft.records[-1], by=draft.by)
    return draft


async def _claim_roster(proposal: Proposal, draft: Draft) -> None:
    await proposal.claim_roster()
    draft.excused = set(proposal.roster.live)  # Its teams may be playing a real match.


def _marked(match: Match | None) -> Match | None:
    return match and replace(match, replay=True)


def _receive(draft: Draft, texts: tuple[str, ...], source: str | None) -> Iterator[None]:
    for text in texts:
        items.receive(draft, text, source)
        yield


def _for_ledger(command: inputs.Command, ledger: Ledger) -> inputs.Command:
    """A recorded command, in the terms of the match that replays it."""
    match command:
        case inputs.Undo(of=back):
            standing = standing_corrections(ledger)
            if (back or 1) > len(standing):
                raise NothingToUndo("The correction that this undo took back does not stand in the replay.")
            return replace(command, of=standing[(back or 1) - 1])
        case inputs.Split():
            _require_items(ledger, min(command.items), max(command.items))
            # After a person's split, the match's later items would follow to the original's other match.
            return replace(command, automatic=True)
        case inputs.SetAside():
            _require_items(ledger, command.first, command.last)
    return command


def _require_items(ledger: Ledger, first: int, last: int) -> None:
    if not first <= last <= ledger.audit.count:
        raise BadRequest(
            f"It names the items {first} to {last}, and the replay has had {ledger.audit.count}."
        )
