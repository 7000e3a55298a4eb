"""The WebSocket paths."""

import contextlib
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

from starlette.types import Receive, Scope, Send

from scorewire import limits, messages
from scorewire.broadcast.channel import Write
from scorewire.broadcast.throttle import Throttle
from scorewire.calls import BoardStreamQuery, MatchStreamQuery, Problem
from scorewire.errors import ScorewireError, Unavailable
from scorewire.feed.text import read_text
from scorewire.node.node import Node
from scorewire.web.access import Access
from scorewire.web.inputs import match_id_in_path, parse_items, parse_query
from scorewire.web.outlet import outlet
from scorewire.web.protocol import lift_frame_limit
from scorewire.web.routing import as_scorewire_error, encode_json, refusal

POLICY_VIOLATION = 1008
TRY_AGAIN_LATER = 1013


async def refuse_handshake(error: ScorewireError, scope: Scope, receive: Receive, send: Send) -> None:
    with contextlib.suppress(OSError):
        await refusal(error)(scope, receive, send)


class Socket(ABC):
    """The ASGI application of one path. Its docstring and class attributes go into the OpenAPI document."""

    path: ClassVar[str]
    sends: ClassVar[object]
    protected: ClassVar[bool] = False
    query: ClassVar[type | None] = None

    def __init__(self, node: Node, access: Access) -> None:
        self._node = node
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        node = self._node
        node.websockets += 1
        try:
            await receive()
            try:
                match_id, query = self._admit(scope)
                # If the store is away, the last known state is served, marked stale.
                await node.journal.sync_if_available()
            except Exception as error:
                await refuse_handshake(as_scorewire_error(error), scope, receive, send)
                return
            await send({"type": "websocket.accept"})
            await self._serve(match_id, query, scope, receive, send)
        except Unavailable:
            await send(
                {"type": "websocket.close", "code": TRY_AGAIN_LATER, "reason": "The store is out of reach."}
            )
        finally:
            node.websockets -= 1

    def _admit(self, scope: Scope) -> tuple[str, Any]:
        if self.protected:
            self._access.require_operator(dict(scope["headers"]))
        # Viewers must not be able to shut out the feed and its operators.
        limit = self._node.settings.max_connections
        if self._node.websockets > limit + (limits.OPERATOR_CONNECTIONS if self.protected else 0):
            raise Unavailable(
                f"This server holds its limit of {limit:,} connections. Try again, or another node."
            )
        return match_id_in_path(scope), parse_query(scope, self.query) if self.query else None

    @abstractmethod
    async def _serve(self, match_id: str, query: Any, scope: Scope, receive: Receive, send: Send) -> None: ...


class Subscription(Socket):
    def __init__(self, node: Node, access: Access) -> None:
        super().__init__(node, access)
        self._rewinds = Throttle()

    async def _serve(self, match_id: str, query: Any, scope: Scope, receive: Receive, send: Send) -> None:
        def evicted(why: str = "it stopped reading") -> None:
            self._node.telemetry.evicted("{}:{}".format(*scope["client"] or "??"), why)

        complaint = None
        with outlet(scope, send, evicted) as write:
            leave = await self._join(write, match_id, query)
            try:
                complaint = await _until_closed_or_rude(receive)
            finally:
                leave(write)
        if complaint:
            evicted(complaint)
            await send({"type": "websocket.close", "code": POLICY_VIOLATION, "reason": complaint})

    @abstractmethod
    async def _join(self, write: Write, match_id: str, query: Any) -> Callable[[Write], None]:
        """Join a stream, and return the way to leave it."""


async def _until_closed_or_rude(receive: Receive) -> str | None:
    """A subscriber has nothing to say. A little is ignored, since some clients send keep-alives."""
    count, minute_ends = 0, 0.0
    while (message := await receive())["type"] == "websocket.receive":
        if len(message.get("text") or message.get("bytes") or "") > limits.SUBSCRIBER_MESSAGE_LENGTH:
            return f"a subscriber's message is at most {limits.SUBSCRIBER_MESSAGE_LENGTH} characters"
        if (now := time.monotonic()) > minute_ends:
            count, minute_ends = 0, now + 60
        count += 1
        if count > limits.SUBSCRIBER_MESSAGES_PER_MINUTE:
            return f"a subscriber sends at most {limits.SUBSCRIBER_MESSAGES_PER_MINUTE} messages a minute"
    return None


class MatchSocket(Subscription):
    """A match: a snapshot, or `resumed` and the missed updates, and then every update."""

    path = "/ws/matches/{id}"
    sends = messages.MatchMessage
    query = MatchStreamQuery

    async def _join(self, write: Write, match_id: str, query: MatchStreamQuery) -> Callable[[Write], None]:
        streams, replica = self._node.streams, self._node.replica
        ledger = await replica.ledger(match_id)
        if query.rewind:
            async with self._rewinds.turn():
                # Asked for again, since the replica may have started afresh during the wait.
                streams.join_match(write, await replica.ledger(match_id), None, query.rewind)
        else:
            streams.join_match(write, ledger, query.after, 0)
        return lambda write: streams.leave_match(write, match_id)


class BoardSocket(Subscription):
    """The board: a snapshot, and then each match's latest state."""

    path = "/ws/board"
    sends = messages.BoardMessage
    query = BoardStreamQuery

    async def _join(self, write: Write, match_id: str, query: BoardStreamQuery) -> Callable[[Write], None]:
        streams, replica = self._node.streams, self._node.replica
        if query.rewind:
            # Read before the turn, so that a slow store holds up nobody's.
            _held = await replica.ledgers(streams.board_ids)
            async with self._rewinds.turn():
                streams.join_rewound_board(write, await replica.ledgers(streams.board_ids), query.rewind)
        else:
            streams.join_board(write)
        return streams.board.leave


class AnomalySocket(Subscription):
    """The recent anomalies, and then each new one."""

    path = "/ws/anomalies"
    sends = messages.AnomalyMessage
    protected = True

    async def _join(self, write: Write, match_id: str, query: None) -> Callable[[Write], None]:
        self._node.streams.join_anomalies(write)
        return self._node.streams.anomalies.leave


class IngestSocket(Socket):
    """Each frame of items, as text or JSON, is answered by its results or by an error."""

    path = "/ws/ingest/{id}"
    sends = messages.IngestMessage
    protected = True

    async def _serve(self, match_id: str, query: None, scope: Scope, receive: Receive, send: Send) -> None:
        lift_frame_limit(scope)
        while (frame := await receive())["type"] == "websocket.receive":
            answer: messages.IngestMessage
            try:
                items = parse_items(read_text(frame.get("bytes") or frame.get("text", "").encode()))
                answer = messages.IngestResults(tuple(await self._node.writer.ingest(match_id, items)))
            except ScorewireError as error:
                answer = messages.IngestError(Problem(error.code, error.message))
            await send({"type": "websocket.send", "text": encode_json(answer).decode()})


SOCKETS: list[type[Socket]] = [MatchSocket, BoardSocket, AnomalySocket, IngestSocket]
