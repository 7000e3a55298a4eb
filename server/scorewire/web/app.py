"""The ASGI application: every path, and nothing between it and the server that a request must pass."""

import functools

from starlette.responses import Response
from starlette.routing import BaseRoute, Route, Router
from starlette.types import Receive, Scope, Send

from scorewire.errors import NotFound
from scorewire.node.node import Node
from scorewire.web import courts, openapi, operations, reads, session, tokens, updates, writes
from scorewire.web.access import Access
from scorewire.web.pages import PAGES, Files, drop_last_slash, refusal_for
from scorewire.web.routing import Call, Endpoint, Request, encode_json
from scorewire.web.sockets import SOCKETS


def create_app(node: Node, access: Access) -> Router:
    by_path: dict[str, dict[str, Call]] = {}
    for call in CALLS:
        by_path.setdefault(call.path, {})[call.method] = call
    routes: list[BaseRoute] = [Route(path, Endpoint(node, access, calls)) for path, calls in by_path.items()]
    routes += [Route(path, Files(page)) for path, page in PAGES.items()]
    routes += [Route(f"{path}/", drop_last_slash) for path in PAGES if path != "/"]
    routes.append(Route("/static/{name:path}", Files()))
    # Its own redirects would not know the path prefix of a proxy in front.
    return Router(routes, redirect_slashes=False, default=_not_found)


async def get_openapi(request: Request) -> Response:
    """This document."""
    return Response(_openapi_json(), media_type="application/json")


@functools.cache
def _openapi_json() -> bytes:
    return encode_json(openapi.document(CALLS, SOCKETS))


async def _not_found(scope: Scope, receive: Receive, send: Send) -> None:
    error = NotFound(f"There is nothing at {scope['path'][:200]!r}. /api/openapi.json lists the paths.")
    if scope["type"] == "http" and scope["path"].startswith("/ws/"):
        error = NotFound("Paths under /ws/ take only WebSockets. Have any proxy pass on the Upgrade header.")
    await refusal_for(scope, error)(scope, receive, send)


# Paths are tried in this order: the busiest first, and `…/events/last` before `…/events/{event}`.
CALLS = [
    *reads.CALLS,
    *writes.CALLS,
    *courts.CALLS,
    *updates.CALLS,
    *operations.CALLS,
    *tokens.CALLS,
    *session.CALLS,
    Call("GET", "/api/openapi.json", get_openapi, dict),
]
