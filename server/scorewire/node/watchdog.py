"""Notices feeds that have gone quiet. Every node watches; the journal lets only one of them record it."""

import asyncio
import contextlib
from datetime import UTC, datetime

from scorewire.errors import ScorewireError
from scorewire.match.inputs import Command, FallSilent, Finish
from scorewire.match.ledger import Ledger
from scorewire.node.replica import Replica
from scorewire.node.writer import Writer


class Watchdog:
    def __init__(
        self, replica: Replica, writer: Writer, silent_after: float, finish_after: float | None
    ) -> None:
        self._replica = replica
        self._writer = writer
        self._silent_after = silent_after
        self._finish_after = finish_after

    async def run(self) -> None:
        period = min(1, self._silent_after / 4, (self._finish_after or 4) / 4)
        # While we could not take items, their absence said nothing about the feed.
        listening_since = datetime.now(UTC)
        while True:
            await asyncio.sleep(period)
            if self._replica.journal.available:
                with contextlib.suppress(ScorewireError):
                    await self._look(listening_since)
            else:
                listening_since = datetime.now(UTC)

    async def _look(self, listening_since: datetime) -> None:
        replica = self._replica
        if len(replica.live) < len(replica.roster.live):
            # Another node has reopened a match that this one had forgotten.
            await replica.ledgers(replica.roster.live.keys)
        now = datetime.now(UTC)
        due = [
            (ledger.id, command)
            for ledger in replica.live.values()
            if (command := self._due(ledger, listening_since, now))
        ]
        for match_id, command in due:
            await self._writer.command(match_id, command)

    def _due(self, ledger: Ledger, listening_since: datetime, now: datetime) -> Command | None:
        if ledger.idle_since is None:
            return None
        idle = (now - max(ledger.idle_since, listening_since)).total_seconds()
        # A match that was set up ahead of its tip-off is not over.
        if self._finish_after is not None and idle >= self._finish_after and ledger.results:
            return Finish(ledger.idle_since)
        if idle >= self._silent_after and not ledger.silent:
            return FallSilent(ledger.idle_since)
        return None
