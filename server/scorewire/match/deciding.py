"""Deciding one command: what it needs is gathered, and it takes with it the other matches that it touches."""

from collections.abc import Iterator

from msgspec.structs import replace

from scorewire.match import commands, inputs, items, moving, rivals
from scorewire.match.commands import Needs
from scorewire.match.draft import Draft
from scorewire.match.ledger import Ledger
from scorewire.match.lifecycle import Action, Phase
from scorewire.match.proposal import Proposal
from scorewire.match.teams import UNNAMED
from scorewire.model import Match

_TAPS = Action.CORRECT, Action.RUN_CLOCK
_STARTS = Action.CREATE, Action.BEGIN, Action.CORRECT, Action.AMEND
_FINISHES = Action.FINISH, Action.CALL_OFF


async def carry_out(proposal: Proposal, ledger: Ledger, command: inputs.Command) -> Match | None:
    """The match just after the command. After a split or a move, the one that has the game."""
    if isinstance(command, inputs.Move):
        return await moving.move(proposal, ledger, command)
    action = commands.row_of(command).action
    # The server's own finish gives way to whatever a person does with the game.
    gives_way = ledger.phase is Phase.FINISHED and ledger.match is not None and ledger.match.auto_finished
    reopens = gives_way and action in _TAPS
    if gives_way and action in _FINISHES and not command.automatic:
        command = replace(command, amend=True)
    needs = commands.needs_of(inputs.Reopen() if reopens else command, ledger.phase, ledger.id)
    draft = await proposal.open(ledger, with_sheet=Needs.SHEET in needs)
    if Needs.HELD_ITEMS in needs and ledger.audit.counted < ledger.audit.count:
        await proposal.work(items.recount(draft), is_long=True)
    if Needs.ROSTER in needs:
        await proposal.claim_roster()
    if reopens:
        reopen = inputs.Reopen(automatic=True, if_seq=command.if_seq, note="Its game went on.")
        await proposal.work(commands.decide(draft, reopen))
        command = replace(command, if_seq=None)
    if isinstance(command, inputs.Split):
        new = await proposal.open(await proposal.ledger(command.into), with_sheet=True)
        await proposal.work(split(draft, new, command), is_long=True)
        return new.match
    if action in _STARTS and ledger.phase in (Phase.UNKNOWN, Phase.SCHEDULED):
        starting = draft.match or commands.made_by(command, draft)
        await rivals.finish_those_over(proposal, draft, starting, only_fed=True)
    await proposal.work(commands.decide(draft, command))
    return draft.answer or draft.match


def split(old: Draft, new: Draft, command: inputs.Split) -> Iterator[None]:
    """Move another game's items from `old` to `new`, which is made here unless a court has chosen it."""
    yield from commands.decide(old, command)
    decided = old.records[-1].input
    assert isinstance(decided, inputs.Split) and old.match is not None
    if new.court is None:
        note = command.note or f"Split off from {old.match.id}."
        start = inputs.Start(old.match.sport, command.teams or UNNAMED, format=old.match.format, note=note)
        yield from commands.decide(new, replace(start, automatic=command.automatic))
    for n in decided.items:
        items.receive(new, *old.item(n))
        yield
