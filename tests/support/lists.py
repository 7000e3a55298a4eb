"""Fixture lists for tests: making a workbook, and reading a list with no server."""

import io
from datetime import UTC, datetime

import xlsxwriter

from scorewire.calls import FixtureListQuery
from scorewire.fixture_list.rows import read_list

NOW = datetime(2027, 2, 20, 12, tzinfo=UTC)


def options(**given):
    return FixtureListQuery(**{"timezone": "Europe/Oslo"} | given)


def read(text, **given):
    return read_list(text if isinstance(text, bytes) else text.encode(), options(**given), NOW)


def workbook(arrange=None, **sheets):
    """The bytes of an .xlsx file. `arrange` is given the workbook once its rows are written."""
    formats = {"date": "dd/mm/yyyy", "time": "h:mm", "datetime": "dd/mm/yyyy h:mm"}
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        styles = {kind: book.add_format({"num_format": text}) for kind, text in formats.items()}
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for y, row in enumerate(rows):
                for x, value in enumerate(row):
                    sheet.write(y, x, value, styles.get(type(value).__name__))
        if arrange:
            arrange(book)
    return file.getvalue()
