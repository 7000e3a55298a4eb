"""CSV in which users' text stays text, whatever a spreadsheet takes for the separator."""

import csv
import io
import re
from collections.abc import Iterable

BYTE_ORDER_MARK = "\ufeff"
"""Begins each file, or Excel does not take it for UTF-8."""
KEEP_AS_TEXT = "\u00a0"
"""A no-break space. After it, Excel does not take 28:46 for hours, and a program's `strip` removes it."""

# Where semicolons or tabs separate, a cell starts after each of them, even inside our quotes.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;,\t\r\n]))(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


def csv_line(cells: Iterable[object]) -> str:
    """One line of CSV, in which None is an empty cell."""
    line = io.StringIO()
    guarded = (_FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell for cell in cells)
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(guarded)
    return line.getvalue()
