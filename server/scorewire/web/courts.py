"""The calls on courts."""

from scorewire import calls
from scorewire.errors import NotFound
from scorewire.journal.replica import Replica
from scorewire.match.key_values import CourtState
from scorewire.model import Court, Match
from scorewire.web.bodies import ITEMS_EXAMPLE
from scorewire.web.inputs import parse_items
from scorewire.web.rights import Right
from scorewire.web.routing import Call, Request


async def ingest_on_court(request: Request) -> calls.Results:
    """Take items, game after game. A new game finishes the court's match, and starts its next fixture."""
    source = request.caller.source(request.query.source)
    items = parse_items(request.body, request.headers.get(b"content-type", b""))
    return calls.Results(await request.node.courts.ingest(request.court, items, source=source, by=request.by))


async def list_courts(request: Request) -> calls.Courts:
    """Every court, by its id."""
    await request.node.journal.sync()
    replica = request.node.replica
    states = (record.input for record in replica.key_values.values())
    names = sorted(state.id for state in states if isinstance(state, CourtState))
    next_on = {fixture.court: fixture for fixture in reversed(replica.roster.fixtures())}
    return calls.Courts([Court(n, await _match_on(replica, n), next_on.get(n)) for n in names])


async def get_court(request: Request) -> Court:
    """The match that is on or was on last, and the next fixture."""
    await request.node.journal.sync()
    replica, court = request.node.replica, request.court
    if replica.court(court) is None:
        raise NotFound(f"There is no court {court!r}. Give it a fixture, or send its first item.")
    return Court(court, await _match_on(replica, court), replica.roster.next_fixture(court))


async def _match_on(replica: Replica, court: str) -> Match | None:
    return (await replica.court_ledger(court)).match


CALLS = [
    Call("POST", "/api/courts/{court}/items", ingest_on_court, calls.Results, Right.FEED,
         body=calls.ItemsBody, example=ITEMS_EXAMPLE, query=calls.IngestQuery, reads_text=True,
         refusals=[409]),
    Call("GET", "/api/courts", list_courts, calls.Courts),
    Call("GET", "/api/courts/{court}", get_court, Court),
]  # fmt: skip
