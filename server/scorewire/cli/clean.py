"""`clean`: repair a feed without a server."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from scorewire.cli.item_reader import ItemReader
from scorewire.cli.options import ItemsFile
from scorewire.cli.terminal import console, counted, plain, print_json, tally, verdict_text
from scorewire.feed.item import clock
from scorewire.model import Event, Origin, Result, Verdict, score_text

if TYPE_CHECKING:
    from rich.table import Table

VERDICT_STYLES = {Verdict.REPAIRED: "yellow", Verdict.REJECTED: "red", Verdict.INVALID: "red"}


def clean(
    file: ItemsFile,
    as_json: Annotated[bool, typer.Option("--json", help='Print {"events", "results"} instead.')] = False,
) -> None:
    """Repair a feed, and explain each repair.

    Prints the match's events, and then the faulty items with what was done about each. Needs no server.

    Example:
      scorewire clean game.txt
    """
    from scorewire.match.basketball import BasketballMatch

    match = BasketballMatch()
    with ItemReader(file) as source:
        for item in source.all_items():
            match.receive(item)
    events, results = match.events(), match.results()
    if as_json:
        print_json({"events": events, "results": results})
        return
    screen = console()
    if not screen.is_terminal:
        screen.width = 400  # A row stays one line, for grep.
    for table in _events_table(events), _repairs_table(results):
        if table.rows:
            with screen.capture() as drawn:
                screen.print(table)
            print(*map(str.rstrip, drawn.get().split("\n")), sep="\n")
    verdicts = Counter(result.verdict for result in results)
    print(f"{tally(verdicts)}.")
    print(f"{counted(len(events), 'event')}, ending {score_text(match.score)}.")


def _table(*numbers: str) -> "Table":
    from rich.table import Column, Table

    columns = (Column(name, justify="right", no_wrap=True) for name in numbers)
    return Table(*columns, box=None, pad_edge=False)


def _events_table(events: list[Event]) -> "Table":
    table = _table("Clock", "Team", "Points", "Score")
    table.add_column("Origin")
    for event in events:
        cells = clock(event.elapsed), str(event.team), f"+{event.points}", score_text(event.score)
        table.add_row(*cells, event.origin, style=None if event.origin is Origin.FEED else "yellow")
    return table


def _repairs_table(results: list[Result]) -> "Table":
    from rich.text import Text

    table = _table("n")
    table.add_column("Item", no_wrap=True, max_width=16)
    table.add_column("Verdict")
    table.add_column("Why", overflow="fold")
    for result in results:
        if result.reason is not None:
            verdict = Text(verdict_text(result), VERDICT_STYLES.get(result.verdict, ""))
            table.add_row(str(result.n), plain(result.item), verdict, plain(result.message))
    return table
