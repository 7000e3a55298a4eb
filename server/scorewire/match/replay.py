"""What a match's scoresheet is rebuilt from, and the rebuilding."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from scorewire.errors import BadRequest, NotFound
from scorewire.feed.other_game import OPENING_WITHIN_ITEMS
from scorewire.feed.outcome import Outcome
from scorewire.feed.timeline import Change
from scorewire.match.audit import ItemLog
from scorewire.match.inputs import Correction, Finish, Reopen, Repeat, SetScore, Split
from scorewire.match.record import Record
from scorewire.match.scoresheet import Scoresheet


class Entry(Struct, frozen=True, gc=False):
    index: int
    """Of the record with which it came to count."""
    items: range = range(0)
    command: Correction | Split | None = None
    published: Change | None = None
    repeat: Repeat | None = None

    def is_outdone_by(self, later: "Entry") -> bool:
        """Of one source's repeats in a row, the feed remembers only the last few."""
        if self.repeat is None or later.repeat is None:
            return False
        return self.repeat.source == later.repeat.source and len(later.items) >= OPENING_WITHIN_ITEMS


class ReplayLog:
    """The inputs that bear on a match's plays, in the order in which they came to count."""

    def __init__(self, audit: ItemLog) -> None:
        self._audit = audit
        self._entries: list[Entry] = []
        self._fed = 0
        self.moved: set[int] = set()
        """Items that a split took while they were held after the finish, and that will never count here."""

    def apply(self, record: Record) -> None:
        """After the audit has the record."""
        given = record.input
        if record.result is None and (command := _for_the_sheet(given)):
            if isinstance(command, Split):
                self.moved.update(n for n in command.items if n > self._fed)
            self._entries.append(Entry(record.index, command=command, published=record.change))
        elif self._fed < self._audit.counted or isinstance(given, Reopen):
            items = range(self._fed + 1, self._audit.counted + 1)
            self._fed = self._audit.counted
            repeat = given if type(given) is Repeat else None
            self._entries.append(Entry(record.index, items, None, record.change, repeat))

    def forget_items(self) -> None:
        self._entries = [replace(entry, items=range(0)) for entry in self._entries]

    def has_news_after(self, index: int) -> bool:
        return bool(self._entries) and self._entries[-1].index > index

    def replay(self, sheet: Scoresheet, after: int, until: int) -> Iterator[None]:
        """Give a sheet the inputs of the records in a span of indexes, a little at each step."""
        first, last = (bisect_right(self._entries, i, key=lambda entry: entry.index) for i in (after, until))
        published = sheet.timeline.copy()
        entries = self._entries[first:last]
        for entry, later in zip_longest(entries, entries[1:]):
            if later and entry.is_outdone_by(later):
                sheet.skip(len(entry.items))
                continue
            for _ in self.feed(sheet, entry.items):
                yield
            if isinstance(entry.command, Split):
                sheet.release()
            elif entry.command is not None:
                sheet.follow(published)
                # Another release's repair may have had a play that this one's lacks.
                with suppress(NotFound, BadRequest):
                    yield from sheet.correct(entry.index, entry.command)
                yield
            if entry.published:
                published.apply(entry.published)
        sheet.follow(published)

    def feed(self, sheet: Scoresheet, items: range) -> Iterator[Outcome]:
        for n in items:
            if n in self.moved:
                sheet.skip(1)
            else:
                yield sheet.receive(*self._audit.item(n))


def _for_the_sheet(given: object) -> Correction | Split | None:
    if isinstance(given, Finish) and given.score:
        return SetScore(given.score)
    return given if isinstance(given, Correction | Split) else None
