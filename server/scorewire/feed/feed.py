"""A basketball match's feed: items in, a verdict and a change to the timeline out.

An item passes these steps, and most are done with at once:

1. A word that its source has sent before changes nothing.
2. An item of another game is held apart (`other_game`).
3. An item of a device that has restarted is read as if it had not (`offsets`).
4. What is left is one game on one clock, perhaps from several sources, for `repair`.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy

from msgspec.structs import replace

from scorewire.errors import BadRequest
from scorewire.feed import other_game
from scorewire.feed.fit import follows, has_room_for
from scorewire.feed.item import Item, decode
from scorewire.feed.offsets import AS_SENT, Offsets, Rereading
from scorewire.feed.outcome import Outcome, Ruling
from scorewire.feed.repair import findings
from scorewire.feed.repair.findings import Finding
from scorewire.feed.repair.play import Arrival, total
from scorewire.feed.repair.repair import Repair
from scorewire.feed.sender import Sender
from scorewire.feed.timeline import Timeline
from scorewire.model import Event, Reason, Score, Verdict


class Feed:
    """Deterministic: the same calls give the same outcomes, in any process."""

    __slots__ = ("_other", "_repair", "_sources", "assumed", "provisional", "settled")

    def __init__(self) -> None:
        self._repair = Repair()
        self._sources: dict[str | None, Sender] = {}
        self._other = other_game.OtherGame()
        self.provisional = False
        """Whether the score is a guess. An item that changes nothing can make it one, if it may be a play."""
        self.settled: Score = (0, 0)
        """It changes only when the timeline does."""
        self.assumed: Mapping[str | None, Offsets] = {}
        """The offsets of each source whose score is not read as it is sent. A change makes a new mapping."""

    @property
    def timeline(self) -> Timeline:
        return self._repair.timeline

    @property
    def count(self) -> int:
        return self._repair.audit.count

    @property
    def rulings(self) -> Mapping[int, Ruling]:
        return self._repair.audit.rulings

    @property
    def other_match(self) -> Sequence[int]:
        """The numbers of the items that are held as another game's."""
        return self._other.held

    def receive(self, text: str, source: str | None = None) -> Outcome:
        """Take the next item; the first is number 1. Never raises, whatever the text."""
        repair = self._repair
        repair.audit.count += 1
        try:
            sent = decode(text)
        except BadRequest as error:
            return repair.audit.record(Finding(Verdict.INVALID, Reason.MALFORMED, error.message))
        sender = self._sources.get(source) or self._sources.setdefault(source, Sender(source))
        try:
            outcome = self._take(sent, sender)
        except Exception as error:
            # One item must not stop a match. A replay fails alike, so every node stays in step.
            repair.recover()
            return repair.audit.record(findings.of_error(error))
        if outcome.repeats is None:
            self.provisional = repair.provisional or sender.offsets.in_doubt
        if outcome.change:
            self.settled = repair.settled
        return outcome

    def skip(self, count: int) -> None:
        """Pass over the numbers of items that this feed is not to see."""
        self._repair.audit.count += count

    def release(self) -> None:
        """Forget the held items of another game. Any more of that game are held again."""
        self._other.held = []

    def adopt(self, timeline: Timeline, rulings: Mapping[int, Ruling] | None = None) -> None:
        """After a replay of stored inputs, take what was published for them as the base of what follows.

        Later changes are differences from `timeline`, with its ids, and later revisions are differences
        from `rulings`, even if another release decided otherwise. Where the replay agrees with what was
        published, this alters no later outcome.
        """
        self._repair.adopt(timeline, rulings or {})

    def item(self, n: int) -> Item | None:
        """The nth item as repair read it, if it reached repair."""
        return self._repair.items.get(n)

    def item_behind(self, event: Event) -> int:
        """The number of the item that an event stands for, or 0 if its points follow only from the totals."""
        return self._repair.item_behind(event)

    def events_by_item(self, events: Iterable[Event]) -> dict[int, Event]:
        """Those of the events that were read from an item, by its number."""
        return {n: event for event in events if (n := self._repair.item_behind(event))}

    def first_seen(self, source: str | None) -> Mapping[Item, int]:
        """Each word that a source has sent, with the number of the item in which it first came."""
        return self._sources[source].first_seen if source in self._sources else {}

    def take_over_other_game(self, feed: "Feed") -> None:
        """Go on holding the items that another feed of this match has held as another game's."""
        self._other = deepcopy(feed._other)

    def _take(self, sent: Item, source: Sender) -> Outcome:
        repair, offsets, other = self._repair, source.offsets, self._other
        n, item = repair.audit.count, offsets.read(sent)
        source.turns += 1
        first = source.first_seen.setdefault(sent, n)
        if first != n and not (
            other.goes_on_with(sent) and first not in other.held[-4:] and self._is_new(first)
        ):
            if (
                sent.points
                and total(sent) <= other_game.OPENING_POINTS
                and other_game.is_far_behind(self.timeline.events, item, sent)
            ):
                source.trail.note(n, source.turns, sent)
            return repair.repeat(item, source.name, first)
        if other and (first != n or other.claims(sent, item, source.name, self.timeline.events)):
            return self._hold([(n, sent)], source)
        trust = source.trust_among(list(self._sources.values())) if len(self._sources) > 1 else 0.0
        is_plain = item is sent and not (offsets.in_doubt or source.unreported)
        if is_plain and (
            outcome := repair.extend(Arrival(n, item, item, source.name, trust, source.reached))
        ):
            source.note(outcome.ruling, total(item))
            return outcome
        return self._take_doubtful(n, sent, item, source, trust)

    def _take_doubtful(self, n: int, sent: Item, item: Item, source: Sender, trust: float) -> Outcome:
        """Take an item that may be a sign of a restart or of another game, or settle earlier signs."""
        repair, offsets, events = self._repair, source.offsets, self.timeline.events
        is_behind = False
        rereading = Rereading([(n, item)])
        if sent.points and (offsets.in_doubt or not follows(repair.head, item)):
            before = (
                repair.play_at(source.reached) if source.reached and len(self._sources) > 1 else repair.head
            )
            rereading = offsets.take(n, sent, before, events)
            if rereading.news:
                current = {**self.assumed, source.name: offsets.current.of_score}
                self.assumed = {name: each for name, each in current.items() if each != AS_SENT}
            item = rereading.items[-1][1]
            is_behind = len(rereading.items) == 1 and other_game.is_far_behind(events, item, sent)
        # Another game's first play fits before this game's as well as a late entry does.
        is_late_entry = (
            is_behind and not other_game.may_open_a_game(sent) and repair.is_plainly_late_entry(item)
        )
        if is_behind and not is_late_entry:
            source.trail.note(n, source.turns, sent)
            if opening := source.trail.opening(source.turns, events):
                return self._hold(opening, source)
        arrivals = [Arrival(n, item, item, source.name, trust, source.reached) for n, item in rereading.items]
        if is_behind and not (is_late_entry or has_room_for(events, item)):
            outcome = repair.pass_over(arrivals[0])
        else:
            outcome = repair.take(
                arrivals, rereading.news, is_far_behind=is_behind, swap=offsets.current.repair
            )
        source.note(outcome.ruling, repair.total_told_by(arrivals[-1], outcome.ruling))
        in_doubt = (is_behind and not is_late_entry) or (offsets.in_doubt and not rereading.news)
        if in_doubt or source.unreported:
            return _reported_when_sure(outcome, source, rereading, in_doubt=in_doubt)
        return outcome

    def _is_new(self, first: int) -> bool:
        """Whether a word was the match's, so that its coming again may be the other game's own."""
        return self.rulings[first].reason is not Reason.OTHER_MATCH

    def _hold(self, items: list[other_game.Numbered], source: Sender) -> Outcome:
        is_news = not self._other.held
        for n, sent in items:
            self._other.hold(n, sent, source.name)
        numbers = [n for n, _ in items]
        source.unreported = [(turn, fault) for turn, fault in source.unreported if fault.n not in numbers]
        return self._repair.disown(
            numbers, findings.of_other_game(items[0][1], self.timeline), report=is_news
        )


def _reported_when_sure(outcome: Outcome, source: Sender, rereading: Rereading, *, in_doubt: bool) -> Outcome:
    """A fault that may be the first sign of a larger cause waits, so that the cause is one anomaly."""
    faults, n = outcome.faults, outcome.ruling.n
    judged_again = {ruling.n for ruling in outcome.revised} | {number for number, _ in rereading.items}
    source.unreported = [(then, fault) for then, fault in source.unreported if fault.n not in judged_again]
    if in_doubt:
        doubted = {n, *source.offsets.doubted}
        source.unreported += ((source.turns, fault) for fault in faults if fault.n in doubted)
        faults = tuple(fault for fault in faults if fault.n not in doubted)
    return replace(outcome, faults=source.due(in_doubt=in_doubt) + faults)
