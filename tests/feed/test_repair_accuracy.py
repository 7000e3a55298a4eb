"""Whole games. The floors are a little under the figures of docs/repair.md, as these samples are smaller."""

from itertools import islice

import pytest

from bench.accuracy import ends_on_its_highest_score, measure
from bench.fit_costs import fit
from bench.real_games import read_games
from scorewire.feed.feed import Feed
from scorewire.feed.item import decode, encode
from scorewire.feed.repair import costs
from scorewire.simulator import simulate
from tests.support.needs import data_file


def invented_games():
    return {str(seed): [decode(item) for item in simulate(seed).items] for seed in range(40)}


def real_games():
    return dict(islice(read_games(data_file("games/nba.csv")).items(), 60))


@pytest.mark.parametrize("games", [invented_games, real_games])
@pytest.mark.parametrize(
    ("rate", "live", "f1", "takebacks"), [(0.05, 0.995, 0.99, 0.3), (0.25, 0.98, 0.965, 1)]
)
def test_faulty_games_are_read_right(games, rate, live, f1, takebacks):
    figures = measure(games(), rate, seed=1)
    assert figures["live_score_right"] >= live
    assert figures["events_f1"] >= f1
    assert figures["final_score_right"] >= 0.95
    assert figures["takebacks_per_game"] <= takebacks
    assert figures["inconsistent_games"] == 0


@pytest.mark.parametrize("league", ["nba", "euroleague"])
def test_clean_real_games_pass_untouched(league):
    for plays in read_games(data_file(f"games/{league}.csv")).values():
        feed = Feed()
        outcomes = [feed.receive(encode(play)) for play in plays]
        assert not any(outcome.faults or outcome.revised for outcome in outcomes)
        assert [(e.elapsed, e.score) for e in feed.timeline.events] == [(p.elapsed, p.score) for p in plays]


def test_games_with_their_published_errors_end_on_their_highest_score():
    games = read_games(data_file("games/faulty.csv"))
    assert sum(map(ends_on_its_highest_score, games.values())) >= 0.98 * len(games)


def test_fitted_costs_are_what_the_real_games_give():
    fitted = fit(list(read_games(data_file("games/nba.csv")).values()))
    assert fitted == {name: getattr(costs, name) for name in fitted}
