"""From a handshake to its path in `sockets.py`: routing, access, the limit on connections, and refusals."""

import asyncio
import contextlib
from collections.abc import Coroutine
from functools import partial
from urllib.parse import unquote

import httptools
from starlette.routing import compile_path
from starlette.types import Scope
from websockets.frames import CloseCode

from scorewire import limits, messages
from scorewire.broadcast.frames import frame
from scorewire.calls import Problem
from scorewire.errors import BadRequest, NotFound, Unavailable
from scorewire.feed.text import read_text
from scorewire.node.node import Node
from scorewire.web.access import Access
from scorewire.web.handshake import VERSION, Handshake, rejection
from scorewire.web.inputs import match_id_in_path, parse_items, parse_query
from scorewire.web.protocol import Sender, Subscriber, WebSocket
from scorewire.web.routing import as_scorewire_error
from scorewire.web.sockets import SOCKETS, Ingest, Socket, Subscription, Visit


class Switchboard:
    def __init__(self, node: Node, access: Access) -> None:
        self._node = node
        self._access = access
        self._routes = [(compile_path(kind.path)[0], kind(node)) for kind in SOCKETS]
        self._on_evicted = node.telemetry.evicted
        self.connections = node.connections
        self._tasks: set[asyncio.Task[None]] = set()
        """A subscriber has one only until it has joined its stream."""

    def connect(self, transport: asyncio.Transport, handshake: Handshake, early: bytes) -> None:
        """Take over a connection. `early` is whatever came after the handshake."""
        try:
            acceptance = handshake.acceptance()
            socket, visit = self._admit(handshake)
        except Exception as error:
            WebSocket(transport, self.connections).refuse(_refusal(error))
            return
        connection: WebSocket
        if isinstance(socket, Ingest):
            connection = Sender(transport, self.connections)
            self._start(self._take_items(connection, acceptance, socket, visit))
        else:
            assert isinstance(socket, Subscription)
            connection = Subscriber(transport, self.connections, self._on_evicted)
            self._start(self._subscribe(connection, acceptance, socket, visit))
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

    def _admit(self, handshake: Handshake) -> tuple[Socket, Visit]:
        socket, scope = self._route(handshake.target)
        if socket.right:
            self._access.admit(dict(handshake.headers), socket.right, match=match_id_in_path(scope))
        # Viewers must not be able to shut out the feed and its operators.
        limit = self._node.settings.max_connections
        if len(self.connections) >= limit + (limits.OPERATOR_CONNECTIONS if socket.right else 0):
            raise Unavailable(
                f"This server holds its limit of {limit:,} connections. Try again, or another node."
            )
        if self.connections.stopping:
            raise Unavailable("This server is stopping. Try again, or another node.")
        return socket, Visit(
            match_id_in_path(scope), parse_query(scope, socket.query) if socket.query else None
        )

    def _route(self, target: bytes) -> tuple[Socket, Scope]:
        try:
            url = httptools.parse_url(target)
        except httptools.HttpParserInvalidURLError:
            raise BadRequest("This is not a valid path. Is it percent-encoded?") from None
        path = unquote(url.path or b"/")
        for pattern, socket in self._routes:
            if found := pattern.fullmatch(path):
                return socket, {"path_params": found.groupdict(), "query_string": url.query or b""}
        raise NotFound(f"There is no WebSocket at {path[:200]!r}. /api/openapi.json lists the paths.")

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _subscribe(
        self, connection: Subscriber, acceptance: bytes, socket: Subscription, visit: Visit
    ) -> None:
        try:
            # If the store is away, the last known state is served, marked stale.
            await self._node.journal.sync_if_available()
            connection.at_end(await socket.join(connection.write, visit))
        except Unavailable:
            connection.accept(acceptance)
            connection.close(CloseCode.TRY_AGAIN_LATER, "The store is out of reach.")
        except Exception as error:
            connection.refuse(_refusal(error))
        else:
            connection.accept(acceptance)

    async def _take_items(self, connection: Sender, acceptance: bytes, socket: Ingest, visit: Visit) -> None:
        connection.accept(acceptance)
        await connection.answer_each(partial(_answer, socket, visit), self._node.settings.heartbeat)


async def _answer(socket: Ingest, visit: Visit, message: bytes) -> bytes:
    try:
        return frame(
            messages.IngestResults(tuple(await socket.ingest(parse_items(read_text(message)), visit)))
        )
    except Exception as failure:
        error = as_scorewire_error(failure)
        return frame(messages.IngestError(Problem(error.code, error.message)))


def _refusal(error: Exception) -> bytes:
    return rejection(as_scorewire_error(error), (b"sec-websocket-version", VERSION))
