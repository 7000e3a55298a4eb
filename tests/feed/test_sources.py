"""Two suppliers of one match."""

import pytest

from bench.accuracy import measure
from scorewire.feed.item import decode
from scorewire.simulator import FAULT_KINDS, simulate, simulate_backup
from tests.feed.watched_feed import WatchedSources, altered

GAMES = {str(seed): [decode(item) for item in simulate(seed).items] for seed in range(15)}
KINDS = [kind for kind in FAULT_KINDS if kind != "review"]


@pytest.mark.parametrize("lag", [0, 1, 10])
@pytest.mark.parametrize("offset", [0, 2])
def test_a_second_sources_copy_of_a_play_is_no_fault(lag, offset):
    game, feed = simulate_backup(1, lag=lag), WatchedSources()
    for item, source in zip(game.items, game.sources, strict=True):
        late = altered(item, elapsed=decode(item).elapsed + offset)
        feed.send(item if source == "main" else late, source=source)
    assert feed.plays == WatchedSources(simulate(1).items).plays
    assert (feed.faults, feed.reasons) == ([], {})


def test_a_backup_fills_what_the_other_lost_and_carries_on_without_it():
    items, feed = simulate(2).items, WatchedSources()
    for n, item in enumerate(items):
        if n % 5 and n < 60:
            feed.send(item, source="main")
        if n % 5 != 2 or n >= 60:
            feed.send(item, source="backup")
    assert feed.plays == WatchedSources(items).plays


def test_a_garbled_copy_is_its_own_sources_fault_and_changes_nothing():
    items, feed = simulate(3).items, WatchedSources()
    for item in items[:30]:
        feed.send(item, source="main")
        feed.send(item, source="backup")
    feed.send(items[30], source="main")
    home, away = decode(items[30]).score
    outcome = feed.send(altered(items[30], score=(home + 10, away)), source="backup")
    assert (outcome.ruling.reason, bool(outcome.change), feed.score) == ("wrong_total", False, (home, away))


def test_one_sources_restart_leaves_the_other_alone():
    restarted, feed = simulate(4, kinds=["totals_restart"]).items, WatchedSources()
    for one, other in zip(restarted, simulate(4).items, strict=True):
        feed.send(one, source="main")
        feed.send(other, source="backup")
    assert feed.plays == WatchedSources(simulate(4).items).plays
    assert [kind for _, kind in feed.anomalies] == ["restart"]


@pytest.mark.parametrize("lag", [0, 3])
def test_two_faulty_copies_are_more_right_than_one(lag):
    one, two = (measure(GAMES, 0.25, 1, KINDS, lag) for lag in (None, lag))
    assert 1 - two["events_f1"] < (1 - one["events_f1"]) * 0.7
    assert two["live_score_right"] >= one["live_score_right"] - 0.003
    assert two["takebacks_per_game"] <= 1 and two["inconsistent_games"] == 0
