"""A device whose totals are not read as it sends them puts the result at stake, so a person is told."""

import pytest

from scorewire.feed.item import decode
from scorewire.match.inputs import Confirm, Edit, Finish, Move, Reopen, SetScore, Start, Unconfirm, UseSource
from scorewire.model import Sport, Use
from scorewire.simulator import FAULT_KINDS, simulate
from tests.feed.watched_feed import altered, trading_twos, words
from tests.support.league import League

FIRST_HALF = words([(1, 3), (2, 2)] * 15)
"""To 45-30."""
RESTARTED = trading_twos(6, start=800)
SECOND_HALF = trading_twos(12, score=(45, 30), start=800)


def swapped(items):
    return [altered(item, score=decode(item).score[::-1]) for item in items]


@pytest.fixture(params=[True, False], ids=["kept", "rebuilt"])
def league(request):
    league = League(keeps_sheets=request.param)
    league.do("m", Start(Sport.BASKETBALL, ("Ants", "Bees")))
    return league


def one_by_one(league, items, source=None):
    for item in items:
        league.send("m", item, source=source)


@pytest.mark.parametrize(
    ("items", "score", "message"),
    [
        (
            FIRST_HALF + RESTARTED,
            (51, 36),
            "The feed sent low totals after 45-30. That was taken for a restart of its device, so they are "
            "added to that score. As this opened, Ants had 47 and Bees had 32. If that is wrong, "
            "set the score.",
        ),
        (
            FIRST_HALF + swapped(SECOND_HALF),
            (57, 42),
            "The feed has begun to send each team's total in the other's place. They are swapped back. "
            "As this opened, Ants had 47 and Bees had 32. If that is wrong, swap the teams' names.",
        ),
        (
            swapped(FIRST_HALF),
            (30, 45),
            "The feed names one team as the scorer, and raises the other's total. The totals are believed. "
            "As this opened, Ants had 2 and Bees had 3. If that is wrong, swap the teams' names.",
        ),
    ],
    ids=["restart", "swap", "swapped from the start"],
)
def test_an_assumption_opens_one_alert_that_outlasts_the_finish(league, items, score, message):
    one_by_one(league, items)
    assert league.do("m", Finish()).score == score
    (alert,) = (alert for alert in league["m"].alerts.values() if alert.at_stake)
    assert (alert.kind, alert.cleared_at, alert.message) == ("disagree", None, message)


@pytest.mark.parametrize("score", [None, (47, 30)])
def test_a_restart_that_no_second_item_bears_out_leaves_the_result_provisional(league, score):
    league.send("m", *FIRST_HALF, RESTARTED[0])
    match = league.do("m", Finish(score=score))
    assert (match.score, match.provisional) == (score or (45, 30), score is None)


def test_junk_that_is_taken_for_a_restart_opens_it_until_the_game_goes_on(league):
    league.send("m", *FIRST_HALF, *RESTARTED[:2])
    assert ["restart" in alert.message for alert in league.doubts("m")] == [True]
    one_by_one(league, words([(2, 3), (1, 1)] * 4, score=(45, 30), start=900))
    assert (league["m"].match.score, league.doubts("m")) == ((49, 42), [])


@pytest.mark.parametrize("wrong", [RESTARTED, swapped(SECOND_HALF[:6])], ids=["restart", "swap"])
def test_it_clears_when_the_device_is_set_right(league, wrong):
    one_by_one(league, FIRST_HALF + wrong + SECOND_HALF[6:])
    assert league["m"].match.score == (57, 42)
    (alert,) = league["m"].alerts.values()
    assert alert.cleared_at


@pytest.mark.parametrize(
    ("items", "remedy"),
    [(FIRST_HALF + RESTARTED, SetScore((53, 36))), (swapped(FIRST_HALF), Edit(teams=("Bees", "Ants")))],
    ids=["set the score", "swap the names"],
)
def test_doing_what_its_message_says_clears_it_for_good(league, items, remedy):
    league.send("m", *items[:-2])
    league.do("m", Edit(round="Final"))
    assert league.doubts("m")
    league.do("m", remedy)
    one_by_one(league, ["junk", *items[-2:]])
    assert not league.doubts("m")


def test_muting_the_source_clears_it_until_that_is_taken_back(league):
    league.send("m", *FIRST_HALF, *RESTARTED, source="main")
    league.send("m", *FIRST_HALF, *SECOND_HALF[:6], source="backup")
    assert [alert.source for alert in league.doubts("m")] == ["main"]
    league.do("m", UseSource("main", Use.MUTE))
    assert not league.doubts("m")
    league.do("m", UseSource("main", Use.NORMAL))
    assert [alert.source for alert in league.doubts("m")] == ["main"]


@pytest.mark.parametrize("answer", ["acknowledge", "confirm"])
def test_once_a_person_has_answered_only_another_restart_opens_it(league, answer):
    league.send("m", *FIRST_HALF, *RESTARTED)
    if answer == "acknowledge":
        league.acknowledge(*league.doubts("m"))
    else:
        for command in (Finish(), Confirm(), Unconfirm(), Reopen()):
            league.do("m", command)
    one_by_one(league, ["junk", *trading_twos(20, score=(6, 6), start=950)])
    assert not league.doubts("m")
    league.send("m", *trading_twos(4, start=1500))
    assert ["after 71-56" in alert.message for alert in league.doubts("m")] == [True]


def test_a_restart_among_the_items_after_the_finish_opens_it_with_the_reopening(league):
    league.send("m", *FIRST_HALF)
    league.do("m", Finish())
    league.send("m", *RESTARTED)
    assert league.do("m", Reopen()).score == (51, 36)
    assert "restart of its device" in league.doubts("m")[-1].message


def test_it_moves_with_the_game_and_clears_there(league):
    league.send("m", *FIRST_HALF, *RESTARTED)
    league.do("other", Start(Sport.BASKETBALL, ("Cats", "Dogs"), scheduled=True))
    league.do("m", Move("other"))
    assert (len(league.doubts("m")), len(league.doubts("other"))) == (0, 1)
    league.send("other", *SECOND_HALF[6:])
    assert not league.doubts("other")


def test_it_clears_when_the_warm_up_that_caused_it_is_set_aside(league):
    league.send("m", *swapped(FIRST_HALF[:6]))
    assert league.doubts("m")
    one_by_one(league, simulate(1).items[:20])
    assert league["m"].match.score == decode(simulate(1).items[19]).score
    assert not league.doubts("m")


@pytest.mark.parametrize("seed", range(3))
def test_a_clock_restart_and_ordinary_faults_open_none(league, seed):
    league.send("m", *simulate(seed, 0.25, [*FAULT_KINDS, "clock_restart"]).items)
    assert "restart" in {anomaly.kind for anomaly in league["m"].anomalies}
    assert not any(alert.at_stake for alert in league["m"].alerts.values())
