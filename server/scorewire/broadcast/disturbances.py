"""Makes the streams of matches and courts misbehave, for client tests. Only `serve --testing` has any of it.

Each subscriber gets a `DisturbedLine` between its channel and its socket, so the fan-out itself is the one
that runs in production.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec

from scorewire import limits
from scorewire.broadcast.channel import Write
from scorewire.broadcast.frames import split_frames
from scorewire.calls import DisturbBody
from scorewire.journal.replica import Replica
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record


class _TypeAndTime(msgspec.Struct):
    type: str
    at: datetime | None = None


@dataclass(slots=True)
class _Countdown:
    """The next `left` updates after `since`. An earlier update may still be on its way, and is spared."""

    left: int
    since: datetime

    def takes(self, update_at: datetime) -> bool:
        taken = self.left > 0 and update_at >= self.since
        self.left -= taken
        return taken


class Disturbances:
    """What was asked for, and the lines that it acts on.

    A subscriber who joins later gets the delay, and what is left of a skip or a repeat. A stall is a dead
    connection, so a new connection is free of it.
    """

    def __init__(self, replica: Replica) -> None:
        self.delay = 0.0
        now = datetime.now(UTC)
        self.skip, self.repeat = _Countdown(0, now), _Countdown(0, now)
        self.lines: set[DisturbedLine] = set()
        replica.observers.append(self)

    def change(self, wanted: DisturbBody) -> None:
        now = datetime.now(UTC)
        if wanted.delay is not None:
            self.delay = wanted.delay
        if wanted.skip is not None:
            self.skip = _Countdown(wanted.skip, now)
        if wanted.repeat is not None:
            self.repeat = _Countdown(wanted.repeat, now)
        for line in list(self.lines):
            line.change(wanted)

    def applied(self, record: Record, ledger: Ledger | None) -> None:
        if record.match is not None and not self.skip.takes(record.at):
            self.repeat.takes(record.at)

    def restarted(self) -> None:
        pass

    def store_changed(self) -> None:
        pass


class DisturbedLine:
    """One subscriber's frames on their way to `write`. `overflowed` is called if too many are held back."""

    def __init__(self, disturbances: Disturbances, write: Write, overflowed: Callable[[], None]) -> None:
        self._disturbances, self._write, self._overflowed = disturbances, write, overflowed
        self._loop = asyncio.get_running_loop()
        self._skip, self._repeat = copy(disturbances.skip), copy(disturbances.repeat)
        self._stalled_until = 0.0
        self._opened = False
        self._held: deque[tuple[float, bytes]] = deque()
        self._held_bytes = 0
        self._timer: asyncio.TimerHandle | None = None
        disturbances.lines.add(self)

    def change(self, wanted: DisturbBody) -> None:
        if wanted.skip is not None:
            self._skip = copy(self._disturbances.skip)
        if wanted.repeat is not None:
            self._repeat = copy(self._disturbances.repeat)
        if wanted.stall is not None:
            self._stalled_until = self._loop.time() + wanted.stall
        self._release()

    def deliver(self, frames: bytes) -> None:
        """Take what a channel writes. Its first write is left whole, so that a client can always resume."""
        if self._opened and (self._skip.left or self._repeat.left):
            frames = b"".join(frame * self._copies(text) for frame, text in split_frames(frames))
        self._opened = True
        if frames:
            self.hold(frames)

    def hold(self, frames: bytes) -> None:
        """Write the frames once the delay and any stall are over."""
        if self._held_bytes > limits.BACKLOG_BYTES:
            self._overflowed()
        elif self in self._disturbances.lines:
            self._held.append((self._loop.time(), frames))
            self._held_bytes += len(frames)
            self._release()

    def close(self) -> None:
        self._disturbances.lines.discard(self)
        self._held.clear()
        self._held_bytes = 0
        self._release()

    def _copies(self, text: bytes) -> int:
        message = msgspec.json.decode(text, type=_TypeAndTime)
        if message.type != "update" or message.at is None:
            return 1
        return 0 if self._skip.takes(message.at) else 1 + self._repeat.takes(message.at)

    def _release(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        while self._held:
            due = max(self._held[0][0] + self._disturbances.delay, self._stalled_until)
            if due > self._loop.time():
                self._timer = self._loop.call_at(due, self._release)
                return
            _, frames = self._held.popleft()
            self._held_bytes -= len(frames)
            self._write(frames)
