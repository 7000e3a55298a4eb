"""What a match's scoresheet is rebuilt from, and the rebuilding."""

from bisect import bisect_right
from collections.abc import Iterator
from copy import copy
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from scorewire.errors import BadRequest, NotFound
from scorewire.feed.other_game import OPENING_WITHIN_ITEMS
from scorewire.feed.outcome import Outcome
from scorewire.feed.timeline import Change, Timeline
from scorewire.match.inputs import (
    AddPlay,
    ChangePlay,
    Correction,
    Editing,
    Finish,
    Reopen,
    Repeat,
    SetAside,
    SetScore,
    Split,
    StrikePlay,
    Undo,
    UseSource,
)
from scorewire.match.item_log import ItemLog
from scorewire.match.record import Record
from scorewire.match.scoresheet import Scoresheet
from scorewire.match.scoresheet.edits import Added, PlayEdit


class ReplayEntry(Struct, frozen=True, gc=False):
    index: int
    """The index of the record with which this input came to count."""
    items: range = range(0)
    command: Correction | Split | UseSource | None = None
    edits: tuple[PlayEdit, ...] | None = None
    published: Change | None = None
    repeat: Repeat | None = None

    @property
    def lacks_edits(self) -> bool:
        """Up to store format 2, a correction was stored only as it was asked for."""
        return self.edits is None and isinstance(self.command, Editing)

    def is_outdone_by(self, later: "ReplayEntry") -> bool:
        """Whether later repeats make these needless: a feed remembers only a source's last few in a row."""
        if self.repeat is None or later.repeat is None:
            return False
        return self.repeat.source == later.repeat.source and len(later.items) >= OPENING_WITHIN_ITEMS


class ReplayLog:
    """The inputs that bear on a match's plays, in the order in which they came to count."""

    def __init__(self, audit: ItemLog) -> None:
        self._audit = audit
        self._entries: list[ReplayEntry] = []
        self._fed = 0
        self.void_before = 0
        """A sheet that has not had the record of this number must be made anew."""
        self.given_away: set[int] = set()
        """The items that are another game's: set aside, or split off."""
        self.set_aside: tuple[int, ...] = ()
        """The warm-ups' items that no split has taken yet."""
        self.first_item = 1
        """The number of the first item after any warm-up."""
        self._skipped: set[int] = set()
        """The items that no sheet sees."""
        self._warm_up: dict[int, int] = {}
        """For each of a warm-up's items, the last number before the warm-up was known for one."""

    def apply(self, record: Record) -> None:
        """Note the record's input. The `ItemLog` must have had the record first."""
        given = record.input
        if isinstance(given, SetAside) or record.game is not None:
            if isinstance(given, SetAside):
                self._leave_out(given)
            self.void_before = record.index
            self._entries.append(ReplayEntry(record.index))
        elif record.result is None and (command := _for_the_sheet(given)):
            if isinstance(command, Split):
                self._skipped.update(n for n in command.items if n > self._fed)
                self.given_away.update(command.items)
                self.set_aside = () if command.items == self.set_aside else self.set_aside
            self._entries.append(
                ReplayEntry(record.index, command=command, edits=record.edits, published=record.change)
            )
        elif self._fed < self._audit.counted or isinstance(given, Reopen):
            items = range(self._fed + 1, self._audit.counted + 1)
            self._fed = self._audit.counted
            repeat = given if type(given) is Repeat else None
            self._entries.append(ReplayEntry(record.index, items, published=record.change, repeat=repeat))

    def without(self, aside: SetAside) -> "ReplayLog":
        """A copy, as it will be once those items are set aside."""
        log = copy(self)
        log._leave_out(aside)
        return log

    def repeats_warm_up_item(self, first: int | None, n: int) -> bool:
        """Whether item `n` is a resend of item `first`, which was set aside with a warm-up."""
        return n > self._warm_up.get(first or 0, n)

    def _leave_out(self, aside: SetAside) -> None:
        numbers = range(aside.first, aside.last + 1)
        if aside.last < self._audit.count:
            items = tuple(
                n for n in self._audit.distinct(aside.first, aside.last) if n not in self.given_away
            )
            self.set_aside, self.first_item = self.set_aside + items, aside.last + 1
            self._warm_up = self._warm_up | dict.fromkeys(items, self._audit.count)
        self._skipped, self.given_away = self._skipped.union(numbers), self.given_away.union(numbers)

    def drop_set_scores(self) -> None:
        """Forget the set scores: the feed has overruled them, as it could up to store format 2."""
        self._entries = [
            replace(e, command=None) if type(e.command) is SetScore else e for e in self._entries
        ]

    def forget_items(self) -> None:
        self._entries = [replace(entry, items=range(0)) for entry in self._entries]

    def has_news_after(self, index: int) -> bool:
        return bool(self._entries) and self._entries[-1].index > index

    def replay(self, sheet: Scoresheet, after: int, until: int) -> Iterator[None]:
        """Give a sheet the inputs of the records in a span of indexes, a little at each step.

        `Scoresheet.resume` must follow the last span.
        """
        first, last = (bisect_right(self._entries, i, key=lambda entry: entry.index) for i in (after, until))
        entries = self._entries[first:last]
        published = sheet.timeline.copy() if any(entry.lacks_edits for entry in entries) else None
        for entry, later in zip_longest(entries, entries[1:]):
            if later and entry.is_outdone_by(later):
                sheet.skip(len(entry.items))
                continue
            for _ in self.feed(sheet, entry.items):
                yield
            match entry.command:
                case Split():
                    sheet.release()
                case UseSource(source=source, use=use):
                    yield from sheet.use(source, use)
                case Undo(of=int(number)):
                    sheet.undo(number)
                case SetScore() | AddPlay() | ChangePlay() | StrikePlay() as command:
                    edits = (
                        _edits_of(command, sheet, published)
                        if published and entry.lacks_edits
                        else entry.edits
                    )
                    sheet.apply(entry.index, edits or (), vouches=isinstance(command, SetScore))
                    yield
            if published and entry.published:
                published.apply(entry.published)

    def feed(self, sheet: Scoresheet, items: range) -> Iterator[Outcome]:
        for n in items:
            text, source = self._audit.item(n)
            if n in self._skipped or self.repeats_warm_up_item(self._audit.first_of.get((source, text)), n):
                sheet.skip(1)
            else:
                yield sheet.replay(text, source)


def _edits_of(command: Editing, sheet: Scoresheet, published: Timeline) -> tuple[PlayEdit, ...]:
    """The edits of a correction of store format 1 or 2, in which added points always awaited the feed."""
    sheet.take_ids(published)
    try:
        edits = sheet.editor().edits(command)
    except (NotFound, BadRequest):
        return ()  # That release's repair had a play that this one's lacks.
    return tuple(replace(e, awaited=True) if isinstance(e, Added) and e.awaited is None else e for e in edits)


def _for_the_sheet(given: object) -> Correction | Split | UseSource | None:
    if isinstance(given, Finish) and given.score:
        return SetScore(given.score)
    return given if isinstance(given, Correction | Split | UseSource) else None
