"""The calls that change a match: items, and commands."""

import secrets
from datetime import UTC
from typing import Any

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict

from scorewire import calls
from scorewire.errors import BadRequest
from scorewire.match import inputs
from scorewire.match.teams import checked_label, checked_short_names, checked_teams
from scorewire.messages import Deleted
from scorewire.model import UNNAMED_SOURCE, Ending, Format, Match, Sport, Use
from scorewire.web.bodies import ITEMS_EXAMPLE
from scorewire.web.inputs import parse_items
from scorewire.web.rights import Right
from scorewire.web.routing import MATCH, Call, Request


async def ingest(request: Request) -> calls.Results:
    """Take items, as text or JSON. The first that decodes starts a basketball match on an unknown id."""
    source = request.caller.source(request.query.source)
    items = parse_items(request.body, request.headers.get(b"content-type", b""))
    writer = request.node.writer
    return calls.Results(
        await writer.ingest(request.match_id, items, source=source, by=request.by, key=request.key)
    )


async def start_match(request: Request) -> Match:
    """Start a match at 0-0, or enter a fixture."""
    body: calls.StartBody = request.body
    # With a key, the same call must lead to the same id.
    match_id = body.id or (request.key.id[:12] if request.key else secrets.token_hex(6))
    scheduled = body.status == "scheduled"
    if scheduled or body.competition or (body.court and request.caller.match):
        request.caller.require(Right.OPERATE)
    request.access.require_in_reach(request.caller, match=match_id)
    start = inputs.Start(Sport(body.sport), checked_teams(*body.teams), scheduled, **_details(body))
    return await request.node.writer.command(match_id, start, by=request.by, key=request.key)


async def start_fixture(request: Request) -> Match:
    """Start a fixture."""
    return await _command(request, inputs.Begin)


async def edit_match(request: Request) -> Match:
    """Change the teams' names, or details such as the time, the court, the format and the competition."""
    body: calls.EditBody = request.body
    changes = {"teams": body.teams, "sport": body.sport and Sport(body.sport), **_details(body)}
    if all(value is UNSET for value in changes.values()):
        raise BadRequest(f"There is nothing to change. Send any of {', '.join(changes)}.")
    return await _command(request, inputs.Edit, **changes)


async def set_score(request: Request) -> Match:
    """Set the absolute score, up or down."""
    body: calls.ScoreBody = request.body
    return await _command(
        request, inputs.SetScore, score=body.score, elapsed=body.elapsed, awaited=body.awaited
    )


async def set_clock(request: Request) -> Match:
    """Start, stop or set the clock. A stopped clock is a break, in which a feed is not silent."""
    body: calls.ClockBody = request.body
    fields = {"running": body.running, "period": body.period, "elapsed": body.elapsed}
    return await _command(request, inputs.SetClock, **fields, at=body.at and calls.in_utc(body.at))


async def add_play(request: Request) -> Match:
    """Add a play. The answer's `event` is its id."""
    return await _command(request, inputs.AddPlay, awaited=request.body.awaited, **_play(request.body))


async def change_play(request: Request) -> Match:
    """Change a play's team, points or time. It keeps its id."""
    changes = _play(request.body)
    if all(value is None for value in changes.values()):
        raise BadRequest(f"There is nothing to change. Send any of {', '.join(changes)}.")
    return await _command(request, inputs.ChangePlay, event=_event_id(request), **changes)


async def strike_play(request: Request) -> Match:
    """Strike a play, and no other."""
    return await _command(request, inputs.StrikePlay, event=_event_id(request))


async def undo(request: Request) -> Match:
    """Take back a set score or correction, by default the latest. A scorer undoes only their own."""
    return await _command(
        request, inputs.Undo, of=request.body.of, only_own=not request.caller.may(Right.OPERATE)
    )


async def finish_match(request: Request) -> Match:
    """Take the match off the board. Its history stays. With an `ending`, it may be a fixture."""
    body: calls.FinishBody = request.body
    ending = body.ending and Ending(body.ending)
    return await _command(request, inputs.Finish, ending=ending, shootout=body.shootout, score=body.score)


async def reopen_match(request: Request) -> Match:
    """Put the match back on the board. Items that came after the finish now count."""
    return await _command(request, inputs.Reopen)


async def confirm_match(request: Request) -> Match:
    """Sign a finished match's result off. From then on, nothing changes it."""
    return await _command(request, inputs.Confirm)


async def lift_confirmation(request: Request) -> Match:
    """Lift the confirmation."""
    return await _command(request, inputs.Unconfirm)


async def split_match(request: Request) -> Match:
    """Start a new match from the items that are held as another game's."""
    body: calls.SplitBody = request.body
    teams = body.teams and checked_teams(*body.teams)
    return await _command(request, inputs.Split, into=body.id or secrets.token_hex(6), teams=teams)


async def use_source(request: Request) -> Match:
    """Prefer or mute one of the match's sources, for the whole match so far, or take that back."""
    source = None if request.path["name"] == UNNAMED_SOURCE else request.path["name"][:100]
    return await _command(request, inputs.UseSource, source=source, use=Use(request.body.use))


async def move_game(request: Request) -> Match:
    """Move the game, with its plays, items and feed, to another match. If that has one, they swap."""
    return await _command(request, inputs.Move, to=request.body.to)


async def delete_match(request: Request) -> Deleted:
    """Remove the match and its records. Its id stays taken."""
    deletion = inputs.Delete(if_seq=request.query.if_seq)
    return await request.node.writer.delete(request.match_id, deletion, by=request.by, key=request.key)


async def _command(request: Request, kind: type[inputs.Command], **fields: Any) -> Match:
    given: calls.CommandBody | calls.CommandQuery = request.query if request.body is None else request.body
    if amend := getattr(request.query, "amend", False):
        request.caller.require(Right.OPERATE)
    command = kind(**fields, note=given.note or None, if_seq=given.if_seq, amend=amend)
    writer, seen_seq = request.node.writer, getattr(given, "seen_seq", None)
    return await writer.command(request.match_id, command, by=request.by, key=request.key, seen_seq=seen_seq)


def _details(body: calls.StartBody | calls.EditBody) -> dict[str, Any]:
    """A body's details, checked, as a command's fields. Those that are null or unset pass as they are."""
    moment = body.scheduled_at
    if moment and body.date_only:
        moment = moment.replace(tzinfo=UTC)  # The date as it was written, whatever its zone.
    return {
        "scheduled_at": moment and calls.in_utc(moment),
        "date_only": _flag(body.date_only),
        "postponed": _flag(body.postponed),
        "court": body.court,
        "format": body.format and Format(**asdict(body.format)),
        "short_names": body.short_names and checked_short_names(*body.short_names),
        "colors": body.colors,
        "competition": body.competition,
        "group": _label(body.group, "group's name"),
        "round": _label(body.round, "round's name"),
        "number": body.number,
        "knockout": _flag(body.knockout),
    }


def _flag(flag: bool | UnsetType | None) -> bool | UnsetType:
    return UNSET if flag is UNSET else bool(flag)


def _label(label: str | UnsetType | None, kind: str) -> str | UnsetType | None:
    return checked_label(label, kind) if isinstance(label, str) else label


def _play(body: calls.PlayBody | calls.PlayChangeBody) -> dict[str, int | None]:
    return {"team": body.team, "points": body.points, "elapsed": body.elapsed, "added": body.added}


def _event_id(request: Request) -> int:
    text = request.path["event"]
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise BadRequest(f"{text[:40]!r} is not an event's id, which is a whole number. …/events lists them.")
    return int(text)


def _write(
    method: str, path: str, handler: Any, right: Right, body: type | None, example: str, **more: Any
) -> Call:
    more.setdefault("answer", Match)
    return Call(
        method,
        path,
        handler,
        right=right,
        body=body,
        example=example,
        takes_key=True,
        refusals=[409, 413],
        **more,
    )


TEAMS = '"teams": ["Sweden", "Norway"]'
NOTE = '{"note": "As the referee ruled."}'
EVENT = f"{MATCH}/events/{{event}}"
SCORE, OPERATE, AMEND = Right.SCORE, Right.OPERATE, calls.AmendQuery

CALLS = [
    _write("POST", f"{MATCH}/items", ingest, Right.FEED, calls.ItemsBody, ITEMS_EXAMPLE, answer=calls.Results,
           query=calls.IngestQuery, reads_text=True),
    _write("POST", "/api/matches", start_match, SCORE, calls.StartBody, f'{{"sport": "football", {TEAMS}}}',
           status=201),
    _write("POST", f"{MATCH}/start", start_fixture, SCORE, calls.CommandBody, NOTE),
    _write("PATCH", MATCH, edit_match, OPERATE, calls.EditBody, f"{{{TEAMS}}}"),
    _write("PUT", f"{MATCH}/score", set_score, SCORE, calls.ScoreBody, '{"score": [1, 0]}', query=AMEND),
    _write("PUT", f"{MATCH}/clock", set_clock, SCORE, calls.ClockBody, '{"running": true, "period": 1}'),
    _write("POST", f"{MATCH}/events", add_play, SCORE, calls.PlayBody, '{"team": 1}', query=AMEND),
    _write("PATCH", EVENT, change_play, SCORE, calls.PlayChangeBody, '{"points": 2}', query=AMEND),
    _write("DELETE", EVENT, strike_play, SCORE, None, "", query=calls.StrikeQuery),
    _write("POST", f"{MATCH}/undo", undo, SCORE, calls.UndoBody, NOTE, query=AMEND),
    _write("POST", f"{MATCH}/finish", finish_match, SCORE, calls.FinishBody, '{"ending": "forfeit"}',
           query=AMEND),
    _write("POST", f"{MATCH}/reopen", reopen_match, OPERATE, calls.CommandBody, NOTE),
    _write("POST", f"{MATCH}/confirm", confirm_match, OPERATE, calls.CommandBody, NOTE),
    _write("DELETE", f"{MATCH}/confirm", lift_confirmation, Right.ADMINISTER, None, "",
           query=calls.CommandQuery),
    _write("POST", f"{MATCH}/split", split_match, OPERATE, calls.SplitBody, '{"id": "next"}', status=201,
           query=AMEND),
    _write("PUT", f"{MATCH}/sources/{{name}}", use_source, OPERATE, calls.UseBody, '{"use": "prefer"}'),
    _write("POST", f"{MATCH}/move", move_game, OPERATE, calls.MoveBody, '{"to": "owls-foxes"}'),
    _write("DELETE", MATCH, delete_match, Right.ADMINISTER, None, "", answer=Deleted,
           query=calls.CommandQuery),
]  # fmt: skip
