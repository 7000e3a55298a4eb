"""A match, its plays and its moments, in words."""

from datetime import datetime, tzinfo

from scorewire.cli.terminal import plain
from scorewire.feed.item import clock
from scorewire.match.periods import end_of, period_at
from scorewire.match.sports import SPORTS
from scorewire.model import Event, Format, Match, Sport, Status, score_text


def moment_text(moment: datetime | None, zone: tzinfo | None = None) -> str:
    """In this machine's time zone, unless another is given."""
    return f"{moment.astimezone(zone):%a %Y-%m-%d %H:%M}" if moment else ""


def teams_text(match: Match) -> str:
    return plain(" - ".join(match.teams))


def headline(match: Match) -> str:
    """Such as `Sweden 1 - Norway 1 (4-3 on penalties)`."""
    if match.status == Status.SCHEDULED:
        return teams_text(match)
    outcome = "".join(f" ({words})" for words in _outcome(match))
    return plain(f"{match.teams[0]} {match.score[0]} - {match.teams[1]} {match.score[1]}{outcome}")


def state_text(match: Match, now: datetime | None = None, zone: tzinfo | None = None) -> str:
    """Such as `live, Q3 4:12, provisional, court c1`. A running clock is read at the server's `now`."""
    words: list[str] = [match.status]
    if match.status == Status.SCHEDULED:
        at = match.scheduled_at
        words += [
            f"{at:%a %Y-%m-%d}" if match.date_only else moment_text(at, zone),
            "postponed" * match.postponed,
        ]
    elif match.status == Status.LIVE:
        words.append(_clock_text(match, now))
    words += ["provisional" * match.provisional, "confirmed" * match.confirmed, "replay" * match.replay]
    words.append(f"court {match.court}" if match.court else "")
    return plain(", ".join(filter(None, words)))


def summary(match: Match, now: datetime | None = None, zone: tzinfo | None = None) -> str:
    return f"{headline(match)}: {state_text(match, now, zone)} (match {plain(match.id)})"


def outcome_text(match: Match) -> str:
    return plain(", ".join(_outcome(match)))


def play_time(event: Event) -> str:
    """A play's time, such as `45:00+3:00`. Empty where none is known."""
    if event.untimed or (event.origin == "manual" and not event.elapsed):
        return ""
    return clock(event.elapsed) + (f"+{clock(event.added)}" if event.added else "")


def _outcome(match: Match) -> list[str]:
    shootout = [f"{score_text(match.shootout)} on penalties"] if match.shootout else []
    return [match.ending, *shootout] if match.ending else shootout


def _clock_text(match: Match, now: datetime | None) -> str:
    if match.clock is None:
        return "" if match.untimed or not match.elapsed else _period_time(match, match.elapsed, None)
    elapsed, since = match.clock.elapsed, match.clock.since
    if since and now is None:
        return f"period {match.clock.period}, clock running"
    if since and now:
        elapsed += max(0, int((now - since).total_seconds()))
    return _period_time(match, elapsed, match.clock.period) + ("" if since else ", clock stopped")


def _period_time(match: Match, elapsed: int, period: int | None) -> str:
    """Basketball counts each period down; football counts the whole match up."""
    sport, format = match.sport, match.format
    if format is None or sport not in SPORTS or SPORTS[sport].stoppage_time:
        return f"period {period}, {clock(elapsed)}" if period else clock(elapsed)
    period = period or period_at(sport, format, elapsed)
    return f"{period_name(sport, format, period)} {clock(max(0, end_of(sport, format, period) - elapsed))}"


def period_name(sport: Sport, format: Format, period: int) -> str:
    """Q3, H1, OT, 2OT or ET1, as on the pages."""
    if (overtime := period - format.periods) > 0:
        return SPORTS[sport].overtime_names[overtime > 1].replace("#", str(overtime))
    return {4: "Q", 2: "H"}.get(format.periods, "P") + str(period)
