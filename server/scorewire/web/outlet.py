"""The way out to one subscriber: straight to its socket or, under another ASGI server, by plain sends."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator

from starlette.types import Scope, Send
from websockets.frames import Frame
from websockets.protocol import Protocol, Side

from scorewire import limits
from scorewire.broadcast.channel import Write
from scorewire.web.protocol import EXTENSION


def outlet(
    scope: Scope, send: Send, on_stalled: Callable[[], None]
) -> contextlib.AbstractContextManager[Write]:
    if direct := scope.get("extensions", {}).get(EXTENSION):
        return _Direct(direct["transport"], on_stalled)
    return _queued(send, on_stalled)


class _Direct:
    # A fan-out visits thousands of these, and its time outside the kernel goes on cache misses.
    __slots__ = ("_on_stalled", "_room", "_transport")

    def __init__(self, transport: asyncio.Transport, on_stalled: Callable[[], None]) -> None:
        self._transport: asyncio.Transport | None = transport
        self._on_stalled = on_stalled
        self._room = 0

    def __enter__(self) -> Write:
        return self._write

    def __exit__(self, *_: object) -> None:
        """A flush under way may still come by, and nothing may follow a close frame."""
        self._transport = None

    def _write(self, frames: bytes) -> None:
        transport = self._transport
        if transport is None or transport.is_closing():
            return
        if not self._room:
            # A large first message on a slow line is no stall.
            self._room = len(frames) + limits.BACKLOG_BYTES
        if transport.get_write_buffer_size() > self._room:
            transport.abort()
            self._on_stalled()
        else:
            transport.write(frames)


@contextlib.contextmanager
def _queued(send: Send, on_stalled: Callable[[], None]) -> Iterator[Write]:
    queue: asyncio.Queue[bytes] = asyncio.Queue()
    backlog = 0
    subscription = asyncio.current_task()

    def write(frames: bytes) -> None:
        nonlocal backlog
        if backlog <= limits.BACKLOG_BYTES:
            backlog += len(frames)
            queue.put_nowait(frames)
        elif subscription is not None and not subscription.cancelling():
            subscription.cancel()
            on_stalled()

    async def forward() -> None:
        nonlocal backlog
        parser = Protocol(Side.CLIENT, max_size=None)
        with contextlib.suppress(OSError, RuntimeError):
            while True:
                frames = await queue.get()
                backlog -= len(frames)
                parser.receive_data(frames)
                for frame in parser.events_received():
                    assert isinstance(frame, Frame)
                    await send({"type": "websocket.send", "text": bytes(frame.data).decode()})

    forwarding = asyncio.create_task(forward())
    try:
        yield write
    except asyncio.CancelledError:
        if backlog <= limits.BACKLOG_BYTES:
            raise
    finally:
        forwarding.cancel()
