"""Files to download: events and results for a spreadsheet, and raw items for `scorewire clean`."""

from collections.abc import Iterable
from datetime import datetime
from urllib.parse import quote

from scorewire.feed.item import clock
from scorewire.feed.text import split_items
from scorewire.model import Event, Match, Result
from scorewire.web.spreadsheet import BYTE_ORDER_MARK, KEEP_AS_TEXT, csv_line

_EVENTS_HEAD = ["id", "elapsed", "clock", "team", "name", "points", "total1", "total2", "origin"]
_RESULTS_HEAD = "id finished_at sport court home away score1 score2 shootout1 shootout2 ending confirmed"
RESULTS_HEAD = (BYTE_ORDER_MARK + csv_line(_RESULTS_HEAD.split())).encode()


def events_csv(match: Match, events: Iterable[Event]) -> bytes:
    rows = ([e.id, *_time(e), e.team, match.teams[e.team - 1], e.points, *e.score, e.origin] for e in events)
    return (BYTE_ORDER_MARK + csv_line(_EVENTS_HEAD) + "".join(map(csv_line, rows))).encode()


def result_line(finished_at: datetime, match: Match) -> bytes:
    # A result from a fixture list was stored long after its match.
    where = [match.id, f"{match.finished_at or finished_at:%Y-%m-%dT%H:%M:%SZ}", match.sport, match.court]
    how = [*(match.shootout or (None, None)), match.ending, "yes" if match.confirmed else "no"]
    return csv_line([*where, *match.teams, *match.score, *how]).encode()


def item_line(result: Result) -> bytes:
    """An item as a line that reads back as one item, even if it came as JSON, blank or with separators."""
    item = result.item
    if not (item.isprintable() and list(split_items(item)) == [item]):
        item = f"<{quote(item, safe='')}>"
    return f"{item}\n".encode()


def _time(event: Event) -> tuple[int | None, str | None]:
    if event.untimed:
        return None, None
    return event.elapsed, KEEP_AS_TEXT + clock(event.elapsed) + (
        f" +{clock(event.added)}" if event.added else ""
    )
