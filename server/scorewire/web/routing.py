"""A call's description, from which come both its handling and its entry in the OpenAPI document."""

import logging
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from scorewire.calls import Problem, Refusal
from scorewire.errors import BadRequest, ScorewireError, Unauthorized, Unavailable
from scorewire.feed.text import read_text
from scorewire.match.ledger import Ledger
from scorewire.match.lifecycle import no_such_match
from scorewire.match.record import Key
from scorewire.model import Match
from scorewire.node.node import Node
from scorewire.web.access import Access
from scorewire.web.bodies import parse_json
from scorewire.web.inputs import court_in_path, match_id_in_path, parse_query, read_body
from scorewire.web.keys import key_of
from scorewire.web.origins import Headers, headers_of
from scorewire.web.rights import ANYBODY, Principal, Right

log = logging.getLogger("scorewire")

encode_json = msgspec.json.Encoder().encode

COMMON_HEADERS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]
ANY_SITE = (b"access-control-allow-origin", b"*")
MATCH = "/api/matches/{id}"
_PREFIX = re.compile(r"(/[\w.~%-]+)+")
STORE_FAILED = "The store has failed. Try again in a moment; the server's log has the cause."


class MethodNotAllowed(BadRequest):
    status = 405


@dataclass(slots=True)
class Request:
    """What a handler is given: all of it checked, and `query` and `body` of the types that its call names."""

    node: Node
    access: Access
    headers: Headers
    path: Mapping[str, str]
    """The path's parameters. Those below are checked, and empty where the path has none."""
    match_id: str
    court: str
    caller: Principal
    query: Any
    body: Any
    key: Key | None

    @property
    def by(self) -> str:
        return self.caller.name

    @property
    def prefix(self) -> str:
        """The path under which a proxy serves us, if it says so."""
        prefix = self.headers.get(b"x-forwarded-prefix", b"").decode("latin-1").rstrip("/")
        return prefix if _PREFIX.fullmatch(prefix) else ""

    async def ledger(self) -> Ledger:
        """The ledger of the path's id, with every acknowledged write. It may hold only invalid items."""
        await self.node.journal.sync()
        ledger = await self.node.replica.ledger(self.match_id)
        if not ledger.index or ledger.deleted:
            raise no_such_match(ledger.id, ledger.phase)
        return ledger

    async def match(self) -> tuple[Match, Ledger]:
        ledger = await self.ledger()
        if ledger.match is None:
            raise no_such_match(ledger.id)
        return ledger.match, ledger

    async def long_list(self, name: str, values: Iterable[msgspec.Struct]) -> Response:
        """`{name: values}`, made in slices, so that no length holds up the event loop."""
        encoded = await self.node.slicer.collect(map(encode_json, values))
        return Response(b'{"%b":[%b]}' % (name.encode(), b",".join(encoded)), media_type="application/json")


@dataclass(frozen=True)
class Call:
    """One HTTP call: its path, its types and its handler, whose docstring is the call's summary."""

    method: str
    path: str
    handler: Callable[[Request], Awaitable[msgspec.Struct | Response]]
    answer: type | str
    """The type of its JSON, or else its media type."""
    right: Right | None = None
    """What a caller needs. None: the call is public."""
    status: int = 200
    query: type | None = None
    body: type | None = None
    example: str = ""
    """A body, shown in the document and to whoever sends a bad one."""
    reads_text: bool = False
    """The handler gets the body as text, since it may be other than the JSON of `body`."""
    file_bytes: int = 0
    """If set, the body is a file of at most this size, which the handler gets as it came."""
    takes_key: bool = False
    """It honours an Idempotency-Key."""
    streams: bool = False
    """It answers with server-sent events to a caller that accepts them."""
    refusals: Sequence[int] = ()
    """The statuses that do not follow from the fields above."""

    @cached_property
    def open_to_other_sites(self) -> bool:
        return self.method == "GET" and self.right is None and self.path != "/api/session"


class JsonResponse(Response):
    """A JSON answer. Nearly every answer is one, so it skips the general way of working out the headers."""

    background = None

    def __init__(self, value: msgspec.Struct, status: int = 200) -> None:
        self.status_code, self.body = status, encode_json(value)
        self.raw_headers = [
            (b"content-length", b"%d" % len(self.body)),
            (b"content-type", b"application/json"),
        ]


def refusal(error: ScorewireError) -> Response:
    response = JsonResponse(Refusal(Problem(error.code, error.message, error.field)), error.status)
    if isinstance(error, Unauthorized):
        response.headers["www-authenticate"] = "Bearer"
    elif error.status == 503:
        response.headers["retry-after"] = "1"
    return response


def as_scorewire_error(error: Exception) -> ScorewireError:
    if isinstance(error, ScorewireError):
        return error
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
                if isinstance(answer, Match) and answer.competition and answer.finished_at and call.right:
                    # So that whoever enters a result finds its places filled.
                    await self._node.places.caught_up(answer.competition)
                response = answer if isinstance(answer, Response) else JsonResponse(answer, call.status)
            except Unavailable as error:
                # The cause may name the store's address, which is not for the public.
                response = refusal(error if call.right else Unavailable(STORE_FAILED))
            except Exception as error:
                response = refusal(as_scorewire_error(error))
            if call.open_to_other_sites:
                response.raw_headers.append(ANY_SITE)
        response.raw_headers += COMMON_HEADERS
        await response(scope, receive, send)

    async def _request(self, call: Call, scope: Scope, receive: Receive) -> Request:
        headers = headers_of(scope)
        path, caller = scope["path_params"], ANYBODY
        if call.right is not None:
            caller = await self._access.admit(headers, call.right, path)
        match_id, court = match_id_in_path(scope), court_in_path(scope)
        query = parse_query(scope, call.query) if call.query else None
        data = b""
        body: object = None
        if call.file_bytes:
            body = data = await read_body(scope, headers, receive, call.file_bytes)
        elif call.body is not None:
            data = await read_body(scope, headers, receive)
            text = read_text(data) if call.reads_text else _strictly(data)
            body = text if call.reads_text else parse_json(text.strip() or "{}", call.body, call.example)
        if call.right is not None:
            await self._access.confirm(caller, call.right, path)
        key = key_of(scope, headers, caller.name, data) if call.takes_key else None
        return Request(self._node, self._access, headers, path, match_id, court, caller, query, body, key)


def _strictly(data: bytes) -> str:
    """A body as text. A stray byte is refused, since in a name it would be stored."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadRequest("The body is not UTF-8. Save or send it as UTF-8.") from None
