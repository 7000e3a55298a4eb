"""A new connection, until its first bytes show what it is.

Nearly every viewer's handshake comes whole, in one read. It goes straight to the switchboard, which spares
setting up HTTP only to drop it. All else, a handshake in pieces too, goes to `http_protocol.py`.
"""

import asyncio
from typing import Any

import httptools

from scorewire import limits
from scorewire.web.handshake import Handshake
from scorewire.web.http_protocol import BoundedHttpProtocol, Upgrade
from scorewire.web.protocol import SLICE_BYTES


class Reception(asyncio.Protocol):
    def __init__(self, to_websocket: Upgrade, **uvicorns: Any) -> None:
        self._to_websocket = to_websocket
        self._uvicorns = uvicorns
        self._connections = uvicorns["server_state"].connections

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.transport = transport
        self._connections.add(self)
        self._head_timer = asyncio.get_running_loop().call_later(limits.HEAD_SECONDS, transport.close)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.discard(self)
        self._head_timer.cancel()

    def shutdown(self) -> None:
        """Uvicorn calls this on each of its connections."""
        self.transport.close()

    def data_received(self, data: bytes) -> None:
        self._connections.discard(self)
        if handshake := _whole_handshake(data):
            self._head_timer.cancel()
            self._to_websocket(self.transport, handshake, b"")
        else:
            http = BoundedHttpProtocol(self._to_websocket, self._head_timer, **self._uvicorns)
            self.transport.set_protocol(http)
            http.connection_made(self.transport)
            http.data_received(data)


class _Head:
    """The parser's callbacks."""

    def __init__(self) -> None:
        self.target = b""
        self.headers: list[tuple[bytes, bytes]] = []

    def on_url(self, target: bytes) -> None:
        self.target = target

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers.append((name.lower(), value.rstrip(b" \t")))


def _whole_handshake(data: bytes) -> Handshake | None:
    """None unless the data are one request for a WebSocket, and nothing more."""
    if not (data.startswith(b"GET /ws/") and data.find(b"\r\n\r\n") + 4 == len(data) <= SLICE_BYTES):
        return None
    head = _Head()
    parser = httptools.HttpRequestParser(head)
    try:
        parser.feed_data(data)
    except httptools.HttpParserUpgrade:
        if dict(head.headers).get(b"upgrade", b"").lower() == b"websocket":
            return Handshake(b"GET", head.target, parser.get_http_version(), head.headers)
    except httptools.HttpParserError:
        pass  # The HTTP protocol refuses it.
    return None
