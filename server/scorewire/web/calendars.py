"""Matches as an iCalendar file. It has no scores, so it spoils none."""

from datetime import UTC, datetime, timedelta

from icalendar import Calendar, Event

from scorewire.model import Ending, Match, Status

USUAL_LENGTH = timedelta(hours=2)
REFRESH = timedelta(hours=1)
_END = b"END:VCALENDAR\r\n"


def calendar_of(name: str, events: list[bytes]) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//scorewire//EN")
    calendar.add("version", "2.0")
    # Each twice: by the standard's name, and by the older one that most calendars go by.
    calendar.add("name", name)
    calendar.add("x-wr-calname", name)
    calendar.add("refresh-interval", REFRESH, {"value": "DURATION"})
    calendar.add("x-published-ttl", "PT1H")
    return bytes(calendar.to_ical()).removesuffix(_END) + b"".join(events) + _END


def event_of(match: Match, competition_name: str | None) -> bytes:
    """A match as a calendar's event. Empty for a fixture that has no date yet."""
    if match.status is Status.SCHEDULED and match.scheduled_at is None:
        return b""
    start = (match.scheduled_at or match.started_at).astimezone(UTC)
    is_cancelled = match.ending is Ending.CANCELLED
    is_postponed = match.postponed and match.status is Status.SCHEDULED
    prefix = "Cancelled: " if is_cancelled else "Postponed: " if is_postponed else ""
    event = Event()
    # The same id with a higher sequence is what makes a calendar move an event, and not add another.
    event.add("uid", f"{match.id}@scorewire")
    event.add("sequence", match.seq)
    event.add("dtstamp", datetime.now(UTC))
    event.add("summary", prefix + " v ".join(match.teams))
    event.add("status", "CANCELLED" if is_cancelled else "TENTATIVE" if is_postponed else "CONFIRMED")
    event.add("dtstart", start.date() if match.date_only else start)
    length = timedelta(days=1) if match.date_only else _length(match)
    if start < datetime.max.replace(tzinfo=UTC) - length:
        event.add("dtend", (start + length).date() if match.date_only else start + length)
    if match.court:
        event.add("location", f"Court {match.court}" if match.court.isdecimal() else match.court)
    round_name = f"Round {match.round}" if match.round and match.round.isdecimal() else match.round
    if about := ", ".join(filter(None, (competition_name, match.group, round_name))):
        event.add("description", about)
    return bytes(event.to_ical())


def _length(match: Match) -> timedelta:
    """A match's length in a calendar: half as long again as the playing time, for the breaks."""
    return (
        timedelta(seconds=match.format.periods * match.format.seconds * 3 // 2)
        if match.format
        else USUAL_LENGTH
    )
