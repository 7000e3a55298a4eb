"""Uvicorn's WebSocket protocol, which also hands the application its transport, for ready-made frames.

This file and `http_protocol.py` lean on uvicorn's internals, and are the reason that its version is bounded.
"""

from http import HTTPStatus

import msgspec
from starlette.types import Scope
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.datastructures import Headers
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from scorewire import limits
from scorewire.calls import Problem, Refusal
from scorewire.errors import BadRequest, TooLarge, Unavailable

EXTENSION = "scorewire.direct_write"
SLICE_BYTES = 4096
"""Parsed at a time. One read may hold 40,000 frames, or 7,000 requests."""

_CODES = {414: TooLarge.code, 431: TooLarge.code, 500: Unavailable.code}


def rejection(status: HTTPStatus | int, text: str) -> Response:
    """The answer, with the usual error body, to a request that never reaches the application."""
    body = msgspec.json.encode(Refusal(Problem(_CODES.get(status, BadRequest.code), text.strip())))
    headers = {"connection": "close", "content-type": "application/json", "content-length": str(len(body))}
    return Response(int(status), HTTPStatus(status).phrase, Headers(headers), body)


def lift_frame_limit(scope: Scope) -> None:
    """For a socket that is there to send. Only one with the extension counts as a subscriber."""
    scope.get("extensions", {}).pop(EXTENSION, None)


class DirectWriteProtocol(WebSocketsSansIOProtocol):
    _frames_left = 0
    _minute_ends = 0.0

    def data_received(self, data: bytes) -> None:
        if not self.handshake_initiated:
            self.conn.reject = rejection  # type: ignore[method-assign]
        for start in range(0, len(data), SLICE_BYTES):
            if not self.transport.is_closing():
                super().data_received(data[start : start + SLICE_BYTES])

    def handle_events(self) -> None:
        if self.handshake_initiated and EXTENSION in self.scope["extensions"] and self._is_flooding():
            self.conn.fail(
                CloseCode.POLICY_VIOLATION,
                f"a subscriber sends at most {limits.SUBSCRIBER_FRAMES_PER_MINUTE} frames a minute",
            )
            self.handle_parser_exception()
        else:
            super().handle_events()

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if self.response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            self.scope["extensions"][EXTENSION] = {"transport": self.transport}

    def handle_ping(self) -> None:
        if self.writable.is_set():
            super().handle_ping()
        else:
            # Pongs for a client that does not read would pile up without end.
            self.conn.data_to_send()

    def handle_parser_exception(self) -> None:
        # An answer that is still on its way then meets a client that has gone, not an error of ours.
        self.disconnected = True
        if self.conn.close_sent is None:  # The handshake has not been answered yet.
            self.transport.abort()
        else:
            super().handle_parser_exception()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # Breaks a reference cycle, so that the memory comes back without a full garbage collection.
        self.conn.parser.close()

    def _is_flooding(self) -> bool:
        """The application counts messages, but never sees pings, pongs or fragments."""
        if (now := self.loop.time()) > self._minute_ends:
            self._frames_left, self._minute_ends = limits.SUBSCRIBER_FRAMES_PER_MINUTE, now + 60
        self._frames_left -= len(self.conn.events)
        return self._frames_left < 0
