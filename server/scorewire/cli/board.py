"""`start`, `update`, `finish` and `board`: a scorer's commands, which know a match by its teams or its id."""

import sys
from typing import TYPE_CHECKING, Annotated, Unpack

import typer
from msgspec import UNSET

from scorewire.cli import options
from scorewire.cli.asking import calls_server
from scorewire.cli.corrections import AwaitedOption
from scorewire.cli.finding import find_fixtures, find_match, named_teams
from scorewire.cli.options import Amend, ChangeOptions, CourtOption, FormatText, KeyOption, SportOption
from scorewire.cli.terminal import counted, note, plain
from scorewire.cli.words import headline
from scorewire.errors import BadRequest
from scorewire.model import Ending, Sport

if TYPE_CHECKING:
    from scorewire.client import Client

TeamNames = Annotated[
    list[str] | None, typer.Argument(metavar="[HOME AWAY]", help="The teams, the home team first.")
]
ById = Annotated[str | None, typer.Option("--match", metavar="ID", help="The match, in place of its teams.")]


@calls_server
async def start(
    client: "Client",
    names: TeamNames = None,
    sport: SportOption = None,
    match_id: Annotated[
        str | None,
        typer.Option("--match", metavar="ID", help="A fixture's id, or one for the new match."),
    ] = None,
    court: CourtOption = None,
    format_text: FormatText = None,
    key: KeyOption = None,
) -> None:
    """Start a match at 0-0.

    If the teams have a fixture, the earliest starts. A new match is football unless you give --sport.

    Examples:
      scorewire start Sweden Norway
      scorewire start --match semi-1
    """
    teams, format_ = named_teams(names, match_id), options.read_format(format_text)
    fixture_id = match_id or ""
    if teams:
        fixtures = [f for f in await find_fixtures(client, teams, sport) if match_id in (None, f.id)]
        fixture_id = fixtures[0].id if fixtures else ""
    if teams and not fixture_id:
        match = await client.start(
            *teams,
            sport=sport or Sport.FOOTBALL,
            match_id=match_id,
            court=court,
            format=format_,
            idempotency_key=key,
        )
    elif teams and key is not None:
        raise BadRequest(f"With a key, name the fixture alone: start --match {fixture_id}")
    elif court or format_:
        raise BadRequest(f"A fixture keeps its details. Change them with: match edit {fixture_id}")
    else:
        match = await client.start_fixture(fixture_id, idempotency_key=key)
    print(f"Started {headline(match)} (match {plain(match.id)})")


@calls_server
async def update(
    client: "Client",
    words: Annotated[
        list[str],
        typer.Argument(metavar="[HOME AWAY] HOME_SCORE AWAY_SCORE", help="The teams, and their totals."),
    ],
    sport: SportOption = None,
    match_id: ById = None,
    awaited: AwaitedOption = None,
    amend: Amend = False,
    **common: Unpack[ChangeOptions],
) -> None:
    """Set a match's score, up or down.

    Examples:
      scorewire update Sweden Norway 1 0
      scorewire update --match derby 2 1 --amend --note "A goal was missed"
    """
    if len(words) != 4 and not (len(words) == 2 and match_id):
        raise BadRequest(
            f"Give two teams and two totals, as: update Sweden Norway 1 0; not {' '.join(words)!r}."
        )
    teams = named_teams(words[:-2], match_id, amend, common["idempotency_key"])
    score = options.read_total(words[-2]), options.read_total(words[-1])
    found = await find_match(client, teams, sport, match_id)
    print(headline(await client.set_score(found, score, awaited=awaited, amend=amend, **common)))


@calls_server
async def finish(
    client: "Client",
    names: TeamNames = None,
    sport: SportOption = None,
    match_id: ById = None,
    ending: Annotated[str | None, options.choice("--ending", list(Ending), "It also ends a fixture.")] = None,
    score: Annotated[str | None, typer.Option(metavar="3-0", help="The final score, if it differs.")] = None,
    shootout: Annotated[
        str | None, typer.Option(metavar="4-3", help="The penalties that decided it.")
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="DETAIL", help="With --amend: ending or shootout.")
    ] = None,
    amend: Amend = False,
    **common: Unpack[ChangeOptions],
) -> None:
    """Take a match off the board.

    Examples:
      scorewire finish Sweden Norway --shootout 4-3
      scorewire finish --match semi-1 --ending forfeit --score 20-0
    """
    teams = named_teams(names, match_id, amend, common["idempotency_key"])
    final, penalties = options.read_score(score), options.read_score(shootout)
    removed = [options.one_of(name, ["ending", "shootout"]) for name in remove or []]
    found = await find_match(client, teams, sport, match_id, or_fixture=ending is not None)
    match = await client.finish(
        found,
        ending=None if "ending" in removed else ending or UNSET,
        score=final,
        shootout=None if "shootout" in removed else penalties or UNSET,
        amend=amend,
        **common,
    )
    print(f"Finished {headline(match)}")


@calls_server
async def board(
    client: "Client",
    sport: SportOption = None,
    match_id: Annotated[str | None, typer.Option("--match", metavar="ID", help="Only this match.")] = None,
) -> None:
    """Print one sport's live matches.

    That is football unless you give --sport. The highest total comes first, and of equal totals the later
    started.

    Example:
      scorewire board --sport basketball
    """
    if match_id is not None:
        print(headline(await client.match(match_id)))
        return
    shown = sport or Sport.FOOTBALL
    lines = (await client.board_text(sport=shown)).splitlines()
    for line in lines:
        print(plain(line))
    # A script's output stays as it is: only a person is told what else there is.
    if sys.stdout.isatty() or sys.stderr.isatty():
        if not lines:
            note(f"No {shown} match is live.")
        if sport is None and (others := await client.board(sport=Sport.BASKETBALL)):
            note(f"--sport basketball shows {counted(len(others), 'live game')}.")
