"""The supplier report: the matches' tallies, added up for each source.

A replay is left out: its source did not send those items again.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

from scorewire.calls import Lag, Report, SourceReport, WorstMatch
from scorewire.feed.timeline import Timeline
from scorewire.journal.base import PAGE, Journal
from scorewire.journal.replica import Replica
from scorewire.match.coverage import percentile
from scorewire.match.inputs import Command
from scorewire.match.item_log import ItemLog
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record, Tally
from scorewire.match.tally import ReportPeriod, continued, tallies
from scorewire.model import Alert, Match, Reason
from scorewire.node.slicer import Slicer

WORST_MATCHES = 5
READS_AT_ONCE = 2
"""Matches read at once: the store reads one while this node counts another. More would delay commits."""
LOOKS_BACK = (8, 64, PAGE)
"""How many of a match's last records are read, in turn, in search of its stored tallies."""


async def supplier_report(
    replica: Replica, slicer: Slicer, since: datetime | None, until: datetime | None
) -> Report:
    journal, period = replica.journal, ReportPeriod(since, until, datetime.now(UTC))
    await journal.sync()
    found: dict[str, tuple[Match, tuple[Tally, ...]]] = {}

    def count_live(ledgers: list[Ledger]) -> Iterator[None]:
        for ledger in ledgers:
            if ledger.match and ledger.has_feed and not ledger.is_replay:
                events = ledger.updates.timeline.events
                found[ledger.id] = ledger.match, tallies(ledger.audit, ledger.alerts.values(), events, period)
            yield

    async def count_finished(waiting: Iterator[tuple[Match, Record]]) -> None:
        for match, last in waiting:
            found[match.id] = match, await _tallies_of(journal, match, last, period)

    await slicer.run(count_live(await replica.ledgers(replica.roster.live.keys)))
    async for page in journal.finished(since, None):
        matches = {match.id: match for _, match in page if not (until and match.started_at >= until)}
        waiting = ((matches[last.subject], last) for last in await journal.last_records(list(matches)))
        await asyncio.gather(*(count_finished(waiting) for _ in range(READS_AT_ONCE)))
    by_source: dict[str | None, list[tuple[Match, Tally]]] = {}
    for match, of_match in found.values():
        for tally in of_match:
            by_source.setdefault(tally.source, []).append((match, tally))
    sources = sorted(by_source, key=lambda source: source or "")
    return Report(since, until, [_added_up(source, by_source[source]) for source in sources])


async def _tallies_of(
    journal: Journal, match: Match, last: Record, period: ReportPeriod
) -> tuple[Tally, ...]:
    """A finished match's tallies: the stored ones with any later items, or else counted afresh."""
    if last.replayed:
        return ()
    records = [last]
    # Format 1 stored no tallies, and no time of the finish.
    for count in LOOKS_BACK if match.finished_at else ():
        if all(record.tallies is None for record in records):
            records = await journal.history(match.id, max(0, last.index - count), last.position)
    for place, record in reversed(list(enumerate(records))):
        if record.tallies is not None and all(_is_usable(tally, period) for tally in record.tallies):
            audit = ItemLog()
            for later in records[place + 1 :]:
                audit.apply(later, match)
            if (whole := continued(record.tallies, tallies(audit, (), (), period))) is not None:
                return whole
        if isinstance(record.input, Command):
            break
    return await _recount(journal, last, period)


def _is_usable(stored: Tally, period: ReportPeriod) -> bool:
    return stored.missed is not None and period.has(stored.first_at) and period.has(stored.last_at)


async def _recount(journal: Journal, last: Record, period: ReportPeriod) -> tuple[Tally, ...]:
    """Count a match's tallies from its records. A ledger would be slower, and crowd the replica's cache."""
    audit, alerts, timeline, match, index = ItemLog(), dict[str, Alert](), Timeline(), None, 0
    while index < last.index:
        records = await journal.history(last.subject, index, last.position)
        if not records or records[-1].erases:
            return ()  # It has been deleted.
        if any(record.replayed for record in records):
            return ()
        for record in records:
            if record.game is not None:
                audit, alerts = ItemLog(), {}
            for part in (*(record.game or ()), record):
                match = part.match or match
                audit.apply(part, match)
                alerts.update((alert.id, alert) for alert in part.alerts)
            if record.change:
                timeline.apply(record.change)
        index = records[-1].index
    return tallies(audit, alerts.values(), timeline.events, period)


def _faults(tally: Tally) -> int:
    return sum(tally.faults.values())


def _added_up(source: str | None, matches: list[tuple[Match, Tally]]) -> SourceReport:
    faults: Counter[Reason] = Counter()
    lags: Counter[int] = Counter()
    for _, tally in matches:
        faults.update(tally.faults)
        lags.update(tally.lags)
    worst = sorted(matches, key=lambda entry: _faults(entry[1]), reverse=True)[:WORST_MATCHES]
    return SourceReport(
        source,
        matches=len(matches),
        items=sum(tally.items for _, tally in matches),
        repeats=sum(tally.repeats for _, tally in matches),
        faults=dict(faults.most_common()),
        silences=sum(tally.silences for _, tally in matches),
        silent_seconds=sum(tally.silent_seconds for _, tally in matches),
        worst=[
            WorstMatch(m.id, m.teams, t.items, _faults(t), list(t.examples)) for m, t in worst if _faults(t)
        ],
        missed=sum(tally.missed or 0 for _, tally in matches),
        lag=Lag(percentile(lags, 0.5) / 1000, percentile(lags, 0.95) / 1000) if lags else None,
    )
