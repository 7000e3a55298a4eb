"""A match's sources: each keeps its own account, and one place reconciles them.

A lone source's feed is the match's. From the second on, each source has a `Feed` of its own items, which
alone says what its faults are. The match shows a *shared* feed of them all, in which one source's items
mend another's.

That works only while their accounts agree. Once two have parted (`parting`), one *leads* (`accounts`): the
preferred one, else one of the majority, else the one that was being shown. The other's plays then go to
the shared feed only to fill the leader's gaps or to run ahead of it, with their totals as the leader counts.
The shared feed is read again when a parting proves lasting or ends, and whenever it contradicts the leader.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from scorewire.feed.accounts import Account, Accounts, Dispute
from scorewire.feed.feed import Feed
from scorewire.feed.fit import has_room_for
from scorewire.feed.item import CLOCK_PERIOD, MAX_TOTAL, Item, decode
from scorewire.feed.offsets import Offsets
from scorewire.feed.other_game import is_far_behind
from scorewire.feed.outcome import Outcome, Ruling
from scorewire.feed.parting import is_sure, parting_of, same_plays
from scorewire.feed.repair.play import NOTHING, start_of, within
from scorewire.feed.timeline import Timeline, difference
from scorewire.model import Event, Reason, Score, Use, Verdict

_STRAYS_READ_AGAIN = 200
"""Of the items that stand for no play, a second reading takes only the latest. That bounds its work."""
_USED = (Verdict.ACCEPTED, Verdict.REPAIRED)
_NOBODY = object()


class Sources:
    """Stands in for a `Feed`, and is as deterministic."""

    def __init__(self) -> None:
        self._shared = Feed()
        self._lone: object = _NOBODY
        """The name of the source of every item so far, if there is just one."""
        self._accounts = Accounts()
        """Empty while there is just one."""
        self._rulings: dict[int, Ruling] = {}
        self._settled: Score | None = None
        """Where the plays stopped settling, while as many sources are against them as for them."""
        self.dispute: Dispute | None = None
        """Between sources that have parted for good."""
        self.revised: tuple[Ruling, ...] = ()
        """The verdicts that the latest `use` changed."""

    @property
    def timeline(self) -> Timeline:
        return self._shared.timeline

    @property
    def count(self) -> int:
        return self._shared.count

    @property
    def rulings(self) -> Mapping[int, Ruling]:
        return self._rulings if self._accounts else self._shared.rulings

    @property
    def other_match(self) -> Sequence[int]:
        return self._shared.other_match

    @property
    def provisional(self) -> bool:
        return self._shared.provisional or self._settled is not None

    @property
    def settled(self) -> Score:
        return self._shared.settled if self._settled is None else min(self._shared.settled, self._settled)

    @property
    def assumed(self) -> Mapping[str | None, Offsets]:
        """As `Feed.assumed`, of the sources whose items count."""
        if not self._accounts:
            return self._shared.assumed
        counting = (each for each in self._accounts.values() if each.counts and not each.is_astray)
        return {source: offsets for each in counting for source, offsets in each.feed.assumed.items()}

    @property
    def final_dispute(self) -> Dispute | None:
        """The dispute once no more items are to come. Any parting is then for good, if it shows."""
        dispute = self._accounts.dispute
        return (self.dispute or dispute) if dispute and len(set(dispute.scores.values())) > 1 else None

    def item(self, n: int) -> Item | None:
        """As `Feed.item`, unless it is one source's copy of another's play."""
        ruling = self._rulings.get(n)
        is_copy = ruling and ruling.verdict is Verdict.DUPLICATE and ruling.reason is not Reason.DUPLICATE
        return None if is_copy else self._shared.item(n)

    def item_behind(self, event: Event) -> int:
        return self._shared.item_behind(event)

    def skip(self, count: int) -> None:
        self._shared.skip(count)

    def release(self) -> None:
        self._shared.release()

    def adopt(self, timeline: Timeline, rulings: Mapping[int, Ruling] | None = None) -> None:
        """As `Feed.adopt`. The sources' own accounts were never published, so they stay as they are."""
        self._shared.adopt(timeline, None if self._accounts else rulings)
        if rulings:
            self._rulings.update((n, rulings[n]) for n in self._rulings.keys() & rulings.keys())

    def score_of(self, source: str | None) -> Score | None:
        """The score by one source's items alone, if there are several sources."""
        return self._accounts[source].feed.timeline.score if source in self._accounts else None

    def receive(self, text: str, source: str | None = None) -> Outcome:
        """As `Feed.receive`. The faults are those that the source's own items show."""
        if source == self._lone:
            return self._shared.receive(text, source)
        if self._lone is _NOBODY and not self._accounts:
            self._lone = source
            return self._shared.receive(text, source)
        return self._receive_among_several(text, source)

    def use(self, source: str | None, use: Use) -> Iterator[None]:
        """Prefer or mute a source, or do neither, for the whole match so far. A step for each item."""
        yield from self._separate()
        self._accounts.put_to_use(source, use)
        self._accounts.elect(self.timeline.events)
        yield from self._read_again(self._accounts.leader)
        self._take_stock()
        self.revised = self._revise(self._rulings)

    def _receive_among_several(self, text: str, source: str | None) -> Outcome:
        before, accounts = self.timeline.events.copy(), self._accounts
        deque(self._separate(), 0)
        account = accounts.of(source)
        account.feed.skip(self.count - account.feed.count)
        own = account.feed.receive(text, source)
        n, turned = own.ruling.n, accounts.compare(account) if own.change else []
        accounts.elect(before)
        shared = self._share(text, account, own)
        if own.repeats is not None and (shared is None or shared.repeats is not None):
            return own
        judged = {ruling.n for ruling in (*own.revised, *(shared.revised if shared else ()))}
        if own.change and (leader := self._to_read_again_by(account, turned)):
            deque(self._read_again(leader), 0)
            judged.update(self._rulings)
        self._take_stock()
        self._rulings[n] = ruling = self._ruling_on(n, account)
        faults = own.faults
        if shared and Reason.OTHER_MATCH in (own.ruling.reason, ruling.reason):
            faults = tuple(fault for fault in shared.faults if fault.kind is Reason.OTHER_MATCH)
        return Outcome(ruling, difference(before, self.timeline.events), self._revise(judged - {n}), faults)

    def _separate(self) -> Iterator[None]:
        """The feed so far becomes its lone source's own account."""
        if isinstance(source := self._lone, str | None):
            self._accounts[source], self._lone = Account(source, self._shared), _NOBODY
            self._rulings = dict(self._shared.rulings)
            yield from self._read_again(None)

    def _share(self, text: str, account: Account, own: Outcome) -> Outcome | None:
        """Give the shared feed the latest item, as far as it counts."""
        shared, leader, outcome = self._shared, self._accounts.leader, None
        if account.counts and own.ruling.verdict is not Verdict.INVALID:
            item = decode(text)
            if leader and leader in account.partings and not self._may_be_another_game(item, account, leader):
                if event := account.feed.events_by_item(own.change.events).get(own.ruling.n):
                    outcome = _fill(shared, event, account, leader)
            elif own.repeats is None or item in shared.first_seen(account.source):
                outcome = shared.receive(text, account.source)
        shared.skip(own.ruling.n - shared.count)
        if outcome and outcome.ruling.reason is Reason.OTHER_MATCH and own.ruling.verdict in _USED:
            account.is_astray = True
            self._accounts.compare(account)
        return outcome

    def _may_be_another_game(self, item: Item, account: Account, leader: Account) -> bool:
        """Whether a dissenter's item lies far behind its own game, or behind one that it never was in."""
        game = account.events if account.partings[leader].ever_agreed else self.timeline.events
        return is_far_behind(game, item, item)

    def _to_read_again_by(self, changed: Account, turned: list[Account]) -> Account | None:
        leader = self._accounts.leader
        if turned:
            # If a parting has ended, the source that mended its totals has the marks of that in its account.
            return leader or min(turned, key=lambda account: account.faults)
        is_news = bool(changed.events) and is_sure(changed.events, len(changed.events) - 1)
        if leader and leader.opponents and is_news:
            return leader if parting_of(self.timeline.events, leader.events) else None
        return None

    def _read_again(self, leader: Account | None) -> Iterator[None]:
        """Make the shared feed anew from the items, with what is known now. Its plays keep their ids."""
        old, new = self._shared, Feed()
        dissenters = (*leader.partings, *leader.estranged) if leader else ()
        plays = {account: account.feed.events_by_item(account.events) for account in dissenters}
        for n, item, account in self._items_to_read():
            new.skip(n - 1 - new.count)
            if leader is None or account not in plays:
                new.receive(hex(item.word), account.source)
            elif event := plays[account].get(n):
                _fill(new, event, account, leader)
            yield
        new.skip(old.count - new.count)
        new.take_over_other_game(old)
        new.adopt(relabelled(new.timeline.events, old.timeline))
        self._shared, self._settled = new, None

    def _items_to_read(self) -> list[tuple[int, Item, Account]]:
        plays: list[tuple[int, Item, Account]] = []
        strays: list[tuple[int, Item, Account]] = []
        for source, account in self._accounts.items():
            for item, n in account.feed.first_seen(source).items() if account.counts else ():
                own = account.feed.rulings[n]
                if Reason.OTHER_MATCH not in (own.reason, self._rulings.get(n, own).reason):
                    is_play = own.verdict in _USED or own.reason is Reason.OVERTURNED
                    (plays if is_play else strays).append((n, item, account))
        return sorted(plays + sorted(strays)[-_STRAYS_READ_AGAIN:])

    def _take_stock(self) -> None:
        """Bring `dispute`, and how far the plays have settled, up to date."""
        dispute = self._accounts.dispute
        if dispute is None or dispute.has_majority:
            self._settled = None
        elif self._settled is None:
            self._settled = self._shared.settled
        if dispute is None:
            self.dispute = None
        elif dispute.parting.is_lasting:
            self._settled = self._settled and min(self._settled, dispute.parting.agreed)
            if self.dispute is None or dispute.supersedes(self.dispute):
                self.dispute = dispute

    def _ruling_on(self, n: int, account: Account) -> Ruling:
        """The reason is from the source's own account, and the verdict says what the match made of it."""
        shared = self._shared.rulings.get(n)
        for held in (self._rulings.get(n), shared):
            if held and held.reason is Reason.OTHER_MATCH:
                return held
        own = account.feed.rulings.get(n) or self._shared.rulings[n]
        if own.verdict not in _USED or (shared and shared.verdict in _USED):
            return own
        if not account.counts:
            verdict, words = Verdict.REJECTED, "Its source is muted, so it counts for nothing."
        elif shared and shared.verdict is Verdict.DUPLICATE and shared.reason is None:
            verdict, words = Verdict.DUPLICATE, shared.message
        elif self._shows_play_of(n, account):
            verdict, words = Verdict.DUPLICATE, "Another source has told of this play, so it counts once."
        else:
            verdict, words = Verdict.REJECTED, "The match follows another source, which has no such play."
        is_told = own.reason is None and verdict is Verdict.DUPLICATE
        return Ruling(n, verdict, own.reason, words if is_told else f"{own.message} {words}")

    def _shows_play_of(self, n: int, account: Account) -> bool:
        event = account.feed.events_by_item(account.events).get(n)
        return event is not None and any(same_plays([event], self.timeline.events))

    def _revise(self, numbers: Iterable[int]) -> tuple[Ruling, ...]:
        """Of these items, the rulings that now differ from the published ones."""
        revised = []
        for n in sorted(numbers):
            if account := next((each for each in self._accounts.values() if n in each.feed.rulings), None):
                old, new = self._rulings.get(n), self._ruling_on(n, account)
                if old is None or (old.verdict, old.reason) != (new.verdict, new.reason):
                    self._rulings[n] = new
                    revised.append(new)
        return tuple(revised)


def _fill(shared: Feed, event: Event, dissenter: Account, leader: Account) -> Outcome | None:
    """Give the shared feed a dissenter's play, if the leader's account lacks it and has room for it."""
    parting, leading = leader.partings.get(dissenter), leader.feed.timeline
    lead = parting.lead_at(event.elapsed) if parting else NOTHING
    score = event.score[0] + lead[0], event.score[1] + lead[1]
    item = Item(event.elapsed % CLOCK_PERIOD, event.team, event.points, score)
    is_ahead = within(leading.score, start_of(item)) and event.elapsed >= leading.elapsed
    if max(score) > MAX_TOTAL or not (is_ahead or has_room_for(leading.events, item)):
        return None
    # Under a name of its own, so that the offsets of a device that has restarted are not applied twice.
    return shared.receive(hex(item.word), f"{dissenter.source} as led")


def relabelled(events: Sequence[Event], old: Timeline) -> Timeline:
    """The events, each with the id that its play has in the old timeline, or else a new one."""
    ids: dict[int, int] = {}
    taken: set[int] = set()
    for event, twin in same_plays(events, old.events):
        if event.id not in ids and twin.id not in taken:
            ids[event.id] = twin.id
            taken.add(twin.id)
    new = [event.id for event in events if event.id not in ids]
    ids.update((event_id, old.next_id + number) for number, event_id in enumerate(new))
    return Timeline((replace(event, id=ids[event.id]) for event in events), old.next_id + len(new))
