"""The bodies and queries of the HTTP calls. The server validates with these, and its OpenAPI shows them."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from scorewire import limits
from scorewire.errors import BadRequest
from scorewire.model import (
    Alert,
    Anomaly,
    CompetitionEntry,
    Court,
    Event,
    HistoryEntry,
    Match,
    Question,
    Reason,
    Result,
    Role,
    Ruling,
    Score,
    Teams,
    Token,
    Use,
)

_END = r"$(?!\n)"
"""In Python, `$` alone also matches before a last line end."""
MATCH_ID_PATTERN = "^[A-Za-z0-9_-]{1,64}" + _END

MatchId = Annotated[str, Meta(pattern=MATCH_ID_PATTERN)]
CourtId = MatchId
CompetitionId = MatchId
Name = MatchId
"""Of a source or a token."""
SportName = Literal["basketball", "football"]
Count = Annotated[int, Meta(ge=0)]
Total = Annotated[int, Meta(ge=0, le=limits.SCORE)]
Points = Annotated[int, Meta(ge=1, le=limits.SCORE)]
Team = Annotated[int, Meta(ge=1, le=2)]
Seconds = Annotated[int, Meta(ge=0, le=limits.ELAPSED_SECONDS)]
Moment = Annotated[datetime, Meta(tz=True)]
Note = Annotated[str, Meta(max_length=limits.NOTE_CHARACTERS)]
Label = Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)]
MatchNumber = Annotated[int, Meta(ge=0, le=limits.MATCH_NUMBER)]
Awaited = Annotated[
    bool, Meta(description="The feed will still send these points (true), or has missed them.")
]
TeamName = Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)]
TablePoints = Annotated[int, Meta(ge=0, le=limits.TABLE_POINTS)]
TiebreakName = Literal[
    "difference", "scored", "wins", "head_to_head_points", "head_to_head_difference", "head_to_head_scored"
]
Color = Annotated[str, Meta(pattern="^#([0-9A-Fa-f]{3}){1,2}" + _END)]


class ItemsBody(Struct):
    """Hexadecimal items, in arrival order."""

    items: list[str]


class FormatBody(Struct):
    """So many periods of so many seconds. Without `overtime`, in seconds, its length goes by the sport."""

    periods: Annotated[int, Meta(ge=1, le=limits.PERIODS)]
    seconds: Annotated[int, Meta(ge=1, le=limits.ELAPSED_SECONDS)]
    overtime: Annotated[int, Meta(ge=1, le=limits.ELAPSED_SECONDS)] | None = None


class StartBody(Struct, omit_defaults=True):
    """A match to start at 0-0, or with `"status": "scheduled"` a fixture. Without an `id`, one is made."""

    sport: SportName
    teams: tuple[str, str]
    id: MatchId | None = None
    status: Literal["live", "scheduled"] = "live"
    scheduled_at: Moment | None = None
    date_only: bool | None = None
    postponed: bool | None = None
    court: CourtId | None = None
    format: FormatBody | None = None
    short_names: tuple[str, str] | None = None
    colors: tuple[Color, Color] | None = None
    competition: CompetitionId | None = None
    group: str | None = None
    round: str | None = None
    number: MatchNumber | None = None
    knockout: bool | None = None


class CommandBody(Struct, omit_defaults=True, kw_only=True):
    """The `note` goes into the history. With `if_seq`, it is done only if that is still the match's `seq`.

    With `seen_seq`, it is done only if no game has been moved to or from the match since that `seq`.
    """

    note: Note | None = None
    if_seq: Count | None = None
    seen_seq: Count | None = None


class EditBody(CommandBody):
    """What is left out stays, and null removes. In `teams`, a null keeps that team's name."""

    teams: tuple[str | None, str | None] | UnsetType = UNSET
    scheduled_at: Moment | UnsetType | None = UNSET
    date_only: bool | UnsetType | None = UNSET
    postponed: bool | UnsetType | None = UNSET
    sport: SportName | UnsetType = UNSET
    court: CourtId | UnsetType | None = UNSET
    format: FormatBody | UnsetType | None = UNSET
    short_names: tuple[str, str] | UnsetType | None = UNSET
    colors: tuple[Color, Color] | UnsetType | None = UNSET
    competition: CompetitionId | UnsetType | None = UNSET
    group: str | UnsetType | None = UNSET
    round: str | UnsetType | None = UNSET
    number: MatchNumber | UnsetType | None = UNSET
    knockout: bool | UnsetType | None = UNSET


class ScoreBody(CommandBody):
    """An absolute score. With `if_seq`, it is set only if that is still the match's `seq`."""

    score: tuple[Total, Total]
    elapsed: Seconds | None = None
    awaited: Awaited | None = None


class UndoBody(CommandBody):
    """`of` is the `id` of a correction in the history. Without it, the latest is meant."""

    of: Count | None = None


class FinishBody(CommandBody):
    """A `shootout` is never part of the `score`. An amendment keeps what is left out; null removes."""

    ending: Literal["forfeit", "abandoned", "cancelled"] | UnsetType | None = UNSET
    shootout: tuple[Total, Total] | UnsetType | None = UNSET
    score: tuple[Total, Total] | None = None


class ClockBody(CommandBody):
    """A new `period` without an `elapsed` starts at its beginning, if the match has a format.

    `at` is when the button was pressed, for a call that may arrive late.
    """

    running: bool
    period: Annotated[int, Meta(ge=1, le=2 * limits.PERIODS)] | None = None
    elapsed: Seconds | None = None
    at: Moment | None = None


class PlayBody(CommandBody):
    """A play. Without an `elapsed`, it takes its time from the match's clock."""

    team: Team
    points: Points = 1
    elapsed: Seconds | None = None
    added: Seconds | None = None
    awaited: Awaited | None = None


class PlayChangeBody(CommandBody):
    """What is left out stays. A new `elapsed` without an `added` is not in stoppage time."""

    team: Team | None = None
    points: Points | None = None
    elapsed: Seconds | None = None
    added: Seconds | None = None


class SplitBody(CommandBody):
    """The new match. Without an `id`, one is made."""

    id: MatchId | None = None
    teams: tuple[str, str] | None = None


class UseBody(CommandBody):
    """A preferred source wins every lasting disagreement. A muted one's items count for nothing."""

    use: Literal["prefer", "normal", "mute"]


class CompetitionBody(Struct, omit_defaults=True):
    """What is left out stays, and null goes back to the default. `points` are for a win, a draw and a loss.

    `order` has, for a group, teams that the rules may leave level, the highest first.
    """

    name: str | UnsetType | None = UNSET
    points: tuple[TablePoints, TablePoints, TablePoints] | UnsetType | None = UNSET
    tiebreaks: tuple[TiebreakName, ...] | UnsetType | None = UNSET
    order: dict[str, tuple[str, ...] | None] | UnsetType | None = UNSET


class MoveBody(CommandBody):
    """The match that the game goes to. Without one, a new unnamed match, or none if it has no play."""

    to: MatchId | None = None


class DelayBody(Struct, omit_defaults=True):
    """Negative `seconds` bring the fixtures forward."""

    seconds: Annotated[int, Meta(ge=-limits.ELAPSED_SECONDS, le=limits.ELAPSED_SECONDS)]
    note: Note | None = None


class AckBody(Struct, omit_defaults=True):
    note: Note | None = None


class TokenBody(Struct, omit_defaults=True):
    """`match` or `court` confines a `feed` or `scorer` token."""

    name: Name
    role: Literal["reader", "feed", "scorer", "operator"]
    match: MatchId | None = None
    court: CourtId | None = None
    expires_at: Moment | None = None


class SignInBody(Struct):
    """The token, unless it comes in the Authorization header."""

    token: str | None = None


class QrBody(Struct):
    text: Annotated[str, Meta(min_length=1, max_length=limits.NOTE_CHARACTERS)]


class IngestQuery(Struct):
    source: Annotated[Name, Meta(description="The supplier, where a match has several.")] | None = None


class AmendQuery(Struct):
    amend: Annotated[bool, Meta(description="Correct a finished match, which stays finished.")] = False


class CommandQuery(Struct):
    """What a DELETE has in place of a body."""

    note: Annotated[Note, Meta(description="For the history.")] | None = None
    if_seq: Annotated[Count, Meta(description="Only if this is still the match's `seq`.")] | None = None


class StrikeQuery(CommandQuery):
    amend: Annotated[bool, Meta(description="Correct a finished match, which stays finished.")] = False


class PeriodQuery(Struct):
    since: Annotated[Moment, Meta(description="From this moment.")] | None = None
    until: Annotated[Moment, Meta(description="Before this moment.")] | None = None


class UpdatesStreamQuery(Struct):
    after: Annotated[str, Meta(description="A position, or `now`. By default, the beginning.")] | None = None


class UpdatesQuery(UpdatesStreamQuery):
    limit: Annotated[int, Meta(ge=1, description="The most that a page holds. It may hold fewer.")] = 500


Last = Annotated[Count, Meta(description="Only the last so many.")]


class MatchQuery(Struct):
    at: Annotated[Moment, Meta(description="As viewers had it at this moment.")] | None = None


class LogQuery(Struct):
    since: Annotated[Moment, Meta(description="From this moment.")] | None = None
    after: Annotated[Count, Meta(description="Only entries whose `index` is greater.")] = 0
    limit: Annotated[int, Meta(ge=1, le=limits.UPDATES_PER_PAGE, description="At most so many.")] = 500


class EventsQuery(MatchQuery):
    last: Last | None = None


class ActivityQuery(Struct):
    last: Last | None = None


class ItemsQuery(Struct):
    after: Annotated[Count, Meta(description="Only items whose `n` is greater.")] = 0
    limit: Annotated[Count, Meta(description="At most so many.")] | None = None


class BoardQuery(Struct):
    sport: SportName | None = None


class MatchesQuery(BoardQuery):
    status: Literal["scheduled", "live", "finished"] | None = None
    limit: Annotated[int, Meta(ge=1, le=limits.MATCHES_PER_PAGE, description="The size of a page.")] = 100
    before: Annotated[int, Meta(ge=1, le=2**53, description="Only a lower `start_order`.")] | None = None
    competition: CompetitionId | None = None
    team: TeamName | None = None
    since: Annotated[Moment, Meta(description="From this `scheduled_at`, or else `started_at`.")] | None = (
        None
    )
    until: Annotated[Moment, Meta(description="Before this one.")] | None = None


class CalendarQuery(Struct):
    team: TeamName | None = None
    competition: CompetitionId | None = None


class AnomaliesQuery(Struct):
    match: MatchId | None = None


class RewindQuery(Struct):
    rewind: Annotated[
        float,
        Meta(ge=0, le=limits.REWIND_SECONDS, description="Start from the state of so many seconds ago."),
    ] = 0


class BoardStreamQuery(RewindQuery):
    left: Annotated[bool, Meta(description="Tell of a deletion by `left`, and not by a snapshot.")] = False


class MatchStreamQuery(RewindQuery):
    after: Annotated[str, Meta(description="The cursor to resume from.")] | None = None


class SelectionQuery(RewindQuery):
    competition: CompetitionId | None = None
    team: TeamName | None = None
    court: CourtId | None = None
    search: (
        Annotated[TeamName, Meta(description="Words of a team's, a group's or a court's name.")] | None
    ) = None
    since: Annotated[Moment, Meta(description="With `until`, a period whose matches all come.")] | None = None
    until: Moment | None = None
    around: Annotated[
        int,
        Meta(ge=0, le=limits.FIXTURES, description="Outside the period, so many results and fixtures."),
    ] = 100


class FixtureListQuery(Struct, kw_only=True):
    name: Annotated[Label, Meta(description="The file's, for messages.")] = "The file"
    competition: CompetitionId | None = None
    sport: Annotated[SportName, Meta(description="For rows that name none.")] | None = None
    timezone: Annotated[Label, Meta(description="Of the file's times, such as Europe/Oslo.")] | None = None
    date: Annotated[Label, Meta(description="For rows that have only a time.")] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    sheet: Annotated[Label, Meta(description="Read only this sheet of a workbook.")] | None = None
    periods: Annotated[int, Meta(ge=1, le=limits.PERIODS, description="Of the format.")] | None = None
    seconds: Annotated[int, Meta(ge=1, le=limits.ELAPSED_SECONDS, description="Of a period.")] | None = None
    overtime: Annotated[int, Meta(ge=1, le=limits.ELAPSED_SECONDS, description="In seconds.")] | None = None
    if_unsure: (
        Annotated[
            Literal["move", "add"], Meta(description="For a row that may be a known fixture or a new one.")
        ]
        | None
    ) = None
    dry_run: Annotated[bool, Meta(description="Answer what would be done, and change nothing.")] = False
    if_plan: Annotated[Label, Meta(description="Only if it still does what this `plan` did.")] | None = None


class EnteredRow(Struct, omit_defaults=True):
    """A list's row, such as "line 4", and its match. One that is `played` has started, and stays as it is."""

    row: str
    action: Literal["entered", "updated", "unchanged", "played"]
    match: Match
    was: Match | None = None


class EnteredList(Struct):
    """`skipped` counts the rows that are no fixtures, such as byes. `plan` is a hash of the changes."""

    rows: list[EnteredRow]
    skipped: int
    warnings: list[str]
    notes: list[str]
    plan: str


class Results(Struct):
    results: list[Result]


class Items(Struct):
    items: list[Result]


class Events(Struct):
    events: list[Event]


class LastEvent(Struct):
    event: Event | None


class Board(Struct):
    matches: list[Match]


class MatchPage(Struct):
    """`next` is the path and query of the following page, or null on the last."""

    matches: list[Match]
    next: str | None


class Anomalies(Struct):
    anomalies: list[Anomaly]


class Alerts(Struct):
    alerts: list[Alert]


class History(Struct):
    history: list[HistoryEntry]


class LogEntry(Struct, omit_defaults=True):
    """One input to a match, and what came of it at the time.

    It is an `item`, so many `resent` items of a `source`, a person's `command`, or a change to `alerts`.
    `revised` has the verdicts that it changed. If it made an update, `match`, `events` and `retracted` are
    what viewers were sent.
    """

    index: int
    at: datetime
    item: Result | None = None
    resent: int = 0
    source: str | None = None
    command: HistoryEntry | None = None
    revised: tuple[Ruling, ...] = ()
    alerts: tuple[Alert, ...] = ()
    match: Match | None = None
    events: tuple[Event, ...] = ()
    retracted: tuple[int, ...] = ()


class MatchLog(Struct):
    log: list[LogEntry]


class Courts(Struct):
    courts: list[Court]


class Competitions(Struct):
    competitions: list[CompetitionEntry]


class Questions(Struct):
    questions: list[Question]


class Tokens(Struct):
    tokens: list[Token]


class QrCode(Struct):
    rows: list[str]


class Time(Struct):
    now: datetime


class SourceHealth(Struct):
    """As a feed's health, by one source's own items. `source` is null for the one with no name."""

    source: str | None
    items: int
    idle: float
    faulty: float
    kinds: dict[Reason, int]
    silent: bool
    score: Score = (0, 0)
    use: Use = Use.NORMAL


class FeedHealth(Struct):
    """How a live match's feed is doing.

    `idle` is the seconds since its last item (null before the first), and `faulty` the share of faults in
    the last 20 items of its worst source, resends aside. `kinds` counts its anomalies so far, and `viewers`
    its subscribers on this node.
    """

    match: Match
    items: int
    idle: float | None
    faulty: float
    kinds: dict[Reason, int]
    silent: bool
    viewers: int
    sources: list[SourceHealth]


class Feeds(Struct):
    feeds: list[FeedHealth]


class WorstMatch(Struct):
    """One source's record in one match, with some of its faulty items."""

    match: str
    teams: Teams
    items: int
    faults: int
    examples: list[Result]


class Lag(Struct):
    """Seconds behind the first source to deliver each play."""

    median: float
    p95: float


class SourceReport(Struct):
    """`faults` counts items by their reason today. Of the `items`, `repeats` are resends, and no fault.

    `missed` counts the plays that it never delivered. `lag` is null if it was always the only source.
    """

    source: str | None
    matches: int
    items: int
    repeats: int
    faults: dict[Reason, int]
    silences: int
    silent_seconds: int
    worst: list[WorstMatch]
    missed: int = 0
    lag: Lag | None = None


class Report(Struct):
    since: datetime | None
    until: datetime | None
    sources: list[SourceReport]


class Session(Struct, omit_defaults=True):
    """`signed_in` says whether the server knows this caller. If it does, it gives a `name` and a `role`.

    An operator also gets `network_host`, by which other devices reach a server that listens for them.
    """

    token_required: bool
    signed_in: bool
    name: str | None = None
    role: Role | None = None
    match: str | None = None
    court: str | None = None
    network_host: str | None = None


class Dropped(Struct):
    """How many sockets and event streams were cut."""

    dropped: int


class ReplayBody(Struct):
    """One line of a recording, other than its first."""

    input: dict[str, Any]


class ReplayAnswer(Struct):
    """The match after the input, or null if no input has started it yet."""

    match: Match | None


class DisturbBody(Struct, forbid_unknown_fields=True):
    """Updates to `skip` or `repeat`, and seconds to `delay` or `stall`. 0 ends each."""

    skip: Count | None = None
    repeat: Count | None = None
    delay: Annotated[float, Meta(ge=0, le=limits.DISTURBANCE_SECONDS)] | None = None
    stall: Annotated[float, Meta(ge=0, le=limits.DISTURBANCE_SECONDS)] | None = None


class Disturbed(Struct):
    """How many subscribers of matches and courts there are."""

    subscribers: int


class Health(Struct):
    status: Literal["ok"] = "ok"


class Problem(Struct, frozen=True, omit_defaults=True):
    """`field` is the part of the body, the query or the path whose value was refused, if any."""

    code: str
    message: str
    field: str | None = None


class Refusal(Struct):
    """The body of every 4xx and 5xx answer."""

    error: Problem


def in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise BadRequest(f"{moment} is outside the calendar. Check the year.") from None
