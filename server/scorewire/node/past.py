"""A match's past, read back from the journal. A page of records at a time, so that no viewer waits for it."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime

from scorewire.calls import LogEntry, LogQuery
from scorewire.errors import NotFound
from scorewire.feed.timeline import NO_CHANGE
from scorewire.journal.base import Journal
from scorewire.match.inputs import Repeat
from scorewire.match.ledger import Ledger
from scorewire.match.lifecycle import Phase, no_such_match
from scorewire.match.record import Record
from scorewire.model import Match


async def match_at(journal: Journal, today: Ledger, moment: datetime) -> tuple[Match, Ledger]:
    """The match and its ledger as viewers had them at that moment."""
    ledger = Ledger(today.id)
    async for record in _records(journal, today):
        if record.match and record.at > moment:
            if ledger.match is None:
                raise NotFound(
                    f"The match {today.id!r} had not begun at {moment.isoformat()}. It was first shown at "
                    f"{record.at.astimezone(UTC).isoformat()}, so give that time or a later one."
                )
            break
        ledger.apply(record)
    if ledger.match is None:
        raise no_such_match(today.id)
    return ledger.match, ledger


async def log_of(journal: Journal, today: Ledger, query: LogQuery) -> list[LogEntry]:
    """A match's inputs in the order of their coming, each with what came of it at the time."""
    ledger = Ledger(today.id)
    entries: list[LogEntry] = []
    async for record in _records(journal, today):
        ledger.apply(record)
        if record.index <= query.after or (query.since and record.at < query.since):
            continue
        change = record.change or NO_CHANGE
        entry = LogEntry(
            record.index,
            record.at,
            item=record.result,
            command=ledger.history.entry(ledger.number),
            revised=record.revised,
            alerts=record.alerts,
            match=record.match,
            events=change.events,
            retracted=change.retracted,
        )
        if isinstance(record.input, Repeat):
            entry.resent, entry.source = sum(count for _, count in record.input.runs), record.input.source
        if entry.item or entry.resent or entry.command or entry.alerts or entry.match:
            entries.append(entry)
        if len(entries) == query.limit:
            break
    return entries


async def _records(journal: Journal, today: Ledger) -> AsyncIterator[Record]:
    index, last, position = 0, today.index, journal.position
    while index < last:
        page = await journal.history(today.id, index, position)
        if not page or page[-1].erases:
            raise no_such_match(today.id, Phase.DELETED)
        for record in page:
            yield record
        index = page[-1].index
