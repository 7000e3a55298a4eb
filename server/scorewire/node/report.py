"""The supplier report: the matches' tallies, added up for each source."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from scorewire.calls import Report, SourceReport, WorstMatch
from scorewire.journal.base import Journal
from scorewire.match.audit import Audit
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record, Tally
from scorewire.match.tally import tallies
from scorewire.model import Alert, Match, Reason
from scorewire.node.replica import Replica
from scorewire.node.slicer import Slicer

WORST_MATCHES = 5
READS_AT_ONCE = 2
"""The store reads one match while this node counts another. More would hold up commits."""


async def supplier_report(
    replica: Replica, slicer: Slicer, since: datetime | None, until: datetime | None
) -> Report:
    journal, now = replica.journal, datetime.now(UTC)
    await journal.sync()
    found: dict[str, tuple[Match, tuple[Tally, ...]]] = {}

    def count(ledgers: list[Ledger]) -> Iterator[None]:
        for ledger in ledgers:
            if ledger.match and ledger.has_feed:
                found[ledger.id] = (
                    ledger.match,
                    tallies(ledger.audit, ledger.alerts.values(), since, until, now),
                )
            yield

    async def recount(last: Record, match: Match) -> None:
        """It lies across an end of the period, items have come since its finish, or it is of format 1."""
        audit, alerts = await _read_audit(journal, last)
        found[match.id] = match, tallies(audit, alerts, since, until, now)

    await slicer.run(count(await replica.ledgers(replica.roster.live.keys)))
    async for page in journal.finished(since, None):
        matches = {match.id: match for _, match in page if not (until and match.started_at >= until)}
        untallied = []
        for record in await journal.last_records(list(matches)):
            if record.tallies is not None and all(_is_within(t, since, until) for t in record.tallies):
                found[record.subject] = matches[record.subject], record.tallies
            else:
                untallied.append(record)
        for start in range(0, len(untallied), READS_AT_ONCE):
            await asyncio.gather(*(recount(r, matches[r.subject]) for r in untallied[start:][:READS_AT_ONCE]))
    by_source: dict[str | None, list[tuple[Match, Tally]]] = {}
    for match, of_match in found.values():
        for tally in of_match:
            by_source.setdefault(tally.source, []).append((match, tally))
    sources = sorted(by_source, key=lambda source: source or "")
    return Report(since, until, [_added_up(source, by_source[source]) for source in sources])


async def _read_audit(journal: Journal, last: Record) -> tuple[Audit, Iterable[Alert]]:
    """A whole ledger would take twice as long, and crowd those in use out of the replica's cache."""
    audit, alerts, match, index = Audit(), dict[str, Alert](), None, 0
    while index < last.index:
        records = await journal.history(last.subject, index, last.position)
        if not records or records[-1].erases:
            return Audit(), ()  # It has been deleted.
        for record in records:
            match = record.match or match
            audit.apply(record, match)
            for alert in record.alerts:
                alerts[alert.id] = alert
        index = records[-1].index
    return audit, alerts.values()


def _is_within(tally: Tally, since: datetime | None, until: datetime | None) -> bool:
    return not (since and tally.first_at < since) and not (until and tally.last_at >= until)


def _faults(tally: Tally) -> int:
    """Other than plain repeats, which do no harm."""
    return sum(tally.faults.values()) - tally.repeats


def _added_up(source: str | None, matches: list[tuple[Match, Tally]]) -> SourceReport:
    faults: Counter[Reason] = Counter()
    for _, tally in matches:
        faults.update(tally.faults)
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
    )
