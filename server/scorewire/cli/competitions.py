"""`scorewire competition …`."""

from typing import TYPE_CHECKING, Annotated, get_args

import typer
from msgspec import UNSET

from scorewire.calls import TiebreakName
from scorewire.cli import options
from scorewire.cli.asking import calls_server
from scorewire.cli.options import AsJson
from scorewire.cli.terminal import plain, print_json, print_table
from scorewire.errors import BadRequest
from scorewire.model import Competition

if TYPE_CHECKING:
    from scorewire.client import Client

CompetitionArgument = Annotated[str, typer.Argument(metavar="ID", help="The competition.")]
TIEBREAKS = list(get_args(TiebreakName))
SETTINGS = ["name", "points", "tiebreaks", "order"]


@calls_server
async def list_(
    client: "Client",
    as_json: AsJson = False,
) -> None:
    """List the competitions.

    Example:
      scorewire competition list
    """
    entries = await client.competitions()
    if as_json:
        print_json({"competitions": entries})
        return
    rows = ([entry.id, entry.name, "being played" if entry.being_played else ""] for entry in entries)
    print_table(["Id", "Name", "State"], rows, "No match names a competition.")


@calls_server
async def table(
    client: "Client",
    competition: CompetitionArgument,
    as_json: AsJson = False,
) -> None:
    """Print the tables as they stand.

    Example:
      scorewire competition table cup
    """
    found = await client.competition(competition)
    if as_json:
        print_json(found)
    else:
        _print_tables(found)


@calls_server
async def edit(
    client: "Client",
    competition: CompetitionArgument,
    name: Annotated[
        str | None, typer.Option("--name", metavar="TEXT", help="What its page is called.")
    ] = None,
    points: Annotated[str | None, typer.Option(metavar="3,1,0", help="For a win, a draw and a loss.")] = None,
    tiebreaks: Annotated[
        str | None, typer.Option(metavar="A,B", help=f"In order, any of {', '.join(TIEBREAKS)}.")
    ] = None,
    reset: Annotated[
        list[str] | None, typer.Option(metavar="SETTING", help=f"Any of {', '.join(SETTINGS)}.")
    ] = None,
) -> None:
    """Change the name, the points or the tie-breaks.

    Example:
      scorewire competition edit cup --name "Spring Cup" --points 2,1,0
    """
    defaults = {options.one_of(setting, SETTINGS) for setting in reset or []}
    if not defaults and {name, points, tiebreaks} == {None}:
        raise BadRequest("Say what to change: --name, --points, --tiebreaks or --reset.")
    values = None if points is None else _read_points(points)
    criteria = None if tiebreaks is None else [str(options.one_of(w, TIEBREAKS)) for w in _words(tiebreaks)]
    edited = await client.edit_competition(
        competition,
        name=name if name is not None or "name" in defaults else UNSET,
        points=values if values or "points" in defaults else UNSET,
        tiebreaks=criteria if criteria is not None or "tiebreaks" in defaults else UNSET,
        order=None if "order" in defaults else UNSET,
    )
    _print_tables(edited)


@calls_server
async def questions(
    client: "Client",
    as_json: AsJson = False,
) -> None:
    """List what keeps places from being filled.

    Example:
      scorewire competition questions
    """
    asked = await client.questions()
    if as_json:
        print_json({"questions": asked})
        return
    rows = ([question.competition, question.match or "", question.message] for question in asked)
    print_table(["Competition", "Match", "What"], rows, "No place is waiting for a person.")


@calls_server
async def order(
    client: "Client",
    competition: CompetitionArgument,
    teams: Annotated[list[str], typer.Argument(metavar="TEAM...", help="The highest first.")],
    group: Annotated[str, typer.Option(metavar="NAME", help="Their group, where there are groups.")] = "",
) -> None:
    """Put teams in order that the rules leave level.

    Example:
      scorewire competition order cup Japan Senegal --group "Group H"
    """
    _print_tables(await client.edit_competition(competition, order={group: teams}))


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _read_points(text: str) -> tuple[int, int, int]:
    words = _words(text)
    if len(words) != 3 or not all(word.isdecimal() and len(word) < 10 for word in words):
        raise BadRequest(f"The points for a win, a draw and a loss are written as 3,1,0, not {text!r}.")
    return int(words[0]), int(words[1]), int(words[2])


def _print_tables(competition: Competition) -> None:
    print(plain(competition.name))
    for group in competition.groups:
        print()
        rows = (
            [str(row.position), row.team, *map(str, (row.played, row.won, row.drawn, row.lost)),
             f"{row.scored}:{row.conceded}", str(row.points)]
            for row in group.rows
        )  # fmt: skip
        print_table(["", plain(group.name) or "Team", "P", "W", "D", "L", "Score", "Pts"], rows)
