"""What all subscriptions share.

A reader task owns the connection. It reconnects when that is lost, and queues each new change. The
state that a caller sees moves only when a message leaves the queue, so it always matches the message
last handed out, however far ahead the reader is.
"""

import asyncio
import inspect
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from types import UnionType
from typing import Any, ClassVar, Generic, Self, TypeVar

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from scorewire.client.address import Address
from scorewire.client.answers import read_message
from scorewire.client.backoff import SERVER_BACKOFF, is_outage
from scorewire.errors import ScorewireError, Unavailable
from scorewire.messages import ALL_WELL, FeedStatus, Heartbeat, Message

News = TypeVar("News")

WAIT_SECONDS = 10
BACKLOG = 10_000
"""With so many messages waiting, the reader pauses. If the server then cuts it off, it resumes."""


class _Link(Enum):
    """A change in the connection is queued too, so that a caller can wait for it and not miss it."""

    UP = auto()
    DOWN = auto()
    ENDED = auto()


@dataclass(frozen=True, slots=True)
class Unannounced:
    """A change that moves the state in its turn, but is not handed out: the caller asked for another kind."""

    change: object


class OutOfStep(Exception):
    """The stream skipped something, which a new connection will bring."""


class Subscription(ABC, Generic[News]):
    """An async context manager. Once it is entered, the server has acknowledged it."""

    _known: ClassVar[UnionType]

    def __init__(self, address: Address, path: str, rewind: float = 0) -> None:
        self._address, self._path, self._rewind = address, path, rewind
        self._queue: asyncio.Queue[News | FeedStatus | Unannounced | _Link] = asyncio.Queue(BACKLOG)
        self._status = self._queued_status = ALL_WELL
        self._link = _Link.UP
        self._reader: asyncio.Task[None] | None = None
        self._outage: Unavailable | None = None
        self._end: Exception | None = RuntimeError("A subscription works only inside `async with`.")
        self._last = "nothing"

    @abstractmethod
    def _begin(self, first: Message) -> None:
        """Take the very first message as the state."""

    @abstractmethod
    def _new_changes(self, message: Message) -> Iterable[News | Unannounced]:
        """The changes in a message that have not been queued already."""

    @abstractmethod
    def _apply(self, change: Any) -> None:
        """Move the state that the caller sees, by something that `_new_changes` gave."""

    @abstractmethod
    def _describe(self) -> str:
        """The state in a few words, for a timeout's message."""

    def _first_query(self) -> dict[str, str]:
        return {"rewind": str(self._rewind)} if self._rewind else {}

    def _resume_query(self) -> dict[str, str]:
        return {}

    @property
    def connected(self) -> bool:
        """False while it is reconnecting, and outside its `async with`."""
        return self._link is _Link.UP and self._end is None

    @property
    def outage(self) -> Unavailable | None:
        """Why it is cut off at this moment, or None."""
        return self._outage

    @property
    def stale(self) -> bool:
        """Whether the server cannot reach its store."""
        return self._status.stale

    @property
    def silent(self) -> tuple[str, ...]:
        """The ids of the matches whose feed has gone quiet."""
        return self._status.silent

    async def __aenter__(self) -> Self:
        if self._reader is not None:
            raise RuntimeError("A subscription is entered once. Ask the client for another.")
        self._socket, first = await self._connect(self._first_query())
        self._begin(first)
        self._last, self._end = "the first snapshot", None
        self._reader = asyncio.create_task(self._read())
        return self

    async def __aexit__(self, *exception: object) -> None:
        assert self._reader is not None
        self._stop(RuntimeError("The subscription is closed: its `async with` has ended."))
        self._reader.cancel()
        try:
            await asyncio.wait([self._reader])
            # Unread messages would hold up the closing handshake.
            await asyncio.gather(self._socket.close(), _discard(self._socket))
        finally:
            self._socket.transport.abort()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> News:
        while isinstance(news := await self._take(), (FeedStatus, Unannounced, _Link)):
            pass
        return news

    async def next(self, timeout: float | None = WAIT_SECONDS) -> News:
        """The next change. Raises `TimeoutError` after `timeout` seconds, and loses nothing by that."""
        __tracebackhide__ = True
        async with self._deadline(timeout, lambda: "the next update"):
            return await anext(self)

    async def receive(self, timeout: float | None = WAIT_SECONDS) -> News | FeedStatus:
        """As `next`, but a change of `stale` or `silent` is handed out too."""
        __tracebackhide__ = True
        async with self._deadline(timeout, lambda: "the next message"):
            while isinstance(news := await self._take(), (Unannounced, _Link)):
                pass
            return news

    async def wait_for(
        self, condition: Callable[[Self], object], timeout: float | None = WAIT_SECONDS
    ) -> None:
        """Take messages until `condition(subscription)` holds, which it may do already."""
        __tracebackhide__ = True
        async with self._deadline(timeout, lambda: _source(condition)):
            while not condition(self):
                await self._take()

    @asynccontextmanager
    async def _deadline(self, timeout: float | None, awaited: Callable[[], str]) -> AsyncIterator[None]:
        __tracebackhide__ = True
        try:
            async with asyncio.timeout(timeout) as deadline:
                yield
        except TimeoutError:
            if not deadline.expired():
                raise
            outage = f" The connection is down: {self._outage}" if self._outage else ""
            raise TimeoutError(
                f"Waited {timeout:g} s on {self._path} for {awaited()}. "
                f"Last came {self._last}, leaving {self._describe()}.{outage}"
            ) from None

    async def _take(self) -> News | FeedStatus | Unannounced | _Link:
        if self._end is not None and self._queue.empty():
            raise self._end
        news = await self._queue.get()
        if news is _Link.ENDED:
            assert self._end is not None
            self._stop(self._end)  # Wakes the next task that waits, if there is one.
            raise self._end
        if isinstance(news, _Link):
            self._link = news
        elif isinstance(news, FeedStatus):
            self._status = news
            self._last = repr(news)
        else:
            change = news.change if isinstance(news, Unannounced) else news
            self._apply(change)
            self._last = f"one {type(change).__name__}"
        return news

    def _stop(self, error: Exception) -> None:
        self._end = error
        if self._queue.empty():
            self._queue.put_nowait(_Link.ENDED)

    async def _connect(self, query: dict[str, str]) -> tuple[ClientConnection, Message]:
        socket = await self._address.open_socket(self._path, query)
        try:
            async with asyncio.timeout(self._address.timeout):
                return socket, await self._message(socket)
        except BaseException as error:
            socket.transport.abort()
            if isinstance(error, ConnectionClosed | TimeoutError):
                raise self._address.unreachable(error) from error
            raise

    async def _message(self, socket: ClientConnection) -> Message:
        while True:
            self._latest_frame = await socket.recv(decode=False)
            message = read_message(self._latest_frame, self._known)
            if message is not None and not isinstance(message, Heartbeat):
                return message

    async def _read(self) -> None:
        try:
            while True:
                with suppress(ConnectionClosed, OutOfStep):
                    while True:
                        await self._put(await self._message(self._socket))
                self._socket.transport.abort()
                self._outage = Unavailable(f"{self._address.url} closed the connection.")
                await self._queue.put(_Link.DOWN)
                await self._put(await self._reconnect())
                await self._put(ALL_WELL)
                await self._queue.put(_Link.UP)
        except Exception as error:
            self._stop(error)

    async def _put(self, message: Message) -> None:
        if not isinstance(message, FeedStatus):
            for news in self._new_changes(message):
                await self._queue.put(news)
        elif message != self._queued_status:
            self._queued_status = message
            await self._queue.put(message)

    async def _reconnect(self) -> Message:
        """Tries for as long as trying may help. Any other refusal ends the subscription."""
        pauses = iter(SERVER_BACKOFF)
        while True:
            await asyncio.sleep(next(pauses))
            try:
                self._socket, first = await self._connect(self._resume_query())
            except ScorewireError as error:
                if not is_outage(error, was_reached=True):
                    raise
                self._outage = Unavailable(error.message)
            else:
                self._outage = None
                return first


async def _discard(socket: ClientConnection) -> None:
    with suppress(ConnectionClosed):
        while True:
            await socket.recv()


def _source(condition: Callable[..., object]) -> str:
    """A lambda as it is written, and any other condition by its name."""
    name = getattr(condition, "__name__", repr(condition))
    with suppress(OSError, TypeError):
        if name == "<lambda>":
            name = " ".join(inspect.getsource(condition).split())
    return f"`{name}`"
