"""The WebSocket messages. `type` tells them apart within one path."""

from datetime import datetime

from msgspec import Struct

from scorewire.calls import Problem
from scorewire.model import Alert, Anomaly, Competition, Event, Group, Match, Result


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
    """One step of a match: drop `retracted`, replace `events` by id, and sort by total score.

    `key_hash` is the CRC-32, as 8 hex digits, of the Idempotency-Key of the call that made it. `position`
    comes in the stream of all updates.
    """

    seq: int
    cursor: str
    at: datetime
    match: Match
    events: tuple[Event, ...]
    retracted: tuple[int, ...]
    key_hash: str | None = None
    position: str | None = None


class Deleted(Message, frozen=True, tag="deleted"):
    """A match was `removed` by a person, or has `expired`. `seq` was its last."""

    id: str
    reason: str
    seq: int
    position: str | None = None


class UpdatesResumed(Message, frozen=True, tag="resumed"):
    """The position is honoured, and all updates after it follow."""

    position: str


class UpdatePage(Struct):
    """Ask for the next page with `position` as `after`. An empty page means caught up."""

    updates: list[Update | Deleted]
    position: str


class BoardSnapshot(Message, frozen=True, tag="snapshot"):
    """The live matches in the board's order, those finished lately, the latest first, and the fixtures."""

    matches: tuple[Match, ...]
    finished: tuple[Match, ...] = ()
    now: datetime | None = None
    fixtures: tuple[Match, ...] = ()


class BoardUpdate(Message, frozen=True, tag="update"):
    """A match's latest state, a finish included. `at` comes on the updates that `?rewind=` replays."""

    match: Match
    at: datetime | None = None


class BoardFixture(Message, frozen=True, tag="fixture"):
    """A fixture was entered or changed. An `update` of the same id means that it is one no more."""

    match: Match
    at: datetime | None = None


class SelectionSnapshot(Message, frozen=True, tag="snapshot"):
    """The selected matches, in no order, and the competition if one was asked for."""

    matches: tuple[Match, ...]
    competition: Competition | None = None
    now: datetime | None = None


class MatchLeft(Message, frozen=True, tag="left"):
    """A match is no longer among the selected ones or, on the board, has been deleted."""

    id: str


class TableChanged(Message, frozen=True, tag="table"):
    """A table's latest state, in place of the one with its name."""

    group: Group
    at: datetime | None = None


class CompetitionChanged(Message, frozen=True, tag="competition"):
    """The whole competition, whose name, rules or list of groups has changed."""

    competition: Competition
    at: datetime | None = None


class AnomalySnapshot(Message, frozen=True, tag="snapshot"):
    """The recent anomalies, oldest first, and the open and recent alerts."""

    anomalies: tuple[Anomaly, ...]
    alerts: tuple[Alert, ...] = ()


class AnomalyRaised(Message, frozen=True, tag="anomaly"):
    """A new anomaly."""

    anomaly: Anomaly


class AlertChanged(Message, frozen=True, tag="alert"):
    """An alert has opened, cleared or been acknowledged."""

    alert: Alert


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
BoardMessage = BoardSnapshot | BoardUpdate | BoardFixture | MatchLeft | Heartbeat | FeedStatus
SelectionMessage = (
    SelectionSnapshot | BoardUpdate | MatchLeft | TableChanged | CompetitionChanged | Heartbeat | FeedStatus
)
AnomalyMessage = AnomalySnapshot | AnomalyRaised | AlertChanged | Heartbeat | FeedStatus
UpdatesMessage = UpdatesResumed | Update | Deleted | Heartbeat | FeedStatus
IngestMessage = IngestResults | IngestError
