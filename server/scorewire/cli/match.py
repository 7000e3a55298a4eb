"""`scorewire match …`: the commands that enter, edit, clock, reopen, confirm and delete a match."""

import sys
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Annotated, TypeVar, Unpack

import typer
from msgspec import UNSET, UnsetType

from scorewire.cli import options
from scorewire.cli.asking import ask, calls_server
from scorewire.cli.day import warn_of_clashes
from scorewire.cli.options import (
    DEFAULT_URL,
    ChangeOptions,
    CourtOption,
    FormatText,
    KeyOption,
    MatchArgument,
    SportOption,
    Timezone,
    TokenOption,
    Url,
)
from scorewire.cli.terminal import note, plain
from scorewire.cli.words import summary
from scorewire.errors import BadRequest
from scorewire.match.teams import checked_teams
from scorewire.model import Sport

if TYPE_CHECKING:
    from scorewire.client import Client

Detail = TypeVar("Detail")
At = Annotated[
    str | None, typer.Option("--at", metavar="WHEN", help='Such as "2027-03-06 14:00", or a date.')
]
Postponed = Annotated[
    bool | None, typer.Option("--postponed/--no-postponed", help="No court starts a postponed fixture.")
]
Pair = tuple[str, str] | None
ShortNames = Annotated[Pair, typer.Option(metavar="HOME AWAY", help="For narrow places, such as OTT HER.")]
Colors = Annotated[Pair, typer.Option(metavar="HOME AWAY", help='Such as "#c00" "#0057b7".')]
CompetitionOption = Annotated[
    str | None, typer.Option("--competition", metavar="ID", help="Its competition.")
]
GroupOption = Annotated[
    str | None, typer.Option("--group", metavar="NAME", help="The table that it counts in.")
]
RoundOption = Annotated[str | None, typer.Option("--round", metavar="NAME", help="Such as Semi-finals.")]
NumberOption = Annotated[
    int | None, typer.Option("--number", metavar="N", help='For places such as "Winner 49".')
]
KnockoutOption = Annotated[
    bool | None, typer.Option("--knockout/--no-knockout", help="It counts in no table.")
]
REMOVABLE = ["at", "court", "format", "short-names", "colors", "competition", "group", "round", "number"]


@calls_server
async def schedule(
    client: "Client",
    home: Annotated[str, typer.Argument(metavar="HOME", help="The home team.")],
    away: Annotated[str, typer.Argument(metavar="AWAY", help="The away team.")],
    at: At = None,
    timezone: Timezone = None,
    sport: SportOption = None,
    match_id: Annotated[str | None, typer.Option("--match", metavar="ID", help="An id for it.")] = None,
    court: CourtOption = None,
    format_text: FormatText = None,
    short_names: ShortNames = None,
    colors: Colors = None,
    competition: CompetitionOption = None,
    group: GroupOption = None,
    round_: RoundOption = None,
    number: NumberOption = None,
    knockout: KnockoutOption = None,
    postponed: Postponed = None,
    key: KeyOption = None,
) -> None:
    """Enter one fixture.

    It is football unless you give --sport. `scorewire fixtures` enters a whole list.

    Example:
      scorewire match schedule Sweden Norway --at "2027-03-06 14:00" --match semi-1
    """
    from scorewire.fixture_list.moments import read_zone

    zone = read_zone(timezone)
    teams, format_ = checked_teams(home, away), options.read_format(format_text)
    moment, date_only = _read_at(at, zone)
    fixture = await client.schedule(
        *teams,
        scheduled_at=moment,
        date_only=date_only,
        postponed=postponed,
        sport=sport or Sport.FOOTBALL,
        match_id=match_id,
        court=court,
        format=format_,
        short_names=short_names,
        colors=colors,
        competition=competition,
        group=group,
        round=round_,
        number=number,
        knockout=knockout,
        idempotency_key=key,
    )
    print(summary(await warn_of_clashes(client, fixture), zone=zone))


@calls_server
async def edit(
    client: "Client",
    match_id: MatchArgument,
    home: Annotated[str | None, typer.Option(metavar="NAME", help="The home team's name.")] = None,
    away: Annotated[str | None, typer.Option(metavar="NAME", help="The away team's name.")] = None,
    at: At = None,
    timezone: Timezone = None,
    sport: SportOption = None,
    court: CourtOption = None,
    format_text: FormatText = None,
    short_names: ShortNames = None,
    colors: Colors = None,
    competition: CompetitionOption = None,
    group: GroupOption = None,
    round_: RoundOption = None,
    number: NumberOption = None,
    knockout: KnockoutOption = None,
    postponed: Postponed = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="DETAIL", help=f"Any of {', '.join(REMOVABLE)}.")
    ] = None,
    **common: Unpack[ChangeOptions],
) -> None:
    """Change a match's names, time, court or format, or postpone a fixture.

    Example:
      scorewire match edit semi-1 --at "2027-03-06 15:30" --court c2
    """
    from scorewire.fixture_list.moments import read_zone

    removed = [options.one_of(name, REMOVABLE) for name in remove or []]
    given = {competition, group, round_, number, knockout, sport, postponed}
    if not removed and given | {home, away, at, court, format_text, short_names, colors} == {None}:
        raise BadRequest("Say what to change, such as --home, --at or --court.")
    zone, format_ = read_zone(timezone), options.read_format(format_text)
    moment, date_only = _read_at(at, zone)

    def detail(name: str, value: Detail | None) -> Detail | UnsetType | None:
        return value if value is not None or name in removed else UNSET

    match = await client.edit(
        match_id,
        teams=UNSET if home is None and away is None else (home, away),
        sport=sport or UNSET,
        scheduled_at=detail("at", moment),
        date_only=UNSET if date_only is None else date_only,
        postponed=UNSET if postponed is None else postponed,
        court=detail("court", court),
        format=detail("format", format_),
        short_names=detail("short-names", short_names),
        colors=detail("colors", colors),
        competition=detail("competition", competition),
        group=detail("group", group),
        round=detail("round", round_),
        number=detail("number", number),
        knockout=UNSET if knockout is None else knockout,
        **common,
    )
    print(summary(await warn_of_clashes(client, match), zone=zone))


@calls_server
async def clock(
    client: "Client",
    match_id: MatchArgument,
    action: Annotated[str, typer.Argument(metavar="start|stop", help="A stopped clock is a break.")],
    period: Annotated[int | None, typer.Option(metavar="N", help="Go to this period.")] = None,
    time: Annotated[str | None, typer.Option(metavar="MM:SS", help="Set the time since the start.")] = None,
    **common: Unpack[ChangeOptions],
) -> None:
    """Start or stop a match's clock.

    Example:
      scorewire match clock derby start --period 2
    """
    running = options.one_of(action, ["start", "stop"]) == "start"
    elapsed, added = options.read_match_time(time)
    if elapsed is not None:
        elapsed += added or 0
    match = await client.set_clock(match_id, running=running, period=period, elapsed=elapsed, **common)
    print(summary(match, match.clock.since if match.clock else None))


@calls_server
async def reopen(client: "Client", match_id: MatchArgument, **common: Unpack[ChangeOptions]) -> None:
    """Make a finished match live again.

    Example:
      scorewire match reopen derby
    """
    print(summary(await client.reopen(match_id, **common)))


@calls_server
async def confirm(client: "Client", match_id: MatchArgument, **common: Unpack[ChangeOptions]) -> None:
    """Sign a result off, so that nothing changes it.

    Example:
      scorewire match confirm derby
    """
    print(summary(await client.confirm(match_id, **common)))


@calls_server
async def unconfirm(client: "Client", match_id: MatchArgument, **common: Unpack[ChangeOptions]) -> None:
    """Lift a confirmation.

    Example:
      scorewire match unconfirm derby --note "Under appeal"
    """
    print(summary(await client.unconfirm(match_id, **common)))


def delete(
    match_id: MatchArgument,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask first. A script is never asked.")
    ] = False,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Remove a match and all its records, for good.

    Its id cannot be used again.

    Example:
      scorewire match delete test-1
    """
    if not yes and sys.stdin.isatty():
        match = ask(url, token, lambda client: client.match(match_id))
        print(f"{summary(match)}\nDelete it for good? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            note("Nothing was deleted.")
            raise typer.Exit(1)
    deleted = ask(url, token, lambda client: client.delete(match_id, idempotency_key=key))
    print(f"Deleted match {plain(deleted.id)}.")


def _read_at(text: str | None, zone: tzinfo) -> tuple[datetime | None, bool | None]:
    """The moment, and whether only its date was given."""
    from scorewire.fixture_list.moments import read_moment, split_time

    if text is None:
        return None, None
    return read_moment(text, zone).astimezone(zone), split_time(text)[1] is None
