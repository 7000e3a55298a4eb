"""Takes items and commands through the rules and into the store, and only then answers."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice

from msgspec.structs import replace

from scorewire.errors import KeyReused
from scorewire.match import commands, games, items, notices
from scorewire.match.commands import Needs
from scorewire.match.draft import Draft
from scorewire.match.inputs import Acknowledge, Command, Delete, FallSilent, Overdue, Split
from scorewire.match.ledger import Answered, Ledger
from scorewire.match.lifecycle import Phase
from scorewire.match.record import Key
from scorewire.messages import Deleted
from scorewire.model import Alert, Match, Result
from scorewire.node.transactions import Transaction, Transactions

ITEMS_PER_ROUND = 128
"""Decided and stored together. Repeats share a record, so a round may hold more of them."""
_NOT_STARTED = Phase.UNKNOWN, Phase.SCHEDULED


class Writer:
    def __init__(self, transactions: Transactions) -> None:
        self._transactions = transactions
        self._replica = transactions.replica
        self._slicer = transactions.slicer

    async def ingest(
        self,
        match_id: str,
        texts: Sequence[str],
        *,
        source: str | None = None,
        by: str | None = None,
        key: Key | None = None,
    ) -> list[Result]:
        """One result for each item, once all are stored."""
        arrived = datetime.now(UTC)
        results: list[Result] = []

        async def next_round(transaction: Transaction) -> list[Result]:
            ledger = await transaction.ledger(match_id)
            if answered := _answered(ledger, key):
                first = [r for run in answered.key.items for r in ledger.audit.first_answers(*run)]
                return first[len(results) :]
            draft = await transaction.open(ledger, with_sheet=items.counts_items(ledger.phase))
            await self.take_items(transaction, draft, texts[len(results) :], source)
            if key and len(results) + len(draft.results) == len(texts):
                transaction.mark(replace(key, items=_runs([*results, *draft.results])))
            return draft.results

        async with self._transactions.lock(match_id):
            if self._transactions.locks_in_use > 1:
                # Requests that came together are then all read before any is decided. Each kind of work
                # stays in the processor's caches, which saves nearly a tenth of the time.
                await asyncio.sleep(0)
            while len(results) < len(texts):
                results += await self._transactions.run(next_round, by, arrived)
        return results

    async def take_items(
        self,
        transaction: Transaction,
        draft: Draft,
        texts: Sequence[str],
        source: str | None,
        steps: Iterator[None] | None = None,
    ) -> None:
        """Draft a round of the items. `steps` receives them, if they need more than `items.receive`."""
        items.admit(draft, texts, source)
        steps = steps or _receive(draft, texts, source)
        if draft.phase in _NOT_STARTED:
            await transaction.claim_roster()
            # Take only the item that starts the match: we hold the roster, and other starts wait for it.
            for _ in islice(steps, ITEMS_PER_ROUND):
                if draft.match is not draft.match_before:
                    break
        elif len(texts) == 1:
            next(steps, None)
        else:
            await self._slicer.run(_until_full(draft, steps))

    async def command(
        self, match_id: str, command: Command, *, by: str | None = None, key: Key | None = None
    ) -> Match:
        """The match just after the command, once that is stored. After a split, the new match."""
        match, _ = await self._command(match_id, command, by, key)
        assert match is not None
        return match

    async def delete(
        self, match_id: str, command: Delete, *, by: str | None = None, key: Key | None = None
    ) -> Deleted:
        _, ledger = await self._command(match_id, command, by, key)
        self._transactions.sheets.forget(ledger)
        assert ledger.deleted is not None
        return ledger.deleted

    async def notice(self, match_id: str, noticed: FallSilent | Overdue) -> None:
        async def decide(transaction: Transaction) -> None:
            notices.notice(transaction.draft(await transaction.ledger(match_id)), noticed)

        async with self._transactions.lock(match_id):
            await self._transactions.run(decide)

    async def acknowledge(self, ack: Acknowledge, by: str) -> Alert:
        match_id = notices.match_of_alert(ack.alert)

        async def decide(transaction: Transaction) -> Alert:
            await self._replica.journal.sync()
            return notices.acknowledge(transaction.draft(await transaction.ledger(match_id)), ack)

        async with self._transactions.lock(match_id):
            return await self._transactions.run(decide, by)

    async def _command(
        self, match_id: str, command: Command, by: str | None, key: Key | None
    ) -> tuple[Match | None, Ledger]:
        async def decide(transaction: Transaction) -> tuple[Match | None, Ledger]:
            # A refusal appends nothing, so nothing else would show that it rested on old news.
            await self._replica.journal.sync()
            ledger = await transaction.ledger(match_id)
            if answered := _answered(ledger, key):
                return answered.match, ledger
            needs = commands.needs_of(command, ledger.phase, match_id)
            draft = await transaction.open(ledger, with_sheet=Needs.SHEET in needs)
            if Needs.HELD_ITEMS in needs and ledger.audit.counted < ledger.audit.count:
                await self._slicer.run(items.recount(draft))
            if Needs.ROSTER in needs or draft.phase is Phase.SCHEDULED:
                await transaction.claim_roster()
            if isinstance(command, Split) and not command.items:
                new = await transaction.open(await transaction.ledger(command.into), with_sheet=True)
                await self._slicer.run(games.split(draft, new, command))
                transaction.mark(key and replace(key, answer=new.match))
                return new.match, ledger
            await self._slicer.finish(commands.decide(draft, command))
            transaction.mark(key and replace(key, answer=draft.answer))
            return draft.answer or draft.match, ledger

        async with self._transactions.lock(match_id):
            return await self._transactions.run(decide, by)


def _answered(ledger: Ledger, key: Key | None) -> Answered | None:
    answered = ledger.keys.get(key.id) if key else None
    if key and answered and answered.key.call != key.call:
        raise KeyReused("This `Idempotency-Key` was used for another call or body. Give each call its own.")
    return answered


def _receive(draft: Draft, texts: Sequence[str], source: str | None) -> Iterator[None]:
    for text in texts:
        items.receive(draft, text, source)
        yield


def _until_full(draft: Draft, steps: Iterator[None]) -> Iterator[None]:
    for _ in islice(steps, 8 * ITEMS_PER_ROUND):
        if len(draft.records) >= ITEMS_PER_ROUND:
            return
        yield


def _runs(results: Sequence[Result]) -> tuple[tuple[int, int], ...]:
    """Another node's items may have come between two rounds."""
    runs: list[tuple[int, int]] = []
    for result in results:
        if runs and sum(runs[-1]) == result.n:
            runs[-1] = runs[-1][0], runs[-1][1] + 1
        else:
            runs.append((result.n, 1))
    return tuple(runs)
