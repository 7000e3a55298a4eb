"""Uvicorn's HTTP protocol, with bounds on what one connection may make the server hold, and our upgrade.

It extends only the callbacks of asyncio and of the parser, and the one for a finished answer.
"""

import asyncio
from collections.abc import Callable
from typing import Any

import httptools
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from scorewire import limits
from scorewire.errors import BadRequest, ScorewireError
from scorewire.web.handshake import Handshake, HeadTooLarge, rejection
from scorewire.web.inputs import ARRIVED_WHOLE, TRANSPORT
from scorewire.web.protocol import SLICE_BYTES

Upgrade = Callable[[asyncio.Transport, Handshake, bytes], None]


class _Flow(FlowControl):
    """Uvicorn's own reads on after every answer, however many requests are still waiting."""

    def __init__(self, transport: asyncio.Transport, is_behind: Callable[[], int]) -> None:
        super().__init__(transport)
        self._is_behind = is_behind

    def resume_reading(self) -> None:
        if self.read_paused and not self._is_behind():
            super().resume_reading()


class BoundedHttpProtocol(HttpToolsProtocol):
    _unparsed = b""
    _head_bytes = 0
    """Parsed since a head last ended or a piece of a body came."""
    _half_closed = False

    def __init__(self, to_websocket: Upgrade, head_timer: asyncio.TimerHandle, **uvicorns: Any) -> None:
        """`head_timer` closes the connection unless its first request's head is whole in time."""
        super().__init__(**uvicorns)
        self.timeout_keep_alive_task = head_timer
        self._to_websocket = to_websocket
        self._unanswered: list[RequestResponseCycle] = []

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _Flow(transport, self.pipeline.__len__)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._let_go()

    def data_received(self, data: bytes) -> None:
        """Parse no further than a slice beyond the request that is being answered."""
        self._unparsed += data
        while self._unparsed and not self.pipeline:
            piece, self._unparsed = self._unparsed[:SLICE_BYTES], self._unparsed[SLICE_BYTES:]
            self._head_bytes += len(piece)
            try:
                self.parser.feed_data(piece)
            except httptools.HttpParserUpgrade as upgrade:
                self._upgrade(rest=piece[upgrade.args[0] :] + self._unparsed)
            except httptools.HttpParserError:
                self._refuse(BadRequest("This is not valid HTTP/1.1. Is the path percent-encoded?"))
            if self._head_bytes >= limits.HEAD_BYTES:
                self._refuse(
                    HeadTooLarge(f"A request's path and headers are at most {limits.HEAD_BYTES:,} bytes.")
                )

    def eof_received(self) -> bool:  # type: ignore[override]
        """A client such as `nc` half-closes after its request, and still waits for the answer."""
        self._half_closed = True
        return self._owes_an_answer()

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        # Only now, or a head that never ends would hold its connection for ever.
        self._stop_timer()
        if not self.parser.should_upgrade():
            self.scope[TRANSPORT] = self.transport  # type: ignore[literal-required]
            super().on_headers_complete()
            self._unanswered.append(self.cycle)

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self.scope[ARRIVED_WHOLE] = True  # type: ignore[literal-required]
            super().on_message_complete()

    def on_response_complete(self) -> None:
        del self._unanswered[:1]
        super().on_response_complete()
        if self._unparsed and not self.transport.is_closing():
            self.data_received(b"")
        if self._half_closed and not self._owes_an_answer():
            self.transport.close()

    def _owes_an_answer(self) -> bool:
        """A chunked answer is an endless stream, and there a half-close means that the client has gone."""
        return any(not cycle.more_body and not cycle.chunked_encoding for cycle in self._unanswered)

    def _upgrade(self, rest: bytes) -> None:
        """The parser stops at any request with an Upgrade header, and at CONNECT."""
        method, wanted = self.parser.get_method(), dict(self.headers).get(b"upgrade", b"")
        if method == b"CONNECT":
            self._refuse(BadRequest("This server is not a proxy, and upgrades only to WebSocket."))
        elif wanted.lower() == b"websocket":
            if self._unanswered or self.transport.get_write_buffer_size():
                self._refuse(BadRequest("Read the earlier answers before opening a WebSocket."))
                return
            handshake = Handshake(method, self.url, self.parser.get_http_version(), self.headers)
            self._let_go()
            self.connections.discard(self)
            self._to_websocket(self.transport, handshake, rest)
            # The parser refers back to this object, and would keep it until a garbage collection.
            del self.parser
        else:
            # Java's client offers HTTP/2 by default. The parser skips the body of such a request, so it
            # is given the request again without the offer.
            start = b"%b %b HTTP/1.1" % (method, self.url)
            headers = [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
            self._unparsed = b"\r\n".join([start, *headers, b"", rest])
            self.parser = httptools.HttpRequestParser(self)

    def _refuse(self, error: ScorewireError) -> None:
        self._unparsed, self._head_bytes = b"", 0
        self.transport.write(rejection(error))
        self.transport.close()

    def _let_go(self) -> None:
        self._unparsed = b""
        self._stop_timer()
        # Uvicorn tells only the last of several waiting requests that its client has gone.
        for cycle in self._unanswered:
            cycle.disconnected = True
            cycle.message_event.set()
        self._unanswered.clear()

    def _stop_timer(self) -> None:
        if self.timeout_keep_alive_task is not None:
            self.timeout_keep_alive_task.cancel()
            self.timeout_keep_alive_task = None
