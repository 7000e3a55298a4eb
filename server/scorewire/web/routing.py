"""A call's description, from which come both its handling and its entry in the OpenAPI document."""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from scorewire.calls import Problem, Refusal
from scorewire.errors import BadRequest, NotFound, ScorewireError, Unauthorized, Unavailable
from scorewire.feed.text import read_text
from scorewire.node.node import Node
from scorewire.web.access import Access, Headers
from scorewire.web.inputs import match_id_in_path, parse_json, parse_query, read_body

log = logging.getLogger("scorewire")

encode_json = msgspec.json.Encoder().encode

COMMON_HEADERS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]
ANY_SITE = (b"access-control-allow-origin", b"*")
STORE_FAILED = "The store has failed. Try again in a moment; the server's log has the cause."


class MethodNotAllowed(BadRequest):
    status = 405


@dataclass(slots=True)
class Request:
    """What a handler is given: all of it checked, and `query` and `body` of the types that its call names."""

    node: Node
    access: Access
    headers: Headers
    match_id: str
    query: Any
    body: Any


@dataclass(frozen=True)
class Call:
    """The handler's docstring is the call's summary."""

    method: str
    path: str
    handler: Callable[[Request], Awaitable[msgspec.Struct | Response]]
    answer: type | str
    """The type of its JSON, or else its media type."""
    status: int = 200
    protected: bool = False
    query: type | None = None
    body: type | None = None
    example: str = ""
    """A body, shown in the document and to whoever sends a bad one."""
    reads_text: bool = False
    """The handler gets the body as text, since it may be other than the JSON of `body`."""
    refusals: Sequence[int] = ()
    """The statuses that do not follow from the fields above."""

    @property
    def open_to_other_sites(self) -> bool:
        return self.method == "GET" and not self.protected and self.path != "/api/session"


def json_response(value: msgspec.Struct, status: int = 200) -> Response:
    return Response(encode_json(value), status, media_type="application/json")


def refusal(error: ScorewireError) -> Response:
    response = json_response(Refusal(Problem(error.code, error.message)), error.status)
    if isinstance(error, Unauthorized):
        response.headers["www-authenticate"] = "Bearer"
    elif error.status == 503:
        response.headers["retry-after"] = "1"
    return response


def as_scorewire_error(error: Exception) -> ScorewireError:
    if isinstance(error, ScorewireError):
        return error
    if isinstance(error, HTTPException):
        if error.status_code == MethodNotAllowed.status:
            return MethodNotAllowed("A page or file takes GET and HEAD.")
        return NotFound("There is no such file.")
    log.error("A request failed unexpectedly", exc_info=error)
    return ScorewireError("The server failed; its log has the cause.")


class Endpoint:
    """The ASGI application of one path."""

    def __init__(self, node: Node, access: Access, calls: Mapping[str, Call]) -> None:
        self._node = node
        self._access = access
        self._calls = {**calls, "HEAD": calls["GET"]} if "GET" in calls else calls

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        call = self._calls.get(scope["method"])
        if call is None:
            allowed = ", ".join(self._calls)
            response = refusal(MethodNotAllowed(f"This path takes {allowed}, not {scope['method']}."))
            response.headers["allow"] = allowed
        else:
            try:
                answer = await call.handler(await self._request(call, scope, receive))
                response = answer if isinstance(answer, Response) else json_response(answer, call.status)
            except Unavailable as error:
                # The cause may name the store's address, which is not for the public.
                response = refusal(error if call.protected else Unavailable(STORE_FAILED))
            except Exception as error:
                response = refusal(as_scorewire_error(error))
            if call.open_to_other_sites:
                response.raw_headers.append(ANY_SITE)
        response.raw_headers += COMMON_HEADERS
        await response(scope, receive, send)

    async def _request(self, call: Call, scope: Scope, receive: Receive) -> Request:
        headers = dict(scope["headers"])
        if call.protected:
            self._access.require_operator(headers)
        match_id = match_id_in_path(scope)
        query = parse_query(scope, call.query) if call.query else None
        body: object = None
        if call.body is not None:
            data = await read_body(scope, headers, receive)
            body = (
                read_text(data) if call.reads_text else parse_json(_strictly(data), call.body, call.example)
            )
        return Request(self._node, self._access, headers, match_id, query, body)


def _strictly(data: bytes) -> str:
    """Unlike an item, a name with a stray byte would be stored, so it is refused."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadRequest("The body is not UTF-8. Save or send it as UTF-8.") from None
