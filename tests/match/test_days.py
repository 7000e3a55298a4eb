"""Whole days with mishaps, against the benchmark's model of which game is which."""

from functools import cache
from random import Random

import pytest

from bench.courts import plan_day, play_day
from scorewire.feed.item import decode
from scorewire.simulator import simulate


@cache
def games():
    return [[decode(text) for text in simulate(seed).items] for seed in range(40)]


@pytest.mark.parametrize(("mishaps", "seed"), [(0, 1), (0.4, 2)])
def test_each_game_of_a_day_lands_on_its_fixture_or_a_person_is_asked(mishaps, seed):
    count = play_day(*plan_day(games(), 0.05, mishaps, Random(seed)))
    assert count["games_on_own_fixture"] + count["elsewhere_with_alert"] == count["games"] >= 12
    assert count["mended_on_own_fixture"] == count["mended"]
    if not mishaps:
        assert (count["games_with_right_score"], count["fixture_alerts"]) == (18, 0)
