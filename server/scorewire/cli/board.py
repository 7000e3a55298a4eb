"""`start`, `update`, `finish` and `board`: a scorer's commands, which know a match by its teams or its id."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec import UNSET

from scorewire.cli import options
from scorewire.cli.asking import ask
from scorewire.cli.corrections import AwaitedOption
from scorewire.cli.finding import find_fixtures, find_match, named_teams
from scorewire.cli.options import (
    DEFAULT_URL,
    Amend,
    CourtOption,
    FormatText,
    KeyOption,
    NoteOption,
    SportOption,
    TokenOption,
    Url,
)
from scorewire.cli.terminal import counted, note, plain
from scorewire.cli.words import headline
from scorewire.errors import BadRequest
from scorewire.model import Ending, Match, Sport

if TYPE_CHECKING:
    from scorewire.client import Client

TeamNames = Annotated[
    list[str] | None, typer.Argument(metavar="[HOME AWAY]", help="The teams, the home team first.")
]
ById = Annotated[str | None, typer.Option("--match", metavar="ID", help="The match, in place of its teams.")]


def start(
    names: TeamNames = None,
    sport: SportOption = None,
    match_id: Annotated[
        str | None,
        typer.Option("--match", metavar="ID", help="A fixture, or the new match's id, which is else made."),
    ] = None,
    court: CourtOption = None,
    format_text: FormatText = None,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Start a match at 0-0.

    If the teams have a fixture, the earliest starts. A new match is football unless you give --sport.

    Examples:
      scorewire start Sweden Norway
      scorewire start --match semi-1
    """
    teams, format_ = named_teams(names, match_id), options.read_format(format_text)

    async def begin(client: "Client") -> Match:
        fixture_id = match_id or ""
        if teams:
            fixtures = [f for f in await find_fixtures(client, teams, sport) if match_id in (None, f.id)]
            if not fixtures:
                return await client.start(
                    *teams,
                    sport=sport or Sport.FOOTBALL,
                    match_id=match_id,
                    court=court,
                    format=format_,
                    idempotency_key=key,
                )
            fixture_id = fixtures[0].id
            if key is not None:
                raise BadRequest(f"With a key, name the fixture alone: start --match {fixture_id}")
        if court or format_:
            raise BadRequest(f"A fixture keeps its details. Change them with: match edit {fixture_id}")
        return await client.start_fixture(fixture_id, idempotency_key=key)

    match = ask(url, token, begin)
    print(f"Started {headline(match)} (match {plain(match.id)})")


def update(
    words: Annotated[
        list[str],
        typer.Argument(metavar="[HOME AWAY] HOME_SCORE AWAY_SCORE", help="The teams, and their totals."),
    ],
    sport: SportOption = None,
    match_id: ById = None,
    awaited: AwaitedOption = None,
    amend: Amend = False,
    why: NoteOption = None,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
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
    teams = named_teams(words[:-2], match_id, amend, key)
    score = options.read_total(words[-2]), options.read_total(words[-1])

    async def set_score(client: "Client") -> Match:
        found = await find_match(client, teams, sport, match_id)
        return await client.set_score(
            found, score, awaited=awaited, amend=amend, note=why, idempotency_key=key
        )

    print(headline(ask(url, token, set_score)))


def finish(
    names: TeamNames = None,
    sport: SportOption = None,
    match_id: ById = None,
    ending: Annotated[str | None, options.choice("--ending", list(Ending), "It may be a fixture's.")] = None,
    score: Annotated[str | None, typer.Option(metavar="3-0", help="The final score, if it differs.")] = None,
    shootout: Annotated[
        str | None, typer.Option(metavar="4-3", help="The penalties that decided it.")
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="DETAIL", help="With --amend: ending or shootout.")
    ] = None,
    amend: Amend = False,
    why: NoteOption = None,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Take a match off the board.

    Examples:
      scorewire finish Sweden Norway --shootout 4-3
      scorewire finish --match semi-1 --ending forfeit --score 20-0
    """
    teams = named_teams(names, match_id, amend, key)
    final, penalties = options.read_score(score), options.read_score(shootout)
    removed = [options.one_of(name, ["ending", "shootout"]) for name in remove or []]

    async def take_off(client: "Client") -> Match:
        found = await find_match(client, teams, sport, match_id, or_fixture=ending is not None)
        return await client.finish(
            found,
            ending=None if "ending" in removed else ending or UNSET,
            score=final,
            shootout=None if "shootout" in removed else penalties or UNSET,
            amend=amend,
            note=why,
            idempotency_key=key,
        )

    print(f"Finished {headline(ask(url, token, take_off))}")


def board(
    sport: SportOption = None,
    match_id: Annotated[str | None, typer.Option("--match", metavar="ID", help="Only this match.")] = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Print one sport's live matches.

    That is football unless you give --sport. The highest total comes first, and of equal totals the later
    started.

    Example:
      scorewire board --sport basketball
    """
    shown = sport or Sport.FOOTBALL
    # A script's output stays as it is: only a person is told what else there is.
    watched = sys.stdout.isatty() or sys.stderr.isatty()

    async def show(client: "Client") -> None:
        if match_id is not None:
            print(headline(await client.match(match_id)))
            return
        lines = (await client.board_text(sport=shown)).splitlines()
        for line in lines:
            print(plain(line))
        if watched and not lines:
            note(f"No {shown} match is live.")
        if watched and sport is None and (others := await client.board(sport=Sport.BASKETBALL)):
            note(f"--sport basketball shows {counted(len(others), 'live game')}.")

    ask(url, token, show)
