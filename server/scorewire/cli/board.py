"""`start`, `update`, `finish` and `board`: a scorer's commands, which know a match by its teams."""

import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from scorewire import limits
from scorewire.cli.options import DEFAULT_URL, Token, Url
from scorewire.cli.terminal import note, plain
from scorewire.errors import BadRequest
from scorewire.match.roster import Roster
from scorewire.match.teams import checked_teams
from scorewire.model import Match, Sport

if TYPE_CHECKING:
    from scorewire.client import Client

Answer = TypeVar("Answer")


def _sport(name: str) -> str:
    if name.lower() not in list(Sport):
        raise typer.BadParameter(f"{name!r} is not {' or '.join(Sport)}.")
    return name.lower()


Home = Annotated[str, typer.Argument(metavar="HOME", help="The home team.")]
Away = Annotated[str, typer.Argument(metavar="AWAY", help="The away team.")]
SportName = Annotated[
    str, typer.Option("--sport", metavar="SPORT", callback=_sport, help="football or basketball.")
]


def start(
    home: Home,
    away: Away,
    sport: SportName = "football",
    match_id: Annotated[
        str | None, typer.Option("--match", metavar="ID", help="Its id. By default the server makes one.")
    ] = None,
    url: Url = DEFAULT_URL,
    token: Token = None,
) -> None:
    """Start a match at 0-0.

    Example:
      scorewire start Sweden Norway
    """
    teams = checked_teams(home, away)
    match = _ask(url, token, lambda client: client.start(*teams, sport=sport, match_id=match_id))
    print(f"Started {_line(match)} (match {plain(match.id)})")


def update(
    home: Home,
    away: Away,
    home_score: Annotated[str, typer.Argument(metavar="HOME_SCORE", help="The home team's total.")],
    away_score: Annotated[str, typer.Argument(metavar="AWAY_SCORE", help="The away team's total.")],
    sport: SportName = "football",
    url: Url = DEFAULT_URL,
    token: Token = None,
) -> None:
    """Set the score of a live match, up or down.

    Example:
      scorewire update Sweden Norway 1 0
    """
    score = _total(home_score), _total(away_score)

    async def set_score(client: "Client") -> Match:
        return await client.set_score(await _live_id(client, sport, home, away), score)

    print(_line(_ask(url, token, set_score)))


def finish(
    home: Home, away: Away, sport: SportName = "football", url: Url = DEFAULT_URL, token: Token = None
) -> None:
    """Take a match off the board.

    Example:
      scorewire finish Sweden Norway
    """

    async def take_off(client: "Client") -> Match:
        return await client.finish(await _live_id(client, sport, home, away))

    print(f"Finished {_line(_ask(url, token, take_off))}")


def board(sport: SportName = "football", url: Url = DEFAULT_URL, token: Token = None) -> None:
    """Print one sport's live matches.

    The highest total comes first, and of equal totals the later started.

    Example:
      scorewire board --sport basketball
    """
    lines = _ask(url, token, lambda client: client.board_text(sport=sport)).splitlines()
    for line in lines:
        print(plain(line))
    if not lines and sys.stdout.isatty():
        note(f"No {sport} match is live.")


def _ask(url: str, token: str | None, call: Callable[["Client"], Awaitable[Answer]]) -> Answer:
    import asyncio

    from scorewire.client import Client

    async def session() -> Answer:
        async with Client(url, token=token) as client:
            return await call(client)

    return asyncio.run(session())


async def _live_id(client: "Client", sport: str, home: str, away: str) -> str:
    teams = checked_teams(home, away)
    return Roster(await client.board(sport=sport)).find(Sport(sport), teams).id


def _total(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and int(text) <= limits.SCORE):
        raise BadRequest(
            f"A score is the team's total, a whole number from 0 to {limits.SCORE}, not {text!r}."
        )
    return int(text)


def _line(match: Match) -> str:
    return plain(f"{match.teams[0]} {match.score[0]} - {match.teams[1]} {match.score[1]}")
