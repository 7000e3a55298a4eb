"""Uvicorn's WebSocket protocol, with a way to write ready-made frames straight to the socket.

This is the one file that leans on uvicorn's internals, and the reason that its version is bounded.
"""

from collections.abc import Callable
from http import HTTPStatus

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request

from scorewire import limits

EXTENSION = "scorewire.direct_write"


class DirectWriteProtocol(WebSocketsSansIOProtocol):
    _allowance = 0
    _on_stalled: Callable[[], None]

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if self.response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            self.scope["extensions"][EXTENSION] = {"open": self._open_for_frames}

    def handle_ping(self) -> None:
        super().handle_ping()
        if self.transport.get_write_buffer_size() > limits.BACKLOG_BYTES + self._allowance:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # Break the reference cycles, so that the memory comes back without a full garbage collection.
        self.conn.parser.close()
        if hasattr(self, "scope"):
            self.scope["extensions"].pop(EXTENSION, None)

    def _open_for_frames(self, on_stalled: Callable[[], None]) -> Callable[[bytes], None]:
        self._on_stalled = on_stalled
        return self._write_frames

    def _write_frames(self, frames: bytes) -> None:
        transport = self.transport
        if self.close_sent or transport.is_closing():
            return
        if not self._allowance:
            # A large first message on a slow line is no stall.
            self._allowance = len(frames)
        if transport.get_write_buffer_size() > limits.BACKLOG_BYTES + self._allowance:
            transport.abort()
            self._on_stalled()
        else:
            transport.write(frames)
