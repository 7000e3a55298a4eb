"""`fixtures`: enter a fixture list from a spreadsheet."""

import sys
from collections import Counter
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scorewire import limits
from scorewire.cli.asking import ask
from scorewire.cli.options import (
    DEFAULT_URL,
    AsJson,
    FormatText,
    Timezone,
    TokenOption,
    Url,
    choice,
    read_format,
)
from scorewire.cli.refusals import with_options
from scorewire.cli.terminal import counted, note, plain, print_json
from scorewire.cli.words import headline, moment_text
from scorewire.errors import BadRequest, TooLarge
from scorewire.model import Match, Sport

if TYPE_CHECKING:
    from scorewire.calls import EnteredList

PATIENCE = 6 * limits.LIST_SECONDS
"""Seconds to wait for the answer. The server takes one list at a time, so others may come first."""


def fixtures(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A CSV file or a workbook, or - for standard input.")
    ],
    competition: Annotated[
        str | None,
        typer.Option("--competition", metavar="ID", help="The competition that its matches are in."),
    ] = None,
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
        str | None, choice("--date-order", ["dmy", "mdy", "ymd"], "How to read a date such as 06/03/2027.")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option("--sheet", metavar="NAME", help="Read only this sheet of a workbook.")
    ] = None,
    if_unsure: Annotated[
        str | None,
        choice("--if-unsure", ["move", "add"], "For a row that may be a known fixture or a new one."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be done, and no more.")] = False,
    as_json: AsJson = False,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Enter or update fixtures and results from a spreadsheet.

    Its columns are home and away, and any of date, time, court, venue, group, round, number, result, sport
    and id. If any row is bad, nothing is entered. After an edit, run it again: it updates the fixtures, and
    leaves played matches alone.

    Example:
      scorewire fixtures weekend.csv --timezone Europe/Oslo --format 4x10 --competition spring-cup
    """
    from scorewire.fixture_list.moments import local_zone_name, read_zone

    name = "Standard input" if file == "-" else file
    zone, format_, data = read_zone(timezone), read_format(format_text), _read(file, name)
    try:
        entered = ask(
            url,
            token,
            lambda client: client.enter_fixtures(
                data,
                name=name[-limits.NAME_CHARACTERS :].encode(errors="replace").decode(),
                competition=competition,
                sport=sport,
                format=format_,
                timezone=timezone or local_zone_name(),
                date=day,
                date_order=order,
                sheet=sheet,
                if_unsure=if_unsure,
                dry_run=dry_run,
            ),
            timeout=PATIENCE,
        )
    except BadRequest as error:
        *bad_rows, last = error.message.split("\n")
        for line in bad_rows:
            note(f"scorewire: {with_options(line)}")
        error.args = (last,)
        raise
    if as_json:
        print_json(entered)
    else:
        _print(entered, zone, dry_run)


def _read(path: str, name: str) -> bytes:
    try:
        with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
            data = file.read(limits.LIST_BYTES + 1)
    except OSError as error:
        raise BadRequest(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > limits.LIST_BYTES:
        raise TooLarge(f"{name} is over {limits.LIST_BYTES:,} bytes, which is too much for a fixture list.")
    return data


def _print(entered: "EnteredList", zone: tzinfo, dry_run: bool) -> None:
    for row in entered.rows:
        if row.was is not None:
            print(plain(f"Updated {row.match.id}: {_text(row.match, zone)} (was {_text(row.was, zone)})"))
        elif row.action == "entered":
            print(plain(f"Entered {row.match.id}: {row.match.sport}, {_text(row.match, zone)}"))
    done = Counter(row.action.replace("played", "played or playing") for row in entered.rows)
    done += Counter(skipped=entered.skipped)
    counts = ", ".join(f"{number:,} {outcome}" for outcome, number in sorted(done.items()))
    print(f"{counted(done.total(), 'row')}: {counts}." + " This was a dry run." * dry_run, flush=True)
    for remark in [*(f"Warning: {warning}" for warning in entered.warnings), *entered.notes]:
        note(with_options(remark))


def _text(match: Match, zone: tzinfo) -> str:
    when = ""
    if at := match.scheduled_at:
        when = f"{at:%a %Y-%m-%d}" if match.date_only else f"{moment_text(at, zone)} {at.astimezone(zone):%Z}"
    words = [
        headline(match),
        when.rstrip(),
        "postponed" * match.postponed,
        match.court and f"court {match.court}",
    ]
    words += [match.group and ("group " * (len(match.group) < 3) + match.group)]
    words += [match.round and ("round " * match.round.isdecimal() + match.round)]
    words += [None if match.number is None else f"number {match.number}"]
    return ", ".join(filter(None, words))
