"""The bodies and queries of the HTTP calls. The server validates with these, and its OpenAPI shows them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from scorewire import limits
from scorewire.model import Anomaly, Event, Match, Reason, Result

MATCH_ID_PATTERN = "^[A-Za-z0-9_-]{1,64}$"

MatchId = Annotated[str, Meta(pattern=MATCH_ID_PATTERN)]
SportName = Literal["basketball", "football"]
Count = Annotated[int, Meta(ge=0)]
Total = Annotated[int, Meta(ge=0, le=limits.SCORE)]


class ItemsBody(Struct):
    """Hexadecimal items, in arrival order."""

    items: list[str]


class StartBody(Struct, omit_defaults=True):
    """A match to start at 0-0. Without an `id`, one is made."""

    sport: SportName
    teams: tuple[str, str]
    id: MatchId | None = None


class TeamsBody(Struct):
    teams: tuple[str, str]


class ScoreBody(Struct, omit_defaults=True):
    """An absolute score. With `if_seq`, it is set only if that is still the match's `seq`."""

    score: tuple[Total, Total]
    elapsed: Annotated[int, Meta(ge=0, le=limits.ELAPSED_SECONDS)] | None = None
    if_seq: Count | None = None


class SignInBody(Struct):
    """The token, unless it comes in the Authorization header."""

    token: str | None = None


class EventsQuery(Struct):
    last: Annotated[Count, Meta(description="Only the last so many.")] | None = None


class ItemsQuery(Struct):
    after: Annotated[Count, Meta(description="Only items whose `n` is greater.")] = 0
    limit: Annotated[Count, Meta(description="At most so many.")] | None = None


class BoardQuery(Struct):
    sport: SportName | None = None


class MatchesQuery(BoardQuery):
    status: Literal["live", "finished"] | None = None
    limit: Annotated[int, Meta(ge=1, le=limits.MATCHES_PER_PAGE, description="The size of a page.")] = 100
    before: Annotated[int, Meta(ge=1, le=2**53, description="Only a lower `start_order`.")] | None = None


class AnomaliesQuery(Struct):
    match: MatchId | None = None


class BoardStreamQuery(Struct):
    rewind: Annotated[
        float,
        Meta(ge=0, le=limits.REWIND_SECONDS, description="Start from the state of so many seconds ago."),
    ] = 0


class MatchStreamQuery(BoardStreamQuery):
    after: Annotated[str, Meta(description="The cursor to resume from.")] | None = None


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


class FeedHealth(Struct):
    """How a live match's feed is doing.

    `idle` is the seconds since its last item (null before the first), `faulty` the share of its last 20
    items that have a reason, `kinds` its anomalies so far, and `viewers` its subscribers on this node.
    """

    match: Match
    items: int
    idle: float | None
    faulty: float
    kinds: dict[Reason, int]
    silent: bool
    viewers: int


class Feeds(Struct):
    feeds: list[FeedHealth]


class Session(Struct):
    """`signed_in` says whether this caller may use the protected calls."""

    token_required: bool
    signed_in: bool


class Health(Struct):
    status: Literal["ok"] = "ok"


class Problem(Struct, frozen=True):
    code: str
    message: str


class Refusal(Struct):
    """The body of every 4xx and 5xx answer."""

    error: Problem
