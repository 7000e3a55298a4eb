"""The one way to the store: decide on committed state, append on the condition that it still holds.

If another write got there first, the decision is simply made again. Work on one subject takes that
subject's lock, in the order of its arrival. Subjects do not wait for each other, except to change the roster.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from datetime import UTC, datetime
from typing import TypeVar

from scorewire.errors import ScorewireError, Unauthorized, Unavailable
from scorewire.journal.base import Append
from scorewire.journal.replica import Replica
from scorewire.match.draft import Draft, new_tag
from scorewire.match.key_values import Epoch, epoch_key, token_key
from scorewire.match.ledger import Ledger
from scorewire.match.proposal import Proposal
from scorewire.match.record import Record
from scorewire.match.revocation import ENDED, is_revoked
from scorewire.match.scoresheet import Scoresheet
from scorewire.node.locks import KeyLock, LockState
from scorewire.node.sheets import Sheets
from scorewire.node.slicer import Slicer

T = TypeVar("T")

LOST_RACES = 1_000
"""How many races in a row a write may lose before it is refused. In each, another went through."""


class _Overtaken(Exception):
    """A match has had another record since the decision first looked at it."""


class Transaction(Proposal):
    """A proposal that can wait for what it needs.

    Other nodes' records arrive during any wait. So it notes how each ledger stood when it was first seen,
    and no draft or refusal is made of one that has moved since: what was checked may no longer be so.
    """

    def __init__(self, transactions: "Transactions", now: datetime, by: str | None) -> None:
        super().__init__(transactions.replica.roster, transactions.replica.key_values, now, by)
        self.roster_tag: str | None = None
        self.with_sheets: list[Draft] = []
        self._transactions = transactions
        self._first_seen: dict[Ledger, str] = {}

    @property
    def is_overtaken(self) -> bool:
        return any(ledger.tag != tag for ledger, tag in self._first_seen.items())

    async def ledger(self, match_id: str) -> Ledger:
        ledger = await self._transactions.replica.ledger(match_id)
        self._first_seen.setdefault(ledger, ledger.tag)
        return ledger

    def draft(self, ledger: Ledger, sheet: Scoresheet | None = None) -> Draft:
        draft = super().draft(ledger, sheet)
        if sheet is not None:
            self.with_sheets.append(draft)
        if self._first_seen.setdefault(ledger, ledger.tag) != ledger.tag:
            raise _Overtaken
        return draft

    async def open(self, ledger: Ledger, *, with_sheet: bool) -> Draft:
        self._first_seen.setdefault(ledger, ledger.tag)
        return self.draft(ledger, await self._transactions.sheets.take(ledger) if with_sheet else None)

    async def work(self, steps: Iterator[None], *, is_long: bool = False) -> None:
        slicer = self._transactions.slicer
        await (slicer.run if is_long else slicer.finish)(steps)

    async def claim_roster(self) -> None:
        if self.roster_tag is None:
            await self._transactions.roster_lock.acquire()
            replica = self._transactions.replica
            # A replica that has started afresh meanwhile has another roster, and no append names this tag.
            self.roster_tag = replica.journal.roster_tag if replica.roster is self.roster else "lost"


class Transactions:
    def __init__(self, replica: Replica, on_stored: Callable[[Record], None]) -> None:
        self.replica = replica
        self.slicer = Slicer()
        self.sheets = Sheets(self.slicer)
        # Without it, each commit would admit one of a hundred simultaneous starts and send back the rest.
        self.roster_lock = asyncio.Lock()
        self._on_stored = on_stored
        self._locks: dict[str, LockState] = {}

    @property
    def locks_in_use(self) -> int:
        return len(self._locks)

    def lock(self, subject: str) -> KeyLock:
        return KeyLock(self._locks, subject)

    async def run(
        self,
        decide: Callable[[Transaction], Awaitable[T]],
        by: str | None = None,
        now: datetime | None = None,
    ) -> T:
        """What `decide` returns, once all that it proposed is stored. It may be called several times."""
        for _ in range(LOST_RACES):
            transaction = Transaction(self, now or datetime.now(UTC), by)
            stored = False
            try:
                try:
                    self._require_token(transaction)
                    answer = await decide(transaction)
                except (_Overtaken, ScorewireError):
                    if transaction.is_overtaken:
                        continue
                    raise
                records = transaction.records()
                stored = not records or await self._append(records, transaction)
            finally:
                self._end(transaction, stored)
            if stored:
                for record in records:
                    self._on_stored(record)
                return answer
        raise Unavailable("Other writes keep coming first. Send this again.")

    def _require_token(self, transaction: Transaction) -> None:
        """Make the append rest on the caller's token, so that none is stored once any node has revoked it."""
        by = transaction.by
        if by and token_key(by.lower()) in self.replica.key_values and is_revoked(by, transaction.value):
            raise Unauthorized(ENDED)

    async def _append(self, records: list[Record], transaction: Transaction) -> bool:
        replica = self.replica
        if not replica.has_own_epoch:
            tag = new_tag()
            records = [Record(epoch_key(tag), 1, tag, transaction.now, Epoch()), *records]
        stored = await replica.journal.append(Append(records, transaction.follows, transaction.roster_tag))
        replica.has_own_epoch |= stored and replica.roster is transaction.roster
        return stored

    def _end(self, transaction: Transaction, stored: bool) -> None:
        if transaction.roster_tag is not None:
            self.roster_lock.release()
        for draft in transaction.with_sheets:
            if not draft.sheet_spoiled and (stored or not draft.sheet_moved):
                number = draft.number if stored else draft.number - len(draft.records)
                self.sheets.put_back(draft.ledger, draft.sheet, draft.has_feed, number)
