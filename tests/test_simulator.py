import pytest

from scorewire import decode
from scorewire.errors import BadRequest
from scorewire.match.teams import checked_teams
from scorewire.simulator import FAULT_KINDS, simulate
from tests.feed.watched_feed import assert_consistent


def test_seed_reproduces_a_game_and_its_faults():
    assert simulate(3, 0.25) == simulate(3, 0.25)
    assert len({tuple(simulate(seed).items) for seed in (3, 4, -3)}) == 3


def test_faults_change_the_items_and_not_the_game():
    clean, faulty = simulate(3), simulate(3, 0.25)
    assert (faulty.teams, faulty.events, faulty.score) == (clean.teams, clean.events, clean.score)
    assert faulty.items != clean.items


def test_clean_items_are_the_events():
    game = simulate()
    sent = [(item.elapsed, item.team, item.points, item.score) for item in map(decode, game.items)]
    assert sent == [(event.elapsed, event.team, event.points, event.score) for event in game.events]


def test_games_look_like_basketball_and_have_a_winner():
    for seed in range(100):
        game = simulate(seed)
        assert_consistent(game.events)
        assert game.score == game.events[-1].score
        assert 55 < min(game.score) < max(game.score) < 170
        assert checked_teams(*game.teams) == game.teams


def test_there_are_teams_enough_for_many_matches_at_once():
    assert len({team for seed in range(50) for team in simulate(seed).teams}) > 90


@pytest.mark.parametrize("kind", FAULT_KINDS)
def test_each_kind_of_fault_damages_a_feed(kind):
    assert simulate(1, 0.5, [kind]).items != simulate(1).items


def test_only_the_chosen_kinds_of_fault_occur():
    assert sorted(simulate(1, 1, ["swap", "late"]).items) == sorted(simulate(1).items)


def test_order_of_the_kinds_does_not_matter():
    assert simulate(1, 0.5, ["drop", "wild"]) == simulate(1, 0.5, iter(["wild", "drop", "wild"]))


@pytest.mark.parametrize("rate", [-0.1, 1.1, float("nan")])
def test_rate_must_be_a_chance(rate):
    with pytest.raises(BadRequest, match="from 0 to 1"):
        simulate(faults=rate)


@pytest.mark.parametrize("kinds", [["swap", "typo"], []])
def test_refusal_of_kinds_lists_the_choices(kinds):
    with pytest.raises(BadRequest, match="Choose from swap, duplicate"):
        simulate(faults=0.1, kinds=kinds)
