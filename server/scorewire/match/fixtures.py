"""A fixture's time: when it is due, which one a court's new game is, and what a delay moves."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from scorewire.errors import BadRequest
from scorewire.match.inputs import Edit, Start
from scorewire.match.teams import is_tbd, team_key
from scorewire.model import Match, Status, fixture_order

_HOUR, _MINUTE = timedelta(hours=1), timedelta(minutes=1)
_DUE = (-2 * _HOUR, 12 * _HOUR)
_DUE_BY_DATE = (-14 * _HOUR, 36 * _HOUR)
"""When a fixture with only a date is due. Counted from 00:00Z, it covers that date in every zone."""
_LATE = 5 * _MINUTE
_CHANGEOVER = 30 * _MINUTE
_NIGHT = 6 * _HOUR
"""A gap that parts one day's games from the next's."""


class LastGame(NamedTuple):
    """The last fixture that a court has played."""

    match: Match
    ended_at: datetime
    in_doubt: bool = False
    """Its fixture was a guess, which nobody has dealt with."""


class Choice(NamedTuple):
    fixture: Match | None
    doubt: str | None = None
    """Why the choice is a guess, if it is one."""


def with_valid_time(match: Match, given: Start | Edit) -> Match:
    """A match whose details have just been given, with `date_only` and `postponed` made to fit the rest."""
    if match.postponed and match.status is not Status.SCHEDULED and not getattr(given, "scheduled", False):
        raise BadRequest(f"Only a fixture can be postponed. Move the game off {match.id} first.")
    moment = match.scheduled_at
    if given.date_only is True:
        if moment is None:
            raise BadRequest("A fixture that is date_only needs its date. Give scheduled_at.")
        return replace(match, scheduled_at=moment.replace(hour=0, minute=0, second=0, microsecond=0))
    return replace(match, date_only=match.date_only and moment is not None and moment.time() == time())


def is_due(fixture: Match, now: datetime) -> bool:
    if fixture.postponed or fixture.scheduled_at is None:
        return not fixture.postponed
    opens, closes = _DUE_BY_DATE if fixture.date_only else _DUE
    return opens <= now - fixture.scheduled_at <= closes


def due(fixtures: Iterable[Match], now: datetime) -> list[Match]:
    """The fixtures that a court may start, in order: timed, with only a date, and with neither."""
    found = (fixture for fixture in fixtures if is_due(fixture, now))
    return sorted(found, key=lambda fixture: (_time(fixture) is None, fixture_order(fixture)))


def coming(fixtures: Sequence[Match], last: Match | None, now: datetime) -> Match | None:
    """The fixture to announce as a court's next, after the match that is on or was on last."""
    ahead = [f for f in fixtures if not f.postponed and f.scheduled_at and f.scheduled_at > now]
    in_order = [*due(fixtures, now), *sorted(ahead, key=fixture_order)]
    return min(in_order, key=lambda fixture: _is_passed_over(fixture, last), default=None)


def likeliest(waiting: Sequence[Match], last: LastGame | None, now: datetime) -> Choice:
    """Which of the fixtures that are `due` a game is, if it begins now."""
    if not waiting:
        return Choice(None, "none of its fixtures is due")
    if last and last.in_doubt and _has_only_now_come(last.match, waiting[0], now):
        return Choice(None, "the fixture of this hour already has an earlier game")
    first, *later = waiting
    passed_over = last is not None and _is_passed_over(first, last.match)
    after_a_night = last is None or now - last.ended_at >= _NIGHT
    come = [f for f in later if _has_come(f, first, now) and (after_a_night or not f.date_only)]
    follows_late_game = bool(last and _lateness(last.match) >= _LATE and now - last.ended_at <= _CHANGEOVER)
    if last and passed_over:
        following = next((f for f in later if _time(f) and not _is_passed_over(f, last.match)), None)
        if following and (
            (follows_late_game and come) or (not come and _is_nearer(following, last.match, now))
        ):
            return Choice(following, "an earlier fixture has not been played")
    if not come or (follows_late_game and not passed_over):
        return Choice(first)
    return Choice(max(come, key=lambda f: f.scheduled_at or now), "the times of several fixtures have come")


def has_later_come(fixture: Match, others: Iterable[Match], now: datetime) -> bool:
    """Whether it is time for a fixture that comes after this one."""
    later = (f for f in due(others, now) if _time(f) and not _is_passed_over(f, fixture))
    return any(_has_come(other, fixture, now) for other in later)


def nearest(fixtures: Iterable[Match], now: datetime) -> list[Match]:
    """The fixtures by how near their times are, those that are due first."""
    in_order = sorted(fixtures, key=fixture_order)
    return sorted(in_order, key=lambda f: (not is_due(f, now), abs((f.scheduled_at or now + _NIGHT) - now)))


def delayed(fixtures: Iterable[Match], now: datetime) -> list[Match]:
    """The timed fixtures that are due, and the rest of their day."""
    day: list[Match] = []
    previous = None
    for fixture in sorted(fixtures, key=fixture_order):
        if (moment := _time(fixture)) is None or fixture.postponed:
            continue
        if is_due(fixture, now) or (previous and moment - previous < _NIGHT):
            day.append(fixture)
            previous = moment
    return day


def bookings(match: Match) -> dict[tuple[str, str, datetime], str]:
    """The court and the teams that a match needs at its time, by keys that two clashing matches share."""
    if (at := _time(match)) is None or match.postponed or match.status is Status.FINISHED:
        return {}
    court = {("court", match.court, at): f"the court {match.court}"} if match.court else {}
    return court | {(match.sport, team_key(team), at): team for team in match.teams if not is_tbd(team)}


def _time(fixture: Match) -> datetime | None:
    return None if fixture.date_only else fixture.scheduled_at


def _lateness(match: Match) -> timedelta:
    return match.started_at - (_time(match) or match.started_at)


def _is_passed_over(fixture: Match, played: Match | None) -> bool:
    """Whether a fixture's time is before that of a match that the court has played."""
    moment, other = _time(fixture), played and _time(played)
    return bool(moment and other and moment < other)


def _has_come(fixture: Match, before: Match, now: datetime) -> bool:
    """Whether a fixture's time has come. A game may begin a little early: a twentieth of its slot."""
    moment, earlier = fixture.scheduled_at, before.scheduled_at
    if moment is None or (fixture.date_only and not (before.date_only and moment != earlier)):
        return False
    return moment - now <= min(_LATE, (moment - (earlier or moment)) / 20)


def _is_nearer(fixture: Match, other: Match, now: datetime) -> bool:
    moment, others = _time(fixture), _time(other)
    return moment is not None and (others is None or abs(moment - now) < abs(others - now))


def _has_only_now_come(played: Match, following: Match, now: datetime) -> bool:
    """Whether a game took a fixture long before its time, and it is that time now.

    The new game is then probably that fixture's, and giving it the following one would shift the whole day.
    """
    moment = _time(played)
    if moment is None or moment - played.started_at < _CHANGEOVER or moment - now > _CHANGEOVER / 2:
        return False
    return _time(following) is not None and _is_nearer(played, following, now)
