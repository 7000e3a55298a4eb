"""A fed match finishes itself, and that finish gives way."""

import pytest

from scorewire.errors import AlreadyLive, Finished
from scorewire.feed.item import decode
from scorewire.match.inputs import AddPlay, Begin, Confirm, Finish, SetClock, SetScore, Split, StrikePlay
from tests.support.days import basket_after, doubts, enter, game, score_of, scores, true_scores
from tests.support.league import League

GAME = game(1)
LEADER = 1 + (score_of(GAME)[1] > score_of(GAME)[0])


@pytest.fixture(params=[False, True], ids=["rebuilt", "kept"])
def league(request):
    league = League(keeps_sheets=request.param)
    enter(league, "m", teams=("Ants", "Bees"), court=None)
    return league


def status(league, match_id="m"):
    return league[match_id].match.status


def test_a_game_that_is_over_finishes_after_the_silence_with_no_alert(league):
    league.send("m", *GAME)
    league.wait(299)
    league.send("m", *GAME)
    assert status(league) == "live"
    league.wait(1)
    match = league["m"].match
    assert (match.status, match.auto_finished, match.provisional, league["m"].alerts) == (
        "finished",
        True,
        False,
        {},
    )
    assert list(league["m"].history)[-1].by is None


@pytest.mark.parametrize("kind", ["half played", "tied", "no format", "clock stopped"])
def test_any_other_finishes_after_two_hours_and_stays_in_doubt(league, kind):
    match_id = "plain" if kind == "no format" else "m"
    league.send(match_id, *(GAME if kind in ("tied", "no format") else GAME[:50]))
    if kind == "tied":
        league.do("m", SetScore((max(score_of(GAME)),) * 2, awaited=False))
    if kind == "clock stopped":
        league.do("m", SetClock(False))
    league.wait(7199)
    assert status(league, match_id) == "live"
    league.wait(1)
    assert (status(league, match_id), league[match_id].match.provisional) == ("finished", True)
    assert (doubts(league, match_id), len(league[match_id].alerts)) == (["silent"], 1)
    assert not league.do(match_id, Confirm()).provisional and doubts(league, match_id) == []


def test_a_match_with_no_item_never_finishes_itself(league):
    league.do("m", AddPlay(1, 2))
    league.wait(10**6)
    assert status(league) == "live"


def test_a_tap_counts_as_activity(league):
    league.send("m", *GAME[:5])
    for _ in range(10):
        league.wait(2, finish_after=3)
        assert status(league) == "live"
        league.do("m", AddPlay(1, 1, awaited=True))
    league.wait(3, finish_after=3)
    assert status(league) == "finished"


@pytest.mark.parametrize("elapsed", [2879, 2900], ids=["in regulation", "in overtime"])
def test_a_basket_that_still_comes_reopens_it(league, elapsed):
    league.send("m", *GAME)
    league.wait(300)
    basket = basket_after(GAME[-1], elapsed=elapsed)
    resent, result = league.send("m", GAME[-1], basket)
    assert (resent.reason, result.verdict, status(league)) == ("after_finish", "accepted", "live")
    assert scores(league, "m") == true_scores([*GAME, basket]) and not league["m"].match.auto_finished


def test_a_feed_that_comes_back_much_further_on_reopens_it(league):
    league.send("m", *GAME[:30])
    league.wait(7200)
    league.send("m", *GAME[80:])
    assert (league["m"].match.score, doubts(league, "m")) == (score_of(GAME), [])


def test_baskets_at_the_last_second_do_not_change_the_final(league):
    league.send("m", *GAME)
    league.wait(300)
    basket = GAME[-1]
    for _ in range(4):
        basket = basket_after(basket, elapsed=2880)
        assert league.send("m", basket)[0].reason == "after_finish"
    assert (status(league), league["m"].match.score, doubts(league, "m")) == ("finished", score_of(GAME), [])


def test_a_tap_reopens_it_with_the_items_that_it_held(league):
    league.send("m", *GAME)
    league.wait(300)
    league.send("m", basket_after(GAME[-1], elapsed=2880, team=LEADER))
    match = league.do("m", StrikePlay(league.events("m")[0].id, if_seq=league["m"].match.seq))
    assert (match.status, sum(match.score)) == ("live", sum(score_of(GAME)) + 2 - decode(GAME[0]).points)
    assert league.events("m")[-1].score == match.score


def test_a_persons_finish_takes_its_place_and_stays(league):
    league.send("m", *GAME[:50])
    league.wait(7200)
    match = league.do("m", Finish())
    assert (match.auto_finished, match.provisional, doubts(league, "m")) == (False, False, [])
    assert league.send("m", GAME[50])[0].reason == "after_finish"
    with pytest.raises(Finished):
        league.do("m", AddPlay(1, 2))


@pytest.mark.parametrize("start", ["item", "person"])
def test_a_teams_next_match_finishes_a_game_that_has_run_its_course(league, start):
    enter(league, "next", teams=("Cats", "Ants"), court=None)
    league.send("m", *GAME)
    league.send("next", game(2)[0]) if start == "item" else league.do("next", Begin())
    assert (status(league), status(league, "next"), doubts(league, "next")) == ("finished", "live", [])


def test_an_item_is_never_lost_to_a_team_that_is_in_mid_game(league):
    enter(league, "next", teams=("Cats", "Ants"), court=None)
    league.send("m", *GAME[:50])
    with pytest.raises(AlreadyLive):
        league.do("next", Begin())
    league.send("next", *game(2))
    assert (scores(league, "next"), doubts(league, "next")) == (true_scores(game(2)), ["fixture"])
    assert status(league) == "live"


@pytest.mark.parametrize(("plays", "alerts"), [(5, []), (10, ["other_match"]), (19, ["other_match"])])
def test_a_warm_up_on_an_id_gives_way_and_can_be_split_off(league, plays, alerts):
    warm_up = game(9)[:plays]
    league.send("m", *warm_up, *GAME[:12])
    league.send("m", *warm_up, *GAME)
    assert (scores(league, "m"), doubts(league, "m")) == (true_scores(GAME), alerts)
    league.do("m", Split("earlier"))
    assert (scores(league, "earlier"), scores(league, "m")) == (true_scores(warm_up), true_scores(GAME))
    assert doubts(league, "m") == []


@pytest.mark.parametrize("plays", [8, 500])
@pytest.mark.parametrize("finisher", ["person", "server"])
def test_another_game_on_a_finished_id_opens_an_alert_and_follows_its_split(league, finisher, plays):
    league.send("m", *GAME[:plays])
    league.do("m", Finish()) if finisher == "person" else league.wait(7200)
    for item in game(2)[:10]:
        league.send("m", item)
    assert "other_match" in doubts(league, "m")
    league.do("m", Split("second"))
    assert {result.match for result in league.send("m", *game(2)[10:])} == {"second"}
    assert (scores(league, "m"), scores(league, "second")) == (
        true_scores(GAME[:plays]),
        true_scores(game(2)),
    )
    assert (status(league), "other_match" in doubts(league, "m")) == ("finished", False)


def test_after_a_split_each_item_follows_its_own_game(league):
    league.send("m", *GAME[:70], *game(2)[:5])
    league.do("m", Split("second"))
    for pair in zip(GAME[70:], game(2)[5:], strict=False):
        league.send("m", *pair)
    assert scores(league, "m") == true_scores(GAME)
    assert scores(league, "second") == true_scores(game(2)[: len(GAME) - 65])
