"""The calls on courts."""

from starlette.responses import Response

from scorewire import calls
from scorewire.errors import NotFound
from scorewire.match.key_values import CourtState
from scorewire.model import Court
from scorewire.web.bodies import ITEMS_EXAMPLE
from scorewire.web.inputs import parse_items
from scorewire.web.rights import Right
from scorewire.web.routing import Call, Request


async def ingest_on_court(request: Request) -> calls.Results:
    """Take items, game after game. A new game finishes the court's match, and starts a due fixture."""
    source = request.caller.source(request.query.source)
    items = parse_items(request.body, request.headers.get(b"content-type", b""))
    return calls.Results(await request.node.courts.ingest(request.court, items, source=source, by=request.by))


async def list_courts(request: Request) -> Response:
    """Every court, by its id."""
    await request.node.journal.sync()
    states = sorted(request.node.replica.values(CourtState), key=lambda state: state.id)
    return await request.long_list("courts", [await request.node.courts.view(state) for state in states])


async def get_court(request: Request) -> Court:
    """The match that is on or was on last, the next fixture, and those that are due."""
    return await request.node.courts.view(await _state(request))


async def delay_court(request: Request) -> calls.Board:
    """Move the timed fixtures that are due, and those after them up to a gap of 6 hours. Answers those."""
    body: calls.DelayBody = request.body
    await _state(request)
    delay = request.node.courts.delay
    return calls.Board(
        await delay(request.court, body.seconds, note=body.note, by=request.by, key=request.key)
    )


async def _state(request: Request) -> CourtState:
    await request.node.journal.sync()
    if (state := request.node.replica.court(request.court)) is None:
        raise NotFound(f"There is no court {request.court!r}. Give it a fixture, or send its first item.")
    return state


CALLS = [
    Call("POST", "/api/courts/{court}/items", ingest_on_court, calls.Results, Right.FEED,
         body=calls.ItemsBody, example=ITEMS_EXAMPLE, query=calls.IngestQuery, reads_text=True,
         refusals=[409]),
    Call("POST", "/api/courts/{court}/delay", delay_court, calls.Board, Right.OPERATE, body=calls.DelayBody,
         example='{"seconds": 1200}', takes_key=True, refusals=[409]),
    Call("GET", "/api/courts", list_courts, calls.Courts),
    Call("GET", "/api/courts/{court}", get_court, Court),
]  # fmt: skip
