"""A recording: one match's inputs as JSON Lines, from which a replay makes the same updates.

The first line is a `Heading`. Each other line is an input as the store has it, with its time as `at`.
Users keep these files, so every later release must read them.

A new kind of input goes into `Replayed` or `LEFT_OUT`, and each new field into `Fields` or
`FIELDS_LEFT_OUT`. A test fails until it does.
"""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import UNSET, Meta, Struct
from msgspec.structs import replace

from scorewire import calls, limits
from scorewire.errors import BadRequest
from scorewire.feed.item import as_kept
from scorewire.match import inputs
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record
from scorewire.match.teams import checked_short_names, checked_teams

VERSION = 1

_Ordinal = Annotated[int, Meta(ge=1)]
_DETAILS = ("sport", "teams", "scheduled_at", "date_only", "format", "short_names", "colors")


class ResentItems(Struct, frozen=True, omit_defaults=True, tag_field="type", tag="resend"):
    """Items that their source had sent before: a stored `Repeat`, spelled out."""

    texts: tuple[str, ...]
    source: str | None = None


Replayed = (
    inputs.Receive | ResentItems | inputs.Start | inputs.Begin | inputs.Edit | inputs.SetClock
    | inputs.Correction | inputs.Finish | inputs.Reopen | inputs.Confirm | inputs.Unconfirm
    | inputs.Split | inputs.SetAside | inputs.UseSource
)  # fmt: skip

LEFT_OUT: dict[type, str] = {
    inputs.Repeat: "It is recorded as a `ResentItems`.",
    inputs.Move: "The game that it brought is recorded, as if it had been played in this match.",
    inputs.Delete: "A deleted match has no recording.",
    inputs.ReviewPlaces: "It makes no update, and a replay joins no competition.",
    inputs.Acknowledge: "It makes no update, and is all note.",
    inputs.FallSilent: "It makes no update, and the server that replays notices silences itself.",
    inputs.Overdue: "It makes no update, and the server that replays notices silences itself.",
}


class Fields(Struct):
    """All that a line may say of its input, within the bounds that the HTTP calls set."""

    type: str
    text: str = ""
    texts: Annotated[list[str], Meta(max_length=limits.ITEMS_PER_REQUEST)] = []
    source: calls.Name | None = None
    sport: calls.SportName | None = None
    teams: tuple[str | None, str | None] | None = None
    scheduled: bool = False
    scheduled_at: calls.Moment | None = None
    date_only: bool = False
    postponed: bool = False
    format: calls.FormatBody | None = None
    short_names: tuple[str, str] | None = None
    colors: tuple[calls.Color, calls.Color] | None = None
    running: bool = False
    period: Annotated[int, Meta(ge=1, le=limits.ELAPSED_SECONDS)] | None = None
    elapsed: calls.Seconds | None = None
    added: calls.Seconds | None = None
    score: tuple[calls.Total, calls.Total] | None = None
    team: calls.Team | None = None
    points: calls.Points | None = None
    awaited: bool | None = None
    event: calls.Count | None = None
    of: _Ordinal | None = None
    """Counts back through the corrections that stand, since a replay's records have other indexes."""
    amend: bool = False
    automatic: bool = False
    listed: bool = False
    unsure: bool = False
    ending: Literal["forfeit", "abandoned", "cancelled"] | None = None
    shootout: tuple[calls.Total, calls.Total] | None = None
    stopped_at: calls.Seconds | None = None
    use: Literal["prefer", "normal", "mute"] | None = None
    into: calls.MatchId | None = None
    items: list[_Ordinal] = []
    first: _Ordinal | None = None
    last: _Ordinal | None = None


FIELDS_LEFT_OUT = {
    "They are about people.": {"note", "only_own"},
    "A replay takes no court, and joins no competition.": {
        *("court", "competition", "group", "round", "number", "knockout", "fills_places")
    },
    "They meant something only at the time.": {"if_seq", "idle_since", "at"},
    "The rules fill them in again.": {"milliseconds", "resent", "feed_follows"},
}


class Heading(Struct):
    recording: int
    """The version of the format."""
    match: str
    at: calls.Moment
    inputs: int
    """How many lines follow, so that a file that was cut between two lines is known."""


class RecordedInput(NamedTuple):
    at: datetime
    input: Replayed


class Recorder:
    """Makes a match's recording from its records, which it is given in order."""

    def __init__(self, match_id: str) -> None:
        self._ledger = Ledger(match_id)
        self._lines: list[bytes] = []

    def add(self, records: Iterable[Record]) -> Iterator[None]:
        """Take the records, one at each step."""
        for record in records:
            if record.game is None:
                self._add(record, self._ledger)
            else:
                yield from self._begin_again(record, record.game)
            yield

    def _begin_again(self, move: Record, game: Sequence[Record]) -> Iterator[None]:
        """Start the recording anew at a move: the match as a fixture, and then any game that came to it."""
        match, ledger = move.match, Ledger(self._ledger.id)
        assert match is not None
        self._ledger.apply(move)
        self._lines.clear()
        details = {name: getattr(match, name) for name in _DETAILS}
        self._write(game[0].at if game else move.at, inputs.Start(scheduled=True, **details))
        for record in game:
            if isinstance(record.input, inputs.Start):
                self._add(replace(record, input=inputs.Begin()), ledger)
            # Invalid items may have come to the game's first id before that had a sport.
            elif record.result is None or self._ledger.has_feed:
                self._add(record, ledger)
            yield

    def _add(self, record: Record, ledger: Ledger) -> None:
        standing = standing_corrections(ledger) if isinstance(record.input, inputs.Undo) else []
        items_before = ledger.audit.count
        ledger.apply(record)
        if isinstance(record.input, inputs.Repeat):
            texts = (ledger.audit.item(n + 1)[0] for n in range(items_before, ledger.audit.count))
            self._write(record.at, ResentItems(tuple(texts), record.input.source))
        elif (given := _resolved(record, standing)) is not None:
            self._write(record.at, given)

    def file(self, now: datetime) -> bytes:
        heading = msgspec.json.encode(Heading(VERSION, self._ledger.id, now, len(self._lines)))
        return b"\n".join([heading, *self._lines, b""])

    def _write(self, at: datetime, given: Replayed) -> None:
        self._lines.append(msgspec.json.encode({"at": at} | fields_of(given)))


def _resolved(record: Record, standing: list[int]) -> Replayed | None:
    """The record's input, with plain values for whatever depended on the time of day or on the store."""
    given, clock = record.input, record.match and record.match.clock
    if isinstance(given, inputs.SetClock):
        return replace(given, period=clock.period, elapsed=clock.elapsed) if clock else None
    if isinstance(given, inputs.Finish) and clock:
        return replace(given, stopped_at=clock.elapsed)
    if isinstance(given, inputs.Undo):
        # Up to store format 2, an undo could take back a correction that had changed nothing.
        return replace(given, of=standing.index(given.of) + 1) if given.of in standing else None
    if isinstance(given, inputs.Split):
        return replace(given, teams=None)
    return given if isinstance(given, Replayed) else None


def standing_corrections(ledger: Ledger) -> list[int]:
    """The ids of the corrections that can be undone, the latest first."""
    return [entry.id for entry in ledger.history if entry.undoable][::-1]


def fields_of(given: Replayed) -> dict[str, Any]:
    return _allowed(msgspec.to_builtins(given))


def _allowed(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name in Fields.__struct_fields__}


def read_input(fields: dict[str, Any]) -> Replayed:
    """A line's input, checked as the call that first brought it was. Raises `BadRequest`."""
    try:
        msgspec.convert(fields, Fields)
        given: Replayed = msgspec.convert(_allowed(fields), Replayed)
    except msgspec.ValidationError as error:
        raise BadRequest(f"{error}.") from None
    if isinstance(given, inputs.Receive):
        return replace(given, text=as_kept(given.text))
    if isinstance(given, ResentItems):
        return replace(given, texts=tuple(map(as_kept, given.texts)))
    if isinstance(given, inputs.Split) and not given.items:
        raise BadRequest("A split names its items.")
    if isinstance(given, inputs.Start):
        given = replace(given, teams=checked_teams(*given.teams))
    if isinstance(given, inputs.Start | inputs.Edit) and given.short_names:
        given = replace(given, short_names=checked_short_names(*given.short_names))
    if isinstance(given, inputs.Start | inputs.Edit) and given.scheduled_at:
        given = replace(given, scheduled_at=calls.in_utc(given.scheduled_at))
    return given


def read_recording(data: bytes, name: str) -> list[RecordedInput]:
    """All of a file's inputs. Raises `BadRequest` if any part of it is unfit."""
    first, *rest = data.removeprefix(BOM_UTF8).strip().splitlines() or [b""]
    lines = {number: line for number, line in enumerate(rest, 2) if line.strip()}
    try:
        heading = msgspec.json.decode(first, type=Heading)
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise BadRequest(
            f"{name} is not a scorewire recording, saved as UTF-8. Download one from the console, or from "
            "/api/matches/ID/recording. To send a file of items, use `scorewire feed`."
        ) from None
    if heading.recording > VERSION:
        raise BadRequest(f"{name} was recorded by a later release of scorewire. Upgrade this one.")
    if len(lines) != heading.inputs:
        raise BadRequest(
            f"{name} was cut short or changed: it should have {heading.inputs:,} lines after its first, "
            f"and has {len(lines):,}. Download it again."
        )
    return [_read_line(line, f"Line {number} of {name}") for number, line in lines.items()]


def _read_line(line: bytes, place: str) -> RecordedInput:
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
        return RecordedInput(msgspec.convert(fields.get("at"), calls.Moment), read_input(fields))
    except (ValueError, msgspec.DecodeError, RecursionError, BadRequest) as error:
        raise BadRequest(
            f"{place} is cut short, damaged, or of a later release: {str(error).rstrip('.')}. "
            "Download it again, or upgrade scorewire."
        ) from None


def renamed(given: Replayed, teams: tuple[str, str]) -> Replayed:
    """The input of a replay whose teams have other names."""
    if isinstance(given, inputs.Start):
        return replace(given, teams=teams, short_names=None)
    if isinstance(given, inputs.Edit):
        return replace(given, teams=teams, short_names=UNSET)
    return given
