"""A basketball match's feed: items in, a verdict and a change to the timeline out."""

from collections.abc import Mapping

from scorewire.errors import BadRequest
from scorewire.feed.item import decode
from scorewire.feed.outcome import Outcome, Ruling
from scorewire.feed.repair import findings
from scorewire.feed.repair.audit import Audit, shares_its_cause
from scorewire.feed.repair.findings import Finding
from scorewire.feed.repair.play import Report
from scorewire.feed.repair.publisher import Publisher
from scorewire.feed.repair.search import Edit, Search
from scorewire.model import Event, Reason, Score, Verdict
from scorewire.timeline import Change, Timeline


class Feed:
    """Deterministic: the same calls give the same outcomes, in any process."""

    def __init__(self) -> None:
        self._search = Search()
        self._publisher = Publisher()
        self._audit = Audit()
        self._first_seen: dict[int, int] = {}
        """The number of the item in which each word first came."""
        self.withdrawn: dict[int, tuple[int, int]] = {}
        self.provisional, self.settled, self.next_game_begun = False, (0, 0), False
        self.other_match: list[int] = []

    @property
    def count(self) -> int:
        return self._audit.count

    @property
    def rulings(self) -> Mapping[int, Ruling]:
        return self._audit.rulings

    def skip(self, count: int) -> None:
        self._audit.count += count

    def release(self) -> None:
        pass

    def points_told(self, event: Event) -> int:
        return event.points if event.origin in ("feed", "repaired") else 0

    @property
    def timeline(self) -> Timeline:
        return self._publisher.timeline

    def receive(self, text: str, source: str | None = None) -> Outcome:
        """Take the next item; the first is number 1. Never raises, whatever the text."""
        audit = self._audit
        audit.count += 1
        try:
            item = decode(text)
        except BadRequest as error:
            return audit.record(Finding(Verdict.INVALID, Reason.MALFORMED, error.message), Change())
        n = audit.count
        first = self._first_seen.setdefault(item.word, n)
        if first != n:
            return audit.record(
                findings.of_repeat(first), Change(), report=audit.is_news(first), repeats=first
            )
        report = Report(n, item, item)
        edit = self._search.take(report)
        change = self._publisher.publish(self._search.best.plays, edit)
        found = self._findings(edit)
        finding = found.pop(n, None) or self._of_unused(report)
        outcome = audit.record(finding, change, report=self._is_news(report, finding.reason, edit))
        return audit.revise(outcome, found)

    def set_score(self, score: Score, elapsed: int | None = None) -> Change:
        """As `Timeline.set_score`. Earlier items never undo it; later items that agree with each other do."""
        clock = max(elapsed or 0, self.timeline.elapsed)
        change = self.timeline.set_score(score, elapsed)
        self._search.set_score(score, clock)
        return change

    def adopt(self, timeline: Timeline, rulings: Mapping[int, Ruling] | None = None) -> None:
        """After a replay of stored inputs, take what was published for them as the base of what follows.

        Later changes are differences from `timeline`, with its ids, and later revisions are differences
        from `rulings` (one for each item so far), even if another release decided otherwise. Where the
        replay agrees with what was published, this alters no later outcome.
        """
        self._publisher.adopt(timeline)
        self._audit.adopt(rulings or {})

    def _findings(self, edit: Edit) -> dict[int, Finding]:
        """What the best account now makes of each item that the edit touched."""
        found = {play.report.n: findings.of_play(play) for play in edit.added if not play.is_set_score}
        for play in edit.removed:
            if not play.is_set_score and play.report.n not in found:
                found[play.report.n] = self._of_unused(play.report)
        return found

    def _of_unused(self, report: Report) -> Finding:
        best = self._search.best
        if original := self._search.original_of(report):
            return findings.of_copy(report.sent, original)
        if report.n in best.overturned:
            return findings.of_wiped(report.sent)
        return findings.of_noise(report.sent, best.head)

    def _is_news(self, report: Report, reason: Reason | None, edit: Edit) -> bool:
        """Whether the item's fault has a cause of its own, rather than that of the items just before."""
        if reason is Reason.DUPLICATE and (original := self._search.original_of(report)):
            return self._audit.is_news(original.report.n)
        for place, play in enumerate(edit.added if reason else (), edit.start):
            if play.report.n == report.n:
                return not shares_its_cause(self._search.best.plays, place, reason)
        return True
