"""The node's lasting connections, WebSockets and event streams, so that they can be counted and ended."""

from typing import Protocol

from websockets.frames import CloseCode


class Connection(Protocol):
    def close(self, code: int, reason: str) -> None:
        """End it in good order, with a WebSocket close code."""

    def abort(self) -> None:
        """End it at once, as a failing network would."""


class Connections(set[Connection]):
    stopping = False

    def stop(self) -> None:
        self.stopping = True
        for connection in list(self):
            connection.close(CloseCode.SERVICE_RESTART, "The server is stopping.")

    def drop(self) -> int:
        """Abort them all, and say how many they were."""
        dropped = list(self)
        for connection in dropped:
            connection.abort()
        return len(dropped)
