"""Acts on the passing of time. Every node watches; the journal lets only one of them record each thing."""

import asyncio
import contextlib
from collections.abc import Awaitable, Iterator, Sequence
from datetime import UTC, datetime

from scorewire.errors import ScorewireError
from scorewire.journal.replica import Replica
from scorewire.match.inputs import FallSilent, Finish, Overdue
from scorewire.match.overdue import Patience, due
from scorewire.node.slicer import Slicer
from scorewire.node.writer import Writer

MATCHES_AT_ONCE = 32
"""How many matches share a commit: few enough to be decided without holding up the event loop."""


class Watchdog:
    def __init__(self, replica: Replica, writer: Writer, slicer: Slicer) -> None:
        self._replica = replica
        self._writer = writer
        self._slicer = slicer

    async def watch_feeds(self, patience: Patience) -> None:
        period = min(1, patience.silent_after / 4, (patience.finish_after or 4) / 4)
        listening_since = datetime.now(UTC)
        while True:
            await asyncio.sleep(period)
            if self._replica.journal.available:
                with contextlib.suppress(ScorewireError):
                    await self._look(patience, listening_since)
            else:
                listening_since = datetime.now(UTC)

    async def _look(self, patience: Patience, listening_since: datetime) -> None:
        replica = self._replica
        await replica.load_live()
        now, found = datetime.now(UTC), []

        def sweep() -> Iterator[None]:
            for ledger in list(replica.live.values()):
                if noticed := list(due(ledger, patience, listening_since, now)):
                    found.append((ledger.id, noticed))
                yield

        await self._slicer.finish(sweep())
        for start in range(0, len(found), MATCHES_AT_ONCE):
            await asyncio.gather(
                *(_unless_refused(self._record(*f)) for f in found[start:][:MATCHES_AT_ONCE])
            )

    async def _record(self, match_id: str, noticed: Sequence[FallSilent | Overdue | Finish]) -> None:
        for given in noticed:
            if isinstance(given, Finish):
                await self._writer.command(match_id, given)
            else:
                await self._writer.notice(match_id, given)


async def _unless_refused(write: Awaitable[object]) -> None:
    """Make the write and ignore a refusal, since a person or another node may have got there first."""
    with contextlib.suppress(ScorewireError):
        await write
