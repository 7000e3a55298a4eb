"""The things that scorewire speaks of. Their fields are the JSON's."""

from datetime import datetime
from enum import StrEnum
from typing import Self

from msgspec import Struct

Score = tuple[int, int]
Teams = tuple[str, str]


class _OpenEnum(StrEnum):
    """Keeps a value that it does not know, so that a client outlives a newer server."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, str):
            return None
        member = str.__new__(cls, value)
        member._name_, member._value_ = value.upper(), value
        return member

    def __repr__(self) -> str:
        return repr(self.value)


class Sport(_OpenEnum):
    BASKETBALL = "basketball"
    FOOTBALL = "football"


class Status(_OpenEnum):
    LIVE = "live"
    FINISHED = "finished"


class Origin(_OpenEnum):
    """Where an event came from: as sent, corrected, proved by the totals alone, or a set score."""

    FEED = "feed"
    REPAIRED = "repaired"
    INFERRED = "inferred"
    MANUAL = "manual"


class Verdict(_OpenEnum):
    ACCEPTED = "accepted"
    REPAIRED = "repaired"
    DUPLICATE = "duplicate"
    REJECTED = "rejected"
    INVALID = "invalid"


class Reason(_OpenEnum):
    """Why an item got its verdict, and so the kind of an anomaly. `silent` is only ever the latter."""

    GAP = "gap"
    OUT_OF_ORDER = "out_of_order"
    WRONG_TOTAL = "wrong_total"
    WRONG_POINTS = "wrong_points"
    WRONG_TEAM = "wrong_team"
    WRONG_CLOCK = "wrong_clock"
    OVERTURNED = "overturned"
    DUPLICATE = "duplicate"
    NO_POINTS = "no_points"
    IMPLAUSIBLE = "implausible"
    AFTER_FINISH = "after_finish"
    MALFORMED = "malformed"
    SILENT = "silent"


class Field(_OpenEnum):
    """A bit field of an item."""

    ELAPSED = "elapsed"
    TOTAL1 = "total1"
    TOTAL2 = "total2"
    TEAM = "team"
    POINTS = "points"


class Match(Struct, frozen=True, gc=False):
    """A match as it stands. Pairs are (team 1, team 2), and team 1 is the home team."""

    id: str
    sport: Sport
    teams: Teams
    status: Status
    score: Score
    elapsed: int
    seq: int
    start_order: int
    started_at: datetime


class Event(Struct, frozen=True, gc=False):
    """One scoring play, with the score after it. Its id stays through a revision and implies no order."""

    id: int
    elapsed: int
    team: int
    points: int
    score: Score
    origin: Origin


class Result(Struct, frozen=True, gc=False):
    """What became of a match's nth item. `score` and `seq` are the match's, just after it."""

    n: int
    item: str
    verdict: Verdict
    reason: Reason | None
    message: str
    score: Score
    seq: int


class Anomaly(Struct, frozen=True, gc=False, omit_defaults=True):
    """A fault in a feed. `suspect` names the fields of the item that are held to be wrong."""

    id: str
    match: str
    kind: Reason
    n: int | None
    item: str | None
    message: str
    at: datetime
    suspect: tuple[Field, ...] = ()
