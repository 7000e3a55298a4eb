"""The calls on competitions, and the calendar."""

import asyncio
import importlib
from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace
from starlette.responses import Response

from scorewire import calls
from scorewire.competition.season import NO_GROUP, Season
from scorewire.errors import BadRequest, NotFound
from scorewire.journal.listing import MatchFilter, time_of
from scorewire.match.key_values import CompetitionSettings, competition_key
from scorewire.match.places import group_key
from scorewire.match.teams import checked_label, team_key
from scorewire.model import Competition, CompetitionEntry, Tiebreak
from scorewire.node.transactions import Transaction
from scorewire.web.inputs import checked_id
from scorewire.web.rights import Right
from scorewire.web.routing import Call, Request


async def list_competitions(request: Request) -> calls.Competitions:
    """Every competition, by its id."""
    node = request.node
    await node.journal.sync()
    being_played = node.seasons.being_played()
    entries = [
        CompetitionEntry(settings.id, settings.name or settings.id, settings.id in being_played)
        for settings in node.replica.values(CompetitionSettings)
    ]
    return calls.Competitions(sorted(entries, key=lambda entry: entry.id))


async def list_questions(request: Request) -> calls.Questions:
    """What keeps a place from being filled or a result from counting, until a person has dealt with it."""
    await request.node.journal.sync()
    return calls.Questions(await request.node.places.questions())


async def get_competition(request: Request) -> Competition:
    """The tables, in which live matches count as they stand, and the rules that they follow."""
    node, competition = request.node, checked_id(request.path["competition"], "competition")
    await node.journal.sync()
    if node.replica.value(competition_key(competition)) is None:
        raise NotFound(f"There is no competition {competition!r}. Name it in a match, or in a fixture list.")
    return (await node.seasons.get(competition)).competition()


async def edit_competition(request: Request) -> Competition:
    """Change the name, the points or the tie-breaks, or put teams in order that the rules leave level."""
    node, competition = request.node, checked_id(request.path["competition"], "competition")
    body: calls.CompetitionBody = request.body
    changes: dict[str, Any] = {name: value for name, value in asdict(body).items() if value is not UNSET}
    if not changes:
        raise BadRequest(f"There is nothing to change. Send any of {', '.join(asdict(body))}.")
    if isinstance(body.name, str):
        changes["name"] = checked_label(body.name, "competition's name")
    if isinstance(body.tiebreaks, tuple):
        changes["tiebreaks"] = tuple(map(Tiebreak, dict.fromkeys(body.tiebreaks)))
    if body.points and not body.points[0] >= body.points[1] >= body.points[2]:
        raise BadRequest("The points are [win, draw, loss], so none is more than the one before it.")

    async def decide(transaction: Transaction) -> None:
        await node.journal.sync()
        season = await node.seasons.get(competition)
        settings = transaction.competition(competition)
        if body.order is not UNSET:
            changes["order"] = _merged_order(season, settings, body.order) if body.order else {}
        transaction.put(competition_key(competition), replace(settings, **changes))

    async with node.transactions.lock(competition_key(competition)):
        await node.transactions.run(decide, request.by)
    await node.places.caught_up(competition)
    return (await node.seasons.get(competition)).competition()


def _merged_order(
    season: Season, settings: CompetitionSettings, given: dict[str, tuple[str, ...] | None]
) -> dict[str, tuple[str, ...]]:
    """The order with these teams put in. It keeps other groups' orders, and a group's for other teams."""
    order, tables = dict(settings.order), season.tables()
    for label, teams in given.items():
        key = NO_GROUP if NO_GROUP in tables else group_key(label)
        earlier = next((old for group, old in order.items() if group_key(group) == key), ())
        order = {group: old for group, old in order.items() if group_key(group) != key}
        if not teams:
            continue
        if key not in tables:
            known = ", ".join(table.name for table in tables.values()) or "none yet"
            raise BadRequest(f"{season.id} has no group {label[:100]!r}. Its groups: {known}.")
        group = season.group(key)
        names = {team_key(row.team): row.team for row in group.rows}
        if unknown := [team for team in teams if team_key(team) not in names]:
            raise BadRequest(f"{unknown[0][:100]!r} is not in {group.name or 'the table'}. Check its name.")
        if len(set(map(team_key, teams))) < max(2, len(teams)):
            raise BadRequest("An order names each of the teams that are level once, the highest first.")
        ordered = tuple(names[team_key(team)] for team in teams)
        # An order of other teams has settled another tie. One that shares a team is replaced.
        is_other_tie = set(map(team_key, earlier)).isdisjoint(map(team_key, teams))
        order[group.name] = ordered + earlier if is_other_tie else ordered
    return order


async def get_calendar(request: Request) -> Response:
    """A team's or a competition's matches, as a calendar to subscribe to."""
    node, query = request.node, request.query
    if not (query.team or query.competition):
        raise BadRequest("A calendar is a team's or a competition's. Give ?team=NAME or ?competition=ID.")
    # Only now, and on a thread: its library takes over a tenth of a second to import.
    await asyncio.to_thread(importlib.import_module, "scorewire.web.calendars")
    from scorewire.web.calendars import calendar_of, event_of

    def name_of(competition: str | None) -> str | None:
        return competition and (node.seasons.settings(competition).name or competition)

    matches = await node.journal.all_matches(
        MatchFilter(team=query.team or None, competition=query.competition)
    )
    matches = sorted((match for match in matches if not match.replay), key=time_of)
    events = await node.slicer.collect(event_of(match, name_of(match.competition)) for match in matches)
    title = " ".join(filter(None, (query.team, name_of(query.competition))))
    return Response(calendar_of(" ".join(title.split()), events), media_type="text/calendar")


COMPETITION = "/api/competitions/{competition}"

CALLS = [
    Call("GET", "/api/competitions", list_competitions, calls.Competitions),
    Call("GET", COMPETITION, get_competition, Competition),
    Call("PATCH", COMPETITION, edit_competition, Competition, Right.OPERATE, body=calls.CompetitionBody,
         example='{"name": "Spring Cup", "points": [3, 1, 0]}'),
    Call("GET", "/api/questions", list_questions, calls.Questions, Right.OPERATE),
    Call("GET", "/api/calendar.ics", get_calendar, "text/calendar", query=calls.CalendarQuery),
]  # fmt: skip
