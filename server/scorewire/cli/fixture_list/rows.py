"""A table's lines as fixtures, and what is wrong with those that are none."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, tzinfo

from scorewire.calls import MATCH_ID_PATTERN
from scorewire.cli import moments
from scorewire.cli.fixture_list.table import Line, Table, heading_key
from scorewire.errors import BadRequest
from scorewire.match.teams import checked_teams, team_key
from scorewire.model import Sport, Teams

_UNDECIDED = re.compile(r"t\.?b\.?[acd]\.?|n/?a|[-?\u2013\u2014]*", re.IGNORECASE)
_SPORTS = {"basketball": Sport.BASKETBALL, "football": Sport.FOOTBALL, "soccer": Sport.FOOTBALL}


@dataclass(frozen=True)
class Row:
    line: int
    teams: Teams
    sport: Sport
    sport_is_given: bool
    id: str | None
    court: str | None
    at: datetime | None
    has_time: bool
    """Otherwise `at` is only the start of its day."""


@dataclass
class FixtureList:
    name: str
    has_dates: bool
    has_courts: bool
    """A file without such a column leaves that detail as it is, where an empty cell removes it."""
    rows: list[Row] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)
    """Each with the number of its line."""
    remarks: list[str] = field(default_factory=list)


class RowReader:
    def __init__(
        self, table: Table, zone: tzinfo, sport: str | None, day: str | None, order: str | None
    ) -> None:
        self._table, self._zone, self._sport = table, zone, sport
        self._today = datetime.now(zone).date()
        self._day = None if day is None else moments.read_date(day, self._today, order)
        date_texts = set()
        for line in table.lines:
            with suppress(BadRequest):
                date_texts.add(_date_and_time(line)[0])
        self._order = order or moments.order_shown_by(date_texts, self._today)
        self._assumes_today = day is None and "date" not in table.headings and not any(date_texts)

    def read(self) -> FixtureList:
        table = self._table
        if not table.lines:
            raise BadRequest(f"{table.name} has its headings, but no fixture under them.")
        has_dates = bool(self._day or table.headings.keys() & {"date", "time"})
        found = FixtureList(table.name, has_dates, "court" in table.headings)
        first_lines: dict[object, int] = {}
        for line in table.lines:
            try:
                row = self._row(line)
                for identity, sameness in _identities(row):
                    if (first := first_lines.setdefault(identity, row.line)) != row.line:
                        raise BadRequest(sameness.format(first))
                found.rows.append(row)
            except BadRequest as error:
                found.problems.append((line.number, str(error)))
        if table.unread:
            found.remarks.append(f"These columns were not read: {', '.join(table.unread)}.")
        if self._assumes_today and any(row.at for row in found.rows):
            found.remarks.append("The file has no dates, so its times are today's. --date gives another day.")
        return found

    def _row(self, line: Line) -> Row:
        if line.surplus:
            raise BadRequest(
                f"{line.surplus[0]!r} stands beyond the last heading. Quote a name that holds the separator."
            )
        for side in ("home", "away"):
            if not line.cells[side]:
                raise BadRequest(f"The {side} team is missing.")
        teams = checked_teams(line.cells["home"], line.cells["away"])
        match_id = line.cells.get("id") or None
        if match_id and not re.fullmatch(MATCH_ID_PATTERN, match_id):
            raise BadRequest(f"{match_id[:80]!r} is not a match id, which is 1 to 64 of A-Z a-z 0-9 _ -.")
        named = line.cells.get("sport") or self._sport
        if named and _sport_key(named) not in _SPORTS:
            raise BadRequest(f"The sport {named[:80]!r} is not basketball or football.")
        # Football's grounds are headed "pitch" or "field".
        on_courts = heading_key(self._table.headings.get("court", "")).startswith("court")
        sport = _SPORTS[_sport_key(named)] if named else Sport.BASKETBALL if on_courts else Sport.FOOTBALL
        court = _court_id(_decided(line, "court"))
        return Row(line.number, teams, sport, bool(named), match_id, court, *self._moment(line))

    def _moment(self, line: Line) -> tuple[datetime | None, bool]:
        date_text, wall = _date_and_time(line)
        day: date | None = self._day or (self._today if wall and self._assumes_today else None)
        if date_text:
            day = moments.read_date(date_text, self._today, self._order, ", or give --date-order dmy or mdy")
        if day is None and wall:
            raise BadRequest("It has a time but no date. Fill the date in on every row, or give --date.")
        return moments.place(day, wall, self._zone) if day else None, wall is not None


def _sport_key(text: str) -> str:
    return without_accents(text).lower().rstrip(".")


def _decided(line: Line, column: str) -> str:
    """The cell, or nothing where it says TBD or the like."""
    text = line.cells.get(column, "")[:200]
    return "" if _UNDECIDED.fullmatch(text) else text


def _date_and_time(line: Line) -> tuple[str, moments.WallTime | None]:
    """Either column may hold both."""
    date_text, wall = moments.split_time(_decided(line, "date"))
    if not (time_text := _decided(line, "time")):
        # A spreadsheet may write a date alone with the time 00:00.
        return date_text, None if wall == moments.WallTime(time()) else wall
    second_date, second_wall = moments.read_time(time_text)
    if wall and wall.time not in (time(), second_wall.time):
        raise BadRequest(f"It has two times, {line.cells['date']!r} and {time_text!r}. Keep one.")
    if date_text and second_date not in ("", date_text):
        raise BadRequest(f"It has two dates, {date_text!r} and {second_date!r}. Keep one.")
    return date_text or second_date, second_wall


def _court_id(text: str) -> str | None:
    """An id stays as it is, and a name such as `Court 1` becomes `court-1`."""
    if not text or re.fullmatch(MATCH_ID_PATTERN, text):
        return text or None
    court = "-".join(re.findall(r"[\w-]+", without_accents(text).lower()))
    if not re.fullmatch(MATCH_ID_PATTERN, court):
        raise BadRequest(
            f"The court {text!r} goes into addresses, so write it in 1 to 64 of A-Z a-z 0-9 _ -."
        )
    return court


def without_accents(text: str) -> str:
    return "".join(part for part in unicodedata.normalize("NFKD", text) if not unicodedata.combining(part))


def _identities(row: Row) -> list[tuple[object, str]]:
    """What no two rows may share, each with the words for it."""
    game = row.sport, tuple(map(team_key, row.teams)), row.at, row.court and row.court.lower()
    if row.id is None:
        return [(game, "It repeats line {}. If they do meet twice, give each its own time or id.")]
    return [(row.id, f"Line {{}} has the id {row.id} too.")]
