"""Finding the rows of a fixture list in a CSV file or a workbook, as spreadsheets save them."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import islice
from typing import NamedTuple

from scorewire import limits
from scorewire.errors import BadRequest, TooLarge
from scorewire.fixture_list.headings import ADVICE, find_columns

TITLE_ROWS = 30
"""How far down the headings may stand."""
CELL_CHARACTERS = 400
"""What is read of a cell. It is more than any name may have, so a longer one is still refused."""
SEPARATORS = ",;\t|"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

NumberedRows = Iterable[tuple[int, list[str]]]


class Where(NamedTuple):
    """A line of a CSV file, or a row of a workbook's sheet."""

    number: int
    sheet: str = ""

    def __str__(self) -> str:
        return f"row {self.number} of {self.sheet}" if self.sheet else f"line {self.number}"


@dataclass(frozen=True)
class SheetRow:
    where: Where
    headings: dict[str, str]
    """What its sheet calls each column that it has, from left to right."""
    cells: dict[str, str]
    """The row's cells, by column. A line of a CSV file that ends early lacks the last ones."""
    surplus: list[str]
    """What stands beyond the last heading."""


class Contents(NamedTuple):
    rows: list[SheetRow]
    unread: list[str]
    """The headings of the other columns."""
    other_sheets: list[str]
    """The names of the sheets that hold no list."""


def read_sheets(data: bytes, name: str, sheet: str | None = None) -> Contents:
    """The rows of the file called `name`. Without a `sheet`, all of a workbook's visible ones are read."""
    contents, headings_found, has_headings = Contents([], [], []), list[str](), False
    is_workbook = data.startswith((_ZIP, _OLD_EXCEL))
    for title, rows in _workbook(data, name, sheet) if is_workbook else [("", _csv(data, name))]:
        numbered = iter(rows)
        for number, titles in islice(numbered, TITLE_ROWS):
            try:
                columns = find_columns(titles)
            except BadRequest as error:
                raise BadRequest(f"{name}, {Where(number, title)}: {error}") from None
            if columns:
                has_headings = True
                contents.unread.extend(t for at, t in enumerate(titles) if t and at not in columns.values())
                room = limits.FIXTURES + 1 - len(contents.rows)
                contents.rows.extend(islice(_under(titles, columns, numbered, title), room))
                break
            # For the message if none are found: the row with the most words probably has the headings.
            words = [cell for cell in titles if cell and not cell[0].isdigit()]
            headings_found = max(headings_found, words, key=len)
        else:
            contents.other_sheets.append(title)
        if len(contents.rows) > limits.FIXTURES:
            raise TooLarge(f"{name} has more than {limits.FIXTURES:,} rows, which is the limit. Split it.")
    if not has_headings:
        found = ", ".join(repr(title[:40]) for title in headings_found[:30])
        seen = f"Its headings seem to be {found}. {ADVICE}" if found else "It is empty."
        raise BadRequest(f"{name} has no row of headings with home and away. {seen}")
    if not contents.rows:
        raise BadRequest(f"{name} has its headings, but no fixture under them.")
    return contents


def _under(titles: list[str], columns: dict[str, int], rows: NumberedRows, sheet: str) -> Iterator[SheetRow]:
    headings = {column: titles[at] for column, at in columns.items()}
    for number, cells in rows:
        # The headings come again where two sheets were pasted together.
        if any(cells) and cells != titles:
            named = {column: cells[at] for column, at in columns.items() if at < len(cells)}
            yield SheetRow(Where(number, sheet), headings, named, list(filter(None, cells[len(titles) :])))


def _tidy(cells: Iterable[str]) -> list[str]:
    return [" ".join(cell[:CELL_CHARACTERS].split()) for cell in cells]


def _csv(data: bytes, name: str) -> NumberedRows:
    try:
        lines = io.StringIO(data.decode("utf-8-sig"), newline="").readlines()
    except UnicodeDecodeError as error:
        number = len(error.object[: error.end].splitlines())
        raise BadRequest(
            f'{name}, line {number}: this is not UTF-8 text. Save it as "CSV UTF-8", or as a workbook.'
        ) from None
    # Line by line down to the headings, since a title may leave a quotation mark open.
    for above, line in enumerate(lines[:TITLE_ROWS], 1):
        separator = max(SEPARATORS, key=lambda mark: len(_split(line, mark)))
        yield above, (titles := _split(line, separator))
        if find_columns(titles):
            break
    else:
        return
    reader, number = csv.reader(lines[above:], delimiter=separator, skipinitialspace=True), above + 1
    try:
        for row in reader:
            if any(separator in cell and re.search("[\r\n]", cell) for cell in row):
                raise csv.Error("a cell runs over several rows")
            if any(row):
                yield number, _tidy(row)
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise BadRequest(f"{name}, line {number}: {error}. Look for a quotation mark left open.") from None


def _split(line: str, separator: str) -> list[str]:
    return _tidy(next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), []))


def _workbook(data: bytes, name: str, wanted: str | None) -> Iterator[tuple[str, NumberedRows]]:
    from python_calamine import (
        CalamineError,
        CalamineWorkbook,
        MergedCellsNotSupported,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    try:
        if data.startswith(_ZIP):
            _require_unpacked_size(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        titles = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if wanted and not (titles := [s.name for s in sheets if s.name.lower() == wanted.lower()]):
            raise BadRequest(
                f"{name} has no sheet {wanted!r}, but {', '.join(repr(s.name) for s in sheets)}."
            )
        for title in titles:
            try:
                sheet = book.get_sheet_by_name(title, load_merged_cells=True)
                merged = sheet.merged_cell_ranges
            except MergedCellsNotSupported:  # An .ods file.
                sheet, merged = book.get_sheet_by_name(title, load_merged_cells=False), []
            last_row, last_column = sheet.end or (0, 0)
            if (last_row + 1) * (last_column + 1) > limits.SHEET_CELLS:
                raise TooLarge(
                    f"{name}: the sheet {title!r} spans over {limits.SHEET_CELLS:,} cells. "
                    "Name another `sheet`, or remove a cell far from the others."
                )
            rows = sheet.to_python(skip_empty_area=False)
            # A date that is merged down its day's rows holds for each of them.
            for (top, left), (bottom, _) in merged:
                for row in rows[top + 1 : bottom + 1]:
                    row[left : left + 1] = rows[top][left : left + 1]
            yield _tidy([title])[0], enumerate((_tidy(map(_text, row)) for row in rows), 1)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError) as error:
        raise BadRequest(
            f"{name} cannot be read as a workbook ({error}). Save the list alone, with no password."
        ) from None


def _require_unpacked_size(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist())
    if size > limits.WORKBOOK_BYTES:
        raise TooLarge(
            f"{name} unpacks to {size:,} bytes, and the limit is {limits.WORKBOOK_BYTES:,}. "
            "Save the fixtures' sheet alone."
        )


def _text(value: object) -> str:
    """A workbook's cell, as a CSV file would have it."""
    if isinstance(value, timedelta) and timedelta() <= value < timedelta(days=1):
        value = (datetime.min + value).time()
    if isinstance(value, datetime):
        value += timedelta(milliseconds=500)
        return f"{value.date()} {_text(value.time().replace(microsecond=0))}"
    if isinstance(value, time):
        # A time that a formula has summed may fall a millisecond short.
        value = datetime.combine(datetime.min, value) + timedelta(milliseconds=500)
        # With no leading zero, since whoever typed 1:30 may have meant the afternoon.
        return f"{value.hour}:{value:%M:%S}"
    if isinstance(value, float):
        if value.is_integer():
            return f"{value:.0f}"
        if value == round(value, 2):
            return f"{value:.2f}"  # A time that was typed as 14.30 has lost its last zero.
    return str(value)
