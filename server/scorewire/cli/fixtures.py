"""`fixtures`: enter a fixture list from a spreadsheet."""

from typing import Annotated

import typer

from scorewire.cli.asking import ask
from scorewire.cli.options import DEFAULT_URL, FormatText, Timezone, TokenOption, Url, choice, read_format
from scorewire.model import Sport


def fixtures(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A CSV file, or - for standard input.")],
    timezone: Timezone = None,
    sport: Annotated[
        str | None,
        choice("--sport", list(Sport), "For rows that name none.  [default: basketball on a court]"),
    ] = None,
    format_text: FormatText = None,
    day: Annotated[
        str | None, typer.Option("--date", metavar="DATE", help="For rows that have only a time.")
    ] = None,
    order: Annotated[
        str | None, choice("--date-order", ["dmy", "mdy"], "How to read a date such as 06/03/2027.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be done, and no more.")] = False,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Enter or update a list of fixtures, from a spreadsheet.

    Its columns are home and away, and any of date, time, court, sport and id. If any row is bad, nothing is
    entered. After an edit, run it again: it updates the fixtures, and leaves played matches alone.

    Example:
      scorewire fixtures weekend.csv --timezone Europe/Oslo --format 4x10
    """
    from scorewire.cli.fixture_list.entering import Entering
    from scorewire.cli.fixture_list.rows import RowReader
    from scorewire.cli.fixture_list.table import read_table
    from scorewire.cli.moments import read_zone

    zone, format_ = read_zone(timezone), read_format(format_text)
    fixture_list = RowReader(read_table(file), zone, sport, day, order).read()
    ask(url, token, lambda client: Entering(client, fixture_list, zone, format_).run(dry_run))
