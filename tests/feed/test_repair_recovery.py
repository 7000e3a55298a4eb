"""No sequence of items wedges a match."""

from random import Random

import pytest

from scorewire.simulator import simulate
from tests.feed.watched_feed import WatchedFeed, trading_twos

GAME = simulate(4)
TRUE_SCORES = [event.score for event in GAME.events]
TRUE_PLAYS = WatchedFeed(GAME.items).plays
A_FEW = 4


@pytest.mark.parametrize("length", [1, 2, 3, 6])
@pytest.mark.parametrize(
    ("score", "start"),
    [((200, 200), 900), ((200, 200), 3500), ((110, 110), 3000), ((90, 3), 700), ((0, 0), 0)],
)
def test_few_good_items_undo_wrong_ones_that_agree_and_no_true_play_is_lost(score, start, length):
    feed = WatchedFeed([*GAME.items[:20], *trading_twos(length, score=score, start=start), *GAME.items[20:]])
    assert feed.scores[19 + length + A_FEW :] == TRUE_SCORES[19 + A_FEW :]
    assert feed.plays == TRUE_PLAYS


def test_few_good_items_bring_a_match_back_from_random_words():
    rng = Random(1)
    feed = WatchedFeed(GAME.items[:20])
    for _ in range(5000):
        feed.feed.receive(hex(rng.getrandbits(31)))
    for item in GAME.items[20 : 20 + A_FEW]:
        feed.feed.receive(item)
    assert feed.score == TRUE_SCORES[19 + A_FEW]


def test_totals_that_stay_far_lower_are_believed_and_the_other_teams_plays_are_kept():
    feed = WatchedFeed(trading_twos(20) + trading_twos(A_FEW, score=(14, 20), start=500))
    assert feed.score == (18, 24)
    assert [event.origin for event in feed.events if event.team == 2] == ["feed"] * 12
    assert feed.reasons == dict.fromkeys([15, 17, 19], "overturned")


def test_run_with_later_clocks_is_no_back_fill():
    feed = WatchedFeed(trading_twos(10, score=(50, 50), start=1500))
    feed.send(*trading_twos(A_FEW, score=(30, 30), start=2500))
    assert feed.score == (34, 34)


def test_items_that_were_disbelieved_count_once_the_match_reaches_them():
    items = trading_twos(40, every=1)
    feed = WatchedFeed([items[-1], *items[:-1]])
    assert feed.plays == WatchedFeed(items).plays
    assert feed.anomalies == [(1, "implausible"), (1, "implausible")]
    assert feed.faults[1].message.startswith("The item was right after all.")


def test_one_of_many_wild_words_is_not_taken_up_for_happening_to_fit():
    rng, items = Random(1), trading_twos(40, every=1)
    wild = [hex(rng.getrandbits(31)) for _ in range(40)]
    feed = WatchedFeed([*items[:5], *wild, items[-1], *items[5:-1]])
    assert feed.score == (40, 38)
