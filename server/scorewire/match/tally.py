"""What each source sent to one match, for the supplier report."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from msgspec.structs import replace

from scorewire.feed.outcome import Ruling
from scorewire.match.audit import ItemLog, Run
from scorewire.match.record import Tally
from scorewire.model import Alert, AlertKind, Reason, Result

EXAMPLES = 3


class _Count:
    def __init__(self, at: datetime) -> None:
        self.first_at = self.last_at = at
        self.items = self.repeats = self.silences = self.silent_seconds = 0
        self.faults: Counter[Reason] = Counter()
        self.examples: dict[Reason, Result] = {}

    def note_time(self, at: datetime) -> None:
        self.first_at, self.last_at = min(self.first_at, at), max(self.last_at, at)


def tallies(
    audit: ItemLog,
    alerts: Iterable[Alert],
    since: datetime | None,
    until: datetime | None,
    now: datetime,
    revising: Iterable[Ruling] = (),
) -> tuple[Tally, ...]:
    """Of the items that came, and the silences that were noticed, in a period.

    `revising` has the rulings that the audit is about to get.
    """
    revised = audit.revised | {ruling.n: ruling for ruling in revising}
    counts: dict[str | None, _Count] = {}

    def count_of(source: str | None, at: datetime) -> _Count | None:
        if (since and at < since) or (until and at >= until):
            return None
        count = counts.get(source) or counts.setdefault(source, _Count(at))
        count.note_time(at)
        return count

    for entry, at in zip(audit.entries, audit.times, strict=True):
        if (count := count_of(entry.source, at)) is None:
            continue
        if isinstance(entry, Run):
            count.items += entry.count
            count.repeats += entry.count
            count.faults[Reason.AFTER_FINISH if entry.n > audit.counted else Reason.DUPLICATE] += entry.count
            continue
        result = ruling.onto(entry) if (ruling := revised.get(entry.n)) else entry
        count.items += 1
        if result.reason is not None:
            count.faults[result.reason] += 1
            if len(count.examples) < EXAMPLES:
                count.examples.setdefault(result.reason, replace(result, at=at))
    for alert in alerts:
        if alert.kind is AlertKind.SILENT and (count := count_of(alert.source, alert.opened_at)):
            count.silences += 1
            count.silent_seconds += round(((alert.cleared_at or now) - alert.opened_at).total_seconds())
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
        )
        for source, c in counts.items()
    )


def continued(earlier: Iterable[Tally], later: Iterable[Tally]) -> tuple[Tally, ...]:
    """A finished match's tallies, with those of the items that have come since."""
    by_source = {tally.source: tally for tally in earlier}
    for new in later:
        if (old := by_source.setdefault(new.source, new)) is not new:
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
