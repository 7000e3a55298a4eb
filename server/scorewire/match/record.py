"""A record of the journal: one input, and what came of it.

The JSON of these types, and of those that they hold, is the stored format. A change that an older
record would not satisfy needs a new FORMAT_VERSION and a migration.
"""

from datetime import datetime
from operator import attrgetter

import msgspec
from msgspec import Struct

from scorewire.feed.outcome import Ruling
from scorewire.feed.timeline import NO_CHANGE, Change
from scorewire.match.inputs import Delete, Edit, Finish, MatchInput, Reopen
from scorewire.match.key_values import MARK, KeyValue
from scorewire.match.scoresheet.edits import PlayEdit
from scorewire.messages import Deleted, Update
from scorewire.model import Alert, Anomaly, Match, Reason, Result

FORMAT_VERSION = 3

_ROSTER_COMMANDS = frozenset({Edit, Finish, Reopen})
"""Commands that may change the roster. A set, since `isinstance` with a union is far slower."""

listed_by = attrgetter(
    "status", "sport", "start_order", "teams", "court", "competition", "scheduled_at", "started_at"
)
"""The fields of a match that the roster and the stores' indexes go by."""


class Key(Struct, frozen=True, gc=False, omit_defaults=True):
    """A call's Idempotency-Key, as hashes."""

    id: str
    """The hash of the caller and the key."""
    call: str
    """The hash of the method, the path, the query and the body."""
    shown: str
    """The hash of the key alone, which the update shows."""
    items: tuple[tuple[int, int], ...] = ()
    """The items that the call brought, as runs: a first number, and a count."""
    answer: Match | None = None
    """The call's answer, where that was not just the match."""


class Tally(Struct, frozen=True, gc=False, omit_defaults=True):
    """What one source has sent to a match, so that a report need not read all of its records."""

    source: str | None
    first_at: datetime
    last_at: datetime
    items: int
    repeats: int = 0
    faults: dict[Reason, int] = {}
    silences: int = 0
    silent_seconds: int = 0
    examples: tuple[Result, ...] = ()
    missed: int | None = None
    """None in the tallies of format 2, which counted by other rules and are not used."""
    lags: dict[int, int] = {}
    """How many plays it delivered so many milliseconds behind the first source to do so."""


class Record(Struct, frozen=True, gc=False, omit_defaults=True):
    subject: str = msgspec.field(name="match_id")
    """A match's id, or a key."""
    index: int
    """Counts the subject's records from 1."""
    tag: str
    """Random, so that it tells this record from the one in its place in a lost or restored history."""
    at: datetime
    input: MatchInput | KeyValue
    match: Match | None = None
    """The match's new state, if the input made an update."""
    change: Change | None = None
    result: Result | None = None
    revised: tuple[Ruling, ...] = ()
    anomalies: tuple[Anomaly, ...] = ()
    withheld: tuple[Reason, ...] = ()
    """The kinds of the anomalies that were over the limit for a flood."""
    alerts: tuple[Alert, ...] = ()
    """The alerts that opened, cleared or were acknowledged."""
    starts: bool = False
    """The input made a fixture live."""
    tallies: tuple[Tally, ...] | None = None
    """What each source has sent. Only a finish has them, and each later command to the finished match."""
    relisted: bool = False
    """It changed what the match is listed by: see `listed_by`."""
    edits: tuple[PlayEdit, ...] | None = None
    """The edits of plays that a correction came to."""
    game: "tuple[Record, ...] | None" = None
    """On a move: the records of the game that takes the place of the match's own."""
    by: str | None = None
    key: Key | None = None
    position: int = 0
    """Its place in the log, which the journal gives it. Positions rise, and a deletion leaves holes."""
    replayed: bool = False
    """Its input came from a recording."""

    @property
    def is_key_value(self) -> bool:
        return self.subject.startswith(MARK)

    @property
    def erases(self) -> bool:
        """Whether the subject's earlier records leave the store with this one's coming."""
        return self.match is None and (isinstance(self.input, Delete) or self.is_key_value)

    @property
    def changes_roster(self) -> bool:
        """Whether it may change which matches there are, their status, their teams or their courts."""
        if self.match is None:
            return isinstance(self.input, Delete)
        return self.relisted or self.starts or self.match.seq == 1 or type(self.input) in _ROSTER_COMMANDS


def cursor_of(seq: int, tag: str) -> str:
    return f"{seq}-{tag}"


def update_of(record: Record, match: Match) -> Update:
    change = NO_CHANGE if record.change is None else record.change
    cursor, key_hash = cursor_of(match.seq, record.tag), (record.key and record.key.shown) or None
    return Update(match.seq, cursor, record.at, match, change.events, change.retracted, key_hash)


def message_of(record: Record) -> Update | Deleted | None:
    """What subscribers are told of a record, if anything."""
    if record.match is not None:
        return update_of(record, record.match)
    if isinstance(record.input, Delete):
        return Deleted(record.subject, record.input.reason, record.input.seq)
    return None


encode_record = msgspec.json.Encoder().encode
decode_record = msgspec.json.Decoder(Record).decode
