"""One match's stream, and how a viewer gets on to it."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from scorewire import limits
from scorewire.broadcast.channel import Channel, Flusher, Write
from scorewire.broadcast.frames import frame
from scorewire.broadcast.status import if_unwell
from scorewire.match.ledger import Ledger
from scorewire.match.updates import Step
from scorewire.messages import FeedStatus, Resumed


class MatchChannel(Channel):
    """One match's channel. It caches frames, since after a restart all viewers ask for the same ones."""

    def __init__(self, flusher: Flusher, ledger: Ledger, stale: bool) -> None:
        super().__init__(flusher)
        self.ledger = ledger
        self._status = self._status_now(stale)
        """The last status that its viewers were sent."""
        self._snapshot: bytes | None = None
        self._updates: dict[int, bytes] = {}

    def welcome(self, write: Write, after: str | None, rewind: float) -> None:
        self.join(write, self._opening(after, rewind) + if_unwell(self._status))

    def tell_status(self, stale: bool) -> None:
        if (stale, self.ledger.health.silent) != (self._status.stale, bool(self._status.silent)):
            self._status = self._status_now(stale)
            self.publish(frame(self._status))

    def publish_update(self) -> None:
        step = self.ledger.updates.steps[-1]
        self._snapshot = None
        self._updates.pop(step.match.seq - limits.RESUME_UPDATES, None)
        self.publish(self._update_frame(step), step.record.at)

    def start_afresh(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._snapshot = None
        self._updates.clear()
        was_unwell, self._status = if_unwell(self._status), self._status_now(self._status.stale)
        self.publish(
            self._snapshot_frame() + (frame(self._status) if was_unwell else if_unwell(self._status))
        )

    def _status_now(self, stale: bool) -> FeedStatus:
        return FeedStatus(stale, (self.ledger.id,) if self.ledger.health.silent else ())

    def _opening(self, after: str | None, rewind: float) -> bytes:
        """The frames that bring a viewer up to the ledger's last update."""
        if rewind:
            now = datetime.now(UTC)
            steps = self._that_fit(self.ledger.updates.steps_since(now - timedelta(seconds=rewind)))
            return frame(replace(self.ledger.updates.snapshot_before(steps), now=now)) + self._replay(steps)
        missed = self.ledger.updates.steps_after(after) if after else None
        if after and missed is not None and len(self._that_fit(missed)) == len(missed):
            return frame(Resumed(self.ledger.updates.seq - len(missed), after)) + self._replay(missed)
        return self._snapshot_frame()

    def _that_fit(self, steps: list[Step]) -> list[Step]:
        """The latest of the steps, as many as one viewer's backlog holds."""
        room = limits.BACKLOG_BYTES
        for count, step in enumerate(reversed(steps)):
            room -= len(self._update_frame(step))
            if room < 0:
                return steps[len(steps) - count :]
        return steps

    def _replay(self, steps: list[Step]) -> bytes:
        return b"".join(map(self._update_frame, steps))

    def _snapshot_frame(self) -> bytes:
        if self._snapshot is None:
            self._snapshot = frame(self.ledger.updates.snapshot())
        return self._snapshot

    def _update_frame(self, step: Step) -> bytes:
        seq = step.match.seq
        if seq not in self._updates:
            self._updates[seq] = frame(step.update)
        return self._updates[seq]
