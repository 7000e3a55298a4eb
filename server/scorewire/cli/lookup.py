"""`scorewire match list`, `show` and `history`: looking matches up."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from scorewire.cli import options
from scorewire.cli.asking import calls_server
from scorewire.cli.options import AsJson, MatchArgument, SportOption, Timezone
from scorewire.cli.terminal import note, print_json, print_table
from scorewire.cli.words import headline, moment_text, play_time, state_text, summary
from scorewire.model import Match, Status, fixture_order, score_text

if TYPE_CHECKING:
    from scorewire.client import Client


@calls_server
async def list_(
    client: "Client",
    status: Annotated[str | None, options.choice("--status", list(Status))] = None,
    sport: SportOption = None,
    court: Annotated[str | None, typer.Option(metavar="ID", help="Only those on this court.")] = None,
    competition: Annotated[
        str | None, typer.Option(metavar="ID", help="Only those of this competition.")
    ] = None,
    team: Annotated[str | None, typer.Option(metavar="NAME", help="Only those of this team.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="At most so many finished ones.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the live matches, the fixtures and the latest results.

    Example:
      scorewire match list --status scheduled --court c1
    """
    matches = []
    for wanted in [status] if status else [Status.LIVE, Status.SCHEDULED, Status.FINISHED]:
        found: list[Match] = []
        async for match in client.matches(status=wanted, sport=sport, competition=competition, team=team):
            if court not in (None, match.court):
                continue
            if wanted == Status.FINISHED and len(found) == limit:
                note(f"More than {limit:,} have finished. --limit shows more.")
                break
            found.append(match)
        matches += sorted(found, key=fixture_order) if wanted == Status.SCHEDULED else found
    if as_json:
        print_json({"matches": matches})
    else:
        now = await client.time()
        rows = ([match.id, match.sport, headline(match), state_text(match, now)] for match in matches)
        print_table(["Id", "Sport", "Match", "State"], rows, "No match was found.")


@calls_server
async def show(
    client: "Client",
    match_id: MatchArgument,
    at: Annotated[
        str | None,
        typer.Option(
            "--at",
            metavar="WHEN",
            help="As viewers had it then: 21:14:05, a date and time, or 10m for so long ago.",
        ),
    ] = None,
    timezone: Timezone = None,
    as_json: AsJson = False,
) -> None:
    """Print a match, and its plays with their ids.

    Example:
      scorewire match show derby --at "2027-03-06 21:14:05"
    """
    moment = zone = None
    if at is not None:
        from scorewire.fixture_list.moments import read_moment_or_span, read_zone

        zone = read_zone(timezone)
        try:
            moment = datetime.fromisoformat(at)  # This way keeps the fraction of a second.
            moment = moment.replace(tzinfo=moment.tzinfo or zone)
        except ValueError:
            moment = read_moment_or_span(at, zone)
    match, events = await client.match(match_id, at=moment), await client.events(match_id, at=moment)
    if as_json:
        print_json({"match": match, "events": events})
        return
    now = await client.time()
    if moment:
        now = min(moment, now)
        print(f"As shown at {now.astimezone(zone):%a %Y-%m-%d %H:%M:%S %Z}, in update {match.seq}:")
    print(summary(match, now, zone))
    rows = (
        [str(e.id), play_time(e), match.teams[e.team - 1], f"+{e.points}", score_text(e.score), e.origin]
        for e in events
    )
    print_table(["Play", "Time", "Team", "Points", "Score", "Origin"], rows)


@calls_server
async def history(client: "Client", match_id: MatchArgument, as_json: AsJson = False) -> None:
    """Print who did what to a match, oldest first.

    Example:
      scorewire match history derby
    """
    entries = await client.history(match_id)
    if as_json:
        print_json({"history": entries})
        return
    rows = (
        [
            str(e.id),
            moment_text(e.at),
            e.by or "",
            e.action,
            e.message,
            score_text(e.before),
            score_text(e.after),
            e.note or "",
        ]
        for e in entries
    )
    print_table(
        ["Entry", "When", "By", "Action", "What", "Before", "After", "Note"],
        rows,
        "No person has changed it.",
    )
