"""What is due because time has passed: a silence, a stuck source, the finish of a fed match."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from scorewire.match import progress
from scorewire.match.inputs import FallSilent, Finish, Overdue
from scorewire.match.ledger import Ledger
from scorewire.match.periods import is_at_a_periods_end
from scorewire.model import AlertKind, Use

BREAK_SECONDS = 20 * 60
"""A quiet spell at the end of a period is a break for so long."""
GIVE_UP_SECONDS = 2 * 3600
"""A game that is not plainly over is finished after so long a quiet."""


class Patience(NamedTuple):
    silent_after: float
    finish_after: float | None = None


def due(
    ledger: Ledger, patience: Patience, listening_since: datetime, now: datetime
) -> Iterator[FallSilent | Overdue | Finish]:
    """The inputs that time has made due. Before `listening_since` no item could come, so no quiet counts."""
    health = ledger.health
    if ledger.match is None:
        return
    floor = max(listening_since, health.awaited_from or listening_since)
    grace = BREAK_SECONDS if is_at_a_periods_end(ledger.match) else 0

    def has_lasted(seconds: float, since: datetime, until: datetime = now) -> bool:
        return (until - max(since, floor)).total_seconds() >= max(seconds, grace)

    # A match that was set up ahead of its tip-off is not over, and one that is kept by hand has a person.
    # A replay has its finishes in its recording.
    if ledger.audit.firsts and not ledger.is_replay and (quiet_since := progress.quiet_since(ledger)):
        if progress.is_over(ledger.match):
            wait, note = patience.finish_after or patience.silent_after, "Its game had run its course."
        else:
            is_a_break = health.idle_since is None
            wait = max(patience.finish_after or GIVE_UP_SECONDS, GIVE_UP_SECONDS if is_a_break else grace)
            note = "Its feed was idle."
        if (now - max(quiet_since, listening_since)).total_seconds() >= wait:
            yield Finish(quiet_since, automatic=True, unsure=not progress.is_over(ledger.match), note=note)
            return
    if health.idle_since is None:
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
