"""A match's past, read back from the journal. In slices, so that no viewer waits for it."""

from collections.abc import Callable
from datetime import UTC, datetime
from itertools import takewhile

from scorewire.calls import LogEntry, LogQuery
from scorewire.errors import NotFound
from scorewire.feed.timeline import NO_CHANGE
from scorewire.match.inputs import Repeat
from scorewire.match.ledger import Ledger
from scorewire.match.lifecycle import Phase, no_such_match
from scorewire.match.record import Record
from scorewire.model import Match
from scorewire.node.node import Node


async def match_at(node: Node, today: Ledger, moment: datetime) -> tuple[Match, Ledger]:
    """The match and its ledger as viewers had them at that moment."""
    ledger = Ledger(today.id)

    def take(record: Record) -> bool:
        if not (record.match and record.at > moment):
            ledger.apply(record)
            return True
        if ledger.match is None:
            raise NotFound(
                f"The match {today.id!r} had not begun at {moment.isoformat()}. It was first shown at "
                f"{record.at.astimezone(UTC).isoformat()}, so give that time or a later one."
            )
        return False

    await _read(node, today, take)
    if ledger.match is None:
        raise no_such_match(today.id)
    return ledger.match, ledger


async def log_of(node: Node, today: Ledger, query: LogQuery) -> list[LogEntry]:
    """A match's inputs in the order of their coming, each with what came of it at the time."""
    ledger = Ledger(today.id)
    entries: list[LogEntry] = []

    def take(record: Record) -> bool:
        ledger.apply(record)
        if record.index > query.after and not (query.since and record.at < query.since):
            entry = _entry_of(record, ledger)
            if entry.item or entry.resent or entry.command or entry.alerts or entry.match:
                entries.append(entry)
        return len(entries) < query.limit

    await _read(node, today, take)
    return entries


def _entry_of(record: Record, ledger: Ledger) -> LogEntry:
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
        entry.resent, entry.source = record.input.count, record.input.source
    return entry


async def _read(node: Node, today: Ledger, take: Callable[[Record], bool]) -> None:
    """Give `take` the match's records, oldest first, for as long as it wants more."""
    index, last, position = 0, today.index, node.journal.position
    while index < last:
        page = await node.journal.history(today.id, index, position)
        if not page or page[-1].erases:
            raise no_such_match(today.id, Phase.DELETED)
        if len(await node.slicer.collect(takewhile(take, page))) < len(page):
            return
        index = page[-1].index
