"""All that can happen to a match: items, people's commands, and what the server notices by itself.

These are stored in records, so their JSON is part of the store's format.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal, Self

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from scorewire.model import AlertKind, Ending, Format, Score, Sport, Teams, Use


class _Input(Struct, frozen=True, gc=False, omit_defaults=True, tag_field="type"):
    pass


class Receive(_Input, frozen=True, tag="item"):
    text: str
    source: str | None = None
    resent: bool = False
    """Its source has sent it before."""


class Repeat(_Input, frozen=True, tag="repeat"):
    """Items that their source has sent before, and that changed nothing."""

    runs: tuple[tuple[int, int], ...]
    """Each is a place among the source's distinct items, from 1, and how many from there on came again.

    Item numbers would make no runs, since earlier repeats have taken the numbers between them.
    """
    source: str | None = None
    held: bool = False
    """The items came after the finish."""

    @property
    def count(self) -> int:
        return sum(count for _, count in self.runs)


class Command(_Input, frozen=True, kw_only=True):
    """Something that a person asks for. Each goes into the match's history."""

    note: str | None = None
    if_seq: int | None = None
    amend: bool = False
    """The command is meant even if the match has finished."""
    automatic: bool = False
    """The server has given the command by itself."""

    def renumbered(self, numbers: Mapping[int, int]) -> Self:
        """The command in a game that has moved, and whose records have these new numbers."""
        return self


class Start(Command, frozen=True, tag="start"):
    """Makes a match: a live one, or a fixture."""

    sport: Sport
    teams: Teams
    scheduled: bool = False
    scheduled_at: datetime | None = None
    court: str | None = None
    format: Format | None = None
    short_names: Teams | None = None
    colors: tuple[str, str] | None = None
    competition: str | None = None
    group: str | None = None
    round: str | None = None
    number: int | None = None
    knockout: bool = False
    date_only: bool = False
    postponed: bool = False


class Begin(Command, frozen=True, tag="begin"):
    """Starts a fixture."""


class Edit(Command, frozen=True, tag="rename"):
    teams: tuple[str | None, str | None] | UnsetType = UNSET
    scheduled_at: datetime | UnsetType | None = UNSET
    court: str | UnsetType | None = UNSET
    format: Format | UnsetType | None = UNSET
    short_names: Teams | UnsetType | None = UNSET
    colors: tuple[str, str] | UnsetType | None = UNSET
    competition: str | UnsetType | None = UNSET
    group: str | UnsetType | None = UNSET
    round: str | UnsetType | None = UNSET
    number: int | UnsetType | None = UNSET
    knockout: bool | UnsetType = UNSET
    date_only: bool | UnsetType = UNSET
    postponed: bool | UnsetType = UNSET
    sport: Sport | UnsetType = UNSET
    fills_places: bool = False
    """The server's own edit, whose `teams` are what the match's places now stand for."""
    listed: bool = False
    """The edit came from a fixture list, and not from a person's own hand."""


class SetClock(Command, frozen=True, tag="clock"):
    running: bool
    period: int | None = None
    elapsed: int | None = None
    at: datetime | None = None
    milliseconds: int = 0
    """What a stopped clock has run beyond its whole seconds. The rules fill it in."""


class SetScore(Command, frozen=True, tag="score"):
    score: Score
    elapsed: int | None = None
    added: int | None = None
    awaited: bool | None = None


class AddPlay(Command, frozen=True, tag="add"):
    team: int
    points: int = 1
    elapsed: int | None = None
    added: int | None = None
    awaited: bool | None = None


class ChangePlay(Command, frozen=True, tag="change"):
    """What is None stays, except that a new `elapsed` takes away `added`."""

    event: int
    team: int | None = None
    points: int | None = None
    elapsed: int | None = None
    added: int | None = None


class StrikePlay(Command, frozen=True, tag="strike"):
    event: int


class Undo(Command, frozen=True, tag="undo"):
    only_own: bool = False
    of: int | None = None
    """The number of the record whose correction it takes back. If none is named, the rules choose."""

    def renumbered(self, numbers: Mapping[int, int]) -> Self:
        return replace(self, of=numbers.get(self.of or 0))


class Finish(Command, frozen=True, tag="finish"):
    idle_since: datetime | None = None
    """Set when the finish is for idleness, and so holds only if nothing has come since."""
    ending: Ending | UnsetType | None = UNSET
    shootout: Score | UnsetType | None = UNSET
    """Where `ending` or `shootout` is unset, an amended finish keeps what it had."""
    score: Score | None = None
    stopped_at: int | None = None
    """Where the clock stops, in a replay: its clock has not run for as long as the original's did."""
    listed: bool = False
    """A result from a fixture list. Its match is never live, and is dated by its fixture."""
    unsure: bool = False
    """The server has given up on a game that was not plainly over, so its result is provisional."""


class Reopen(Command, frozen=True, tag="reopen"):
    pass


class Confirm(Command, frozen=True, tag="confirm"):
    pass


class Unconfirm(Command, frozen=True, tag="unconfirm"):
    pass


class Split(Command, frozen=True, tag="split"):
    """Gives the items of another game to a match of their own."""

    into: str
    teams: Teams | None = None
    items: tuple[int, ...] = ()
    """The numbers of the items that go. The rules choose them."""
    feed_follows: bool = False
    """The other game's later items go to the new match too."""


class SetAside(Command, frozen=True, tag="aside"):
    """The items with the numbers from `first` to `last` are another game's, and count no longer."""

    first: int
    last: int


class Move(Command, frozen=True, tag="move"):
    """The match's game goes `to` another, or one comes from its `origin`, or both."""

    to: str | None = None
    origin: str | None = None


class UseSource(Command, frozen=True, tag="source"):
    source: str | None
    use: Use


class Delete(Command, frozen=True, tag="delete"):
    reason: Literal["removed", "expired"] = "removed"
    seq: int = 0
    start_order: int = 0
    """`seq` and `start_order` are the match's last. The rules fill both in."""
    moved_to: str | None = None
    """Where its game has gone, if a move has left it empty."""


class Acknowledge(_Input, frozen=True, tag="ack"):
    alert: str
    note: str | None = None


class ReviewPlaces(_Input, frozen=True, tag="places"):
    """A result that a started match took its teams from has changed, or has changed back."""


class FallSilent(_Input, frozen=True, tag="silent"):
    """No source has sent anything for too long."""

    idle_since: datetime


class Overdue(_Input, frozen=True, tag="overdue"):
    """One source has sent nothing, or nothing new, for too long."""

    kind: AlertKind
    since: datetime
    source: str | None = None


Editing = SetScore | AddPlay | ChangePlay | StrikePlay
Correction = Editing | Undo
MatchInput = (
    Receive | Repeat | Start | Begin | Edit | SetClock | Correction | Finish | Reopen
    | Confirm | Unconfirm | Split | SetAside | Move | UseSource
    | Delete | ReviewPlaces | Acknowledge | FallSilent | Overdue
)  # fmt: skip
