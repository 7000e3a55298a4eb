"""Takes items and commands through the rules and into the store, and only then answers."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace

from scorewire.match import commands, deciding, intake, notices, replaying
from scorewire.match.inputs import Acknowledge, Command, Delete, FallSilent, Overdue
from scorewire.match.ledger import Ledger
from scorewire.match.record import Key
from scorewire.match.recording import Replayed
from scorewire.messages import Deleted
from scorewire.model import Alert, Match, Result
from scorewire.node.transactions import Transaction, Transactions

_Rule = Callable[[Transaction, Ledger], Awaitable[Match | None]]


class Writer:
    def __init__(self, transactions: Transactions) -> None:
        self._transactions = transactions
        self._replica = transactions.replica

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
        transact = partial(self._transactions.run, by=by, now=datetime.now(UTC))
        async with self._transactions.lock(match_id):
            if self._transactions.locks_in_use > 1:
                # Requests that came together are then all read before any is decided. Each kind of work
                # stays in the processor's caches, which saves nearly a tenth of the time.
                await asyncio.sleep(0)
            return await intake.ingest(transact, match_id, texts, source, key)

    async def command(
        self,
        match_id: str,
        command: Command,
        *,
        by: str | None = None,
        key: Key | None = None,
        seen_seq: int | None = None,
    ) -> Match:
        """The match just after the command, once that is stored. After a split or move, the game's match."""

        async def rule(transaction: Transaction, ledger: Ledger) -> Match | None:
            if seen_seq is not None:
                commands.require_same_game(ledger, seen_seq)
            return await deciding.carry_out(transaction, ledger, command)

        match, _ = await self._once(match_id, rule, by, key)
        assert match is not None
        return match

    async def delete(
        self, match_id: str, command: Delete, *, by: str | None = None, key: Key | None = None
    ) -> Deleted:
        _, ledger = await self._once(match_id, partial(deciding.carry_out, command=command), by, key)
        self._transactions.sheets.forget(ledger)
        assert ledger.deleted is not None
        return ledger.deleted

    async def replay(self, match_id: str, given: Replayed, *, by: str, key: Key | None) -> Match | None:
        """The match just after one input of a recording, once that is stored."""
        match, _ = await self._once(match_id, partial(replaying.replay, given=given), by, key)
        return match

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

    async def _once(
        self, match_id: str, rule: _Rule, by: str | None, key: Key | None
    ) -> tuple[Match | None, Ledger]:
        """Run a rule on a match and store what it proposes, unless a call with this key has done so."""

        async def decide(transaction: Transaction) -> tuple[Match | None, Ledger]:
            # A refusal appends nothing, so nothing else would show that it rested on old news.
            await self._replica.journal.sync()
            ledger = await transaction.ledger(match_id)
            if answered := ledger.answer_to(key):
                return answered.match, ledger
            match = await rule(transaction, ledger)
            # The ledger knows its own match, so only another answer is stored.
            transaction.attach_key(
                key and replace(key, answer=None if match is transaction.drafts[0].match else match)
            )
            return match, ledger

        async with self._transactions.lock(match_id):
            return await self._transactions.run(decide, by)
