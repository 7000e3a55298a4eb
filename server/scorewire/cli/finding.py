"""Finding the match that a person has named by its teams."""

from datetime import timedelta
from typing import TYPE_CHECKING

from scorewire.cli.words import teams_text
from scorewire.errors import BadRequest, NotFound, NotStarted
from scorewire.match.teams import checked_teams, team_key
from scorewire.model import Match, Sport, Status, Teams, fixture_order

if TYPE_CHECKING:
    from scorewire.client import Client

SAME_GAME = timedelta(hours=6)


def named_teams(
    names: list[str] | None, match_id: str | None, amend: bool = False, key: str | None = None
) -> Teams | None:
    """The teams, or None where the id stands in for them."""
    if match_id is None and (amend or key is not None):
        # Teams find only a live match, so a second run would find another, or none.
        option = "--amend" if amend else "--idempotency-key"
        raise BadRequest(f"{option} needs --match ID. `scorewire match list` shows the ids.")
    if not names and match_id is not None:
        return None
    if not names or len(names) != 2:
        raise BadRequest(
            'Give the home team and the away team, or --match ID. Quote a name with a space: "Real Madrid".'
        )
    return checked_teams(*names)


async def find_match(
    client: "Client", teams: Teams | None, sport: str | None, match_id: str | None, or_fixture: bool = False
) -> str:
    """The id of the live match of these teams. Where both sports have one, it is football's."""
    if match_id is not None:
        if teams and not _is_between(match := await client.match(match_id), teams):
            raise NotFound(f"Match {match_id} is {teams_text(match)}, not {' - '.join(teams)}.")
        return match_id
    assert teams is not None
    live = [match for match in await client.board(sport=sport) if not match.replay]
    found = [match for match in live if _is_between(match, teams)]
    if found := [match for match in found if match.sport == Sport.FOOTBALL] or found:
        return _the_only(found, f"{len(found)} live matches are still {' - '.join(teams)}")
    for match in live:
        if _is_between(match, (teams[1], teams[0])):
            raise NotFound(f"The home team comes first: the match is {teams_text(match)}.")
    if fixtures := await find_fixtures(client, teams, sport):
        if or_fixture:
            return _the_only(fixtures, f"{len(fixtures)} fixtures are {' - '.join(teams)}")
        raise NotStarted(f"{teams_text(fixtures[0])} is still a fixture. Start it first.")
    # The server's own finish gives way to a person, who may not know of it. An old one is another game.
    async for match in client.matches(status=Status.FINISHED, sport=sport, team=teams[0]):
        if match.replay:
            continue
        gives_way = match.auto_finished and not match.confirmed and _is_between(match, teams)
        if gives_way and match.finished_at and await client.time() - match.finished_at < SAME_GAME:
            return match.id
        break
    kind = f"{sport} match" if sport else "match"
    raise NotFound(f"No {kind} {' - '.join(teams)} is live. Check the names, or start it first.")


async def find_fixtures(client: "Client", teams: Teams, sport: str | None) -> list[Match]:
    """The fixtures between these teams, the earliest first."""
    fixtures = [m async for m in client.matches(status=Status.SCHEDULED, sport=sport) if not m.replay]
    return sorted((match for match in fixtures if _is_between(match, teams)), key=fixture_order)


def _is_between(match: Match, teams: Teams) -> bool:
    return list(map(team_key, match.teams)) == list(map(team_key, teams))


def _the_only(matches: list[Match], several: str) -> str:
    if len(matches) > 1:
        raise BadRequest(f"{several}. Choose with --match: {', '.join(match.id for match in matches[:10])}.")
    return matches[0].id
