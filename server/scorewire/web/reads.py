"""The calls that read matches: one, many, or the board."""

from datetime import UTC, datetime
from urllib.parse import urlencode

from msgspec import to_builtins
from msgspec.structs import replace
from starlette.responses import PlainTextResponse, Response

from scorewire import calls
from scorewire.journal.listing import MatchFilter
from scorewire.match.ledger import Ledger
from scorewire.match.roster import summary
from scorewire.model import Match
from scorewire.node import past
from scorewire.web import downloads
from scorewire.web.rights import Right
from scorewire.web.routing import MATCH, Call, Request
from scorewire.web.streaming import json_list, streamed


async def get_match(request: Request) -> Match:
    """The match: a fixture, live or finished. With `at`, as viewers had it then."""
    return (await _shown(request))[0]


async def list_events(request: Request) -> calls.Events:
    """The events, in match order. With `at`, as viewers had them then."""
    timeline = (await _shown(request))[1].updates.timeline
    return calls.Events(timeline.events if request.query.last is None else timeline.last(request.query.last))


async def last_event(request: Request) -> calls.LastEvent:
    """The last event, if there is one."""
    events = (await request.match())[1].updates.timeline.events
    return calls.LastEvent(events[-1] if events else None)


async def download_events(request: Request) -> Response:
    """The events as a CSV file."""
    match, ledger = await request.match()
    content = downloads.events_csv(match, ledger.updates.timeline.events)
    return _download(content, "text/csv", f"{match.id}-events.csv")


async def list_items(request: Request) -> Response:
    """Everything received, in arrival order, with today's verdict and the score and seq first answered."""
    results = (await request.ledger()).audit.results(request.query.after, request.query.limit)
    return streamed(request.node.slicer, json_list("items", results), "application/json")


async def download_items(request: Request) -> Response:
    """The raw items, one a line, as a file that `scorewire clean` reads."""
    ledger = await request.ledger()
    response = streamed(request.node.slicer, map(downloads.item_line, ledger.audit.results()), "text/plain")
    response.headers["content-disposition"] = f'attachment; filename="{ledger.id}-items.txt"'
    return response


async def get_log(request: Request) -> Response:
    """Items with their verdicts of the time, commands, alerts and updates, as one list in time order."""
    entries = await past.log_of(request.node, await request.ledger(), request.query)
    return await request.long_list("log", entries)


async def get_history(request: Request) -> Response:
    """Every command, oldest first, with who gave it."""
    return await request.long_list("history", iter((await request.match())[1].history))


async def get_activity(request: Request) -> Response:
    """The history without its notes, so that a scorer can see who else is scoring."""
    history, last = list((await request.match())[1].history), request.query.last
    entries = history[0 if last is None else max(0, len(history) - last) :]
    return await request.long_list("history", (replace(entry, note=None) for entry in entries))


async def list_matches(request: Request) -> calls.MatchPage:
    """The live and finished matches, or the fixtures, the latest started or entered first, in pages."""
    query: calls.MatchesQuery = request.query
    statuses = (query.status,) if query.status else ("live", "finished")
    wanted = MatchFilter(
        statuses=statuses,
        sport=query.sport,
        competition=query.competition,
        team=query.team,
        since=query.since,
        until=query.until,
    )
    matches = await request.node.journal.matches(wanted, query.before, query.limit + 1)
    if len(matches) <= query.limit:
        return calls.MatchPage(matches, None)
    following = {name: value for name, value in to_builtins(query).items() if value is not None}
    following["before"] = matches[-2].start_order
    return calls.MatchPage(matches[:-1], f"{request.prefix}/api/matches?{urlencode(following)}")


async def download_results(request: Request) -> Response:
    """The matches that finished in a period, earliest first, as a CSV file."""
    lines = [downloads.RESULTS_HEAD]
    async for page in request.node.journal.finished(request.query.since, request.query.until):
        played = (downloads.result_line(at, match) for at, match in page if not match.replay)
        lines += await request.node.slicer.collect(played)
    return _download(b"".join(lines), "text/csv", "results.csv")


async def get_board(request: Request) -> calls.Board:
    """The live matches, by total score and then the later started first."""
    await request.node.journal.sync()
    return calls.Board(request.node.replica.roster.board(request.query.sport))


async def get_board_text(request: Request) -> Response:
    """The board as lines such as `1. Uruguay 6 - Italy 6`."""
    return PlainTextResponse(summary((await get_board(request)).matches))


async def get_time(request: Request) -> calls.Time:
    """The server's time, by which a match's clock runs."""
    return calls.Time(datetime.now(UTC))


async def _shown(request: Request) -> tuple[Match, Ledger]:
    match, ledger = await request.match()
    if request.query.at is None:
        return match, ledger
    return await past.match_at(request.node, ledger, request.query.at)


def _download(content: bytes, media_type: str, name: str) -> Response:
    return Response(content, 200, {"content-disposition": f'attachment; filename="{name}"'}, media_type)


CALLS = [
    Call("GET", f"{MATCH}/items", list_items, calls.Items, Right.OPERATE, query=calls.ItemsQuery),
    Call("GET", f"{MATCH}/items.txt", download_items, "text/plain", Right.OPERATE),
    Call("GET", f"{MATCH}/events", list_events, calls.Events, query=calls.EventsQuery),
    Call("GET", f"{MATCH}/events/last", last_event, calls.LastEvent),
    Call("GET", f"{MATCH}/events.csv", download_events, "text/csv"),
    Call("GET", f"{MATCH}/history", get_history, calls.History, Right.OPERATE),
    Call("GET", f"{MATCH}/activity", get_activity, calls.History, Right.SCORE, query=calls.ActivityQuery),
    Call("GET", f"{MATCH}/log", get_log, calls.MatchLog, Right.OPERATE, query=calls.LogQuery),
    Call("GET", MATCH, get_match, Match, query=calls.MatchQuery),
    Call("GET", "/api/matches", list_matches, calls.MatchPage, query=calls.MatchesQuery),
    Call("GET", "/api/results.csv", download_results, "text/csv", query=calls.PeriodQuery),
    Call("GET", "/api/board", get_board, calls.Board, query=calls.BoardQuery),
    Call("GET", "/api/board.txt", get_board_text, "text/plain", query=calls.BoardQuery),
    Call("GET", "/api/time", get_time, calls.Time),
]
