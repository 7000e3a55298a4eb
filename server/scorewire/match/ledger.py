"""One match as its records tell it. It repeats what was published, and decides nothing."""

from collections import Counter, deque

from msgspec import Struct

from scorewire import limits
from scorewire.feed.timeline import NO_CHANGE
from scorewire.match.audit import ItemLog
from scorewire.match.health import MatchHealth
from scorewire.match.history import CommandHistory
from scorewire.match.inputs import (
    Command,
    Delete,
    Start,
)
from scorewire.match.lifecycle import Phase, phase_of
from scorewire.match.record import Key, Record
from scorewire.match.replay import ReplayLog
from scorewire.match.sports import SPORTS
from scorewire.match.updates import Updates
from scorewire.messages import Deleted
from scorewire.model import Alert, Anomaly, Match, Reason


class Answered(Struct, frozen=True, gc=False):
    """A call that carried an Idempotency-Key, and the match just after it."""

    key: Key
    match: Match | None


class Ledger:
    def __init__(self, match_id: str) -> None:
        self.id = match_id
        self.index = 0
        self.tag = ""
        self.deleted: Deleted | None = None
        self._clear()

    def _clear(self) -> None:
        self.updates = Updates(self.id + self.tag, self.deleted.seq + 1 if self.deleted else 0)
        self.match: Match | None = None
        self.has_feed = True
        self.audit = ItemLog()
        self.replay_log = ReplayLog(self.audit)
        self.health = MatchHealth()
        self.anomalies: deque[Anomaly] = deque(maxlen=limits.RECENT_ANOMALIES)
        self.kinds: Counter[tuple[str | None, Reason]] = Counter()
        """All anomalies so far, by source and kind."""
        self.alerts: dict[str, Alert] = {}
        self.history = CommandHistory()
        self.keys: dict[str, Answered] = {}
        self.clock_milliseconds = 0
        """What the stopped clock has run beyond its whole seconds."""

    @property
    def phase(self) -> Phase:
        return phase_of(self.match, deleted=self.deleted is not None)

    def apply(self, record: Record) -> None:
        self.index, self.tag = record.index, record.tag
        given, before = record.input, self.match
        if record.match is not None:
            self.match = record.match
            if before is None:
                self.has_feed = SPORTS[record.match.sport].has_feed
            self.updates.add(record, record.match)
        elif isinstance(given, Delete):
            self.deleted = Deleted(self.id, given.reason, given.seq)
            self._clear()
        self.audit.apply(record, self.match)
        self.replay_log.apply(record)
        self.health.apply(record, self.match)
        if record.anomalies or record.withheld:
            self.anomalies += record.anomalies
            self.kinds.update((anomaly.source, anomaly.kind) for anomaly in record.anomalies)
            source = record.result.source if record.result else None
            self.kinds.update((source, kind) for kind in record.withheld)
            if Reason.OVERRULED in (*(anomaly.kind for anomaly in record.anomalies), *record.withheld):
                self.history.drop_set_scores()
                self.replay_log.drop_set_scores()
        for alert in record.alerts:
            self.alerts[alert.id] = alert
        if record.result is None and isinstance(given, Command) and self.match is not None:
            self._note_command(given, record, before, self.match)
        if record.key is not None:
            self.keys[record.key.id] = Answered(record.key, record.key.answer or self.match)
            if len(self.keys) > limits.KEYS_PER_MATCH:
                del self.keys[next(iter(self.keys))]

    def _note_command(self, command: Command, record: Record, before: Match | None, match: Match) -> None:
        if isinstance(command, Start) and not self.has_feed:
            self.replay_log.forget_items()  # Invalid ones may have come to the id before it had a sport.
        undo = self.updates.steps[-1].undo if record.match else NO_CHANGE
        self.history.add(command, record, before or match, match, undo)
