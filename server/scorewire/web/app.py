"""The ASGI application: every path, and nothing between it and the server that a request must pass."""

import functools
from collections.abc import Awaitable

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from scorewire.errors import NotFound
from scorewire.node.node import Node
from scorewire.web import (
    competitions,
    courts,
    fixture_lists,
    openapi,
    operations,
    reads,
    recordings,
    session,
    testing,
    tokens,
    updates,
    writes,
)
from scorewire.web.access import Access
from scorewire.web.openings import Openings
from scorewire.web.pages import PAGES, Page, drop_last_slash, refusal_for, serve_file
from scorewire.web.paths import Paths
from scorewire.web.routing import Call, Endpoint, Request, encode_json
from scorewire.web.sockets import SOCKETS


def create_app(node: Node, access: Access) -> ASGIApp:
    by_path: dict[str, dict[str, Call]] = {}
    for call in CALLS:
        by_path.setdefault(call.path, {})[call.method] = call
    openings = Openings(node)
    served: dict[str, ASGIApp] = {path: Endpoint(node, access, calls) for path, calls in by_path.items()}
    served |= {f"{path}/": drop_last_slash for path in PAGES if path != "/"}
    served |= {path: Page(page, openings) for path, page in PAGES.items()}
    paths = Paths(served | {"/static/{name:path}": serve_file})

    def route(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        app, scope["path_params"] = paths.find(scope["path"])
        return (app or _not_found)(scope, receive, send)

    return route


async def get_openapi(request: Request) -> Response:
    """This document."""
    return Response(_openapi_json(), media_type="application/json")


@functools.cache
def _openapi_json() -> bytes:
    return encode_json(openapi.document(CALLS, SOCKETS))


async def _not_found(scope: Scope, receive: Receive, send: Send) -> None:
    error = NotFound(f"There is nothing at {scope['path'][:200]!r}. /api/openapi.json lists the paths.")
    if scope["path"].startswith("/ws/"):
        error = NotFound("Paths under /ws/ take only WebSockets. Have any proxy pass on the Upgrade header.")
    await refusal_for(scope, error)(scope, receive, send)


# Paths are tried in this order: `…/items`, the busiest, first, and `…/events/last` before `…/events/{event}`.
CALLS = [
    *reads.CALLS,
    *writes.CALLS,
    *courts.CALLS,
    *fixture_lists.CALLS,
    *competitions.CALLS,
    *updates.CALLS,
    *operations.CALLS,
    *tokens.CALLS,
    *session.CALLS,
    *recordings.CALLS,
    *testing.CALLS,
    Call("GET", "/api/openapi.json", get_openapi, dict),
]
