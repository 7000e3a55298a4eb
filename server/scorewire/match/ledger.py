"""One match as its records tell it. It repeats what was published, and decides nothing."""

from collections import Counter, deque
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from scorewire import limits
from scorewire.errors import KeyReused
from scorewire.feed.timeline import NO_CHANGE, Change, Timeline
from scorewire.match.health import MatchHealth
from scorewire.match.history import CommandHistory
from scorewire.match.inputs import Command, Delete, Edit, Move, SetClock, Split, Start
from scorewire.match.item_log import ItemLog
from scorewire.match.lifecycle import Phase, phase_of
from scorewire.match.record import Key, Record
from scorewire.match.replay_log import ReplayLog
from scorewire.match.sports import SPORTS
from scorewire.match.updates import Updates
from scorewire.messages import Deleted
from scorewire.model import Alert, Anomaly, Match, Reason, Status

_OF_THE_MATCH = (Edit, Move, Delete)
"""The commands that stay behind when a game moves, as the entering of a fixture does too."""


class Answered(Struct, frozen=True, gc=False):
    """A call that carried an Idempotency-Key, and the match just after it."""

    key: Key
    match: Match | None


class Departure(Struct, frozen=True, gc=False):
    """The game that this match's feed was sending has gone to another match."""

    to: str
    at: datetime
    is_swap: bool = False


class Ledger:
    def __init__(self, match_id: str) -> None:
        self.id = match_id
        self.index = 0
        self.tag = ""
        self.deleted: Deleted | None = None
        self.departure: Departure | None = None
        self.competitions: set[str] = set()
        """Every competition that the match has been in. Its leaving or deletion changes their results."""
        self._carried = 0
        self._clear()

    def _clear(self) -> None:
        self.updates = Updates(self.id + self.tag, self.deleted.seq + 1 if self.deleted else 0)
        self.match: Match | None = None
        self.as_fixture: Match | None = None
        """The match as it was last while it was scheduled, if it ever was."""
        self.has_feed = True
        self.history = CommandHistory()
        self.keys: dict[str, Answered] = {}
        self._clear_game()

    def _clear_game(self) -> None:
        self.game: list[Record] = []
        """The records that go with its game if that moves, each with its number as its `index`."""
        self.audit = ItemLog()
        self.replay_log = ReplayLog(self.audit)
        self.health = MatchHealth()
        self.anomalies: deque[Anomaly] = deque(maxlen=limits.RECENT_ANOMALIES)
        self.kinds: Counter[tuple[str | None, Reason]] = Counter()
        """All anomalies so far, by source and kind."""
        self.alerts: dict[str, Alert] = {}
        self.played_at: datetime | None = None
        """When a play, a tap or a correction last came while it was live."""
        self.is_replay = False
        self.clock_milliseconds = 0
        """What the stopped clock has run beyond its whole seconds."""

    @property
    def phase(self) -> Phase:
        return phase_of(self.match, deleted=self.deleted is not None)

    @property
    def number(self) -> int:
        """The last record's number: its index, plus the count of the records that moves have brought."""
        return self.index + self._carried

    def answer_to(self, key: Key | None) -> Answered | None:
        """What a call with this Idempotency-Key was told, if there has been one."""
        answered = self.keys.get(key.id) if key else None
        if key and answered and answered.key.call != key.call:
            raise KeyReused(
                "This `Idempotency-Key` was used for another call or body. Give each call its own."
            )
        return answered

    def apply(self, record: Record) -> None:
        self.index, self.tag = record.index, record.tag
        given, before, undo = record.input, self.match, NO_CHANGE
        if record.match is not None:
            self.match = record.match
            if record.match.competition:
                self.competitions.add(record.match.competition)
            if before is None or before.sport is not record.match.sport:
                self.has_feed = SPORTS[record.match.sport].has_feed
            if record.match.status is Status.SCHEDULED:
                self.as_fixture = record.match
            self.updates.add(record, record.match)
            undo = self.updates.steps[-1].undo
        elif isinstance(given, Delete):
            self.deleted = Deleted(self.id, given.reason, given.seq)
            self._clear()
        if record.result is None:
            self._note_departure(record)
        if record.game is not None:
            self._take_game(record.game)
        self._read(replace(record, index=self.number) if self._carried else record, before, self.match, undo)
        if record.key is not None:
            self.keys[record.key.id] = Answered(record.key, record.key.answer or self.match)
            if len(self.keys) > limits.KEYS_PER_MATCH:
                del self.keys[next(iter(self.keys))]

    def _take_game(self, records: Sequence[Record]) -> None:
        self._clear_game()
        self.history.end_game()
        self.keys = {name: answered for name, answered in self.keys.items() if not answered.key.items}
        self._carried += len(records)
        match, timeline = None, Timeline()
        for record in records:
            before, match = match, record.match or match
            self._read(record, before, match, timeline.apply(record.change) if record.change else NO_CHANGE)

    def _read(self, record: Record, before: Match | None, match: Match | None, undo: Change) -> None:
        """Take in one record of the game. `undo` holds the plays that it displaced."""
        given = record.input
        self.is_replay |= record.replayed
        self.audit.apply(record, match)
        self.replay_log.apply(record)
        self.health.apply(record, match)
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
        is_command = record.result is None and isinstance(given, Command)
        if isinstance(given, Command) and match is not None:
            self._note_command(given, record, before or match, match, undo)
        if not (is_command and (isinstance(given, _OF_THE_MATCH) or getattr(given, "scheduled", False))):
            self.game.append(record)
            if match is not None and match.status is Status.LIVE and (record.match or is_command):
                self.played_at = record.at

    def _note_departure(self, record: Record) -> None:
        match record.input:
            case Move(to=to, origin=origin):
                is_fed = bool(self.audit.firsts)
                self.departure = Departure(to, record.at, origin is not None) if to and is_fed else None
            case Split(into=to, feed_follows=True) | Delete(moved_to=str(to)):
                self.departure = Departure(to, record.at)
            case Delete():
                self.departure = None

    def _note_command(
        self, command: Command, record: Record, before: Match, match: Match, undo: Change
    ) -> None:
        if isinstance(command, Start | Edit) and not self.has_feed:
            self.replay_log.forget_items()  # Invalid ones may have come to the id before it had a sport.
        if isinstance(command, SetClock):
            self.clock_milliseconds = command.milliseconds
        self.history.add(command, record, before, match, undo)
