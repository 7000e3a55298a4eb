"""A node's courts: their items, their delays, and what is on each."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from scorewire import limits
from scorewire.match import court as rules
from scorewire.match import delays, fixtures
from scorewire.match.key_values import CourtState, court_key
from scorewire.match.ledger import Ledger
from scorewire.match.record import Key, Record
from scorewire.model import Court, Match, Result
from scorewire.node.transactions import Transactions

HELD_FOR_SECONDS = 3600
"""After a court's last item, the ledgers of its day's games stay in memory for so long."""


class CourtService:
    def __init__(self, transactions: Transactions) -> None:
        self._transactions = transactions
        self._replica = transactions.replica
        self._held: dict[str, tuple[float, list[Ledger]]] = {}
        """Each court's recent games, which its items are compared with. The least lately fed is first."""
        self._shown: dict[str, Match | None] = {}
        """The courts' last matches, so that a list of courts reads no finished match's records twice."""
        self._replica.observers.append(self)

    async def ingest(
        self, court: str, texts: Sequence[str], *, source: str | None = None, by: str | None = None
    ) -> list[Result]:
        """One result for each item, with the match that it has gone to, once all are stored."""
        now = datetime.now(UTC)
        async with self._transactions.lock(court_key(court)):
            await self._hold_games(court, now)
            return await rules.ingest(partial(self._transactions.run, by=by, now=now), court, texts, source)

    async def delay(
        self, court: str, seconds: int, *, note: str | None, by: str | None, key: Key | None
    ) -> list[Match]:
        """Delay the rest of a court's day. Returns the fixtures that have moved."""
        await self._replica.journal.sync()
        decide = partial(delays.delay, court=court, by=timedelta(seconds=seconds), note=note, key=key)
        async with self._transactions.lock(court_key(court)):
            return await self._transactions.run(decide, by)

    async def view(self, state: CourtState) -> Court:
        match, previous = await self._match(state.match), await self._match(state.previous)
        waiting, now = self._replica.roster.on_court(state.id), datetime.now(UTC)
        last = match if match and match.scheduled_at else previous
        return Court(state.id, match, fixtures.coming(waiting, last, now), tuple(fixtures.due(waiting, now)))

    def applied(self, record: Record, ledger: Ledger | None) -> None:
        if record.subject in self._shown and (record.match or record.erases):
            self._shown[record.subject] = record.match

    def restarted(self) -> None:
        self._held.clear()
        self._shown.clear()

    def store_changed(self) -> None:
        pass

    async def _match(self, match_id: str | None) -> Match | None:
        if match_id is None:
            return None
        if match_id not in self._shown:
            match = (await self._replica.ledger(match_id)).match
            if len(self._shown) >= 4 * limits.COURTS:
                self._shown.clear()
            self._shown[match_id] = match
        return self._shown[match_id]

    async def _hold_games(self, court: str, now: datetime) -> None:
        state, moment = self._replica.court(court), time.monotonic()
        ids = [*filter(None, [state.match]), *state.before(now)] if state else []
        ledgers = [await self._replica.ledger(match_id) for match_id in ids]
        self._held.pop(court, None)
        self._held[court] = moment, ledgers
        while moment - next(iter(self._held.values()))[0] > HELD_FOR_SECONDS:
            del self._held[next(iter(self._held))]
