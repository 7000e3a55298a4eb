"""What each source sent to one match, for the supplier report."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from scorewire.feed.fit import event_at
from scorewire.feed.item import decode
from scorewire.feed.timeline import NO_CHANGE
from scorewire.match import coverage
from scorewire.match.coverage import Delivery
from scorewire.match.inputs import Split
from scorewire.match.item_log import ItemLog, Run, tells_of_a_play
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record, Tally
from scorewire.model import Alert, AlertKind, Event, Reason, Result, Verdict

EXAMPLES = 3


class ReportPeriod(NamedTuple):
    since: datetime | None
    until: datetime | None
    now: datetime

    def has(self, moment: datetime) -> bool:
        return not (self.since and moment < self.since) and not (self.until and moment >= self.until)


class _RunningTally:
    def __init__(self, at: datetime) -> None:
        self.first_at = self.last_at = at
        self.items = self.repeats = self.silences = self.silent_seconds = 0
        self.faults: Counter[Reason] = Counter()
        self.examples: dict[Reason, Result] = {}

    def note_time(self, at: datetime) -> None:
        self.first_at, self.last_at = min(self.first_at, at), max(self.last_at, at)


def tallies(
    audit: ItemLog,
    alerts: Collection[Alert],
    events: Sequence[Event],
    period: ReportPeriod,
    coming: Record | None = None,
) -> tuple[Tally, ...]:
    """Each source's tally of the items that came, and the silences that were noticed, in a period.

    A source's missed plays go to the period of its last play. `coming` is a command that the audit is about
    to get.
    """
    revised = audit.revised | {ruling.n: ruling for ruling in (coming.revised if coming else ())}
    split_off = audit.split_off.union(
        coming.input.items if coming and isinstance(coming.input, Split) else ()
    )
    counts: dict[str | None, _RunningTally] = {}
    delivered: dict[str | None, list[Delivery]] = {}

    def count_of(source: str | None, at: datetime) -> _RunningTally | None:
        if not period.has(at):
            return None
        count = counts.get(source) or counts.setdefault(source, _RunningTally(at))
        count.note_time(at)
        return count

    for entry, at in zip(audit.entries, audit.times, strict=True):
        if isinstance(entry, Run):
            if count := count_of(entry.source, at):
                count.items += entry.count
                count.repeats += entry.count
            continue
        if entry.n in split_off:
            continue  # It counts in the match that it went to.
        result = ruling.onto(entry) if (ruling := revised.get(entry.n)) else entry
        is_resent = entry.n in audit.resent or result.reason is Reason.DUPLICATE
        if not is_resent and _delivers(result, events):
            delivered.setdefault(entry.source, []).append(Delivery(decode(entry.item), at))
        if count := count_of(entry.source, at):
            count.items += 1
            count.repeats += is_resent
            if result.reason is not None and not is_resent:
                count.faults[result.reason] += 1
                if len(count.examples) < EXAMPLES:
                    count.examples.setdefault(result.reason, replace(result, at=at, first=None))
    for alert in alerts:
        if alert.kind is AlertKind.SILENT and (count := count_of(alert.source, alert.opened_at)):
            count.silences += 1
            count.silent_seconds += round(
                ((alert.cleared_at or period.now) - alert.opened_at).total_seconds()
            )
    in_dispute = any(alert.sources and not alert.cleared_at for alert in alerts)
    missed = {
        source: coverage.missed(plays, events, in_dispute=in_dispute)
        for source, plays in delivered.items()
        if period.has(plays[-1].at)
    }
    lags = coverage.lags(delivered)
    return tuple(
        Tally(
            source,
            c.first_at,
            c.last_at,
            c.items,
            c.repeats,
            dict(c.faults),
            c.silences,
            c.silent_seconds,
            tuple(c.examples.values()),
            missed.get(source, 0),
            dict(Counter(lag for at, lag in lags.get(source, ()) if period.has(at))),
        )
        for source, c in counts.items()
    )


def tallies_after(ledger: Ledger, record: Record) -> tuple[Tally, ...]:
    """Of the whole match, as they will be once its ledger has this command. A replay has none."""
    if ledger.is_replay:
        return ()
    timeline = ledger.updates.timeline.copy()
    timeline.apply(record.change or NO_CHANGE)
    alerts = ledger.alerts | {alert.id: alert for alert in record.alerts}
    return tallies(
        ledger.audit, alerts.values(), timeline.events, ReportPeriod(None, None, record.at), record
    )


def _delivers(result: Result, events: Sequence[Event]) -> bool:
    if result.reason is Reason.AFTER_FINISH:
        return event_at(events, decode(result.item)) is not None  # A slow source's last plays.
    return tells_of_a_play(result) and (result.reason, result.verdict) != (
        Reason.OVERTURNED,
        Verdict.REJECTED,
    )


def continued(earlier: Iterable[Tally], later: Iterable[Tally]) -> tuple[Tally, ...] | None:
    """A finished match's tallies, with those of the items since. None if these may be its missed plays."""
    by_source = {tally.source: tally for tally in earlier}
    for new in later:
        old = by_source.setdefault(new.source, new)
        if Reason.AFTER_FINISH in new.faults and (old is new or old.missed):
            return None
        if old is not new:
            examples = (example for example in new.examples if example.reason not in old.faults)
            by_source[new.source] = replace(
                old,
                last_at=max(old.last_at, new.last_at),
                items=old.items + new.items,
                repeats=old.repeats + new.repeats,
                faults=dict(Counter(old.faults) + Counter(new.faults)),
                examples=(*old.examples, *examples)[:EXAMPLES],
            )
    return tuple(by_source.values())
