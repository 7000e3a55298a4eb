"""The way out to one client: straight to its socket or, while that is full, by way of a backlog."""

import asyncio
import socket
from collections import deque

from scorewire import limits

DRAIN_BYTES = 32 << 10
"""How much goes to the transport at a time, which is as much as an urgent frame waits behind."""


def disable_tcp_user_timeout(transport: asyncio.Transport) -> None:
    """Lift the listener's limit on unacknowledged data, which also cuts off a peer that only pauses."""
    if hasattr(socket, "TCP_USER_TIMEOUT") and not transport.is_closing():
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 0)


class Backlog:
    """What waits for a slow reader. Its pieces are shared with the other readers, and never copied."""

    __slots__ = ("pieces", "size", "urgent")

    def __init__(self) -> None:
        self.pieces: deque[bytes] = deque()
        self.size = 0
        self.urgent = b""

    def take(self, enough: float) -> bytes:
        taken, self.urgent = [self.urgent], b""
        size_before = self.size
        while self.pieces and size_before - self.size < enough:
            taken.append(self.pieces.popleft())
            self.size -= len(taken[-1])
        return b"".join(taken)


class Outlet(asyncio.Protocol):
    """One client's output. What is written waits until `start`. Each write must be whole frames."""

    # A fan-out visits thousands of these, and its time outside the kernel goes on cache misses.
    __slots__ = ("_backlog", "_flowing", "_room", "transport")

    def __init__(self, transport: asyncio.Transport) -> None:
        self.transport = transport
        self._flowing = False
        self._backlog: Backlog | None = Backlog()
        """None while the socket takes everything, and once nothing more is to be written."""
        self._room: asyncio.Future[None] | None = None
        # The transport then calls `pause_writing` as soon as the kernel leaves it a single byte.
        transport.set_write_buffer_limits(0)

    def write(self, frames: bytes) -> None:
        if self._flowing:
            # Not `contextlib.suppress`, which would double the cost of this path.
            try:  # noqa: SIM105
                self.transport.write(frames)
            except RuntimeError:
                pass  # uvloop has closed the transport, and is about to call `connection_lost`.
        elif (backlog := self._backlog) is not None:
            if backlog.size > limits.BACKLOG_BYTES:
                self.stalled()
            else:
                backlog.pieces.append(frames)
                backlog.size += len(frames)

    def write_urgently(self, frame: bytes) -> None:
        """Write ahead of the backlog, and in place of any urgent frame that is still waiting."""
        if self._backlog is None:
            self.write(frame)
        else:
            self._backlog.urgent = frame

    def start(self, preface: bytes) -> None:
        """Send `preface` and all that was written so far, in one system call."""
        if self._backlog is not None:
            first = preface + self._backlog.take(float("inf"))
            self._backlog, self._flowing = None, True
            self.write(first)

    def finish(self, last: bytes) -> None:
        """Send the backlog and then `last`, and ignore later writes."""
        if self._backlog is not None:
            self.start(b"")
            self._flowing = True
        self.write(last)
        self._shut()

    async def room(self) -> None:
        """For a writer that can wait: return once there is no backlog."""
        while self._backlog is not None:
            self._room = asyncio.get_running_loop().create_future()
            await self._room

    def stalled(self) -> None:
        """The backlog has outgrown its limit."""
        self.abort()

    def abort(self) -> None:
        self._shut()
        self.transport.abort()

    def pause_writing(self) -> None:
        if self._flowing:
            self._flowing = False
            self._backlog = self._backlog or Backlog()

    def resume_writing(self) -> None:
        # Transports call this from the middle of a write of their own.
        asyncio.get_running_loop().call_soon(self._drain)

    def connection_lost(self, exc: Exception | None) -> None:
        self._shut()

    def _drain(self) -> None:
        if (backlog := self._backlog) is None:
            return
        self._flowing = True
        while self._flowing and (frames := backlog.take(DRAIN_BYTES)):
            self.write(frames)
        if self._flowing:
            self._end_backlog()

    def _shut(self) -> None:
        self._flowing = False
        self._end_backlog()

    def _end_backlog(self) -> None:
        self._backlog = None
        if self._room is not None and not self._room.done():
            self._room.set_result(None)
