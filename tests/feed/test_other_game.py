"""Another game under a match's id."""

import pytest

from scorewire.feed.item import decode
from scorewire.simulator import simulate
from tests.feed.watched_feed import WatchedFeed, altered

SEEDS = range(10)


def two_games(seed, faults=0.0):
    return simulate(seed, faults).items, simulate(seed + 100, faults).items


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("plays", [20, 50, None])
def test_the_next_game_moves_nothing_and_is_one_anomaly(seed, plays):
    game, other = two_games(seed)
    feed = WatchedFeed(game[:plays])
    events, count = feed.events, len(feed.rulings)
    for item in other:
        feed.send(item)
        assert feed.events == events
    assert [kind for _, kind in feed.anomalies if kind != "duplicate"] == ["other_match"]
    assert {(r.verdict, r.reason) for r in feed.rulings[count:]} == {("rejected", "other_match")}
    assert feed.feed.other_match == list(range(count + 1, count + len(other) + 1))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_faulty_next_game_moves_nothing(seed):
    game, other = two_games(seed, 0.25)
    feed = WatchedFeed(game)
    score = feed.score
    feed.send(*other[:60])
    assert set(feed.scores[len(game) :]) == {score}
    assert [kind for _, kind in feed.anomalies].count("other_match") == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_the_real_game_goes_on_between_the_other_games_items(seed):
    game, other = two_games(seed)
    feed = WatchedFeed(game[:60])
    for own, stray in zip(game[60:], other, strict=False):
        feed.send(stray, own)
    assert feed.plays == WatchedFeed(game).plays


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("offset", [0, 3])
def test_a_resent_game_is_no_other_game_even_with_its_clock_a_little_out(seed, offset):
    game = simulate(seed).items
    feed = WatchedFeed(game)
    events = feed.events
    feed.send(*(altered(item, elapsed=decode(item).elapsed + offset) for item in game))
    assert feed.events == events and not feed.feed.other_match


@pytest.mark.parametrize("seed", SEEDS)
def test_a_back_fill_of_the_first_half_is_no_other_game(seed):
    game = simulate(seed).items
    assert WatchedFeed(game[50:] + game[:50]).plays == WatchedFeed(game).plays


@pytest.mark.parametrize("seed", SEEDS)
def test_a_warm_up_gives_way_to_the_real_game(seed):
    game, warm_up = two_games(seed)
    feed = WatchedFeed(warm_up[:5] + game)
    assert feed.score == decode(game[-1]).score and not feed.feed.other_match
