"""Writing to a terminal or a pipe. What came from a user or a feed stays text."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

import msgspec

from scorewire.model import Result, Verdict

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

# Control characters, line separators and direction overrides.
_COMMANDS_TO_A_TERMINAL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    return _COMMANDS_TO_A_TERMINAL.sub(lambda found: ascii(found[0])[1:-1], text)


def note(text: str) -> None:
    """A line for the person, apart from the output."""
    print(plain(text), file=sys.stderr)


def print_json(value: object) -> None:
    # All in ASCII, which leaves nothing that a terminal would obey or a pipe could misread.
    print(json.dumps(msgspec.to_builtins(value)), flush=True)


def print_table(headings: list[str], rows: Iterable[list[str]], if_empty: str = "", indent: str = "") -> None:
    """Each row on one line, for grep, and without the columns that are empty."""
    from rich.table import Table

    cells = [[plain(cell) for cell in row] for row in rows]
    if not cells and if_empty:
        note(if_empty)
    columns = [column for column in zip(headings, *cells, strict=True) if any(column[1:])]
    if not columns:
        return
    table, writer = Table.grid(padding=(0, 2)), console()
    for row in zip(*columns, strict=True):
        table.add_row(*row)
    for line in writer.render_lines(table, writer.options.update_width(sys.maxsize), pad=False):
        print(indent + "".join(segment.text for segment in line).rstrip())


def console(stderr: bool = False) -> "Console":
    """A console that reads nothing in a string as markup."""
    from rich.console import Console

    class PipeConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    return PipeConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def progress_bar(*, redirect_stdout: bool = True) -> "Progress":
    """A bar on standard error, which shows only in a terminal and is gone at the end."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    screen = console(stderr=True)
    return Progress(
        *(TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()),
        TimeElapsedColumn(),
        console=screen,
        transient=True,
        disable=not screen.is_terminal,
        redirect_stdout=redirect_stdout,
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def verdict_text(result: Result) -> str:
    if result.reason is None or result.reason.value == result.verdict.value:
        return result.verdict
    return f"{result.verdict}, {result.reason}"


def tally(verdicts: Counter[Verdict]) -> str:
    """Such as `30 items: 27 accepted, 1 duplicate, 2 rejected`."""
    order = dict.fromkeys([*Verdict, *verdicts])
    counts = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in order if verdicts[verdict])
    return counted(verdicts.total(), "item") + (f": {counts}" if counts else "")
