"""Uvicorn's WebSocket protocol, which also hands the application its transport, for ready-made frames.

This is the one file that leans on uvicorn's internals, and the reason that its version is bounded.
"""

from http import HTTPStatus

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request

EXTENSION = "scorewire.direct_write"


class DirectWriteProtocol(WebSocketsSansIOProtocol):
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

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # Breaks a reference cycle, so that the memory comes back without a full garbage collection.
        self.conn.parser.close()
