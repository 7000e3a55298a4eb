"""From a handshake to its path in `sockets.py`: routing, access, the limit on connections, and refusals."""

import asyncio
import contextlib
from collections.abc import Coroutine
from functools import partial
from urllib.parse import unquote

import httptools
from starlette.types import Scope
from websockets.frames import CloseCode

from scorewire import messages
from scorewire.broadcast.frames import frame
from scorewire.calls import Problem
from scorewire.errors import BadRequest, NotFound, Unavailable
from scorewire.feed.text import read_text
from scorewire.node.node import Node
from scorewire.web.access import Access
from scorewire.web.handshake import VERSION, Handshake, rejection
from scorewire.web.inputs import court_in_path, match_id_in_path, parse_items, parse_query
from scorewire.web.paths import Paths
from scorewire.web.protocol import IngestConnection, Subscriber, WebSocket
from scorewire.web.rights import ANYBODY
from scorewire.web.routing import as_scorewire_error
from scorewire.web.sockets import SOCKETS, ItemsSocket, MatchSocket, Socket, StreamSocket, Visit
from scorewire.web.testing import DisturbedSubscriber


class Switchboard:
    def __init__(self, node: Node, access: Access) -> None:
        self._node = node
        self._access = access
        self._paths = Paths({kind.path: kind(node) for kind in SOCKETS})
        self._on_evicted = node.telemetry.evicted
        self.connections = node.connections
        self._tasks: set[asyncio.Task[None]] = set()
        """The connections' tasks. A subscriber has one only until it has joined its stream."""

    def connect(self, transport: asyncio.Transport, handshake: Handshake, early: bytes) -> None:
        """Take over a connection. `early` is whatever came after the handshake."""
        try:
            acceptance = handshake.acceptance()
            socket, scope = self._route(handshake)
            self.connections.require_room(protected=socket.right is not None)
        except Exception as error:
            WebSocket(transport, self.connections).refuse(_refusal(error))
            return
        connection: WebSocket
        if isinstance(socket, ItemsSocket):
            connection = IngestConnection(transport, self.connections)
            self._start(self._take_items(connection, acceptance, socket, scope))
        else:
            assert isinstance(socket, StreamSocket)
            connection = self._subscriber(transport, socket)
            self._start(self._subscribe(connection, acceptance, socket, scope))
        if early:
            connection.data_received(early)

    async def emptied(self, patience: float) -> None:
        """Wait for the connections to close and their work to end, and then cancel what is left."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(patience):
                while self.connections or self._tasks:
                    await asyncio.sleep(0.01)
        for task in self._tasks:
            task.cancel()

    def _route(self, handshake: Handshake) -> tuple[Socket, Scope]:
        try:
            url = httptools.parse_url(handshake.target)
        except httptools.HttpParserInvalidURLError:
            raise BadRequest("This is not a valid path. Is it percent-encoded?") from None
        path = unquote(url.path or b"/")
        socket, parameters = self._paths.find(path)
        if socket is None:
            raise NotFound(f"There is no WebSocket at {path[:200]!r}. /api/openapi.json lists the paths.")
        query = url.query or b""
        return socket, {"path_params": parameters, "query_string": query, "headers": handshake.headers}

    def _subscriber(self, transport: asyncio.Transport, socket: StreamSocket) -> Subscriber:
        if self._node.disturbances is not None and isinstance(socket, MatchSocket):
            return DisturbedSubscriber(transport, self.connections, self._on_evicted, self._node.disturbances)
        return Subscriber(transport, self.connections, self._on_evicted)

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _admit(self, connection: WebSocket, socket: Socket, scope: Scope) -> Visit:
        caller = ANYBODY
        if socket.right is not None:
            caller = await self._access.admit(dict(scope["headers"]), socket.right, scope["path_params"])
            await self._access.confirm(caller, socket.right, scope["path_params"])
            shut_out = partial(
                connection.close, CloseCode.POLICY_VIOLATION, "The token or session has ended."
            )
            connection.at_end(self._access.watch(caller, shut_out))
        query = parse_query(scope, socket.query) if socket.query else None
        return Visit(match_id_in_path(scope), court_in_path(scope), caller, query)

    async def _subscribe(
        self, connection: Subscriber, acceptance: bytes, socket: StreamSocket, scope: Scope
    ) -> None:
        try:
            visit = await self._admit(connection, socket, scope)
            # If the store is away, the last known state is served, marked stale.
            await self._node.journal.sync_if_available()
            connection.at_end(await socket.join(connection, visit))
        except Unavailable:
            connection.accept(acceptance)
            connection.close(CloseCode.TRY_AGAIN_LATER, "The store is out of reach.")
        except Exception as error:
            connection.refuse(_refusal(error))
        else:
            connection.accept(acceptance)

    async def _take_items(
        self, connection: IngestConnection, acceptance: bytes, socket: ItemsSocket, scope: Scope
    ) -> None:
        try:
            visit = await self._admit(connection, socket, scope)
            source = visit.caller.source(visit.query.source)
        except Exception as error:
            connection.refuse(_refusal(error))
        else:
            connection.accept(acceptance)
            answer = partial(self._answer, socket, source, visit)
            await connection.answer_each(answer, self._node.settings.heartbeat)

    async def _answer(self, socket: ItemsSocket, source: str | None, visit: Visit, message: bytes) -> bytes:
        try:
            # Again for each frame, since a court's token loses a match when the court moves on.
            self._access.require_in_reach(visit.caller, match=visit.match_id, court=visit.court)
            results = await socket.ingest(parse_items(read_text(message)), source, visit)
        except Exception as failure:
            error = as_scorewire_error(failure)
            return frame(messages.IngestError(Problem(error.code, error.message)))
        return frame(messages.IngestResults(tuple(results)))


def _refusal(error: Exception) -> bytes:
    return rejection(as_scorewire_error(error), (b"sec-websocket-version", VERSION))
