"""A supplier's late entry, in a match that is stored, rebuilt and corrected."""

import pytest

from scorewire.match.inputs import AddPlay, StrikePlay
from tests.feed.test_late_entry import GAME, late, true_plays

FREE_THROWS = [*GAME[:20], (524, 1, 1), (524, 1, 1), *GAME[21:]]


def plays(league):
    return [(event.elapsed, event.team, event.points, *event.score) for event in league.events("m")]


@pytest.mark.parametrize("game", [GAME, FREE_THROWS], ids=["basket", "same word"])
def test_it_is_read_alike_though_the_match_is_rebuilt_for_every_item(league, game):
    for item in late(game[:35], [20], 28):
        league.send("m", item)
    assert plays(league) == true_plays(game[:35])
    assert [(result.n, result.reason) for result in league["m"].audit.results() if result.reason] == [
        (29, "late_entry")
    ]


@pytest.mark.parametrize("after", [26, 50])
def test_a_play_that_a_person_added_counts_once_when_the_supplier_enters_it(league, after):
    items = late(GAME, [20], after)
    league.send("m", *items[:24])
    league.do("m", AddPlay(1, 2, elapsed=GAME[20][0], awaited=False))
    league.send("m", *items[24:])
    assert plays(league) == true_plays(GAME)
    assert league.open_alerts("m") == set()


def test_a_struck_play_stays_struck_when_a_late_entry_raises_its_totals(league):
    items = late(GAME, [20], 28)
    league.send("m", *items[:26])
    league.do("m", StrikePlay(next(event.id for event in league.events("m") if event.elapsed == GAME[24][0])))
    league.send("m", *items[26:])
    assert plays(league) == true_plays(GAME[:24] + GAME[25:])
