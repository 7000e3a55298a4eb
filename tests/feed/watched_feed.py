"""A feed that is checked, after every input, against what a subscriber would make of its changes."""

from msgspec.structs import replace

from scorewire.feed.feed import Feed
from scorewire.feed.item import Item, decode, encode
from scorewire.feed.sources import Sources
from scorewire.feed.timeline import difference
from scorewire.model import Origin, Reason, Verdict


def word(elapsed, team, points, total1, total2):
    return encode(Item(elapsed, team, points, (total1, total2)))


def altered(item, **fields):
    return encode(replace(decode(item), **fields))


def words(baskets, *, score=(0, 0), start=0, every=25):
    """The items of a clean feed of these (team, points), from this score and clock."""
    totals, items = list(score), []
    for number, (team, points) in enumerate(baskets, 1):
        totals[team - 1] += points
        items.append(word(start + number * every, team, points, *totals))
    return items


def trading_twos(count, **where):
    return words([(index % 2 + 1, 2) for index in range(count)], **where)


class WatchedFeed:
    kind = Feed

    def __init__(self, items=()):
        self.feed = self.kind()
        self.rulings = []
        self.faults = []
        self.scores = []
        self._held = {}
        self._retracted = set()
        self.send(*items)

    @property
    def events(self):
        return list(self.feed.timeline.events)

    @property
    def score(self):
        return self.feed.timeline.score

    @property
    def plays(self):
        return [(event.elapsed, event.team, event.points, *event.score) for event in self.events]

    @property
    def anomalies(self):
        return [(fault.n, fault.kind) for fault in self.faults]

    @property
    def reasons(self):
        return {ruling.n: ruling.reason for ruling in self.rulings if ruling.reason}

    def send(self, *items, source=None):
        """Returns the last item's outcome."""
        outcome = None
        for item in items:
            outcome = self.feed.receive(item, source)
            self._note(outcome)
            self._apply(outcome.change)
            self.scores.append(self.score)
        return outcome

    def adopt(self, timeline, rulings):
        self.feed.adopt(timeline, {ruling.n: ruling for ruling in rulings})
        self._held = {event.id: event for event in timeline.events}
        self._retracted = set(range(1, timeline.next_id)) - set(self._held)
        self.rulings = list(rulings)

    def _note(self, outcome):
        assert outcome.ruling.n == len(self.rulings) + 1
        self.rulings.append(outcome.ruling)
        for ruling in outcome.revised:
            assert ruling.n < outcome.ruling.n
            assert ruling != self.rulings[ruling.n - 1]
            self.rulings[ruling.n - 1] = ruling
        assert outcome.ruling.reason is not Reason.ERROR, outcome.ruling.message
        assert all(told.message.endswith(".") for told in (outcome.ruling, *outcome.revised, *outcome.faults))
        unused = (Verdict.DUPLICATE, Verdict.REJECTED) if self.kind is Sources else (Verdict.DUPLICATE,)
        assert outcome.ruling.reason or outcome.ruling.verdict in (Verdict.ACCEPTED, *unused)
        self.faults += outcome.faults

    def _apply(self, change):
        for event_id in change.retracted:
            del self._held[event_id]
            self._retracted.add(event_id)
        for event in change.events:
            assert event.id not in self._retracted
            assert event.id < self.feed.timeline.next_id
            assert self._held.get(event.id) != event
            self._held[event.id] = event
        events = sorted(self._held.values(), key=lambda event: sum(event.score))
        assert events == self.feed.timeline.events
        assert_consistent(events)


class WatchedSources(WatchedFeed):
    kind = Sources

    def __init__(self, items=()):
        self.sources = []
        super().__init__(items)

    def send(self, *items, source=None):
        self.sources += [source] * len(items)
        return super().send(*items, source=source)

    def use(self, source, use):
        before = self.events
        list(self.feed.use(source, use))
        for ruling in self.feed.revised:
            self.rulings[ruling.n - 1] = ruling
        self._apply(difference(before, self.events))


def assert_consistent(events):
    totals, clock = [0, 0], 0
    for event in events:
        totals[event.team - 1] += event.points
        assert event.points >= 1
        assert event.points <= 3 or event.origin is Origin.INFERRED
        assert event.score == tuple(totals)
        assert event.elapsed >= clock
        clock = event.elapsed
    assert max(totals) <= 255
