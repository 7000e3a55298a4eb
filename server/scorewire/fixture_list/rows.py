"""A list's rows as fixtures, and what is wrong with those that are none."""

import dataclasses
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo

from msgspec import Struct
from msgspec.structs import replace

from scorewire import limits
from scorewire.calls import MATCH_ID_PATTERN, FixtureListQuery
from scorewire.errors import BadRequest
from scorewire.fixture_list import moments, names
from scorewire.fixture_list.headings import heading_key
from scorewire.fixture_list.results import ListedResult, is_known_status, is_postponed, is_state, read_result
from scorewire.fixture_list.sheets import SheetRow, Where, read_sheets
from scorewire.match.teams import TBD, checked_label, checked_teams, team_key
from scorewire.model import Match, Sport, Status, Teams

_SPORTS = {"basketball": Sport.BASKETBALL, "football": Sport.FOOTBALL, "soccer": Sport.FOOTBALL}
_NO_VENUE = re.compile("home|away|neutral|[han]", re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#(?:REF!|N/A|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|#{3,})")
_DETAILS = {"date": "at", "time": "at", "venue": "court", "stage": "round"}
"""The detail that a column gives, where that has another name."""


class ListedFixture(Struct, frozen=True, eq=False, omit_defaults=True):
    where: Where
    teams: Teams
    sport: Sport | None = None
    sport_is_given: bool = False
    id: str | None = None
    court: str | None = None
    court_at_venue: str | None = None
    """The court's id where its venue's name is needed to tell it from others."""
    at: datetime | None = None
    date_only: bool = False
    postponed: bool = False
    group: str | None = None
    division: str = ""
    round: str | None = None
    number: int | None = None
    code: str | None = None
    """What the list has in place of a number, such as SF1."""
    result: ListedResult | None = None
    gives: frozenset[str] = frozenset()
    """The details that its sheet has a column for. An empty cell removes such a detail from the match."""

    @property
    def has_time(self) -> bool:
        return self.at is not None and not self.date_only

    @property
    def knockout(self) -> bool:
        return names.is_knockout(self.round or "")

    def result_for(self, teams: Teams) -> ListedResult | None:
        """The row's result for a match of these teams, which may have home and away changed round."""
        ours, theirs = (list(map(team_key, names)) for names in (self.teams, teams))
        is_swapped = ours != theirs and (ours[0] == theirs[1] or ours[1] == theirs[0])
        return self.result.swapped() if self.result and is_swapped else self.result

    def has_result_of(self, match: Match) -> bool:
        """Whether the match has finished as the row says. The row may leave out a score or a shoot-out."""
        if match.status is not Status.FINISHED or (result := self.result_for(match.teams)) is None:
            return False
        score, shootout, ending = result
        return score in (None, match.score) and shootout in (None, match.shootout) and ending is match.ending


class FixtureList(Struct):
    rows: list[ListedFixture]
    problems: list[tuple[Where, str]]
    skipped: int
    notes: list[str]


def read_list(data: bytes, options: FixtureListQuery, now: datetime) -> FixtureList:
    contents = read_sheets(data, options.name, options.sheet)
    found = _RowReader(contents.rows, options, now).read()
    if not found.rows and not found.problems:
        raise BadRequest(f"{options.name} has no fixture. {' '.join(found.notes)}")
    if contents.unread:
        found.notes.append(f"These columns were not read: {some(dict.fromkeys(contents.unread), 30)}.")
    if contents.other_sheets:
        found.notes.append(f"These sheets have no home and away columns: {some(contents.other_sheets)}.")
    return found


def day_of(game: ListedFixture | Match, zone: tzinfo) -> date | None:
    at = game.scheduled_at if isinstance(game, Match) else game.at
    return at and at.astimezone(UTC if game.date_only else zone).date()


def some(things: Iterable[object], most: int = 5) -> str:
    """Such as `a, b and 7 more`."""
    texts = list(map(str, things))
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


class _RowReader:
    def __init__(self, rows: list[SheetRow], options: FixtureListQuery, now: datetime) -> None:
        self._rows, self._sport, self._order, self._now = rows, options.sport, options.date_order, now
        self._zone = None if options.timezone is None else moments.read_zone(options.timezone)
        self._today = now.astimezone(self._zone or UTC).date()
        self._day = (
            None if options.date is None else moments.read_date(options.date, self._today, self._order)
        )
        written = []
        for row in rows:
            with suppress(BadRequest):
                written.append(_date_and_time(row))
        dates = {text for text, _ in written if text}
        self._order_shown = moments.order_shown_by(dates, self._today)
        self._has_24_hours = any(wall and wall.time.hour > 12 and not wall.has_half for _, wall in written)
        self._is_undated = not (self._day or dates or any("date" in row.headings for row in rows))
        self._last_time: datetime | None = None

    def read(self) -> FixtureList:
        found, skipped = FixtureList([], [], 0, []), defaultdict(list)
        first_rows: dict[object, Where] = {}
        for row in self._rows:
            try:
                if kind := _not_a_fixture(row):
                    skipped[kind].append(row.where)
                    continue
                fixture = self._fixture(row)
                identity, sameness = _identity(fixture)
                if (first := first_rows.setdefault(identity, row.where)) != row.where:
                    advice = " Or name one `sheet`." * (first.sheet != row.where.sheet)
                    raise BadRequest(sameness.format(first) + advice)
                found.rows.append(fixture)
            except BadRequest as error:
                found.problems.append((row.where, str(error)))
        found.skipped = sum(map(len, skipped.values()))
        found.notes += [f"Skipped {kind}: {some(places)}." for kind, places in skipped.items()]
        if self._is_undated and any(row.at for row in found.rows):
            found.notes.append("The file has no dates, so its times are today's. `date` gives another day.")
        if codes := [row.code for row in found.rows if row.code]:
            found.notes.append(f"These are not whole numbers, so their matches get none: {some(codes)}.")
        statuses = dict.fromkeys(row.cells.get("status", "") for row in self._rows)
        if unknown := [status[:40] for status in statuses if not is_known_status(status)]:
            found.notes.append(f"These statuses were not understood, and change nothing: {some(unknown)}.")
        self._drop_blank_scores(found)
        _drop_repeated_numbers(found)
        return found

    def _fixture(self, row: SheetRow) -> ListedFixture:
        cells = row.cells
        if error := next(filter(_FORMULA_ERROR.fullmatch, cells.values()), None):
            raise BadRequest(f"A cell has the spreadsheet's error {error}. Mend its formula.")
        if row.surplus:
            raise BadRequest(
                f"{row.surplus[0][:80]!r} stands beyond the last heading. "
                "Quote a name that holds the separator."
            )
        match_id = cells.get("id") or None
        if match_id and not re.fullmatch(MATCH_ID_PATTERN, match_id):
            raise BadRequest(f"{match_id[:80]!r} is not a match id, which is 1 to 64 of A-Z a-z 0-9 _ -.")
        group, round_ = names.group_and_round(*(_decided(row, c) for c in ("group", "round", "stage")))
        at, date_only = self._moment(row)
        number, code = _number(_decided(row, "number"))
        gives = {_DETAILS.get(column, column) for column in row.headings}
        away_first = next(column for column in row.headings if column in ("home", "away")) == "away"
        return ListedFixture(
            row.where,
            checked_teams(_decided(row, "home") or TBD, _decided(row, "away") or TBD),
            *self._sport_of(row),
            match_id,
            *_courts(row),
            at=at,
            date_only=date_only,
            postponed=is_postponed(cells),
            group=checked_label(group, "group's name"),
            division=team_key(_decided(row, "division")),
            round=checked_label(round_, "round's name"),
            number=number,
            code=code,
            result=read_result(cells, names.is_knockout(round_), away_first),
            gives=frozenset(gives | ({"at"} if self._day else set())),
        )

    def _sport_of(self, row: SheetRow) -> tuple[Sport | None, bool]:
        if not (named := row.cells.get("sport") or self._sport):
            on_courts = heading_key(row.headings.get("court", "")).startswith("court")
            return Sport.BASKETBALL if on_courts else None, False
        if (sport := _SPORTS.get("".join(names.id_words(named)))) is None:
            raise BadRequest(f"The sport {named[:80]!r} is not basketball or football.")
        return sport, True

    def _moment(self, row: SheetRow) -> tuple[datetime | None, bool]:
        """The fixture's time, and whether that is only a date."""
        date_text, wall = _date_and_time(row)
        day: date | None = self._day or (self._today if wall and self._is_undated else None)
        if date_text:
            advice = ", or give `date_order`"
            day = moments.read_date(date_text, self._today, self._order, advice, self._order_shown)
        if wall is None:
            return (datetime.combine(day, time(), UTC), True) if day else (None, False)
        if day is None:
            if is_state(row.cells.get("date", "")) or names.UNKNOWN.fullmatch(row.cells.get("date", "")):
                return None, False
            raise BadRequest("It has a time but no date. Fill the date in on every row, or give `date`.")
        self._require_plain_hour(datetime.combine(day, wall.time), wall)
        wall = dataclasses.replace(wall, zone=wall.zone or _zone_in_heading(row))
        if self._zone is None and not wall.zone:
            raise BadRequest("Its time needs a time zone. Give `timezone`.")
        return moments.place(day, wall, self._zone or UTC), False

    def _require_plain_hour(self, moment: datetime, wall: moments.WallTime) -> None:
        """Refuse a time such as 1:30, unless the list has the 24-hour clock and it does not follow 12:15."""
        before, self._last_time = self._last_time, moment
        if not wall.may_be_pm or moment.hour > 7:
            return
        later = moment.replace(hour=moment.hour + 12)
        if not self._has_24_hours or (moment.hour < 6 and before and moment < before <= later):
            written = f"{moment.hour}:{moment:%M}"
            raise BadRequest(
                f"The time {written} is ambiguous: it has no am or pm. "
                f"Write {later:%H:%M} or {written} pm, or else {moment:%H:%M} or {written} am."
            )

    def _drop_blank_scores(self, found: FixtureList) -> None:
        """Some exports have 0-0 for every match that is still to be played, which today's may be too."""
        goalless = [row for row in found.rows if row.result == ListedResult((0, 0))]
        unplayed = [row for row in goalless if (day_of(row, self._zone or UTC) or date.max) >= self._today]
        is_ahead = any(row.at and (row.date_only or row.at > self._now) for row in unplayed)
        blank = set(unplayed if is_ahead or len(goalless) == len(found.rows) > 1 else ())
        blank |= {row for row in goalless if row.sport is Sport.BASKETBALL}
        if lines := [row.where for row in goalless if row in blank]:
            found.rows = [replace(row, result=None) if row in blank else row for row in found.rows]
            found.notes.append(f"0-0 is taken for a match that is still to be played: {some(lines)}.")


def _not_a_fixture(row: SheetRow) -> str | None:
    """Why the row is skipped, if it is."""
    teams = [row.cells.get("home", ""), row.cells.get("away", "")]
    absent = [bool(names.BYE.fullmatch(name)) for name in teams]
    if not any(absent) or row.surplus:
        return None
    if sum(map(bool, row.cells.values())) <= 1 and not any(teams):
        return "for having no teams"
    if row.cells.get("bye") or any(
        "bye" in name.lower() for name, no in zip(teams, absent, strict=True) if no
    ):
        return "as a bye"
    if all(absent):
        is_kept_free = any(_decided(row, column) for column in ("date", "time", "id", "number", "round"))
        return None if is_kept_free else "for having no teams"
    side = "home" if absent[0] else "away"
    if side not in row.cells or read_result(row.cells, knockout=False):
        raise BadRequest(f"The {side} team is missing. Name it, or write TBD or BYE.")
    return "as a bye, with only one team"


def _decided(row: SheetRow, column: str) -> str:
    """The cell, or nothing where it says TBD or the like."""
    text = row.cells.get(column, "")
    return "" if names.UNKNOWN.fullmatch(text) or not text.strip("-\u2013\u2014:") else text


def _date_and_time(row: SheetRow) -> tuple[str, moments.WallTime | None]:
    """A row's date and its time of day. Either column may hold both."""
    date_cell, time_text = ("" if is_state(text := _decided(row, c)) else text for c in ("date", "time"))
    # Some lists add the week's number, or (P) where the match was once put off.
    date_text, wall = moments.split_time(re.sub(r"\((?:W\d+|P)\)$", "", date_cell))
    if not time_text:
        # A spreadsheet may write a date alone with the time 00:00.
        return date_text, None if wall and wall.time == time() and not wall.zone else wall
    second_date, second_wall = moments.read_time(time_text)
    if wall and wall.time not in (time(), second_wall.time):
        raise BadRequest(f"It has two times, {date_cell!r} and {time_text!r}. Keep one.")
    if date_text and second_date not in ("", date_text):
        raise BadRequest(f"It has two dates, {date_text!r} and {second_date!r}. Keep one.")
    return date_text or second_date, second_wall


def _zone_in_heading(row: SheetRow) -> str:
    """The time zone that a heading such as `Start (ET)` or `DateUtc` names, if any."""
    heading = row.headings.get("time") or row.headings.get("date", "")
    found = re.search(r"(?i:utc(?: ?[-+][\d:]+)?)|(?<=\()[A-Z]{1,4}T(?=\))", heading)
    return found[0] if found else ""


def _number(text: str) -> tuple[int | None, str | None]:
    """A match's number, or else the code that it has in place of one."""
    text = re.sub(r"(?<=\d)[,. '](?=\d{3}\b)", "", text)
    found = re.fullmatch(r"(?:(?:match|game|no|m|g)\.? ?|#)?(\d{1,20})(?:[.,]0*)?", text, re.IGNORECASE)
    if found and int(found[1]) <= limits.MATCH_NUMBER:
        return int(found[1]), None
    return None, text or None


def _courts(row: SheetRow) -> tuple[str | None, str | None]:
    """The court's id, and that with its venue's name. `c1` stays as it is, and `Court 1` is `court-1`."""
    text, venue = _decided(row, "court"), _decided(row, "venue")
    venue = "" if _NO_VENUE.fullmatch(venue) else venue
    if not text:
        return _venue_id(venue) if venue else None, None
    court = text if re.fullmatch(MATCH_ID_PATTERN, text) else "-".join(names.id_words(text))
    if not re.fullmatch(MATCH_ID_PATTERN, court):
        raise BadRequest(
            f"The court {text[:80]!r} goes into addresses, so write it in 1 to 64 of A-Z a-z 0-9 _ -."
        )
    return court, _venue_id(f"{venue} {text}") if venue else None


def _venue_id(name: str) -> str:
    """Where an id cannot hold the whole name, a checksum keeps two venues apart."""
    whole = re.sub("-+", "-", "-".join(names.id_words(name.replace("'", ""))))
    if re.fullmatch(MATCH_ID_PATTERN, whole):
        return whole
    return "-".join([*re.findall(r"[a-z0-9]+", whole[:55]), f"{zlib.crc32(whole.encode()):08x}"])


def _identity(row: ListedFixture) -> tuple[object, str]:
    """What no two rows may share, and the words for it."""
    if row.id is not None:
        return row.id, f"The id {row.id} is that of {{}} too."
    teams = row.where if TBD in row.teams else tuple(map(team_key, row.teams))
    court = (row.court_at_venue or row.court or "").lower()
    game = row.sport, teams, row.at, court, row.group, row.round, row.number
    return game, "It repeats {}. If they do meet twice, give each its own time or id."


def _drop_repeated_numbers(found: FixtureList) -> None:
    """Numbers that begin again with each group, round or day do not tell a competition's matches apart."""
    counts = Counter(row.number for row in found.rows if row.number is not None)
    if len(counts) == counts.total():
        return
    # A few repeats are slips.
    if len(counts) <= 0.75 * counts.total() and counts.total() > 3:
        found.rows = [replace(row, number=None, gives=row.gives - {"number"}) for row in found.rows]
        found.notes.append("The matches' numbers begin again within the file, so they are not used.")
        return
    first_rows: dict[int, Where] = {}
    for row in found.rows:
        if row.number is not None and (first := first_rows.setdefault(row.number, row.where)) != row.where:
            found.problems.append((row.where, f"The number {row.number} is that of {first} too."))
