"""Finding the table in a CSV file, as spreadsheets save it."""

import csv
import io
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from scorewire import limits
from scorewire.errors import BadRequest, TooLarge

FILE_BYTES = 4 << 20
TITLE_LINES = 30
"""How far down the headings may stand."""
HEADINGS = {
    "home": ["home", "hometeam", "teamhome", "team1", "teama"],
    "away": ["away", "awayteam", "teamaway", "team2", "teamb", "visitor", "visitors", "guest", "guests"],
    "date": ["date", "day", "matchdate", "gamedate", "startdate", "datetime", "dateandtime", "when"],
    "time": ["time", "starttime", "start", "kickoff", "kickofftime", "tipoff", "ko", "scheduledat"],
    "court": ["court", "courtid", "courtno", "pitch", "field"],
    "sport": ["sport"],
    "id": ["id", "matchid", "gameid", "fixtureid"],
}
"""Each column's names, in lower case and without spaces or marks. Of several in a file, the first counts."""


@dataclass(frozen=True)
class Line:
    number: int
    cells: dict[str, str]
    """By column, for every column that the table has."""
    surplus: list[str]
    """What stands beyond the last heading."""


@dataclass(frozen=True)
class Table:
    name: str
    headings: dict[str, str]
    """What the file calls each column that it has."""
    unread: list[str]
    """The headings of its other columns."""
    lines: list[Line]


def read_table(path: str) -> Table:
    name = "Standard input" if path == "-" else path
    text = io.StringIO(_read_text(path, name), newline="").readlines()
    for number, line in enumerate(text[:TITLE_LINES], 1):
        for separator in _separators(line):
            titles = _tidy(next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), []))
            if {"home", "away"} <= (columns := _columns(titles)).keys():
                _refuse_twins(titles, columns, f"{name}, line {number}")
                unread = [title for at, title in enumerate(titles) if title and at not in columns.values()]
                lines = _lines(name, text[number:], number, separator, titles, columns)
                return Table(name, {column: titles[at] for column, at in columns.items()}, unread, lines)
    raise BadRequest(
        f"{name} has no row of headings with home and away. "
        "It needs those two, and may have date, time, court, sport and id."
    )


def heading_key(title: str) -> str:
    """`Home team`, `HOME_TEAM` and `Home team (name)` are one heading."""
    return re.sub(r"\(.*?\)|[\W_]", "", title).lower()


def _read_text(path: str, name: str) -> str:
    try:
        with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
            data = file.read(FILE_BYTES + 1)
    except OSError as error:
        raise BadRequest(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > FILE_BYTES:
        raise TooLarge(f"{name} is over {FILE_BYTES:,} bytes, which is too much for a fixture list.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.end].splitlines())
        raise BadRequest(f'{name}, line {line}: this is not UTF-8 text. Save it as "CSV UTF-8".') from None


def _separators(line: str) -> list[str]:
    """The usual ones, and then whatever else stands between the line's words."""
    return list(dict.fromkeys([*",;\t|", *re.findall(r'[^\w\s"\0]', line[:200]), " "]))


def _tidy(cells: list[str]) -> list[str]:
    return [" ".join(cell.split()) for cell in cells]


def _columns(titles: list[str]) -> dict[str, int]:
    keys = [heading_key(title) for title in titles]
    return {
        column: found[0]
        for column, names in HEADINGS.items()
        if (found := [keys.index(name) for name in names if name in keys])
    }


def _refuse_twins(titles: list[str], columns: dict[str, int], where: str) -> None:
    keys = [heading_key(title) for title in titles]
    for at in columns.values():
        if keys.count(keys[at]) > 1:
            raise BadRequest(f"{where}: two columns are called {titles[at]!r}. Rename or remove one.")


def _lines(
    name: str, text: list[str], above: int, separator: str, titles: list[str], columns: dict[str, int]
) -> list[Line]:
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
    lines, number = [], above + 1
    try:
        for row in reader:
            cells = _tidy(row)
            if separator != " " and any(separator in cell and re.search("[\r\n]", cell) for cell in row):
                raise csv.Error("a cell runs over several rows")
            # The headings come again where two sheets were pasted together.
            if any(cells) and cells != titles:
                named = {column: cells[at] if at < len(cells) else "" for column, at in columns.items()}
                lines.append(Line(number, named, [cell for cell in cells[len(titles) :] if cell]))
            if len(lines) > limits.FIXTURES:
                raise TooLarge(f"{name} has more than the {limits.FIXTURES:,} fixtures that a server holds.")
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise BadRequest(f"{name}, line {number}: {error}. Look for a quotation mark left open.") from None
    return lines
