"""One WebSocket connection, on websockets' sans-I/O layer.

A viewer says nothing, so it has no task, no timer and, until it sends a byte or is closed, no parser.
"""

import asyncio
import contextlib
from collections import deque
from collections.abc import Awaitable, Callable

from websockets.frames import DATA_OPCODES, CloseCode, Frame, Opcode
from websockets.protocol import SEND_EOF, Protocol, Side, State

from scorewire import limits
from scorewire.broadcast.connections import Connections
from scorewire.web.outlet import Outlet

SLICE_BYTES = 4096
"""How much is parsed at a time. One read may hold 40,000 frames, or 7,000 requests."""
CLOSING_SECONDS = 5
"""The time that a client has to answer a close frame."""
LONGEST_REASON_BYTES = 123

PING = Frame(Opcode.PING, b"").serialize(mask=False)


class WebSocket(Outlet):
    """A connection, from its handshake, which `accept` or `refuse` answers, to its end."""

    __slots__ = (
        "_accepted",
        "_at_end",
        "_closing_timer",
        "_connections",
        "_fragments",
        "_parser",
        "_unparsed",
    )

    def __init__(self, transport: asyncio.Transport, connections: Connections) -> None:
        super().__init__(transport)
        transport.set_protocol(self)
        connections.add(self)
        self._connections = connections
        self._closing_timer: asyncio.TimerHandle | None = None
        self._accepted = False
        self._at_end: list[Callable[[], object]] | None = []
        self._parser: Protocol | None = None
        self._fragments: tuple[Opcode, bytearray] | None = None
        self._unparsed = b""

    @property
    def ended(self) -> bool:
        """Whether it carries no more messages, though it may still be closing."""
        return self._at_end is None

    def at_end(self, callback: Callable[[], object]) -> None:
        """Call `callback` once, when the connection ends in any way. If it has ended, that is now."""
        if self._at_end is None:
            callback()
        else:
            self._at_end.append(callback)

    def accept(self, answer: bytes) -> None:
        self._accepted = True
        self.start(answer)
        self._parse()

    def refuse(self, answer: bytes) -> None:
        self._end()
        self._shut()
        if not self.transport.is_closing():
            self.transport.write(answer)
            self.transport.close()

    def close(self, code: int, reason: str) -> None:
        if not self._accepted:
            self.abort()
        elif not self.ended:
            parser = self._need_parser()
            parser.send_close(code, reason.encode()[:LONGEST_REASON_BYTES].decode(errors="ignore"))
            self._send_parsers_frames(parser)
            self._parse()

    def message_received(self, data: bytes, length: int) -> None:
        """Called with each whole message. Its length is in characters if it is text."""

    def frames_received(self, count: int) -> None:
        """Called with a count of new frames of any kind, before they are acted on."""

    def is_busy(self) -> bool:
        """Whether to stop parsing and reading for now."""
        return False

    def data_received(self, data: bytes) -> None:
        self._unparsed += data
        self._parse()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._end()
        self._unparsed = b""
        self._connections.discard(self)
        if self._closing_timer is not None:
            self._closing_timer.cancel()
        if self._parser is not None:
            # Breaks a reference cycle, so that the memory comes back without a full garbage collection.
            self._parser.parser.close()

    def _need_parser(self) -> Protocol:
        if self._parser is None:
            self._parser = Protocol(Side.SERVER, max_size=limits.BODY_BYTES)
        return self._parser

    def _parse(self) -> None:
        if not self._unparsed:
            return
        while self._unparsed and self._accepted and (self.ended or not self.is_busy()):
            piece, self._unparsed = self._unparsed[:SLICE_BYTES], self._unparsed[SLICE_BYTES:]
            self._parse_piece(piece)
        if not self.transport.is_closing():
            if self._unparsed:
                self.transport.pause_reading()
            else:
                self.transport.resume_reading()

    def _parse_piece(self, piece: bytes) -> None:
        parser = self._need_parser()
        parser.receive_data(piece)
        frames = parser.events_received()
        self.frames_received(len(frames))
        for frame in frames:
            assert isinstance(frame, Frame)
            if frame.opcode in DATA_OPCODES and not self.ended:
                self._assemble(frame)
        self._send_parsers_frames(parser)

    def _assemble(self, frame: Frame) -> None:
        opcode, data = self._fragments or (frame.opcode, bytearray())
        data += frame.data
        self._fragments = None if frame.fin else (opcode, data)
        if frame.fin:
            try:
                length = len(data.decode() if opcode is Opcode.TEXT else data)
            except UnicodeDecodeError:
                self._fail(CloseCode.INVALID_DATA, "A text message must be UTF-8.")
            else:
                self.message_received(bytes(data), length)

    def _fail(self, code: int, reason: str) -> None:
        """Close, and parse no more of what the client sends."""
        parser = self._need_parser()
        parser.fail(code, reason)
        self._send_parsers_frames(parser)

    def _send_parsers_frames(self, parser: Protocol) -> None:
        """Write what the parser has to send: pongs and, at the end, a close frame and the half-close."""
        frames = parser.data_to_send()
        if parser.state is State.OPEN:
            for pong in frames:
                # If the client is not reading, only its latest ping is answered, as RFC 6455 allows.
                self.write_urgently(pong)
            return
        if not self.ended:
            self.finish(b"".join(frames))
            self._end()
            self._closing_timer = asyncio.get_running_loop().call_later(CLOSING_SECONDS, self.abort)
        if SEND_EOF in frames and not self.transport.is_closing():
            if parser.close_rcvd is not None:
                self.transport.close()
            else:
                # Closing with its bytes unread would reset the connection, and lose the close frame.
                with contextlib.suppress(OSError):
                    self.transport.write_eof()

    def _end(self) -> None:
        callbacks, self._at_end = self._at_end, None
        for callback in callbacks or ():
            callback()


class Subscriber(WebSocket):
    """A viewer's connection. A few messages from it are ignored, since some clients send keep-alives."""

    __slots__ = ("_frames_left", "_messages_left", "_minute_ends", "_on_evicted")

    def __init__(
        self, transport: asyncio.Transport, connections: Connections, on_evicted: Callable[[str, str], None]
    ) -> None:
        super().__init__(transport, connections)
        self._on_evicted = on_evicted
        self._minute_ends = 0.0
        self._frames_left = self._messages_left = 0

    def stalled(self) -> None:
        self._report("it stopped reading")
        self.abort()

    def frames_received(self, count: int) -> None:
        if (now := asyncio.get_running_loop().time()) > self._minute_ends:
            self._minute_ends = now + 60
            self._frames_left = limits.SUBSCRIBER_FRAMES_PER_MINUTE
            self._messages_left = limits.SUBSCRIBER_MESSAGES_PER_MINUTE
        self._frames_left -= count
        if self._frames_left < 0:
            self._evict(f"a subscriber sends at most {limits.SUBSCRIBER_FRAMES_PER_MINUTE} frames a minute")

    def message_received(self, data: bytes, length: int) -> None:
        self._messages_left -= 1
        if length > limits.SUBSCRIBER_MESSAGE_LENGTH:
            self._evict(f"a subscriber's message is at most {limits.SUBSCRIBER_MESSAGE_LENGTH} characters")
        elif self._messages_left < 0:
            self._evict(
                f"a subscriber sends at most {limits.SUBSCRIBER_MESSAGES_PER_MINUTE} messages a minute"
            )

    def _evict(self, complaint: str) -> None:
        if not self.ended:
            self._report(complaint)
        self._fail(CloseCode.POLICY_VIOLATION, complaint)

    def _report(self, why: str) -> None:
        self._on_evicted("{}:{}".format(*self.transport.get_extra_info("peername") or "??"), why)


class IngestConnection(WebSocket):
    """A feed's connection. Each message is answered in order, and no more is read while one waits."""

    __slots__ = ("_arrival", "_frames", "_inbox", "_ping_timer")

    def __init__(self, transport: asyncio.Transport, connections: Connections) -> None:
        super().__init__(transport, connections)
        self._inbox: deque[bytes] = deque()
        self._arrival = asyncio.Event()
        self._frames = 0
        """The number of frames since the last whole message, or since our last ping."""
        self.at_end(self._arrival.set)

    async def answer_each(self, answer: Callable[[bytes], Awaitable[bytes]], ping_seconds: float) -> None:
        """Answer messages until the connection has ended, and all that came before is handled."""
        self._ping_later(ping_seconds)
        try:
            while self._inbox or not self.ended:
                if self._inbox:
                    self.write(await answer(self._inbox.popleft()))
                    await self.room()
                    self._parse()
                else:
                    self._arrival.clear()
                    await self._arrival.wait()
        finally:
            self._ping_timer.cancel()

    def close(self, code: int, reason: str) -> None:
        self._inbox.clear()
        super().close(code, reason)

    def frames_received(self, count: int) -> None:
        # Only a whole message makes it wait, so fragments and pings without end would hold the event loop.
        self._frames += count
        if self._frames > limits.FRAMES_PER_MESSAGE:
            complaint = f"a message comes in at most {limits.FRAMES_PER_MESSAGE} frames, pings included"
            self._fail(CloseCode.POLICY_VIOLATION, complaint)

    def message_received(self, data: bytes, length: int) -> None:
        self._frames = 0
        self._inbox.append(data)
        self._arrival.set()

    def is_busy(self) -> bool:
        return bool(self._inbox)

    def _ping_later(self, seconds: float) -> None:
        """Keep pinging, since proxies cut a quiet connection. A heartbeat would be taken for an answer."""

        def ping() -> None:
            self._frames = 0
            if self._backlog is None:
                self.write(PING)
            self._ping_later(seconds)

        self._ping_timer = asyncio.get_running_loop().call_later(seconds, ping)
