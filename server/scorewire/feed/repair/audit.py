"""Today's verdict on every item, and which verdicts are news enough to be anomalies.

One fault makes one or two anomalies. So where many items are wrong for one cause (a resent run, a second
supplier, a back-fill, a stretch that is disbelieved at once), each gets its verdict, but only the first
are reported.
"""

from collections.abc import Mapping

from scorewire.feed.outcome import Fault, Outcome, Ruling
from scorewire.feed.repair.findings import Finding
from scorewire.feed.repair.play import TIP_OFF, Play, play_before, wait
from scorewire.feed.timeline import NO_CHANGE, Change
from scorewire.model import Reason, Verdict

_REPEATS_REPORTED = 2
_REPEATS_REACH = 4
"""Repeats of different plays that come within so many items of each other have one cause."""
_LASTING_CAUSES = frozenset({Reason.RESTART, Reason.LATE_ENTRY})
"""Reasons of accepted items that change how others are read, and so are news whenever they come to light."""


class Audit:
    """Counts a feed's items and keeps their verdicts."""

    __slots__ = ("_last_repeat", "_repeats", "count", "disputed", "rulings")

    def __init__(self) -> None:
        self.count = 0
        self.rulings: dict[int, Ruling] = {}
        """The verdict on each item, by its number. Plain repeats, which may be very many, are left out."""
        self.disputed: dict[int, Finding] = {}
        """Our own findings where adopted rulings differ, until they are published as revisions."""
        self._last_repeat = 0, 0
        self._repeats = 0

    def adopt(self, rulings: Mapping[int, Ruling]) -> None:
        """Take the published verdicts in place of our own, and note where they differ."""
        for n, own in self.rulings.items():
            self.rulings[n] = published = rulings.get(n, own)
            if (own.verdict, own.reason) != (published.verdict, published.reason):
                self.disputed.setdefault(n, Finding(own.verdict, own.reason, own.message))

    def record(
        self,
        finding: Finding,
        change: Change = NO_CHANGE,
        *,
        report: bool = True,
        repeats: int | None = None,
    ) -> Outcome:
        """Keep the latest item's verdict, and return its outcome. With `report`, a fault is an anomaly."""
        ruling = Ruling(self.count, finding.verdict, finding.reason, finding.message)
        if repeats is None:
            self.rulings[ruling.n] = ruling
        if finding.reason is None or not report:
            return Outcome(ruling, change, (), (), repeats)
        fault = Fault(ruling.n, finding.reason, finding.message, finding.suspect)
        return Outcome(ruling, change, (), (fault,), repeats)

    def is_news(self, repeated: int) -> bool:
        """Note that the latest item repeats the play of item `repeated`, and say whether to report that."""
        n = self.count
        last_n, last_repeated = self._last_repeat
        one_cause = n - last_n <= _REPEATS_REACH and repeated != last_repeated
        self._repeats = self._repeats + 1 if one_cause else 1
        self._last_repeat = n, repeated
        return self._repeats <= _REPEATS_REPORTED

    def revise(self, outcome: Outcome, findings: dict[int, Finding]) -> Outcome:
        """The outcome, with those of the new findings on earlier items that differ from their rulings."""
        if not findings and not self.disputed:
            return outcome
        findings, self.disputed = self.disputed | findings, {}
        revised = []
        changed: dict[Reason | None, list[Fault]] = {}
        for n, finding in sorted(findings.items()):
            old = self.rulings.get(n) or Ruling(n, Verdict.DUPLICATE, Reason.DUPLICATE, "")
            if not _differs(old, finding):
                continue
            message = f"{finding.message} Item {outcome.ruling.n} showed this."
            self.rulings[n] = Ruling(n, finding.verdict, finding.reason, message)
            revised.append(self.rulings[n])
            if finding.reason is not old.reason and (kind := finding.reason or old.reason):
                told = message if finding.reason else f"The item was right after all. {message}"
                changed.setdefault(finding.reason, []).append(Fault(n, kind, told, finding.suspect))
        if len(changed) > 1:
            changed.pop(None, None)  # The item that is now blamed is the news.
        faults = tuple(map(_first_of, changed.values()))
        return Outcome(outcome.ruling, outcome.change, tuple(revised), faults + outcome.faults)

    def revise_for(
        self, outcome: Outcome, findings: dict[int, Finding], cause: Finding | None, n: int
    ) -> Outcome:
        """Revise verdicts that have changed for one cause, and report only that, as a fault of item `n`."""
        revised = self.revise(outcome, findings).revised
        faults = outcome.faults
        if cause and cause.reason:
            faults = (Fault(n, cause.reason, cause.message, cause.suspect), *faults)
        return Outcome(outcome.ruling, outcome.change, revised, faults)


def shares_its_cause(plays: list[Play], place: int, reason: Reason | None) -> bool:
    """Whether a play's neighbour has the same fault: one back-fill, one offset in the totals or the clock."""
    play, before = plays[place], play_before(plays, place)
    match reason:
        case Reason.OUT_OF_ORDER:
            return any(neighbour.arrival.late for neighbour in (before, *plays[place + 1 : place + 2]))
        case Reason.WRONG_TOTAL:
            return before is not TIP_OFF and _offset(before) == _offset(play)
        case Reason.WRONG_TEAM:
            return before.team != before.arrival.item.team
        case Reason.WRONG_CLOCK:
            runs_on = wait(before.arrival.item.elapsed, play.arrival.item.elapsed) is not None
            return runs_on and not before.timed
    return False


def _offset(play: Play) -> tuple[int, int]:
    sent = play.arrival.item.score
    return sent[0] - play.score[0], sent[1] - play.score[1]


def _differs(old: Ruling, new: Finding) -> bool:
    if old.verdict is new.verdict is Verdict.ACCEPTED and _LASTING_CAUSES.isdisjoint(
        (old.reason, new.reason)
    ):
        return False  # The gap or the delay that it arrived with stays a fact of its arrival.
    if old.verdict is new.verdict is Verdict.REPAIRED:
        return not old.message.startswith(new.message)  # Repaired still, but perhaps in another way.
    return (old.verdict, old.reason) != (new.verdict, new.reason)


def _first_of(faults: list[Fault]) -> Fault:
    first, more = faults[0], len(faults) - 1
    if not more:
        return first
    others = f"item {faults[1].n}" if more == 1 else f"{more} more items, up to item {faults[-1].n}"
    return Fault(first.n, first.kind, f"{first.message} The same goes for {others}.", first.suspect)
