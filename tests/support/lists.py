"""Fixture lists for tests: making a workbook, and reading a list with no server."""

import io
import zipfile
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


def open_document(rows):
    """The bytes of an .ods file whose one sheet has these rows of text."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    namespace = 'xmlns:{0}="urn:oasis:names:tc:opendocument:xmlns:{0}:1.0"'.format
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {namespace('manifest')}/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(map(namespace, ['office', 'table', 'text']))}>"
            f'<office:body><office:spreadsheet><table:table table:name="List">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()
