"""What is due because time has passed: a silence, a stuck source, the finish of an idle match."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from scorewire.match.inputs import FallSilent, Finish, Overdue
from scorewire.match.ledger import Ledger
from scorewire.match.periods import is_at_a_periods_end
from scorewire.model import AlertKind, Use

BREAK_SECONDS = 20 * 60
"""A quiet spell at the end of a period is a break for so long."""


class Patience(NamedTuple):
    silent_after: float
    finish_after: float | None = None


def due(
    ledger: Ledger, patience: Patience, listening_since: datetime, now: datetime
) -> Iterator[FallSilent | Overdue | Finish]:
    """Before `listening_since` no item could be taken, so their absence said nothing about the feed."""
    health = ledger.health
    if ledger.match is None or health.idle_since is None:
        return
    floor = max(listening_since, health.awaited_from or listening_since)
    grace = BREAK_SECONDS if is_at_a_periods_end(ledger.match) else 0

    def has_lasted(seconds: float, since: datetime, until: datetime = now) -> bool:
        return (until - max(since, floor)).total_seconds() >= max(seconds, grace)

    # A match that was set up ahead of its tip-off is not over.
    if health.sources and patience.finish_after and has_lasted(patience.finish_after, health.idle_since):
        yield Finish(health.idle_since, note="Its feed was idle.")
        return
    if not health.silent and has_lasted(patience.silent_after, health.idle_since):
        yield FallSilent(health.idle_since)
    watched = {name: source for name, source in health.sources.items() if source.use is not Use.MUTE}
    heard = {name: source.last_at for name, source in watched.items()} or {None: health.idle_since}
    if health.sources and not watched:
        return  # A person has muted them all, and knows.
    for name, last_at in heard.items():
        if (name, AlertKind.SILENT) not in health.alerts and has_lasted(patience.silent_after, last_at):
            yield Overdue(AlertKind.SILENT, last_at, name)
    for name, source in watched.items():
        if (name, AlertKind.STUCK) not in health.alerts and has_lasted(
            patience.silent_after, source.last_new_at, source.last_at
        ):
            yield Overdue(AlertKind.STUCK, source.last_new_at, name)
