"""One game's items through the search, and out as a change to the timeline and verdicts."""

from collections.abc import Mapping, Sequence

from scorewire.feed.item import Item
from scorewire.feed.outcome import Outcome, Ruling
from scorewire.feed.repair import certainty, findings
from scorewire.feed.repair.audit import Audit, shares_its_cause
from scorewire.feed.repair.findings import Finding
from scorewire.feed.repair.hypothesis import amended, place_of
from scorewire.feed.repair.late_entry import fits_exactly
from scorewire.feed.repair.play import Arrival, Play, last_of, total
from scorewire.feed.repair.publisher import Publisher
from scorewire.feed.repair.search import Search, Splice
from scorewire.feed.timeline import Change, Timeline
from scorewire.model import Event, Origin, Reason, Score, Verdict


class Repair:
    """Joins the search, the publisher and the audit of one game."""

    __slots__ = ("_first", "_publisher", "_search", "audit", "items")

    def __init__(self) -> None:
        self._search = Search()
        self._publisher = Publisher()
        self.audit = Audit()
        self._first: dict[Item, Arrival] = {}
        """The arrival in which each item first came, from any source."""
        self.items: dict[int, Item] = {}
        """Each item as it was read, by its number."""

    @property
    def timeline(self) -> Timeline:
        return self._publisher.timeline

    @property
    def head(self) -> Play:
        return self._search.best.head

    @property
    def provisional(self) -> bool:
        return certainty.is_provisional(self._search)

    @property
    def settled(self) -> Score:
        return certainty.settled(self._search.best.plays)

    def play_at(self, total: int) -> Play:
        """The first play that reaches this sum of the totals, or else the last."""
        plays = self._search.best.plays
        place = place_of(plays, (total, 0))
        return plays[place] if place < len(plays) else last_of(plays)

    def is_plainly_late_entry(self, item: Item) -> bool:
        """Whether the item fits as a late entry, and is not one of many that lie behind, as in a resend."""
        return not self._search.suspects and fits_exactly(self._search.best.plays, item)

    def item_behind(self, event: Event) -> int:
        """The number of the item that an event was read from, or 0 if there is none."""
        return self._publisher.item_behind(event)

    def total_told_by(self, arrival: Arrival, ruling: Ruling) -> int | None:
        """The sum of the totals after the play that the latest item stands for, or is a copy of."""
        if ruling.verdict is Verdict.ACCEPTED:
            return total(arrival.item)
        if self.head.arrival.n == arrival.n:
            return total(self.head)
        play = self._search.original_of(arrival) or self._search.garbled_from(arrival)
        return total(play) if play else None

    def extend(self, arrival: Arrival) -> Outcome | None:
        """Take an item that only adds a play, as nearly all do, faster than `take` would. Else None."""
        if arrival.item in self._first or self._publisher.is_foreign or self.audit.disputed:
            return None
        if (play := self._search.extend(arrival)) is None:
            return None
        self._first[arrival.item], self.items[arrival.n] = arrival, arrival.item
        return self.audit.record(findings.of_sound_play(play), self._publisher.append(play, Origin.FEED))

    def take(
        self, arrivals: Sequence[Arrival], news: Finding | None, *, is_far_behind: bool, swap: Finding | None
    ) -> Outcome:
        """Take the latest item, which is the last of these. The others are earlier ones, read anew.

        `news` is the finding on the first. `swap` is what has been swapped back in them, if anything.
        """
        search, latest = self._search, arrivals[-1]
        if len(arrivals) > 1:
            splice = search.retake([a.n for a in arrivals], [a for a in arrivals if self._is_first(a)])
        elif self._is_first(latest):
            splice = search.take(latest, is_far_behind=is_far_behind)
        else:
            search.note_copy(latest)
            return self._judge_unused(latest)
        change = self._publisher.publish(search.best.plays, splice)
        found = self._findings(splice)
        for arrival in arrivals:
            if arrival.n not in found:
                found[arrival.n] = self._of_unused(arrival)
            if swap:
                found[arrival.n] = findings.of_swapped(found[arrival.n], swap)
        if news:
            found[arrivals[0].n] = news
        finding = found.pop(latest.n)
        is_news = finding.reason is not None and (finding is news or self._is_news(latest, finding, splice))
        outcome = self.audit.record(finding, change, report=is_news)
        if news and len(arrivals) > 1:
            return self.audit.revise_for(outcome, found, news, arrivals[0].n)
        return self.audit.revise(outcome, found)

    def pass_over(self, arrival: Arrival) -> Outcome:
        """Judge the latest item, which changes nothing unless later totals show it to be a late entry."""
        if arrival.item not in self._first:
            self._search.suspects.append(arrival)
        return self._judge_unused(arrival)

    def repeat(self, item: Item, source: str | None, first: int) -> Outcome:
        """Judge the latest item, whose word its source has sent before as item `first`."""
        # Only the latest repeat leaves a trace, so that a rebuild may skip most of a long run of them.
        self._search.suspects.clear()
        if item.points == 1:
            # If the first of two free throws is entered after the second, both have the same word.
            self._search.suspects.append(Arrival(self.audit.count, item, item, source))
        return self.audit.record(findings.of_repeat(first), report=self.audit.is_news(first), repeats=first)

    def _judge_unused(self, arrival: Arrival) -> Outcome:
        finding = self._of_unused(arrival)
        is_news = finding.reason is not None and self._is_news(arrival, finding, Splice(0, [], []))
        return self.audit.record(finding, report=is_news)

    def disown(self, numbers: Sequence[int], finding: Finding, *, report: bool) -> Outcome:
        """Take these items out of the game, as they are another's. The last of them is the latest item."""
        if len(numbers) == 1:
            return self.audit.record(finding, report=report)
        splice = self._search.retake(numbers, [])
        change = self._publisher.publish(self._search.best.plays, splice) if splice.removed else Change()
        found = self._findings(splice) | dict.fromkeys(numbers[:-1], finding)
        outcome = self.audit.record(finding, change, report=False)
        return self.audit.revise_for(outcome, found, finding if report else None, numbers[0])

    def adopt(self, timeline: Timeline, rulings: Mapping[int, Ruling]) -> None:
        self._publisher.adopt(timeline)
        self.audit.adopt(rulings)

    def recover(self) -> None:
        """After a failure at any point, go on from what was last published."""
        self._search = Search(self._search.best.plays)
        self._publisher.recover()

    def _is_first(self, arrival: Arrival) -> bool:
        self.items[arrival.n] = arrival.item
        return self._first.setdefault(arrival.item, arrival).n == arrival.n

    def _findings(self, splice: Splice) -> dict[int, Finding]:
        """What the best hypothesis now makes of each item that the splice touched."""
        found = {}
        was = {play.arrival.n: play for play in splice.removed}
        for play in splice.added:
            old = was.pop(play.arrival.n, None)
            self.items.setdefault(play.arrival.n, play.arrival.sent)
            if not (old and _has_only_shifted(old, play)):
                found[play.arrival.n] = findings.of_play(play)
        for play in was.values():
            found[play.arrival.n] = self._of_unused(play.arrival)
        return found

    def _of_unused(self, arrival: Arrival) -> Finding:
        search, first = self._search, self._first.get(arrival.sent, arrival)
        if first.n != arrival.n:
            return (
                findings.of_repeat(first.n) if first.source == arrival.source else findings.of_backup(first)
            )
        if original := search.original_of(arrival):
            return findings.of_copy(arrival, original)
        if arrival.n in search.best.overturned:
            return findings.of_wiped(arrival.sent)
        if original := search.garbled_from(arrival):
            return findings.of_garbled_copy(arrival.item, original)
        return findings.of_noise(arrival.sent, search.best.head)

    def _is_news(self, arrival: Arrival, finding: Finding, splice: Splice) -> bool:
        """Whether the item's fault has a cause of its own, rather than that of the items just before."""
        if finding.reason is Reason.DUPLICATE:
            original = self._search.original_of(arrival)
            return self.audit.is_news(original.arrival.n if original else self._first[arrival.sent].n)
        if finding is findings.SWAPPED_TOTALS or finding is findings.SWAPPED_SCORER:
            return False
        if finding.verdict is not Verdict.DUPLICATE:
            for place, play in enumerate(splice.added, splice.start):
                if play.arrival.n == arrival.n:
                    return not shares_its_cause(self._search.best.plays, place, finding.reason)
        return True


def _has_only_shifted(old: Play, new: Play) -> bool:
    """Whether an earlier play's review or late entry has moved this one's totals, and nothing else."""
    moved = new.score != old.score and new.arrival.item == amended(old, old.points, new.score).item
    return moved and (old.team, old.points, old.timed) == (new.team, new.points, new.timed)
