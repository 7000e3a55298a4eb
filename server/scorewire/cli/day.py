"""The commands for a day that goes wrong: moving a game, and delaying a court."""

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Unpack

import typer
from msgspec.structs import replace

from scorewire import limits
from scorewire.cli.asking import calls_server
from scorewire.cli.options import AsJson, ChangeOptions, MatchArgument, Timezone
from scorewire.cli.terminal import note, plain, print_json, print_table
from scorewire.cli.words import headline, state_text, summary, teams_text
from scorewire.match.fixtures import bookings
from scorewire.model import Match, Status

if TYPE_CHECKING:
    from scorewire.client import Client

_MOST_MINUTES = limits.ELAPSED_SECONDS // 60


@calls_server
async def move(
    client: "Client",
    match_id: MatchArgument,
    to: Annotated[
        str | None, typer.Option("--to", metavar="ID", help="If that has a game, the two change places.")
    ] = None,
    **common: Unpack[ChangeOptions],
) -> None:
    """Move a game to another match, with its plays and its feed.

    The match that it leaves is a fixture again. Without --to, the game becomes an unnamed match, if it has
    any play.

    Example:
      scorewire match move otters-herons --to owls-foxes
    """
    print(summary(await client.move(match_id, to, **common)))


@calls_server
async def list_(client: "Client", as_json: AsJson = False) -> None:
    """List the courts, with what is on each and what is next.

    Example:
      scorewire court list
    """
    courts = await client.courts()
    if as_json:
        print_json({"courts": courts})
        return
    rows = ([court.id, _brief(court.match), _brief(court.next)] for court in courts)
    print_table(["Court", "Now", "Next"], rows, "There is no court yet.")


@calls_server
async def delay(
    client: "Client",
    court: Annotated[str, typer.Argument(metavar="COURT", help="The court's id.")],
    minutes: Annotated[
        int, typer.Argument(metavar="MINUTES", min=1, max=_MOST_MINUTES, help="How late it is running.")
    ],
    earlier: Annotated[bool, typer.Option("--earlier", help="Bring them forward instead.")] = False,
    timezone: Timezone = None,
    **common: Unpack[ChangeOptions],
) -> None:
    """Put back a court's fixtures that are due, and the rest of its day.

    Example:
      scorewire court delay c1 20
    """
    from scorewire.fixture_list.moments import read_zone

    zone, seconds = read_zone(timezone), 60 * (-minutes if earlier else minutes)
    moved = await client.delay_court(court, seconds, **common)
    for fixture in moved:
        print(summary(fixture, zone=zone))
    if not moved:
        note(f"No fixture with a time is due on {court}, so none was moved. `match edit --at` moves any one.")


async def warn_of_clashes(client: "Client", fixture: Match) -> Match:
    """Name the other fixtures that need its court, or one of its teams, at its time."""
    if (needs := bookings(fixture)) and (at := fixture.scheduled_at):
        async for other in client.matches(status=Status.SCHEDULED, since=at, until=at + timedelta(seconds=1)):
            if other.id != fixture.id and (shared := [needs[key] for key in bookings(other) if key in needs]):
                both = " and ".join(shared)
                note(plain(f"It clashes with {teams_text(other)} (match {other.id}): both have {both} then."))
    return fixture


def _brief(match: Match | None) -> str:
    return f"{headline(match)}: {state_text(replace(match, court=None))}" if match else ""
