"""`scorewire play …` and `scorewire match split`: correcting what a match holds."""

from typing import TYPE_CHECKING, Annotated

import typer

from scorewire.cli.asking import ask
from scorewire.cli.options import (
    DEFAULT_URL,
    Amend,
    KeyOption,
    MatchArgument,
    NoteOption,
    TokenOption,
    Url,
    read_match_time,
)
from scorewire.cli.words import headline, summary, teams_text
from scorewire.errors import BadRequest
from scorewire.match.teams import team_key
from scorewire.model import Match

if TYPE_CHECKING:
    from scorewire.client import Client

PlayId = Annotated[int, typer.Argument(metavar="PLAY", help="Its id, as `match show` prints it.")]
TimeOption = Annotated[
    str | None, typer.Option("--time", metavar="TIME", help="Minutes since the start: 67, 12:30 or 45+3.")
]
AwaitedOption = Annotated[
    bool | None,
    typer.Option("--awaited/--missed", help="The feed will still send added points, or has missed them."),
]
TEAM = "home, away, or the team's name."
SIDES = {"home": 1, "1": 1, "away": 2, "2": 2}


def add(
    match_id: MatchArgument,
    team: Annotated[str, typer.Argument(metavar="TEAM", help=TEAM)],
    points: Annotated[int, typer.Argument(metavar="[POINTS]", min=1, help="What it counts for.")] = 1,
    time: TimeOption = None,
    awaited: AwaitedOption = None,
    amend: Amend = False,
    why: NoteOption = None,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Add a goal or a basket.

    Examples:
      scorewire play add derby Sweden --time 45+3
      scorewire play add final home 2 --missed
    """
    elapsed, added = read_match_time(time)

    async def add_play(client: "Client") -> Match:
        side = await _side(client, match_id, team)
        return await client.add_play(
            match_id,
            side,
            points,
            elapsed=elapsed,
            added=added,
            awaited=awaited,
            amend=amend,
            note=why,
            idempotency_key=key,
        )

    print(headline(ask(url, token, add_play)))


def change(
    match_id: MatchArgument,
    play: PlayId,
    team: Annotated[str | None, typer.Option("--team", metavar="TEAM", help=TEAM)] = None,
    points: Annotated[int | None, typer.Option(metavar="N", min=1, help="What it counts for.")] = None,
    time: TimeOption = None,
    amend: Amend = False,
    why: NoteOption = None,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Change a play's team, points or time.

    Example:
      scorewire play change final 12 --points 2 --note "Foot on the line"
    """
    if team is None and points is None and time is None:
        raise BadRequest("Say what to change: --team, --points or --time.")
    elapsed, added = read_match_time(time)

    async def change_play(client: "Client") -> Match:
        return await client.change_play(
            match_id,
            play,
            team=None if team is None else await _side(client, match_id, team),
            points=points,
            elapsed=elapsed,
            added=added,
            amend=amend,
            note=why,
            idempotency_key=key,
        )

    print(headline(ask(url, token, change_play)))


def strike(
    match_id: MatchArgument,
    play: PlayId,
    amend: Amend = False,
    why: NoteOption = None,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Take one play out.

    Example:
      scorewire play strike derby 3 --note Offside
    """

    async def strike_play(client: "Client") -> Match:
        return await client.strike_play(match_id, play, amend=amend, note=why, idempotency_key=key)

    print(headline(ask(url, token, strike_play)))


def undo(
    match_id: MatchArgument,
    of: Annotated[
        int | None, typer.Option(metavar="ENTRY", help="Its id, as `match history` prints it.")
    ] = None,
    amend: Amend = False,
    why: NoteOption = None,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Take back a correction or set score, by default the latest.

    Example:
      scorewire play undo derby
    """

    async def take_back(client: "Client") -> Match:
        return await client.undo(match_id, of=of, amend=amend, note=why, idempotency_key=key)

    print(headline(ask(url, token, take_back)))


def split(
    match_id: MatchArgument,
    new_id: Annotated[str | None, typer.Option("--into", metavar="ID", help="Else one is made.")] = None,
    teams: Annotated[tuple[str, str] | None, typer.Option(metavar="HOME AWAY", help="Its teams.")] = None,
    amend: Amend = False,
    why: NoteOption = None,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Make a match of another game's items that came to this one.

    Example:
      scorewire match split semi-1 --into semi-2 --teams Lynxes Bears
    """

    async def split_off(client: "Client") -> Match:
        return await client.split(
            match_id, new_id=new_id, teams=teams, amend=amend, note=why, idempotency_key=key
        )

    print(summary(ask(url, token, split_off)))


async def _side(client: "Client", match_id: str, team: str) -> int:
    match = await client.match(match_id)
    # A team that is called "2" or "Away" is meant by its name.
    sides = SIDES | {team_key(name): side for side, name in enumerate(match.teams, 1)}
    if team_key(team) not in sides:
        raise BadRequest(f"{team!r} is not playing in {teams_text(match)}. Name one, or say home or away.")
    return sides[team_key(team)]
