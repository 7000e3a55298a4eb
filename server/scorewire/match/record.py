"""A record of the journal: one input, and what came of it.

The JSON of these types, and of those that they hold, is the stored format. A change that an older
record would not satisfy needs a new FORMAT_VERSION and a migration.
"""

from datetime import datetime

import msgspec
from msgspec import Struct

from scorewire.feed.outcome import Ruling
from scorewire.model import Anomaly, Match, Reason, Result, Score, Sport, Teams
from scorewire.timeline import Change

FORMAT_VERSION = 1


class _Input(Struct, frozen=True, gc=False, omit_defaults=True, tag_field="type"):
    pass


class Receive(_Input, frozen=True, tag="item"):
    text: str


class Start(_Input, frozen=True, tag="start"):
    sport: Sport
    teams: Teams


class Rename(_Input, frozen=True, tag="rename"):
    teams: Teams


class SetScore(_Input, frozen=True, tag="score"):
    score: Score
    elapsed: int | None = None
    if_seq: int | None = None


class Finish(_Input, frozen=True, tag="finish"):
    idle_since: datetime | None = None
    """Set when the finish is for idleness, and so holds only if nothing has come since."""


class Reopen(_Input, frozen=True, tag="reopen"):
    pass


class FallSilent(_Input, frozen=True, tag="silent"):
    idle_since: datetime


Command = Start | Rename | SetScore | Finish | Reopen | FallSilent


class Record(Struct, frozen=True, gc=False, omit_defaults=True):
    match_id: str
    index: int
    """Counts the match's records from 1."""
    tag: str
    """Random, so that it tells this record from the one in its place in a lost or restored history."""
    at: datetime
    input: Receive | Command
    match: Match | None = None
    """The match's new state, if the input made an update."""
    change: Change | None = None
    result: Result | None = None
    revised: tuple[Ruling, ...] = ()
    anomalies: tuple[Anomaly, ...] = ()
    withheld: tuple[Reason, ...] = ()
    """The kinds of the anomalies that were over the limit for a flood."""

    @property
    def changes_roster(self) -> bool:
        return self.match is not None and (
            self.match.seq == 1 or isinstance(self.input, Rename | Finish | Reopen)
        )


encode_record = msgspec.json.Encoder().encode
decode_record = msgspec.json.Decoder(Record).decode
