"""A WebSocket's opening handshake (RFC 6455, 4.2), checked on the request that HTTP has already parsed.

websockets' own handshake would parse it again, which takes longer than all the rest of accepting a viewer.
"""

import base64
import hashlib
import re
from http import HTTPStatus
from typing import NamedTuple

from scorewire.errors import BadRequest, ScorewireError, TooLarge
from scorewire.web.routing import COMMON_HEADERS, refusal

VERSION = b"13"
LINE_BYTES = 8192
HEADERS = 128

_KEY = re.compile(rb"[A-Za-z0-9+/]{22}==")
_KEY_SUFFIX = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
_SWITCHING = (
    b"HTTP/1.1 101 Switching Protocols\r\n"
    b"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %b\r\n\r\n"
)


class TargetTooLong(TooLarge):
    status = 414


class HeadTooLarge(TooLarge):
    status = 431


class Handshake(NamedTuple):
    """A request to upgrade to WebSocket. The headers' names are in lower case."""

    method: bytes
    target: bytes
    http_version: str
    headers: list[tuple[bytes, bytes]]

    def acceptance(self) -> bytes:
        """The answer that opens the socket. It declines compression, so one frame serves every viewer."""
        if len(self.target) > LINE_BYTES:
            raise TargetTooLong(f"A WebSocket's path and query are at most {LINE_BYTES:,} bytes.")
        keys, versions, longest = [], [], 0
        for name, value in self.headers:
            longest = max(longest, len(name) + len(value))
            if name == b"sec-websocket-key":
                keys.append(value)
            elif name == b"sec-websocket-version":
                versions.append(value)
        if longest > LINE_BYTES or len(self.headers) > HEADERS:
            raise HeadTooLarge(f"A handshake has at most {HEADERS} headers, of {LINE_BYTES:,} bytes each.")
        if self.method != b"GET" or self.http_version != "1.1":
            raise BadRequest("A WebSocket opens with GET, in HTTP/1.1. Have any proxy use that version.")
        if versions != [VERSION]:
            raise BadRequest(f"This server speaks Sec-WebSocket-Version {VERSION.decode()}.")
        if len(keys) != 1 or not _KEY.fullmatch(keys[0]):
            raise BadRequest("A handshake needs one Sec-WebSocket-Key: 16 bytes, in base64.")
        digest = hashlib.sha1(keys[0] + _KEY_SUFFIX, usedforsecurity=False).digest()
        return _SWITCHING % base64.b64encode(digest)


def rejection(error: ScorewireError, *more: tuple[bytes, bytes]) -> bytes:
    """The whole answer, with the usual error body, to a request that never reaches the application."""
    response = refusal(error)
    headers = [*response.raw_headers, *COMMON_HEADERS, *more, (b"connection", b"close")]
    start = f"HTTP/1.1 {error.status} {HTTPStatus(error.status).phrase}".encode()
    return b"\r\n".join([start, *(b"%b: %b" % header for header in headers), b"", response.body])
