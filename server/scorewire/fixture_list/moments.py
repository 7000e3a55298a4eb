"""Dates and times as people and spreadsheets write them. What could mean two things is refused."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz

from scorewire.errors import BadRequest

ORDERS = DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "dmy", "mdy", "ymd"
YEARS = range(1850, 2200)
NEAR = timedelta(days=120)
"""A date without a year is taken to be this near to today."""
NEAR_YEARS = 10
"""A year of two digits must be this near, or it may be a day, unless the order is given."""
_WINTER_ZONES = {"EST": "America/New_York", "MST": "America/Denver"}
"""Zones that keep one offset all year, though most who name them mean a region that has summer time."""

_NAMES = parser.parserinfo()
_DAY_OR_MONTH = "|".join(name for names in (*_NAMES.WEEKDAYS, *_NAMES.MONTHS) for name in names)
_HALF_DAY = r"\s*(?P<half>[ap])(?:\.?\s?m)?\b\.?"
_OFFSET = r"(?:utc|gmt)?\s?[+-]\d\d?(?::?\d\d)?|utc|gmt|z"
_ZONE = rf"(?:\s*(?P<zone>{_OFFSET}|(?!{_DAY_OR_MONTH})(?-i:[A-Z]{{3,5}}))(?![\w/.-]))?"
# Beside a date, only a colon, an "h" or "pm" marks a number as an hour.
_TIME_BY_A_DATE = re.compile(
    r"(?:\bat\s+|(?<=\d)T|(?<![\w.:/-]))(?=\d\d?(?:[:h]|(?:\.\d\d)?\s*[ap]\.?\s?m\b|[ap]\b)|(?<=\s)\d\d?\.\d\d$)"
    rf"(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?)?h?(?![\d:])"
    rf"(?:{_HALF_DAY})?{_ZONE}",
    re.IGNORECASE,
)
_TIME_ALONE = re.compile(
    r"(?P<hour>\d\d?)(?:(?:[:.]|\s?h\s?)?(?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?)?"
    rf"(?:\s?(?:h|hrs|uhr)\b)?(?:{_HALF_DAY})?{_ZONE}",
    re.IGNORECASE,
)
_THREE_NUMBERS = re.compile(r"(\d+) ?([./ -]) ?(\d+) ?[./ -] ?(\d+)")
_DAY_AND_MONTH = re.compile(r"(\d\d?) ?([./-]) ?(\d\d?)")
# Left unformatted, a spreadsheet's date is its days since this one, and its time a part of a day.
_SPREADSHEET_DAY_0 = date(1899, 12, 30)
_SPREADSHEET_NUMBER = re.compile(r"(?P<days>[45]\d{4}|0)(?:[.,](?P<part>\d{1,20}))?")
_SPAN = re.compile(r"(\d{1,5}(?:\.\d+)?) ?(s|sec|second|m|min|minute|h|hour|d|day|w|week)s?")
_SPAN_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


@dataclass(frozen=True)
class WallTime:
    """A time of day, with the name or offset of the zone that was written after it."""

    time: time
    zone: str = ""
    has_half: bool = field(default=False, compare=False)
    """It was written with am or pm."""
    may_be_pm: bool = field(default=False, compare=False)
    """It was written as 1:30 is: with one digit for the hour, and no am or pm."""


def read_zone(name: str | None) -> tzinfo:
    if name is None:
        return tz.gettz() or tz.tzlocal()
    wanted = name.strip().replace(" ", "_").lower()
    if offset := _offset(wanted):
        return offset
    for known in available_timezones():
        if known.lower() == wanted:
            return ZoneInfo(known)
    raise BadRequest(f"{name!r} is not a time zone. Name one such as Europe/Oslo, America/New_York or UTC.")


def local_zone_name() -> str | None:
    """This machine's zone, by a name that another machine knows. A container's is often UTC with no name."""
    from tzlocal import get_localzone_name

    with suppress(LookupError, ValueError), warnings.catch_warnings(action="ignore"):
        if name := get_localzone_name():
            return name
    winter, summer = (f"{datetime(date.today().year, month, 1).astimezone():%z}" for month in (1, 7))
    return winter if winter == summer else None


def read_moment(text: str, zone: tzinfo) -> datetime:
    """A date, a time of today, or both."""
    today = datetime.now(zone).date()
    day_text, wall = split_time(text)
    if not day_text and wall is None:
        raise BadRequest(f"{text!r} is no date or time. Write it as 2027-03-06 14:00.")
    return place(read_date(day_text, today) if day_text else today, wall, zone)


def read_moment_or_span(text: str, zone: tzinfo, ahead: bool = False) -> datetime:
    """As `read_moment`, or a span such as 7d, counted from now."""
    if span := _SPAN.fullmatch(text.strip().lower()):
        seconds = min(float(span[1]) * _SPAN_SECONDS[span[2][0]], 50 * 365 * 86_400)
        return datetime.now(UTC) + timedelta(seconds=seconds if ahead else -seconds)
    try:
        return read_moment(text, zone)
    except BadRequest as error:
        raise BadRequest(f"{error} Or give a span such as 7d, 12h or 30m.") from None


def split_time(text: str) -> tuple[str, WallTime | None]:
    """The time of day in a text, if it has one, and the rest, which should be a date."""
    if unformatted := _spreadsheet_number(text):
        return unformatted
    if not (found := _TIME_BY_A_DATE.search(text)):
        return text.strip(), None
    rest = f"{text[: found.start()]} {text[found.end() :]}".strip(" ,@")
    return rest, _wall_time(found, text)


def read_time(text: str) -> tuple[str, WallTime]:
    """As `split_time`, for a text that must hold a time. So 1400 and 14.00 are times too."""
    text = {"noon": "12:00", "midday": "12:00"}.get(text.lower(), text)
    if not _spreadsheet_number(text) and (found := _TIME_ALONE.fullmatch(text)):
        return "", _wall_time(found, text)
    rest, wall = split_time(text)
    if wall is None:
        raise _not_a_time(text)
    # A spreadsheet keeps a time alone as one on its first day.
    return "" if re.search(r"\b(1899|1900)\b", rest) else rest, wall


def read_date(
    text: str, today: date, order: str | None = None, advice: str = "", likely: str | None = None
) -> date:
    """A date in numbers is read in `order`, if that is given. Otherwise `likely` settles an ambiguous one."""
    readings = _readings(text, today, order, advice)
    if likely in readings:
        return readings[likely]
    first, *others = sorted(set(readings.values()))
    if others:
        raise BadRequest(
            f"The date {text!r} is ambiguous: {_spoken(first)} or {_spoken(others[0])}. "
            f"Write it as {first} or {others[0]}{advice}."
        )
    return first


def order_shown_by(texts: Iterable[str], today: date) -> str | None:
    """The order of the numbers in these dates, if just one fits them all."""
    fitting = set(ORDERS)
    for text in texts:
        with suppress(BadRequest):
            if "." not in text and (orders := _readings(text, today).keys() & ORDERS):
                fitting &= orders
    return fitting.pop() if len(fitting) == 1 else None


def place(day: date, wall: WallTime | None, zone: tzinfo) -> datetime:
    """The moment at which clocks in this zone show that. Without a time, the day's first."""
    if wall is None:
        return tz.resolve_imaginary(datetime.combine(day, time(), zone)).astimezone(UTC)
    if offset := _offset(wall.zone):
        return datetime.combine(day, wall.time, offset).astimezone(UTC)
    local = datetime.combine(day, wall.time, zone)
    shown = f"{wall.time:%H:%M} on {_spoken(day)}"
    if not tz.datetime_exists(local):
        raise BadRequest(f"There is no {shown}: the clocks go forward over it. Choose another time.")
    if (region := _WINTER_ZONES.get(str(zone))) and local.replace(tzinfo=ZoneInfo(region)).dst():
        raise BadRequest(
            f"The time zone {zone} is ambiguous on {_spoken(day)}, when its region has summer time. "
            f"Give {region} as `timezone`, or an offset."
        )
    both = [local, local.replace(fold=1)] if tz.datetime_ambiguous(local) else [local]
    fitting = [moment for moment in both if wall.zone in ("", moment.tzname())]
    # ET is the name of EST and EDT alike, and many write CET all year.
    fitting = fitting or [m for m in both if wall.zone == re.sub("(?<=.)[SD]T$", "T", m.tzname() or "")]
    if not fitting:
        raise BadRequest(
            f"{shown} is in {local.tzname()}, not {wall.zone}. Give the right `timezone`, or an offset."
        )
    if len(fitting) > 1:
        choices = " or ".join(f"{moment:%H:%M%z}" for moment in fitting)
        raise BadRequest(f"{shown} comes twice, as the clocks go back. Write {choices}.")
    return fitting[0].astimezone(UTC)


def _spreadsheet_number(text: str) -> tuple[str, WallTime | None] | None:
    if not (found := _SPREADSHEET_NUMBER.fullmatch(text)):
        return None
    days, minutes = int(found["days"]), float(f"0.{found['part'] or 0}") * 24 * 60
    # A part of a day must give a round time. 0.45 gives 10:48, so it is rather 0:45 written with a dot.
    if not days and (not minutes or abs(minutes - 5 * round(minutes / 5)) > 0.1):
        return None
    moment = datetime.combine(_SPREADSHEET_DAY_0, time()) + timedelta(days, minutes=round(minutes))
    return str(moment.date()) if days else "", WallTime(moment.time()) if minutes else None


def _wall_time(found: re.Match[str], text: str) -> WallTime:
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    half, zone = found["half"], found["zone"] or ""
    # 14:00-15:30 and 2:00-3:30 are spans. A program that writes an offset also writes seconds or a T.
    if (until := re.fullmatch(r"-(\d\d?)(?::\d\d)?", zone)) and not (found["second"] or "T" in text):
        advice = f"or the offset as UTC{zone}" if int(until[1]) <= 12 else "without the end"
        raise BadRequest(f"{text!r} looks like a span of time. Give the start alone, {advice}.")
    if half and 1 <= hour <= 12:
        hour = hour % 12 + (12 if half.lower() == "p" else 0)
    elif half and (half.lower() == "p") != (hour > 12):
        raise _not_a_time(text)
    try:
        may_be_pm = not half and len(found["hour"]) == 1 and hour > 0
        return WallTime(time(hour, minute, second), zone, bool(half), may_be_pm)
    except ValueError:
        raise _not_a_time(text) from None


def _not_a_time(text: str) -> BadRequest:
    return BadRequest(f"{text!r} is not a time of day. Write it as 14:00 or 2:00 pm.")


def _offset(text: str) -> tzinfo | None:
    if text.lower() in ("z", "utc", "gmt"):
        return UTC
    found = re.fullmatch(r"(?:utc|gmt)?\s?([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?", text, re.IGNORECASE)
    if not found:
        return None
    return tz.tzoffset(None, int(f"{found[1]}1") * (3600 * int(found[2]) + 60 * int(found[3] or 0)))


def _readings(text: str, today: date, given: str | None = None, advice: str = "") -> dict[str, date]:
    """What a date can mean, by the order of its numbers. A weekday beside it must agree."""
    words = re.findall(r"[^\W\d_]+", text)
    weekdays = {word: day for word in words if (day := _NAMES.weekday(word[:3])) is not None}
    rest = re.sub(r"[^\W\d_]+\.?", lambda word: "" if word[0].rstrip(".") in weekdays else word[0], text)
    rest = rest.strip(" ,()")
    readings = {}  # For each order and date, whether its year is certain.
    for order, (year, month, day) in _numbers(rest, given).items():
        for candidate in [year] if year is not None else range(today.year - 1, today.year + 2):
            with suppress(ValueError, OverflowError):
                century = 0 if candidate > 99 else 2000 if 2000 + candidate <= today.year + 50 else 1900
                found = date(century + candidate, month, day)
                if century and not given and abs(found.year - today.year) > NEAR_YEARS:
                    continue
                if found.year in YEARS:
                    readings[order, found] = year is not None or bool(weekdays) or abs(found - today) <= NEAR
    # Few write a year of two digits first, so that reading alone is not trusted.
    if not readings or (not given and {order for order, _ in readings} == {YEAR_FIRST}):
        how = f" in the order {given}" if given and given in _numbers(rest, given) else ""
        advice = advice if _THREE_NUMBERS.fullmatch(rest) and not given else ""
        raise BadRequest(f"{text!r} is not a date{how}. Write it as 2027-03-06 or 6 March 2027{advice}.")
    on_the_weekday = [key for key in readings if set(weekdays.values()) <= {key[1].weekday()}]
    if not on_the_weekday:
        meant = min((found for _, found in readings), key=lambda found: abs(found - today))
        raise BadRequest(f"{text!r} names the wrong weekday: {_spoken(meant)} is a {meant:%A}.")
    if not (certain := dict(key for key in on_the_weekday if readings[key])):
        raise BadRequest(f"The date {text!r} needs its year.")
    return certain


def _numbers(text: str, given: str | None) -> dict[str, tuple[int | None, int, int]]:
    """The year, if it is there, the month and the day, for each order in which they can be read."""
    if len(text) > 40:
        return {}
    if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return {"iso": (int(found[1]), int(found[2]), int(found[3]))}
    if found := _THREE_NUMBERS.fullmatch(text.rstrip(".")) or _DAY_AND_MONTH.fullmatch(text.rstrip(".")):
        first, second = int(found[1]), int(found[3])
        last = int(found[4]) if found.lastindex == 4 else None
        if len(found[1]) == 4 and last is not None:
            return {"iso": (first, second, last)}
        orders = {DAY_FIRST: (last, second, first), MONTH_FIRST: (last, first, second)}
        if last is not None and len(found[1]) == 2:
            orders[YEAR_FIRST] = first, second, last
        # With dots, nearly every country writes the day first.
        only = given or (DAY_FIRST if found[2] == "." and second <= 12 else None)
        return {order: numbers for order, numbers in orders.items() if only in (None, order)}
    if not re.search("[a-z]{3}", text, re.IGNORECASE):
        return {}
    try:
        # Parsed with two defaults: a part that differs between the two readings is not in the text.
        one, other = (
            parser.parse(text, default=default, dayfirst=True, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
    except (ValueError, OverflowError):
        return {}
    if (one.month, one.day) != (other.month, other.day) or one.time() != time():
        return {}
    return {"named": (one.year if one.year == other.year else None, one.month, one.day)}


def _spoken(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
