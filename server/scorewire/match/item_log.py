"""Every item that a match has received, by number. Repeats are kept as runs, and spelled out on demand."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from scorewire.feed.item import decode
from scorewire.feed.outcome import Ruling
from scorewire.feed.repair.findings import of_repeat
from scorewire.match.inputs import Receive, Reopen, Repeat, Split
from scorewire.match.record import Record
from scorewire.model import Match, Reason, Result, Score, Status, Verdict

_NO_NEWS = frozenset(
    {Reason.DUPLICATE, Reason.NO_POINTS, Reason.IMPLAUSIBLE, Reason.MALFORMED, Reason.ERROR}
    | {Reason.AFTER_FINISH, Reason.OTHER_MATCH}
)


class Run(Struct, frozen=True, gc=False):
    """From item `n` on, `count` items repeated their source's distinct items from a place on."""

    n: int
    place: int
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


def tells_of_a_play(result: Result) -> bool:
    """Whether an item is news of the match by its source's own account, whatever came of it."""
    return result.reason not in _NO_NEWS


class ItemLog:
    def __init__(self) -> None:
        self.count = 0
        self.repeats = 0
        self.counted = 0
        """Items beyond this number came after the finish, and wait for a reopening."""
        self.first_of: dict[tuple[str | None, str], int] = {}
        """The number of the item in which a source first sent a text that decodes."""
        self.firsts: dict[str | None, list[int]] = {}
        """For each source, the numbers of its distinct items, in order."""
        self.entries: list[Result | Run] = []
        """Each item's result as it was first answered, or a run of repeats."""
        self.times: list[datetime] = []
        self.revised: dict[int, Ruling] = {}
        self.resent: set[int] = set()
        """The resends that have an entry of their own, and are in no run."""
        self.split_off: set[int] = set()
        self._starts: list[int] = []

    def apply(self, record: Record, match: Match | None) -> None:
        """`match` is the state after the record."""
        if (result := record.result) is not None:
            self._append(result, 1, record.at, match is not None and match.status is Status.FINISHED)
            sent = result.source, result.item
            # The input says so too, since the report reads a finished match's last records alone.
            if sent in self.first_of or (
                result.reason and isinstance(record.input, Receive) and record.input.resent
            ):
                self.resent.add(result.n)
            elif result.verdict is not Verdict.INVALID:
                self.first_of[sent] = result.n
                self.firsts.setdefault(result.source, []).append(result.n)
        elif isinstance(record.input, Split):
            self.split_off.update(record.input.items)
        elif isinstance(repeat := record.input, Repeat) and match is not None:
            for place, count in repeat.runs:
                run = Run(self.count + 1, place, count, repeat.source, match.score, match.seq, repeat.held)
                self._append(run, count, record.at, repeat.held)
                self.repeats += count
        elif isinstance(record.input, Reopen):
            self.counted = self.count
        for ruling in record.revised:
            self.revised[ruling.n] = ruling

    def item(self, n: int) -> tuple[str, str | None]:
        """The text and the source of item `n`."""
        entry = self.entries[bisect_right(self._starts, n) - 1]
        if isinstance(entry, Run):
            return self.item(self._repeated_by(entry, n))
        return entry.item, entry.source

    def results(self, after: int = 0, limit: int | None = None) -> Iterator[Result]:
        """The items' results, with today's verdicts and the times of arrival."""
        for result, at in self._spelled_out(after, limit, self.counted):
            ruling = self.revised.get(result.n)
            yield replace(ruling.onto(result) if ruling else result, at=at)

    def first_answers(self, first: int, count: int) -> Iterator[Result]:
        return (result for result, _ in self._spelled_out(first - 1, count, 0))

    def rulings(self) -> dict[int, Ruling]:
        """Today's rulings on the items that count, other than plain repeats."""
        stored = (entry for entry in self.entries if isinstance(entry, Result))
        rulings = {r.n: Ruling(r.n, r.verdict, r.reason, r.message) for r in stored} | self.revised
        return {n: ruling for n, ruling in rulings.items() if n <= self.counted}

    def distinct(self, first: int, last: int) -> tuple[int, ...]:
        """The item numbers from `first` to `last`, without the plain repeats."""
        entries = self.entries[bisect_left(self._starts, first) : bisect_right(self._starts, last)]
        return tuple(entry.n for entry in entries if isinstance(entry, Result))

    def _repeated_by(self, run: Run, n: int) -> int:
        return self.firsts[run.source][run.place - 1 + n - run.n]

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
                first = self._repeated_by(entry, n)
                text, source = self.item(first)
                ruling = ruling_of_repeat(n, text, first, held=entry.held and n > counted)
                entry = Result(
                    n, text, ruling.verdict, ruling.reason, ruling.message, entry.score, entry.seq, source
                )
            yield entry, self.times[place]
