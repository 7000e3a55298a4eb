"""`report` and `results`: a period's suppliers, and its finished matches."""

import csv
import sys
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from scorewire.cli.asking import calls_server
from scorewire.cli.options import AsJson, Timezone
from scorewire.cli.terminal import counted, note, plain, print_json, print_table
from scorewire.errors import BadRequest
from scorewire.feed.item import clock
from scorewire.model import Reason

if TYPE_CHECKING:
    from scorewire.calls import SourceReport
    from scorewire.client import Client

Since = Annotated[
    str | None, typer.Option("--since", metavar="WHEN", help="From 7d or 12h ago, or from a date and time.")
]
Until = Annotated[str | None, typer.Option("--until", metavar="WHEN", help="Up to that time.")]
NO_NAME = "(no name)"


@calls_server
async def report(
    client: "Client",
    since: Since = None,
    until: Until = None,
    timezone: Timezone = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print one row for each source.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say how each supplier has done.

    Prints its items, missed plays, lag, faults by kind and silences, and its worst matches with examples.

    Example:
      scorewire report --since 7d --csv > week.csv
    """
    if as_csv and as_json:
        raise BadRequest("Give --csv or --json, not both.")
    start, end = _period(since, until, timezone)
    answer = await client.report(since=start, until=end)
    if as_json:
        print_json(answer)
    elif as_csv:
        _print_csv(answer.sources)
    elif not answer.sources:
        note("No item came in that time.")
    else:
        for number, source in enumerate(answer.sources):
            print(end="\n" if number else "")
            _print_source(source)


@calls_server
async def results(
    client: "Client", since: Since = None, until: Until = None, timezone: Timezone = None
) -> None:
    """Print the finished matches as CSV.

    Example:
      scorewire results --since 2d > results.csv
    """
    start, end = _period(since, until, timezone)
    text = await client.results_csv(since=start, until=end)
    if sys.stdout.isatty():
        print(*map(plain, text.splitlines()), sep="\n")
    else:
        # Without the byte order mark, Excel does not take it for UTF-8.
        sys.stdout.buffer.write(text.encode("utf-8-sig"))


def _period(
    since: str | None, until: str | None, timezone: str | None
) -> tuple[datetime | None, datetime | None]:
    from scorewire.fixture_list.moments import read_moment_or_span, read_zone

    zone = read_zone(timezone)
    start, end = (None if text is None else read_moment_or_span(text, zone) for text in (since, until))
    if start and end and start >= end:
        raise BadRequest(f"--since {since} is not before --until {until}.")
    return start, end


def _print_source(source: "SourceReport") -> None:
    matches = f"{source.matches:,} {'match' if source.matches == 1 else 'matches'}"
    items = counted(source.items, "item")
    if source.repeats:
        items += f" ({counted(source.repeats, 'harmless repeat')})"
    silences = counted(source.silences, "silence")
    length = f" ({clock(source.silent_seconds)} in all)" if source.silences else ""
    print(plain(f"{source.source or NO_NAME}: {matches}, {items}, {silences}{length}"))
    lag = source.lag and f", {source.lag.median:g} s behind the first source ({source.lag.p95:g} s at p95)"
    print(f"  {counted(source.missed, 'play')} missed{lag or ''}")
    by_count = sorted(source.faults.items(), key=lambda fault: -fault[1])
    rows = ([kind, f"{count:,}", f"{count / max(source.items, 1):.1%}"] for kind, count in by_count)
    print_table(["Fault", "Items", "Share"], rows, indent="  ")
    for worst in source.worst:
        share = f"{worst.faults:,} of {counted(worst.items, 'item')} faulty"
        print(plain(f"  {' - '.join(worst.teams)} (match {worst.match}): {share}"))
        for example in worst.examples:
            print(plain(f"    Item {example.n}: {example.message}"))


def _print_csv(sources: list["SourceReport"]) -> None:
    """Every kind has its column, so that one week's file lines up with the next."""
    kinds: list[Reason] = [kind for kind in Reason if kind not in (Reason.SILENT, Reason.OVERRULED)]
    kinds += sorted({kind for source in sources for kind in source.faults} - set(kinds))
    totals = ["matches", "items", "repeats", "silences", "silent_seconds"]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["source", *totals, "faults", *map(plain, kinds), "missed", "lag_median", "lag_p95"])
    for source in sources:
        # A source's name is letters, digits, _ and -: only a leading minus could be taken for a formula.
        name = f"'{source.source}" if (source.source or "").startswith("-") else source.source or ""
        faults = sum(source.faults.values()), *(source.faults.get(kind, 0) for kind in kinds)
        lag = (source.lag.median, source.lag.p95) if source.lag else (None, None)
        writer.writerow(
            [plain(name), *(getattr(source, total) for total in totals), *faults, source.missed, *lag]
        )
