"""The node's lasting connections, WebSockets and event streams, so that they can be counted and ended."""

from typing import Protocol

from websockets.frames import CloseCode

from scorewire import limits
from scorewire.errors import Unavailable


class Connection(Protocol):
    def close(self, code: int, reason: str) -> None:
        """End the connection in good order, with a WebSocket close code."""

    def abort(self) -> None:
        """End the connection at once, as a failing network would."""


class Connections(set[Connection]):
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._stopping = False

    def require_room(self, *, protected: bool) -> None:
        # Viewers must not be able to shut out the feed and its operators.
        if len(self) >= self._limit + (limits.OPERATOR_CONNECTIONS if protected else 0):
            raise Unavailable(
                f"This server holds its limit of {self._limit:,} connections. Try again, or another node."
            )
        if self._stopping:
            raise Unavailable("This server is stopping. Try again, or another node.")

    def stop(self) -> None:
        self._stopping = True
        for connection in list(self):
            connection.close(CloseCode.SERVICE_RESTART, "The server is stopping.")

    def drop(self) -> int:
        """Abort every connection, and return their number."""
        dropped = list(self)
        for connection in dropped:
            connection.abort()
        return len(dropped)
