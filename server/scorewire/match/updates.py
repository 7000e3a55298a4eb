"""A match as its viewers were told it: the timeline, and the recent updates with the way back from each."""

import zlib
from collections import deque
from datetime import datetime
from itertools import islice, takewhile

from msgspec import Struct

from scorewire import limits
from scorewire.feed.timeline import NO_CHANGE, Change, Timeline
from scorewire.match.record import Record, cursor_of, update_of
from scorewire.messages import Snapshot, Update
from scorewire.model import Match


class Step(Struct, frozen=True, gc=False):
    """An update, with what it takes to go back to before it."""

    record: Record
    match: Match
    undo: Change
    match_before: Match | None
    tag_before: str

    @property
    def update(self) -> Update:
        """The step's message. It is made on demand, since most matches have no viewer on most nodes."""
        return update_of(self.record, self.match)

    @property
    def cursor_before(self) -> str:
        return cursor_of(self.match.seq - 1, self.tag_before)


class Updates:
    def __init__(self, first_cursor_from: str, seq: int) -> None:
        self.seq = seq
        self.match: Match | None = None
        self.timeline = Timeline()
        self.steps: deque[Step] = deque(maxlen=limits.RESUME_UPDATES)
        self._tag = f"{zlib.crc32(first_cursor_from.encode()):x}"

    @property
    def cursor(self) -> str:
        return cursor_of(self.seq, self._tag)

    def add(self, record: Record, match: Match) -> None:
        undo = NO_CHANGE if record.change is None else self.timeline.apply(record.change)
        self.steps.append(Step(record, match, undo, self.match, self._tag))
        self.match, self.seq, self._tag = match, match.seq, record.tag

    def snapshot(self) -> Snapshot:
        return Snapshot(self.seq, self.cursor, self.match, tuple(self.timeline.events))

    def steps_after(self, cursor: str) -> list[Step] | None:
        """The steps since a cursor. None if that is forged, foreign, too old, or of a lost history."""
        if cursor == self.cursor:
            return []
        tag = cursor.partition("-")[2]
        for count, step in enumerate(reversed(self.steps), 1):
            if step.tag_before == tag and step.cursor_before == cursor:
                return list(islice(reversed(self.steps), count))[::-1]
        return None

    def steps_since(self, moment: datetime) -> list[Step]:
        return list(takewhile(lambda step: step.record.at > moment, reversed(self.steps)))[::-1]

    def snapshot_before(self, steps: list[Step]) -> Snapshot:
        """The match as it was before these, its latest steps."""
        if not steps:
            return self.snapshot()
        timeline = self.timeline.copy()
        for step in reversed(steps):
            timeline.apply(step.undo)
        first = steps[0]
        return Snapshot(first.match.seq - 1, first.cursor_before, first.match_before, tuple(timeline.events))
