"""The HTTP calls."""

import secrets
from datetime import UTC, datetime
from urllib.parse import urlencode

from msgspec.structs import asdict
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.responses import PlainTextResponse, Response

from scorewire import calls
from scorewire.errors import Unavailable
from scorewire.match.draft import no_such_match
from scorewire.match.inputs import Edit, Finish, Reopen, SetScore, Start
from scorewire.match.ledger import Ledger
from scorewire.match.roster import summary
from scorewire.match.teams import checked_teams
from scorewire.model import Match, Sport
from scorewire.web import downloads, session
from scorewire.web.inputs import ITEMS_EXAMPLE, checked_match_id, parse_items
from scorewire.web.routing import Call, Request

RECENT_ITEMS = 20


async def ingest(request: Request) -> calls.Results:
    """Take items, as text or JSON. The first that decodes starts a basketball match on an unknown id."""
    items = parse_items(request.body, request.headers.get(b"content-type", b""))
    return calls.Results(await request.node.writer.ingest(request.match_id, items))


async def start_match(request: Request) -> Match:
    """Start a match at 0-0."""
    body: calls.StartBody = request.body
    match_id = checked_match_id(body.id or secrets.token_hex(6))
    return await request.node.writer.command(match_id, Start(Sport(body.sport), checked_teams(*body.teams)))


async def name_teams(request: Request) -> Match:
    """Name the teams."""
    return await request.node.writer.command(request.match_id, Edit(checked_teams(*request.body.teams)))


async def set_score(request: Request) -> Match:
    """Set the absolute score, up or down."""
    body: calls.ScoreBody = request.body
    return await request.node.writer.command(
        request.match_id, SetScore(body.score, body.elapsed, if_seq=body.if_seq)
    )


async def finish_match(request: Request) -> Match:
    """Take the match off the board. Its history stays."""
    return await request.node.writer.command(request.match_id, Finish())


async def reopen_match(request: Request) -> Match:
    """Put the match back on the board. Items that came after the finish now count."""
    return await request.node.writer.command(request.match_id, Reopen())


async def get_match(request: Request) -> Match:
    """The match, live or finished."""
    return (await _started(request))[0]


async def list_events(request: Request) -> calls.Events:
    """The events, in match order."""
    timeline = (await _started(request))[1].timeline
    return calls.Events(timeline.events if request.query.last is None else timeline.last(request.query.last))


async def last_event(request: Request) -> calls.LastEvent:
    """The last event, if there is one."""
    events = (await _started(request))[1].timeline.events
    return calls.LastEvent(events[-1] if events else None)


async def download_events(request: Request) -> Response:
    """The events as a CSV file."""
    match, ledger = await _started(request)
    return _download(
        downloads.events_csv(match, ledger.timeline.events), "text/csv", f"{match.id}-events.csv"
    )


async def list_items(request: Request) -> calls.Items:
    """Everything received, in arrival order, with today's verdict and the score and seq first answered."""
    return calls.Items((await _known(request)).results[request.query.after :][: request.query.limit])


async def download_items(request: Request) -> Response:
    """The raw items, one a line, as a file that `scorewire clean` reads."""
    ledger = await _known(request)
    return _download(downloads.items_text(ledger.results), "text/plain", f"{ledger.id}-items.txt")


async def list_matches(request: Request) -> calls.MatchPage:
    """All matches, the latest started first, in pages."""
    query: calls.MatchesQuery = request.query
    matches = await request.node.journal.matches(query.status, query.sport, query.before, query.limit + 1)
    if len(matches) <= query.limit:
        return calls.MatchPage(matches, None)
    following = {name: value for name, value in asdict(query).items() if value is not None}
    following["before"] = matches[-2].start_order
    return calls.MatchPage(matches[:-1], f"/api/matches?{urlencode(following)}")


async def get_board(request: Request) -> calls.Board:
    """The live matches, by total score and then the later started first."""
    await request.node.journal.sync()
    return calls.Board(request.node.replica.roster.board(request.query.sport))


async def get_board_text(request: Request) -> Response:
    """The board as lines such as `1. Uruguay 6 - Italy 6`."""
    return PlainTextResponse(summary((await get_board(request)).matches))


async def list_anomalies(request: Request) -> calls.Anomalies:
    """The recent anomalies, oldest first."""
    await request.node.journal.sync()
    replica, match_id = request.node.replica, request.query.match
    return calls.Anomalies(list((replica if match_id is None else await replica.ledger(match_id)).anomalies))


async def list_feeds(request: Request) -> calls.Feeds:
    """How each live match's feed is doing. While the store is out of reach, as this node last knew."""
    node, now = request.node, datetime.now(UTC)
    await node.journal.sync_if_available()
    return calls.Feeds(
        [
            _health(ledger.match, ledger, now, viewers=len(node.streams.matches.get(ledger.id, ())))
            for ledger in await node.replica.ledgers(node.replica.roster.live.keys)
            if ledger.match
        ]
    )


async def liveness(request: Request) -> calls.Health:
    """Answers for as long as the process does."""
    return calls.Health()


async def readiness(request: Request) -> calls.Health:
    """Answers 200 while the store takes writes."""
    if not await request.node.journal.sync_if_available():
        raise Unavailable
    return calls.Health()


async def metrics(request: Request) -> Response:
    """This node's metrics, for Prometheus."""
    return Response(generate_latest(request.node.telemetry.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)


async def _known(request: Request) -> Ledger:
    """The ledger of an id that has records, if only invalid items, with every acknowledged write in it."""
    await request.node.journal.sync()
    ledger = await request.node.replica.ledger(request.match_id)
    if not ledger.index:
        raise no_such_match(ledger.id)
    return ledger


async def _started(request: Request) -> tuple[Match, Ledger]:
    ledger = await _known(request)
    if ledger.match is None:
        raise no_such_match(ledger.id)
    return ledger.match, ledger


def _download(content: bytes, media_type: str, name: str) -> Response:
    return Response(content, 200, {"content-disposition": f'attachment; filename="{name}"'}, media_type)


def _health(match: Match, ledger: Ledger, now: datetime, viewers: int) -> calls.FeedHealth:
    recent = ledger.results[-RECENT_ITEMS:]
    return calls.FeedHealth(
        match=match,
        items=len(ledger.results),
        idle=max(0, round((now - heard).total_seconds(), 1)) if (heard := ledger.last_item_at) else None,
        faulty=sum(result.reason is not None for result in recent) / max(1, len(recent)),
        kinds=ledger.kinds,
        silent=ledger.silent,
        viewers=viewers,
    )


MATCH = "/api/matches/{id}"
TEAMS = '"teams": ["Sweden", "Norway"]'

# Paths are tried in this order, so the busiest is first.
CALLS = [
    Call("POST", f"{MATCH}/items", ingest, calls.Results, protected=True, body=calls.ItemsBody,
         example=ITEMS_EXAMPLE, reads_text=True, refusals=[409]),
    Call("GET", f"{MATCH}/items", list_items, calls.Items, protected=True, query=calls.ItemsQuery),
    Call("GET", f"{MATCH}/items.txt", download_items, "text/plain", protected=True),
    Call("GET", f"{MATCH}/events", list_events, calls.Events, query=calls.EventsQuery),
    Call("GET", f"{MATCH}/events/last", last_event, calls.LastEvent),
    Call("GET", f"{MATCH}/events.csv", download_events, "text/csv"),
    Call("GET", MATCH, get_match, Match),
    Call("PATCH", MATCH, name_teams, Match, protected=True, body=calls.EditBody,
         example=f"{{{TEAMS}}}", refusals=[409]),
    Call("PUT", f"{MATCH}/score", set_score, Match, protected=True, body=calls.ScoreBody,
         example='{"score": [1, 0]}', refusals=[409]),
    Call("POST", f"{MATCH}/finish", finish_match, Match, protected=True, refusals=[409]),
    Call("POST", f"{MATCH}/reopen", reopen_match, Match, protected=True, refusals=[409, 413]),
    Call("POST", "/api/matches", start_match, Match, status=201, protected=True, body=calls.StartBody,
         example=f'{{"sport": "football", {TEAMS}}}', refusals=[409]),
    Call("GET", "/api/matches", list_matches, calls.MatchPage, query=calls.MatchesQuery),
    Call("GET", "/api/board", get_board, calls.Board, query=calls.BoardQuery),
    Call("GET", "/api/board.txt", get_board_text, "text/plain", query=calls.BoardQuery),
    Call("GET", "/api/anomalies", list_anomalies, calls.Anomalies, protected=True,
         query=calls.AnomaliesQuery),
    Call("GET", "/api/feeds", list_feeds, calls.Feeds, protected=True),
    *session.CALLS,
    Call("GET", "/healthz", liveness, calls.Health),
    Call("GET", "/readyz", readiness, calls.Health),
    Call("GET", "/metrics", metrics, "text/plain", protected=True),
]  # fmt: skip
