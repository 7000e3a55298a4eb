"""Uvicorn's HTTP protocol, with bounds on what one connection may make the server hold.

Like `protocol.py`, it leans on uvicorn's internals.
"""

import asyncio
from collections.abc import Callable
from http import HTTPStatus

import httptools
from uvicorn._types import ASGI3Application
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from scorewire import limits
from scorewire.web.inputs import ARRIVED_WHOLE
from scorewire.web.protocol import SLICE_BYTES, rejection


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
    _answering: RequestResponseCycle | None = None
    _head_bytes = 0
    """Parsed since a head last ended or a piece of a body came."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _Flow(transport, self.pipeline.__len__)
        self.timeout_keep_alive_task = self.loop.call_later(
            self.timeout_keep_alive, self.timeout_keep_alive_handler
        )

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._unset_keepalive_if_required()
        self._abandon_answer()

    def data_received(self, data: bytes) -> None:
        """Parse no further than a slice beyond the request that is being answered."""
        self._unparsed += data
        while self._unparsed and not self.pipeline:
            piece, self._unparsed = self._unparsed[:SLICE_BYTES], self._unparsed[SLICE_BYTES:]
            self._head_bytes += len(piece)
            try:
                self.parser.feed_data(piece)
            except httptools.HttpParserUpgrade as upgrade:
                self._upgrade(rest=piece[upgrade.args[0] :])
            except httptools.HttpParserError:
                self._refuse(400, "This is not valid HTTP/1.1. Is the path percent-encoded?")
            if self._head_bytes >= limits.HEAD_BYTES:
                self._refuse(431, f"A request's path and headers are at most {limits.HEAD_BYTES:,} bytes.")

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        # Only now, or a head that never ends would hold its connection for ever.
        self._unset_keepalive_if_required()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self.scope[ARRIVED_WHOLE] = True  # type: ignore[literal-required]
        super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self._unparsed and not self.transport.is_closing():
            self.data_received(b"")

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: ASGI3Application) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def _abandon_answer(self) -> None:
        """Uvicorn tells only the last of several waiting requests that its client has gone."""
        if self._answering is not None and not self._answering.response_complete:
            self._answering.disconnected = True

    def _should_upgrade(self) -> bool:
        """Keeps uvicorn from answering any request that asks for an upgrade: `_upgrade` decides."""
        return True

    def _upgrade(self, rest: bytes) -> None:
        wanted = self._get_upgrade()
        if wanted == b"websocket":
            self._unparsed = b""
            self._abandon_answer()
            self.handle_websocket_upgrade()
        elif wanted is None:
            self._refuse(400, "This server is not a proxy, and upgrades only to WebSocket.")
        else:
            # Java's client offers HTTP/2 by default. The parser skips the body of such a request, so it
            # is given the request again without the offer.
            start = b"%b %b HTTP/1.1" % (self.parser.get_method(), self.url)
            headers = [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
            self._unparsed = b"\r\n".join([start, *headers, b"", rest]) + self._unparsed
            self.parser = httptools.HttpRequestParser(self)

    def _refuse(self, status: int, message: str) -> None:
        self._unparsed, self._head_bytes = b"", 0
        self.transport.write(rejection(HTTPStatus(status), message).serialize())
        self.transport.close()
