"""`provisional` and `settled`."""

import pytest

from bench.accuracy import measure
from scorewire import BasketballMatch
from scorewire.feed.item import decode
from scorewire.simulator import simulate
from tests.feed.watched_feed import WatchedFeed, trading_twos, word, words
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


@pytest.mark.parametrize(
    "last",
    [word(1030, 2, 2, 40, 40), word(1030, 1, 2, 2, 0), word(60, 1, 3, 5, 2)],
    ids=["a play whose total has not risen", "the first item of a restart", "a late entry"],
)
def test_a_last_item_that_was_left_out_but_may_be_a_play_leaves_the_score_in_doubt(last):
    feed = WatchedFeed([*trading_twos(40), last, last])
    assert (feed.score, feed.feed.provisional) == ((40, 40), True)
    feed.send(*trading_twos(1, score=(40, 40), start=1030))
    assert not feed.feed.provisional


def test_junk_and_resends_leave_the_score_in_no_doubt():
    game = words([(1, 2), (2, 1), (2, 1)] * 10)
    assert not WatchedFeed([*game, "junk", "0x7fffffff", *game]).feed.provisional


def test_both_can_be_trusted_on_a_faulty_feed():
    games = {str(seed): [decode(item) for item in simulate(seed).items] for seed in range(30)}
    figures = measure(games, 0.25, seed=1)
    assert figures["provisional"] <= 0.17 and figures["wrong_unless_provisional"] <= 0.003
    assert figures["settled_trails_by"] <= 4 and figures["settled_never_true"] <= 0.003
