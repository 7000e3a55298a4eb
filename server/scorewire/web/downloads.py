"""A match as files: its events for a spreadsheet, and its raw items for `scorewire clean`."""

import csv
import io
from collections.abc import Iterable
from urllib.parse import quote

from scorewire.feed.item import clock
from scorewire.feed.text import split_items
from scorewire.model import Event, Match, Result

_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def events_csv(match: Match, events: Iterable[Event]) -> bytes:
    names = [f"'{name}" if name.startswith(_FORMULA_STARTS) else name for name in match.teams]
    text = io.StringIO()
    # With every text quoted, a spreadsheet that splits at semicolons cannot split a name into a formula.
    rows = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(["id", "elapsed", "clock", "team", "name", "points", "total1", "total2", "origin"])
    rows.writerows(
        [e.id, e.elapsed, clock(e.elapsed), e.team, names[e.team - 1], e.points, *e.score, e.origin.value]
        for e in events
    )
    # Without the byte order mark, Excel does not take it for UTF-8.
    return text.getvalue().encode("utf-8-sig")


def items_text(results: Iterable[Result]) -> bytes:
    return "".join(f"{_as_one_line(result.item)}\n" for result in results).encode()


def _as_one_line(item: str) -> str:
    """An invalid item that came as JSON may be blank or hold separators, yet must read back as one."""
    if item.isprintable() and list(split_items(item)) == [item]:
        return item
    return f"<{quote(item, safe='')}>"
