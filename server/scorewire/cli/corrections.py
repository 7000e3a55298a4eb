"""`scorewire play …` and `scorewire match split`: correcting what a match holds."""

from typing import TYPE_CHECKING, Annotated, Unpack

import typer

from scorewire.cli.asking import calls_server
from scorewire.cli.options import Amend, ChangeOptions, MatchArgument, read_match_time
from scorewire.cli.words import headline, summary, teams_text
from scorewire.errors import BadRequest
from scorewire.match.teams import team_key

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


@calls_server
async def add(
    client: "Client",
    match_id: MatchArgument,
    team: Annotated[str, typer.Argument(metavar="TEAM", help=TEAM)],
    points: Annotated[int, typer.Argument(metavar="[POINTS]", min=1, help="What it counts for.")] = 1,
    time: TimeOption = None,
    awaited: AwaitedOption = None,
    amend: Amend = False,
    **common: Unpack[ChangeOptions],
) -> None:
    """Add a goal or a basket.

    Examples:
      scorewire play add derby Sweden --time 45+3
      scorewire play add final home 2 --missed
    """
    elapsed, added = read_match_time(time)
    side = await _side(client, match_id, team)
    match = await client.add_play(
        match_id, side, points, elapsed=elapsed, added=added, awaited=awaited, amend=amend, **common
    )
    print(headline(match))


@calls_server
async def change(
    client: "Client",
    match_id: MatchArgument,
    play: PlayId,
    team: Annotated[str | None, typer.Option("--team", metavar="TEAM", help=TEAM)] = None,
    points: Annotated[int | None, typer.Option(metavar="N", min=1, help="What it counts for.")] = None,
    time: TimeOption = None,
    amend: Amend = False,
    **common: Unpack[ChangeOptions],
) -> None:
    """Change a play's team, points or time.

    Example:
      scorewire play change final 12 --points 2 --note "Foot on the line"
    """
    if team is None and points is None and time is None:
        raise BadRequest("Say what to change: --team, --points or --time.")
    elapsed, added = read_match_time(time)
    match = await client.change_play(
        match_id,
        play,
        team=None if team is None else await _side(client, match_id, team),
        points=points,
        elapsed=elapsed,
        added=added,
        amend=amend,
        **common,
    )
    print(headline(match))


@calls_server
async def strike(
    client: "Client",
    match_id: MatchArgument,
    play: PlayId,
    amend: Amend = False,
    **common: Unpack[ChangeOptions],
) -> None:
    """Take one play out.

    Example:
      scorewire play strike derby 3 --note Offside
    """
    print(headline(await client.strike_play(match_id, play, amend=amend, **common)))


@calls_server
async def undo(
    client: "Client",
    match_id: MatchArgument,
    of: Annotated[
        int | None, typer.Option(metavar="ENTRY", help="Its id, as `match history` prints it.")
    ] = None,
    amend: Amend = False,
    **common: Unpack[ChangeOptions],
) -> None:
    """Take back a correction or set score, by default the latest.

    Example:
      scorewire play undo derby
    """
    print(headline(await client.undo(match_id, of=of, amend=amend, **common)))


@calls_server
async def split(
    client: "Client",
    match_id: MatchArgument,
    new_id: Annotated[
        str | None, typer.Option("--into", metavar="ID", help="An id for the new match.")
    ] = None,
    teams: Annotated[tuple[str, str] | None, typer.Option(metavar="HOME AWAY", help="Its teams.")] = None,
    amend: Amend = False,
    **common: Unpack[ChangeOptions],
) -> None:
    """Make a match of another game's items that came to this one.

    Example:
      scorewire match split semi-1 --into semi-2 --teams Lynxes Bears
    """
    print(summary(await client.split(match_id, new_id=new_id, teams=teams, amend=amend, **common)))


async def _side(client: "Client", match_id: str, team: str) -> int:
    match = await client.match(match_id)
    # A team that is called "2" or "Away" is meant by its name.
    sides = SIDES | {team_key(name): side for side, name in enumerate(match.teams, 1)}
    if team_key(team) not in sides:
        raise BadRequest(f"{team!r} is not playing in {teams_text(match)}. Name one, or say home or away.")
    return sides[team_key(team)]
