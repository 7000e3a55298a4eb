"""A match as its viewers were told it: the timeline, and the recent updates with the way back from each."""

import zlib
from collections import deque
from datetime import datetime
from itertools import islice, takewhile

from msgspec import Struct

from scorewire import limits
from scorewire.match.record import Record, update_of
from scorewire.messages import Snapshot, Update
from scorewire.model import Match
from scorewire.timeline import Change, Timeline


class Step(Struct, frozen=True, gc=False):
    """An update, with what it takes to go back to before it."""

    update: Update
    undo: Change
    match_before: Match | None
    cursor_before: str


class Updates:
    def __init__(self, first_cursor_from: str, seq: int) -> None:
        self.seq = seq
        self.match: Match | None = None
        self.timeline = Timeline()
        self.cursor = f"{seq}-{zlib.crc32(first_cursor_from.encode()):x}"
        self.steps: deque[Step] = deque(maxlen=limits.RESUME_UPDATES)

    def add(self, record: Record, match: Match) -> None:
        update = update_of(record, match)
        self.steps.append(
            Step(update, self.timeline.apply(record.change or Change()), self.match, self.cursor)
        )
        self.match, self.seq, self.cursor = match, match.seq, update.cursor

    def snapshot(self) -> Snapshot:
        return Snapshot(self.seq, self.cursor, self.match, tuple(self.timeline.events))

    def steps_after(self, cursor: str) -> list[Step] | None:
        """None for a cursor that is forged, foreign, too old, or from a history that was lost."""
        if cursor == self.cursor:
            return []
        for count, step in enumerate(reversed(self.steps), 1):
            if step.cursor_before == cursor:
                return list(islice(reversed(self.steps), count))[::-1]
        return None

    def steps_since(self, moment: datetime) -> list[Step]:
        return list(takewhile(lambda step: step.update.at > moment, reversed(self.steps)))[::-1]

    def snapshot_before(self, steps: list[Step]) -> Snapshot:
        """The match as it was before these, its latest steps."""
        if not steps:
            return self.snapshot()
        timeline = self.timeline.copy()
        for step in reversed(steps):
            timeline.apply(step.undo)
        first = steps[0]
        return Snapshot(first.update.seq - 1, first.cursor_before, first.match_before, tuple(timeline.events))
