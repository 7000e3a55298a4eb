"""A device that restarts, or swaps its totals, in mid-match."""

import pytest

from scorewire.feed.item import decode
from scorewire.simulator import simulate
from tests.feed.watched_feed import WatchedFeed, altered, trading_twos, words

SEEDS = range(10)


def without_clocks(plays):
    return [play[1:] for play in plays]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_score_carries_on_when_the_totals_start_again(seed):
    feed = WatchedFeed(simulate(seed, kinds=["totals_restart"]).items)
    assert feed.plays == WatchedFeed(simulate(seed).items).plays
    assert feed.scores == sorted(feed.scores)
    (fault,) = feed.faults
    assert fault.kind == "restart" and "totals started again" in fault.message


def test_an_outage_that_brings_restarted_totals_to_the_old_score_does_not_undo_the_restart():
    feed = WatchedFeed([*trading_twos(12, start=300), *trading_twos(2, start=700)])
    feed.send(*trading_twos(4, score=(12, 12), start=1000))
    assert feed.score == (28, 28)


def test_a_wrong_clock_just_before_the_totals_start_again_erases_nothing():
    first_half = trading_twos(40)
    feed = WatchedFeed([*first_half[:-1], altered(first_half[-1], elapsed=3000)])
    feed.send(*trading_twos(6, start=1000))
    assert feed.score == (46, 46)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("period", [720, 1440])
def test_no_clock_is_rewritten_when_the_clock_starts_again_with_each_period(seed, period):
    game = [item for item in simulate(seed).items if decode(item).elapsed < 2880]
    feed, first_period = WatchedFeed(), []
    for item in game:
        feed.send(altered(item, elapsed=decode(item).elapsed % period))
        if decode(item).elapsed < period:
            first_period = feed.events
        assert feed.score == decode(item).score
        assert feed.events[: len(first_period)] == first_period
    assert without_clocks(feed.plays) == without_clocks(WatchedFeed(game).plays)
    assert [kind for _, kind in feed.anomalies] == ["restart"] * (2880 // period - 1)
    assert all("clock started again" in fault.message for fault in feed.faults)


@pytest.mark.parametrize("seed", SEEDS)
def test_totals_that_change_places_are_one_anomaly(seed):
    feed = WatchedFeed(simulate(seed, kinds=["swapped_totals"]).items)
    assert feed.plays == WatchedFeed(simulate(seed).items).plays
    (fault,) = feed.faults
    assert "changed places" in fault.message


@pytest.mark.parametrize(("fault", "count"), [("team", 1), ("team", 2), ("team", 4), ("score", 8)])
def test_from_a_tie_a_few_wrong_scorers_are_not_taken_for_swapped_totals(fault, count):
    game = trading_twos(10) + words([(1, 2), (1, 1), (2, 2), (1, 3)] * 2, score=(10, 10), start=250)
    feed = WatchedFeed(game[:10])
    for item in game[10 : 10 + count]:
        wrong = {"team": 3 - decode(item).team, "score": decode(item).score[::-1]}
        feed.send(altered(item, **{fault: wrong[fault]}))
    feed.send(*game[10 + count :])
    assert feed.plays == WatchedFeed(game).plays


@pytest.mark.parametrize("seed", SEEDS)
def test_totals_that_are_swapped_from_the_start_are_one_anomaly(seed):
    game = simulate(seed).items
    feed = WatchedFeed(altered(item, score=decode(item).score[::-1]) for item in game)
    assert len(feed.plays) == len(game) and feed.score == decode(game[-1]).score[::-1]
    (fault,) = feed.faults
    assert "swap the teams' names" in fault.message


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("seconds", [1, 20, 60])
def test_a_play_sent_again_with_a_later_clock_counts_once(seed, seconds):
    game = simulate(seed).items[: 10 + 5 * seed]
    feed = WatchedFeed(game)
    events = feed.events
    outcome = feed.send(altered(game[-1], elapsed=decode(game[-1]).elapsed + seconds))
    assert (outcome.ruling.verdict, feed.events) == ("duplicate", events)
