"""Every item that a match has received, by its number. Repeats are kept as runs, and spelled out on demand."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from scorewire.feed.item import decode
from scorewire.feed.outcome import Ruling
from scorewire.feed.repair.findings import of_repeat
from scorewire.match.inputs import Repeat
from scorewire.model import Reason, Result, Score, Verdict


class Run(Struct, frozen=True, gc=False):
    """From item `n` on, `count` items repeated those from `first` on."""

    n: int
    first: int
    count: int
    source: str | None
    score: Score
    seq: int
    held: bool


def ruling_after_finish(n: int, text: str) -> Ruling:
    message = (
        f"{decode(text).word:#x} came after the finish. It is kept, and counts if the match is reopened."
    )
    return Ruling(n, Verdict.REJECTED, Reason.AFTER_FINISH, message)


def ruling_of_repeat(n: int, text: str, first: int, *, held: bool) -> Ruling:
    if held:
        return ruling_after_finish(n, text)
    finding = of_repeat(first)
    return Ruling(n, finding.verdict, finding.reason, finding.message)


class Audit:
    def __init__(self) -> None:
        self.count = 0
        self.repeats = 0
        self.counted = 0
        """Items beyond this number came after the finish, and wait for a reopening."""
        self.first_of: dict[tuple[str | None, str], int] = {}
        """The number of the item in which a source first sent a text that decodes."""
        self.entries: list[Result | Run] = []
        """As first answered."""
        self.times: list[datetime] = []
        self.revised: dict[int, Ruling] = {}
        self._starts: list[int] = []

    def add(self, result: Result, at: datetime, *, held: bool) -> None:
        self._append(result, 1, at, held)
        if result.verdict is not Verdict.INVALID:
            self.first_of.setdefault((result.source, result.item), result.n)

    def add_repeats(self, repeat: Repeat, score: Score, seq: int, at: datetime) -> None:
        held = repeat.held
        for first, count in repeat.runs:
            self._append(Run(self.count + 1, first, count, repeat.source, score, seq, held), count, at, held)
            self.repeats += count

    def item(self, n: int) -> tuple[str, str | None]:
        """Its text and its source."""
        entry = self.entries[bisect_right(self._starts, n) - 1]
        if isinstance(entry, Run):
            return self.item(entry.first + n - entry.n)
        return entry.item, entry.source

    def results(self, after: int = 0, limit: int | None = None) -> Iterator[Result]:
        """With today's verdicts, and the times of arrival."""
        for result, at in self._spelled_out(after, limit, self.counted):
            ruling = self.revised.get(result.n)
            yield replace(ruling.onto(result) if ruling else result, at=at)

    def first_answers(self, first: int, count: int) -> Iterator[Result]:
        return (result for result, _ in self._spelled_out(first - 1, count, 0))

    def rulings(self) -> dict[int, Ruling]:
        """Today's, for the items that count, other than plain repeats."""
        stored = (entry for entry in self.entries if isinstance(entry, Result))
        rulings = {r.n: Ruling(r.n, r.verdict, r.reason, r.message) for r in stored} | self.revised
        return {n: ruling for n, ruling in rulings.items() if n <= self.counted}

    def _append(self, entry: Result | Run, count: int, at: datetime, held: bool) -> None:
        self._starts.append(entry.n)
        self.entries.append(entry)
        self.times.append(at)
        self.count += count
        if not held:
            self.counted = self.count

    def _spelled_out(self, after: int, limit: int | None, counted: int) -> Iterator[tuple[Result, datetime]]:
        last = self.count if limit is None else min(self.count, after + limit)
        for n in range(after + 1, last + 1):
            place = bisect_right(self._starts, n) - 1
            entry = self.entries[place]
            if isinstance(entry, Run):
                first = entry.first + n - entry.n
                text, source = self.item(first)
                ruling = ruling_of_repeat(n, text, first, held=entry.held and n > counted)
                entry = Result(
                    n, text, ruling.verdict, ruling.reason, ruling.message, entry.score, entry.seq, source
                )
            yield entry, self.times[place]
