"""The WebSocket messages. `type` tells them apart within one path."""

from datetime import datetime

from msgspec import Struct

from scorewire.calls import Problem
from scorewire.model import Anomaly, Event, Match, Result


class Message(Struct, frozen=True, gc=False, omit_defaults=True, tag_field="type"):
    pass


class Snapshot(Message, frozen=True, tag="snapshot"):
    """The whole match; it replaces all that the client held. `now` comes with `?rewind=`."""

    seq: int
    cursor: str
    match: Match | None
    events: tuple[Event, ...]
    now: datetime | None = None


class Resumed(Message, frozen=True, tag="resumed"):
    """The client's cursor is honoured, and the updates after it follow."""

    seq: int
    cursor: str


class Update(Message, frozen=True, tag="update"):
    """One step of a match: drop `retracted`, replace `events` by id, and sort by total score."""

    seq: int
    cursor: str
    at: datetime
    match: Match
    events: tuple[Event, ...]
    retracted: tuple[int, ...]


class BoardSnapshot(Message, frozen=True, tag="snapshot"):
    """The live matches in the board's order, and those finished lately, the latest first."""

    matches: tuple[Match, ...]
    finished: tuple[Match, ...] = ()
    now: datetime | None = None


class BoardUpdate(Message, frozen=True, tag="update"):
    """A match's latest state, a finish included. `at` comes on the updates that `?rewind=` replays."""

    match: Match
    at: datetime | None = None


class AnomalySnapshot(Message, frozen=True, tag="snapshot"):
    """The recent anomalies, oldest first."""

    anomalies: tuple[Anomaly, ...]


class AnomalyRaised(Message, frozen=True, tag="anomaly"):
    """A new anomaly."""

    anomaly: Anomaly


class IngestResults(Message, frozen=True, tag="results"):
    """What became of the items in one frame, once they are stored."""

    results: tuple[Result, ...]


class IngestError(Message, frozen=True, tag="error"):
    """A frame was refused. The socket stays open."""

    error: Problem


class Heartbeat(Message, frozen=True, tag="heartbeat"):
    """Proof that a quiet connection is alive."""


class FeedStatus(Message, frozen=True, tag="status"):
    """Whether the store is out of reach, and which of the stream's feeds have gone quiet."""

    stale: bool
    silent: tuple[str, ...]


ALL_WELL = FeedStatus(stale=False, silent=())
"""What a subscriber assumes after a first message, until it is told otherwise."""

MatchMessage = Snapshot | Resumed | Update | Heartbeat | FeedStatus
BoardMessage = BoardSnapshot | BoardUpdate | Heartbeat | FeedStatus
AnomalyMessage = AnomalySnapshot | AnomalyRaised | Heartbeat | FeedStatus
IngestMessage = IngestResults | IngestError
