"""`--keep-days`: deletes the matches that finished long ago."""

import asyncio
import contextlib
from datetime import UTC, datetime, timedelta

from scorewire.errors import ScorewireError
from scorewire.journal.base import Journal
from scorewire.journal.seasons import Seasons
from scorewire.match.inputs import Delete
from scorewire.model import Match
from scorewire.node.writer import Writer

LONGEST_PERIOD = 60


async def expire_matches(journal: Journal, seasons: Seasons, writer: Writer, kept_for: timedelta) -> None:
    """Keep deleting old matches. A competition's stay until all are old, so no table loses a result."""
    period = min(LONGEST_PERIOD, max(0.05, kept_for.total_seconds() / 4))
    while True:
        cutoff = datetime.now(UTC) - kept_for
        with contextlib.suppress(ScorewireError):
            async for page in journal.finished(None, cutoff):
                for _, match in page:
                    if match.competition is None or await _is_long_over(seasons, match.competition, cutoff):
                        await _expire(writer, match)
        await asyncio.sleep(period)


async def _is_long_over(seasons: Seasons, competition: str, cutoff: datetime) -> bool:
    season = await seasons.get(competition)
    # Backwards, since the matches that changed last are the likeliest to be recent.
    finishes = (match.finished_at or match.started_at for match in reversed(season.matches.values()))
    return not season.unfinished and all(finish < cutoff for finish in finishes)


async def _expire(writer: Writer, match: Match) -> None:
    # With `if_seq`, since it may have been reopened meanwhile. Another node may get there first.
    with contextlib.suppress(ScorewireError):
        await writer.delete(match.id, Delete("expired", if_seq=match.seq))
