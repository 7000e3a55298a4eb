"""One game's items through the search, and out as a change to the timeline and verdicts."""

from collections.abc import Mapping, Sequence

from scorewire.feed.item import Item
from scorewire.feed.outcome import Outcome, Ruling
from scorewire.feed.repair import certainty, findings
from scorewire.feed.repair.account import place_of
from scorewire.feed.repair.audit import Audit, shares_its_cause
from scorewire.feed.repair.findings import Finding
from scorewire.feed.repair.play import Play, Report, last_of, total
from scorewire.feed.repair.publisher import Publisher
from scorewire.feed.repair.search import Edit, Search
from scorewire.feed.timeline import Change, Timeline
from scorewire.model import Event, Origin, Reason, Score, Verdict


class Repair:
    __slots__ = ("_first", "_points", "_publisher", "_search", "audit")

    def __init__(self) -> None:
        self._search = Search()
        self._publisher = Publisher()
        self.audit = Audit()
        self._first: dict[Item, Report] = {}
        """The report in which each item first came, from any source."""
        self._points: dict[int, int] = {}

    @property
    def timeline(self) -> Timeline:
        return self._publisher.timeline

    @property
    def head(self) -> Play:
        return self._search.best.head

    def play_at(self, total: int) -> Play:
        """The first play that reaches this sum of the totals, or else the last."""
        plays = self._search.best.plays
        place = place_of(plays, (total, 0))
        return plays[place] if place < len(plays) else last_of(plays)

    def certainty(self) -> tuple[bool, Score]:
        return certainty.is_provisional(self._search), certainty.settled(self._search.best.plays)

    def points_told(self, event: Event) -> int:
        return min(event.points, self._points.get(self._publisher.item_behind(event), 0))

    def total_told_by(self, report: Report, ruling: Ruling) -> int | None:
        """The sum of the totals after the play that the latest item stands for, or is a copy of."""
        if ruling.verdict is Verdict.ACCEPTED:
            return total(report.item)
        if self.head.report.n == report.n:
            return total(self.head)
        play = self._search.original_of(report) or self._search.garbled_from(report)
        return total(play) if play else None

    def extend(self, report: Report) -> Outcome | None:
        """A short way to what `take` would give, for an item that only adds a play, as nearly all do."""
        if report.item in self._first or self._publisher.is_foreign or self.audit.disputed:
            return None
        if (play := self._search.extend(report)) is None:
            return None
        self._first[report.item], self._points[report.n] = report, play.points
        return self.audit.record(findings.of_sound_play(play), self._publisher.append(play, Origin.FEED))

    def take(
        self, reports: Sequence[Report], news: Finding | None, *, may_overrule: bool, swap: Finding | None
    ) -> Outcome:
        """Take the latest item, which is the last of these. The others are earlier ones, read anew.

        `news` is the finding on the first. `swap` is what has been swapped back in them, if anything.
        """
        search, latest = self._search, reports[-1]
        if len(reports) > 1:
            edit = search.retake([r.n for r in reports], [r for r in reports if self._is_first(r)])
        elif self._is_first(latest):
            edit = search.take(latest, may_overrule=may_overrule)
        else:
            search.note_copy(latest)
            return self.pass_over(latest)
        change = self._publisher.publish(search.best.plays, edit)
        found = self._findings(edit)
        for report in reports:
            if report.n not in found:
                found[report.n] = self._of_unused(report)
            if swap:
                found[report.n] = findings.of_swapped(found[report.n], swap)
        if news:
            found[reports[0].n] = news
        finding = found.pop(latest.n)
        is_news = finding.reason is not None and (finding is news or self._is_news(latest, finding, edit))
        outcome = self.audit.record(finding, change, report=is_news and not edit.overruled)
        if edit.overruled:
            return self.audit.revise_for(outcome, found, findings.of_overruled(edit.overruled, self.head))
        if news and len(reports) > 1:
            return self.audit.revise_for(outcome, found, news, reports[0].n)
        return self.audit.revise(outcome, found)

    def pass_over(self, report: Report) -> Outcome:
        """Judge the latest item, which is to change nothing."""
        finding = self._of_unused(report)
        is_news = finding.reason is not None and self._is_news(report, finding, Edit(0, [], []))
        return self.audit.record(finding, report=is_news)

    def disown(self, numbers: Sequence[int], finding: Finding, *, report: bool) -> Outcome:
        """These items, of which the last is the latest, are not this game's."""
        if len(numbers) == 1:
            return self.audit.record(finding, report=report)
        edit = self._search.retake(numbers, [])
        change = self._publisher.publish(self._search.best.plays, edit) if edit.removed else Change()
        found = self._findings(edit) | dict.fromkeys(numbers[:-1], finding)
        outcome = self.audit.record(finding, change, report=False)
        return self.audit.revise_for(outcome, found, finding if report else None, numbers[0])

    def set_score(self, score: Score, elapsed: int | None) -> Change:
        clock = max(elapsed or 0, self.timeline.elapsed)
        change = self.timeline.set_score(score, elapsed)
        self._search.set_score(score, clock)
        return change

    def adopt(self, timeline: Timeline, rulings: Mapping[int, Ruling]) -> None:
        self._publisher.adopt(timeline)
        self.audit.adopt(rulings)

    def recover(self) -> None:
        """After a failure at any point, go on from what was last published."""
        self._search = Search(self._search.best.plays)
        self._publisher.recover()

    def _is_first(self, report: Report) -> bool:
        self._points[report.n] = report.item.points
        return self._first.setdefault(report.item, report).n == report.n

    def _findings(self, edit: Edit) -> dict[int, Finding]:
        """What the best account now makes of each item that the edit touched."""
        found = {}
        for play in edit.added:
            if not play.is_set_score:
                found[play.report.n] = findings.of_play(play)
        for play in edit.removed:
            if not play.is_set_score and play.report.n not in found:
                found[play.report.n] = self._of_unused(play.report)
        return found

    def _of_unused(self, report: Report) -> Finding:
        search, first = self._search, self._first.get(report.sent, report)
        if first.n != report.n:
            return findings.of_repeat(first.n) if first.source == report.source else findings.of_backup(first)
        if original := search.original_of(report):
            return findings.of_copy(report, original)
        if report.n in search.best.overturned:
            return findings.of_wiped(report.sent)
        if original := search.garbled_from(report):
            return findings.of_garbled_copy(report.item, original)
        return findings.of_noise(report.sent, search.best.head)

    def _is_news(self, report: Report, finding: Finding, edit: Edit) -> bool:
        """Whether the item's fault has a cause of its own, rather than that of the items just before."""
        if finding.reason is Reason.DUPLICATE:
            original = self._search.original_of(report)
            return self.audit.is_news(original.report.n if original else self._first[report.sent].n)
        if finding is findings.SWAPPED_TOTALS or finding is findings.SWAPPED_SCORER:
            return False
        if finding.verdict is not Verdict.DUPLICATE:
            for place, play in enumerate(edit.added, edit.start):
                if play.report.n == report.n:
                    return not shares_its_cause(self._search.best.plays, place, finding.reason)
        return True
