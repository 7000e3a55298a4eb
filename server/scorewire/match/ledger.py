"""One match as its records tell it. It repeats what was published, and decides nothing."""

import zlib
from collections import Counter, deque
from datetime import datetime
from itertools import islice, takewhile

from msgspec import Struct

from scorewire import limits
from scorewire.match.inputs import FallSilent, Finish, Receive, Reopen, SetScore, Start
from scorewire.match.record import Record
from scorewire.messages import Snapshot, Update
from scorewire.model import Anomaly, Match, Reason, Result, Sport, Status
from scorewire.timeline import Change, Timeline


class Step(Struct, frozen=True, gc=False):
    """An update, with what it takes to go back to before it."""

    update: Update
    undo: Change
    match_before: Match | None
    cursor_before: str


class Ledger:
    def __init__(self, match_id: str) -> None:
        self.id = match_id
        self.index = 0
        self.tag = ""
        self.match: Match | None = None
        self.timeline = Timeline()
        self.cursor = f"0-{zlib.crc32(match_id.encode()):x}"
        self.steps: deque[Step] = deque(maxlen=limits.RESUME_UPDATES)
        self.results: list[Result] = []
        """With today's verdicts."""
        self.inputs: list[Receive | SetScore] = []
        """What the search is rebuilt from."""
        self.held = 0
        """How many of the last inputs came after the finish, and do not count yet."""
        self.anomalies: deque[Anomaly] = deque(maxlen=limits.RECENT_ANOMALIES)
        self.kinds: Counter[Reason] = Counter()
        self.last_item_at: datetime | None = None
        self.idle_since: datetime | None = None
        """Since when an item has been awaited. None unless this is a live basketball match with a feed."""
        self.silent = False

    @property
    def seq(self) -> int:
        return self.match.seq if self.match else 0

    def apply(self, record: Record) -> None:
        self.index, self.tag = record.index, record.tag
        if record.match is not None:
            self._step(record, record.match)
        if record.result is not None:
            self.results.append(record.result)
        for ruling in record.revised:
            self.results[ruling.n - 1] = ruling.onto(self.results[ruling.n - 1])
        if record.anomalies or record.withheld:
            self.anomalies += record.anomalies
            self.kinds.update([anomaly.kind for anomaly in record.anomalies] + list(record.withheld))
        self._note_input(record)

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

    def _step(self, record: Record, match: Match) -> None:
        change = record.change or Change()
        cursor = f"{match.seq}-{record.tag}"
        update = Update(match.seq, cursor, record.at, match, change.events, change.retracted)
        self.steps.append(Step(update, self.timeline.apply(change), self.match, self.cursor))
        self.match, self.cursor = match, cursor

    def _note_input(self, record: Record) -> None:
        match record.input:
            case Receive():
                self.inputs.append(record.input)
                self.last_item_at = record.at
                if self.match is not None and self.match.status is Status.FINISHED:
                    self.held += 1
                else:
                    self._await_item(record.at)
            case SetScore():
                self.inputs.append(record.input)
                if not self.results:
                    # A match that is kept by hand has no feed to fall silent.
                    self._await_item(None)
            case Reopen():
                self.held = 0
                self._await_item(record.at if self.results else None)
            case Finish():
                self._await_item(None)
            case FallSilent():
                self.silent = True
            case Start():
                self._await_item(record.at)

    def _await_item(self, since: datetime | None) -> None:
        has_feed = self.match is not None and self.match.sport is Sport.BASKETBALL
        self.idle_since = since if has_feed else None
        self.silent = False
