"""A match's periods, and the clock that a scorer runs."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from msgspec.structs import replace

from scorewire import limits
from scorewire.match.inputs import SetClock
from scorewire.match.sports import SPORTS
from scorewire.model import Clock, Event, Format, Match, Sport

LAST_PLAY_SECONDS = 120
"""A period's last play comes this close to its end: in real games, 99% of waits are under 103 s."""


def period_at(sport: Sport, format: Format, elapsed: int) -> int:
    """The period of a time. A period's last second is its own, since free throws follow the buzzer."""
    overtime = elapsed - format.periods * format.seconds
    if overtime > 0:
        return format.periods + -(-overtime // _overtime_seconds(sport, format))
    return max(1, -(-elapsed // format.seconds))


def end_of(sport: Sport, format: Format, period: int) -> int:
    overtimes = max(0, period - format.periods)
    return (period - overtimes) * format.seconds + overtimes * _overtime_seconds(sport, format)


def _overtime_seconds(sport: Sport, format: Format) -> int:
    return format.overtime or SPORTS[sport].overtime_seconds


def is_at_a_periods_end(match: Match) -> bool:
    if match.format is None or not match.elapsed:
        return False
    left = (
        end_of(match.sport, match.format, period_at(match.sport, match.format, match.elapsed)) - match.elapsed
    )
    return left <= min(LAST_PLAY_SECONDS, match.format.seconds // 4)


def with_periods(match: Match, events: Iterable[Event]) -> list[Event]:
    format = match.format
    return [replace(e, period=format and period_at(match.sport, format, e.elapsed)) for e in events]


def reading(match: Match, clock: Clock, now: datetime) -> int:
    if clock.since is None:
        return clock.elapsed
    elapsed = clock.elapsed + max(0, int((now - clock.since).total_seconds()))
    if match.format and not SPORTS[match.sport].stoppage_time:
        elapsed = min(elapsed, max(clock.elapsed, end_of(match.sport, match.format, clock.period)))
    return min(elapsed, limits.ELAPSED_SECONDS)


def time_of_play(match: Match, clock: Clock, now: datetime) -> tuple[int, int | None]:
    """The `elapsed` and `added` of a play that is made now."""
    elapsed = reading(match, clock, now)
    if match.format is None:
        return elapsed, None
    start, end = (end_of(match.sport, match.format, period) for period in (clock.period - 1, clock.period))
    if elapsed > end and SPORTS[match.sport].stoppage_time:
        return end, elapsed - end
    # The second at which a period starts belongs to the one before.
    return elapsed + (elapsed == start), None


def clock_after(match: Match, command: SetClock, carried: int, now: datetime) -> tuple[Clock, int]:
    """The clock, and the milliseconds that it holds beyond its seconds if it is stopped.

    Those are `carried` to its next start, or the clock would lose up to a second at each stop.
    """
    old, at = match.clock, min(command.at or now, now)
    clock = clock_set(match, command.running, command.period, command.elapsed, at)
    if old is None or command.elapsed is not None or clock.period != old.period:
        return clock, 0
    if clock is old:
        return clock, carried
    if old.since:
        return clock, max(at - old.since, timedelta()).microseconds // 1000
    return replace(clock, since=at - timedelta(milliseconds=carried)), 0


def clock_set(match: Match, running: bool, period: int | None, elapsed: int | None, now: datetime) -> Clock:
    old, format = match.clock, match.format
    if old and elapsed is None and period in (None, old.period):
        if running == (old.since is not None):
            return old
        period, elapsed = old.period, reading(match, old, now)
    if elapsed is None:
        if format and period:
            elapsed = end_of(match.sport, format, period - 1)
        else:
            elapsed = reading(match, old, now) if old else match.elapsed
    if period is None:
        period = old.period if old else period_at(match.sport, format, elapsed) if format else 1
    return Clock(period, elapsed, now if running else None)
