"""The things that scorewire speaks of. Their fields are the JSON's."""

from datetime import datetime
from enum import StrEnum
from math import inf
from typing import Self

from msgspec import Struct, field
from msgspec.structs import replace

Score = tuple[int, int]
Teams = tuple[str, str]

UNNAMED_SOURCE = "(unnamed)"
"""Stands in a path or a message for the source that gave no name. No name has brackets."""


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
    SCHEDULED = "scheduled"
    LIVE = "live"
    FINISHED = "finished"


class Origin(_OpenEnum):
    """Where an event came from: as sent, corrected, proved by the totals alone, or a person."""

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
    """Why an item got its verdict, and so the kind of an anomaly. The last two are only ever that."""

    GAP = "gap"
    OUT_OF_ORDER = "out_of_order"
    LATE_ENTRY = "late_entry"
    WRONG_TOTAL = "wrong_total"
    WRONG_POINTS = "wrong_points"
    WRONG_TEAM = "wrong_team"
    WRONG_CLOCK = "wrong_clock"
    OVERTURNED = "overturned"
    DUPLICATE = "duplicate"
    NO_POINTS = "no_points"
    IMPLAUSIBLE = "implausible"
    AFTER_FINISH = "after_finish"
    OTHER_MATCH = "other_match"
    RESTART = "restart"
    MALFORMED = "malformed"
    ERROR = "error"
    SILENT = "silent"
    OVERRULED = "overruled"


class Field(_OpenEnum):
    """A bit field of an item."""

    ELAPSED = "elapsed"
    TOTAL1 = "total1"
    TOTAL2 = "total2"
    TEAM = "team"
    POINTS = "points"


class Ending(_OpenEnum):
    """How a match ended, if it was not played out."""

    FORFEIT = "forfeit"
    ABANDONED = "abandoned"
    CANCELLED = "cancelled"


class AlertKind(_OpenEnum):
    SILENT = "silent"
    STUCK = "stuck"
    FAULTY = "faulty"
    OTHER_MATCH = "other_match"
    DISAGREE = "disagree"
    FIXTURE = "fixture"
    OVERRULED = "overruled"
    """No longer opens, but stores hold it."""


class Use(_OpenEnum):
    """What a match makes of one of its sources."""

    PREFER = "prefer"
    NORMAL = "normal"
    MUTE = "mute"


class Role(_OpenEnum):
    READER = "reader"
    FEED = "feed"
    SCORER = "scorer"
    OPERATOR = "operator"
    ADMIN = "admin"
    """The server's own token, or a local caller where there is none. No named token has it."""


class Tiebreak(_OpenEnum):
    """What may separate teams that are level on points: in all their games, or in those among themselves."""

    DIFFERENCE = "difference"
    SCORED = "scored"
    WINS = "wins"
    HEAD_TO_HEAD_POINTS = "head_to_head_points"
    HEAD_TO_HEAD_DIFFERENCE = "head_to_head_difference"
    HEAD_TO_HEAD_SCORED = "head_to_head_scored"


class Format(Struct, frozen=True, gc=False, omit_defaults=True, repr_omit_defaults=True):
    """So many periods of so many seconds. Without `overtime`, in seconds, its length goes by the sport."""

    periods: int
    seconds: int
    overtime: int | None = None


class Clock(Struct, frozen=True, gc=False):
    """A clock that a scorer runs. It stood at `elapsed` at `since`, and is stopped if that is null."""

    period: int
    elapsed: int
    since: datetime | None = None


class Match(Struct, frozen=True, gc=False, omit_defaults=True):
    """A match as it stands. Pairs are (team 1, team 2), and team 1 is the home team.

    A field that is null or false is left out. `provisional`: the score rests on a guess that the next items
    may overturn. `settled`: the plays up to this score are very unlikely to change. `confirmed`: a person has
    signed the result off. `untimed`: the last event is. `awarded`: the score was given with the `ending`, and
    not played. `event`, only in the answer to an added play, is that play's id. `date_only`: `scheduled_at`
    is 00:00Z of a date, and no time is known. `postponed`: no court starts this fixture.
    `auto_finished`: the server finished it by itself, so a tap or a further play reopens it.
    `replay`: it was played from a recording, and is none of its teams' matches.

    In a `competition`, a match counts in the table of its `group` unless it is `knockout`. `places` has the
    place, such as "Winner Group A", that each side's team comes from or will come from.
    """

    id: str
    sport: Sport
    teams: Teams
    status: Status
    score: Score
    elapsed: int
    seq: int
    start_order: int
    started_at: datetime
    # A factory, because a plain default would be left out of the JSON.
    settled: Score = field(default_factory=lambda: (0, 0))
    provisional: bool = False
    confirmed: bool = False
    untimed: bool = False
    scheduled_at: datetime | None = None
    finished_at: datetime | None = None
    court: str | None = None
    format: Format | None = None
    clock: Clock | None = None
    ending: Ending | None = None
    awarded: bool = False
    event: int | None = None
    shootout: Score | None = None
    short_names: Teams | None = None
    colors: tuple[str, str] | None = None
    competition: str | None = None
    group: str | None = None
    round: str | None = None
    number: int | None = None
    knockout: bool = False
    date_only: bool = False
    postponed: bool = False
    auto_finished: bool = False
    places: tuple[str | None, str | None] | None = None
    replay: bool = False


def score_text(score: Score) -> str:
    return f"{score[0]}-{score[1]}"


def fixture_order(fixture: Match) -> tuple[float, int]:
    """By time, with a mere date at the end of its day and no time last, and then as they were entered."""
    if fixture.scheduled_at is None:
        return inf, fixture.start_order
    return fixture.scheduled_at.timestamp() + 86_399 * fixture.date_only, fixture.start_order


class Event(Struct, frozen=True, gc=False, omit_defaults=True, repr_omit_defaults=True):
    """One scoring play, with the score after it. Its id stays through a revision and implies no order.

    `added` is stoppage time: 45+3 is `elapsed` 2700 and `added` 180. `untimed` marks a play that was entered
    with no time, and only carries that of the play before it. `interim` marks the first of the two events
    that one set score made, whose `score` is not known to have stood.
    """

    id: int
    elapsed: int
    team: int
    points: int
    score: Score
    origin: Origin
    period: int | None = None
    added: int | None = None
    untimed: bool = False
    interim: bool = False


class Ruling(Struct, frozen=True, gc=False):
    """A verdict on a match's nth item, with a sentence on what was wrong and what was done."""

    n: int
    verdict: Verdict
    reason: Reason | None
    message: str

    def onto(self, result: "Result") -> "Result":
        """The result with this verdict in place of its own, which it keeps as `first`."""
        first = result.first or Ruling(result.n, result.verdict, result.reason, result.message)
        return replace(result, verdict=self.verdict, reason=self.reason, message=self.message, first=first)


class Result(Struct, frozen=True, gc=False, omit_defaults=True, repr_omit_defaults=True):
    """What became of a match's nth item. `score` and `seq` are the match's, just after it.

    `at`, its arrival, is given in the audit, and `match` by a court. `first` is the verdict that it had
    then, if that has changed. `source_score` is the score by its source's items alone, if there are several.
    """

    n: int
    item: str
    verdict: Verdict
    reason: Reason | None
    message: str
    score: Score
    seq: int
    source: str | None = None
    at: datetime | None = None
    match: str | None = None
    first: Ruling | None = None
    source_score: Score | None = None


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
    source: str | None = None


class Ack(Struct, frozen=True, gc=False):
    by: str
    at: datetime
    note: str | None


class Remedy(Struct, frozen=True, gc=False):
    """The points to add to a team's total, or with a minus to take off, if a guess was wrong."""

    team: int
    points: int


class SourceScore(Struct, frozen=True, gc=False):
    """A match's score by one source's items alone."""

    source: str | None
    score: Score


class Alert(Struct, frozen=True, gc=False):
    """Something that is wrong with a match or one of its sources, from `opened_at` until `cleared_at`.

    `at_stake`: it puts the result in doubt, so it outlasts the finish, and acknowledging it clears it.
    `event` is the play that it is about. Where sources disagree, `sources` has their scores as it opened.
    `candidates` are the other matches that its game may belong to, the likeliest first.
    `acks` has everybody's acknowledgement, and `ack` the latest with a note, or else the first.
    """

    id: str
    match: str
    source: str | None
    kind: AlertKind
    message: str
    opened_at: datetime
    cleared_at: datetime | None = None
    ack: Ack | None = None
    at_stake: bool = False
    event: int | None = None
    remedy: Remedy | None = None
    acks: tuple[Ack, ...] = ()
    sources: tuple[SourceScore, ...] = ()
    candidates: tuple[str, ...] = ()


class HistoryEntry(Struct, frozen=True, gc=False):
    """A command, with the scores around it. `by` is null where the server acted alone, or kept no name.

    `event` is the play that it added, changed or struck. While it is `undoable`, an undo can name its `id`.
    """

    at: datetime
    by: str | None
    action: str
    note: str | None
    before: Score
    after: Score
    id: int = 0
    message: str = ""
    event: int | None = None
    undoable: bool = False


class Court(Struct, frozen=True, gc=False):
    """`match` is the one that is on or was on last, and `next` the next fixture.

    `due` has the fixtures that its feed or its scorer may start now, in order.
    """

    id: str
    match: Match | None
    next: Match | None
    due: tuple[Match, ...] = ()


class TableRow(Struct, frozen=True, gc=False):
    """A team's line in a table. Teams that nothing separates share a `position`."""

    team: str
    position: int
    played: int
    won: int
    drawn: int
    lost: int
    scored: int
    conceded: int
    points: int


class Tie(Struct, frozen=True, gc=False):
    """Two neighbours that have the same points, and what puts the first above the second.

    `by` is a tie-break, `order` for a person's decision, or null if they are level.
    """

    teams: Teams
    by: str | None


class Group(Struct, frozen=True, gc=False):
    """A table. Its `name` is empty where there are no groups. `advancing`: the positions that are places."""

    name: str
    rows: tuple[TableRow, ...]
    sport: Sport
    ties: tuple[Tie, ...]
    advancing: tuple[int, ...]


class Competition(Struct, frozen=True, gc=False):
    """The tables as they stand, and the rules in force. `points` are for a win, a draw and a loss."""

    id: str
    name: str
    groups: tuple[Group, ...]
    points: tuple[int, int, int]
    tiebreaks: tuple[Tiebreak, ...]
    order: dict[str, tuple[str, ...]]


class CompetitionEntry(Struct, frozen=True, gc=False):
    """A competition in a list. It is `being_played` while it has a live match or a fixture."""

    id: str
    name: str
    being_played: bool


class Question(Struct, frozen=True, gc=False, omit_defaults=True):
    """Why a place cannot be filled: `teams` are level in a `group`, or a `match` needs looking at."""

    message: str
    competition: str = ""
    group: str | None = None
    teams: tuple[str, ...] = ()
    match: str | None = None


class Token(Struct, frozen=True, gc=False, omit_defaults=True):
    """A named token. `token` is its secret, which only the answer that makes it has."""

    name: str
    role: Role
    match: str | None
    court: str | None
    expires_at: datetime | None
    created_at: datetime
    by: str
    token: str | None = None
