"""Fan-out: the same frames to many sockets, in order, with no queue or task for each.

A write costs a system call whatever it holds. So an idle channel flushes at once, for the least delay,
and a busy one gathers frames for a moment and writes them together, for the most deliveries.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import NamedTuple

Write = Callable[[bytes], None]
"""Sends frames to one subscriber. It neither blocks nor raises: a reader that stalls is cut off."""

WRITES_PER_TURN = 96
"""About 1 ms of system calls, after which the event loop gets a turn."""
GATHER_SHARE = 0.25
"""How long a busy channel gathers frames, as a share of the time that its last flush took."""
LONGEST_GATHER = 0.02


class Pending(NamedTuple):
    frame: bytes
    received_at: datetime | None
    supersedes: str | None
    """A frame takes the place of any unsent one with the same key."""


class Flusher:
    """Runs every channel's flush, a slice at a time and in turn, so a full arena delays no small match."""

    def __init__(self, on_delivered: Callable[[datetime], None]) -> None:
        self.on_delivered = on_delivered
        self.loop = asyncio.get_running_loop()
        self._flushes: deque[Iterator[int]] = deque()
        self._scheduled = False

    def add(self, flush: Iterator[int]) -> None:
        self._flushes.append(flush)
        if not self._scheduled:
            self._scheduled = True
            self.loop.call_soon(self._turn)

    def _turn(self) -> None:
        writes = 0
        while self._flushes and writes < WRITES_PER_TURN:
            flush = self._flushes.popleft()
            if (count := next(flush, None)) is not None:
                writes += count
                self._flushes.append(flush)
        self._scheduled = bool(self._flushes)
        if self._scheduled:
            self.loop.call_soon(self._turn)


class Channel:
    def __init__(self, flusher: Flusher, *, shortest_gather: float = 0.001) -> None:
        self.quiet = True
        """Set by the heartbeat timer, and cleared by each `publish`."""
        self._flusher = flusher
        self._shortest_gather = shortest_gather
        self._members: dict[Write, None] = {}
        self._newcomers: dict[Write, int] = {}
        """New subscribers, each with the number of pending frames that its first message covers."""
        self._pending: list[Pending] = []
        self._busy = False

    def __len__(self) -> int:
        return len(self._members) + len(self._newcomers)

    def join(self, write: Write, opening: bytes) -> None:
        """Send `opening`, and then exactly what is published from now on."""
        write(opening)
        if self._pending:
            self._newcomers[write] = len(self._pending)
        else:
            self._members[write] = None

    def leave(self, write: Write) -> None:
        self._members.pop(write, None)
        self._newcomers.pop(write, None)

    def publish(
        self, frame: bytes, received_at: datetime | None = None, supersedes: str | None = None
    ) -> None:
        self.quiet = False
        self._pending.append(Pending(frame, received_at, supersedes))
        if not self._busy:
            self._flush_if_due()

    def _flush_if_due(self) -> None:
        self._busy = bool(self._pending)
        if self._busy:
            self._flusher.add(self._flush())

    def _flush(self) -> Iterator[int]:
        """Write all that is pending. Yields the number of writes after each slice."""
        loop = self._flusher.loop
        started = loop.time()
        pending, self._pending = self._pending, []
        audiences = {0: list(self._members)}
        for write, covered in self._newcomers.items():
            audiences.setdefault(covered, []).append(write)
            self._members[write] = None
        self._newcomers.clear()

        for covered, writes in audiences.items():
            if data := _joined(pending[covered:]):
                for start in range(0, len(writes), WRITES_PER_TURN):
                    some = writes[start : start + WRITES_PER_TURN]
                    for write in some:
                        write(data)
                    yield len(some)

        for entry in pending:
            if entry.received_at is not None:
                self._flusher.on_delivered(entry.received_at)
        if len(pending) > 1 or self._pending:
            gather = min(GATHER_SHARE * (loop.time() - started), LONGEST_GATHER)
            loop.call_later(max(gather, self._shortest_gather), self._flush_if_due)
        else:
            self._busy = False


def _joined(pending: list[Pending]) -> bytes:
    latest = {entry.supersedes: entry for entry in pending}
    return b"".join(
        entry.frame for entry in pending if entry.supersedes is None or latest[entry.supersedes] is entry
    )
