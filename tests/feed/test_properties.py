"""What holds for any inputs at all. `WatchedFeed` checks after each that the timeline is consistent, that
the changes rebuild it, and that no retracted id returns."""

import re
from functools import partial
from itertools import zip_longest
from random import Random
from string import hexdigits

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorewire.feed.feed import Feed
from scorewire.feed.item import PADDING, decode
from scorewire.feed.repair.repair import Repair
from scorewire.simulator import ALL_KINDS, FAULT_KINDS, simulate, simulate_backup
from scorewire.simulator.faults import damage
from tests.feed.watched_feed import WatchedFeed, trading_twos, word, words

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

# Uniform words hardly ever touch each other, so most are drawn from where they collide.
clocks = st.integers(0, 90) | st.integers(4080, 4100) | st.integers(0, 4095)
totals = st.integers(0, 9) | st.integers(249, 255)
baskets = st.lists(st.tuples(st.integers(1, 2), st.integers(1, 2)), min_size=1, max_size=3)
bursts = st.one_of(
    st.builds(word, clocks, st.integers(1, 2), st.integers(0, 3), totals, totals).map(lambda item: [item]),
    st.builds(words, baskets, score=st.tuples(st.integers(0, 12), st.integers(0, 12)), start=clocks),
    st.lists(st.integers(0, 2**31 - 1).map(hex), max_size=2),
)
feeds = st.lists(bursts, min_size=5, max_size=25).map(
    lambda lists: [item for items in lists for item in items]
)


@seeded
@given(feeds)
def test_every_event_from_the_feed_has_one_item_that_counts(items):
    feed = WatchedFeed(items)
    counted = [ruling for ruling in feed.rulings if ruling.verdict in ("accepted", "repaired")]
    assert len(counted) == len([event for event in feed.events if event.origin != "inferred"])


@seeded
@given(feeds)
def test_repeated_item_changes_no_event(items):
    feed = WatchedFeed(items)
    for item in items:
        outcome = feed.send(item)
        assert (outcome.ruling.verdict, bool(outcome.change), outcome.revised) == ("duplicate", False, ())


@seeded
@given(feeds, st.integers(20, 200), st.integers(20, 200), clocks)
def test_few_good_items_bring_any_match_back(items, total1, total2, start):
    good = trading_twos(8, score=(total1, total2), start=start)
    feed = WatchedFeed(items + good)
    assert [sum(feed.score) - sum(score) for score in feed.scores[-3:]] == [4, 2, 0]
    is_read_otherwise = any(re.search("totals started again|changed places", f.message) for f in feed.faults)
    assert is_read_otherwise or feed.score == decode(good[-1]).score


@seeded
@given(st.text() | st.text("0123456789abcdefxX -_+") | st.integers(0, 2**32).map(hex))
def test_text_is_invalid_and_changes_nothing_unless_it_is_a_31_bit_word(text):
    feed = WatchedFeed(trading_twos(4))
    outcome = feed.send(text)
    digits = text.strip(PADDING).lower().removeprefix("0x")
    is_word = digits != "" and set(digits) <= set(hexdigits) and int(digits, 16) < 2**31
    assert (outcome.ruling.verdict != "invalid") == is_word
    if not is_word:
        assert (feed.anomalies, bool(outcome.change), outcome.revised) == ([(5, "malformed")], False, ())
        assert outcome.ruling.message.isprintable()


@pytest.mark.parametrize("seed", range(5))
def test_event_keeps_its_id_whatever_the_order_of_arrival(seed):
    rng = Random(seed)
    game = simulate(seed)
    arrivals = sorted(range(len(game.items)), key=lambda index: index + rng.uniform(0, 3))
    feed, ids = WatchedFeed(), {}
    for index in arrivals:
        feed.send(game.items[index])
        for event in feed.events:
            if event.origin == "feed":
                assert ids.setdefault((event.elapsed, event.team, event.score), event.id) == event.id
    assert feed.plays == WatchedFeed(game.items).plays


class OneFault(Random):
    """Makes `damage` strike one play only: its first draw for each play decides whether to."""

    def __init__(self, play):
        super().__init__(play)
        self.draws_left = play

    def random(self):
        self.draws_left -= 1
        return 0.0 if self.draws_left == -1 else 0.99

    def getrandbits(self, count):
        # Without this, `Random` would draw its integers from `random` too.
        return super().getrandbits(count)


@pytest.mark.parametrize("kind", FAULT_KINDS)
def test_one_fault_makes_at_most_two_anomalies(kind):
    plays = [decode(item) for item in simulate(1).items]
    counts = []
    for play in range(60):
        feed = Feed()
        counts.append(
            sum(len(feed.receive(sent.text).faults) for sent in damage(plays, 0.5, OneFault(play), [kind]))
        )
    assert 1 <= max(counts) <= 2


def _outcomes(inputs):
    """Each input is an item with its source."""
    feed = Feed()
    return [
        (
            feed.receive(*each),
            feed.provisional,
            feed.settled,
            [feed.item(feed.item_behind(event)) for event in feed.timeline.last(2)],
        )
        for each in inputs
    ]


# In 30 a backup's copy looks like the next play, and in 506 it matters where a run has begun.
@pytest.mark.parametrize("seed", [*range(16), 30, 506])
def test_the_short_way_for_an_item_that_follows_gives_what_the_search_would(seed, monkeypatch):
    rng = Random(seed)
    play = simulate if seed % 2 else partial(simulate_backup, lag=seed % 5)
    game = play(seed, rng.choice([0.05, 0.25]), rng.sample(ALL_KINDS, 8))
    inputs = list(zip_longest(game.items, game.sources or ()))
    by_the_short_way = _outcomes(inputs)
    monkeypatch.setattr(Repair, "extend", lambda *_: None)
    assert by_the_short_way == _outcomes(inputs)
