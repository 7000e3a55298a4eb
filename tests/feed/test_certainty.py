"""`provisional` and `settled`."""

from bench.accuracy import measure
from scorewire import BasketballMatch
from scorewire.feed.item import decode
from scorewire.simulator import simulate
from tests.feed.watched_feed import trading_twos
from tests.support.samples import SAMPLE_2


def played(items):
    match = BasketballMatch()
    for item in items:
        match.receive(item)
    return match


def test_a_clean_feed_is_never_provisional_and_settles_a_few_plays_behind():
    game, match = simulate(1), BasketballMatch()
    scores = [(0, 0)] * 4 + [event.score for event in game.events]
    assert match.settled == (0, 0)
    for n, item in enumerate(game.items):
        match.receive(item)
        assert not match.provisional and match.settled in scores[n : n + 2]


def test_a_repaired_total_is_provisional_until_the_next_item_bears_it_out():
    match = played(SAMPLE_2[:26])
    assert (match.score, match.provisional) == ((19, 28), True)
    match.receive(SAMPLE_2[26])
    assert not match.provisional


def test_an_item_that_makes_no_update_changes_neither():
    items = trading_twos(10)
    match = played(items[:7] + items[8:9])
    before = match.provisional, match.settled
    for item in (items[8], "junk", "0x7fffffff"):
        match.receive(item)
        assert (match.provisional, match.settled) == before == (True, (6, 4))


def test_both_can_be_trusted_on_a_faulty_feed():
    games = {str(seed): [decode(item) for item in simulate(seed).items] for seed in range(30)}
    figures = measure(games, 0.25, seed=1)
    assert figures["provisional"] <= 0.17 and figures["wrong_unless_provisional"] <= 0.003
    assert figures["settled_trails_by"] <= 4 and figures["settled_never_true"] <= 0.003
