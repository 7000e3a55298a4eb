import pytest

from scorewire import Scoreboard, ScorewireError
from scorewire.match.roster import Roster
from scorewire.model import Match, Sport, Status
from tests.support.league import START

ENGLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("Real Madrid", "Real  Madrid"),
        ("Real Madrid", "Real\u00a0Madrid"),
        ("Real Madrid", "\u200bReal Mad\u00adrid\u200e"),
        ("Real Madrid", "\uff32eal Madrid\ufe0f"),
        ("Côte d'Ivoire", "Côte d\u2019Ivoire"),
        ("Côte d'Ivoire", "CÔTE D\u00b4IVOIRE"),
        ("Saint-Étienne", "Saint\u2013Étienne"),
    ],
)
def test_names_that_look_the_same_are_one_team(name, twin):
    board = Scoreboard()
    board.start(name, "Japan")
    with pytest.raises(ScorewireError, match="already playing"):
        board.start("Peru", twin)
    board.update(twin, "Japan", 1, 0)
    assert board.get() == f"1. {name} 1 - Japan 0"


@pytest.mark.parametrize("teams", [(ENGLAND, SCOTLAND), ("Leon", "León"), ("AB C", "A BC")])
def test_names_that_look_different_are_two(teams):
    board = Scoreboard()
    board.start(*teams)
    assert board.get() == f"1. {teams[0]} 0 - {teams[1]} 0"


def test_twins_that_an_earlier_release_let_in_are_each_found_and_finished():
    pairs = [("Real Madrid", "Roma"), ("Real  Madrid", "Roma\u200b"), ("A B", "A  B")]
    matches = [
        Match(str(n), Sport.FOOTBALL, teams, Status.LIVE, (0, 0), 0, 1, n, START)
        for n, teams in enumerate(pairs)
    ]
    roster = Roster(matches)
    assert [roster.find(Sport.FOOTBALL, teams) for teams in pairs] == matches
    roster.remove("0")
    with pytest.raises(ScorewireError, match="already playing"):
        roster.admit("new", Sport.FOOTBALL, ("Real Madrid", "Lazio"))
    roster.remove("1"), roster.remove("2")
    roster.admit("new", Sport.FOOTBALL, ("Real Madrid", "A B"))
