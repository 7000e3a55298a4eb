"""Which fixture each of a court's games lands on."""

from datetime import timedelta

import pytest
from msgspec.structs import replace

from scorewire.feed.item import Item, decode, encode
from scorewire.match import delays
from scorewire.match.inputs import AddPlay, Begin, Edit, Finish, Move, Start
from scorewire.match.teams import UNNAMED
from scorewire.model import Sport
from scorewire.simulator import simulate
from tests.support.days import (
    all_doubts,
    basket_after,
    doubts,
    enter,
    game,
    play,
    score_of,
    scores,
    true_scores,
)
from tests.support.league import League, at_once

HOUR = 60


@pytest.fixture
def league():
    return League(keeps_sheets=True)


def after(league, minutes):
    league.wait(60 * minutes)


@pytest.mark.parametrize(
    ("minutes", "details", "is_due"),
    [
        (2 * HOUR, {}, True),
        (2 * HOUR + 1, {}, False),
        (-12 * HOUR, {}, True),
        (-12 * HOUR - 1, {}, False),
        (0, {"postponed": True}, False),
        (None, {}, True),
        # It is 14:00Z, so these are tomorrow, the day after, today and yesterday.
        (10 * HOUR, {"date_only": True}, True),
        (34 * HOUR, {"date_only": True}, False),
        (-14 * HOUR, {"date_only": True}, True),
        (-38 * HOUR, {"date_only": True}, False),
    ],
)
def test_a_court_starts_only_a_fixture_that_is_due(league, minutes, details, is_due):
    enter(league, "a", minutes, **details)
    taken = play(league, game(1)[:3])
    assert (taken == "a", doubts(league, taken)) == (is_due, [] if is_due else ["fixture"])


def test_timed_fixtures_come_before_dates_and_those_before_no_time(league):
    enter(league, "whenever", None)
    enter(league, "today", -14 * HOUR, date_only=True)
    enter(league, "timed", 30)
    league.do("football", Start(Sport.FOOTBALL, ("A", "B"), True, league.now, "c1"))
    assert [play(league, game(seed)) for seed in (1, 2, 3)] == ["timed", "today", "whenever"]
    assert all_doubts(league) == []


@pytest.mark.parametrize("baskets", [1, 2, 5, 30])
def test_a_device_that_is_tested_the_evening_before_starts_no_fixture(league, baskets):
    enter(league, "a", 15 * HOUR)
    enter(league, "b", 15 * HOUR + 100)
    test = play(league, game(9)[:baskets])
    assert (league[test].match.teams, league.doubts(test)[0].candidates) == (UNNAMED, ("a", "b"))
    after(league, 15 * HOUR)
    assert play(league, game(1)) == "a"
    assert (scores(league, "a"), doubts(league, "a")) == (true_scores(game(1)), [])


@pytest.mark.parametrize("in_one_call", [False, True])
@pytest.mark.parametrize("baskets", [5, 12, 19, 20, 30, 45])
def test_a_warm_up_gives_its_fixture_to_the_real_game_and_is_kept(league, baskets, in_one_call):
    enter(league, "a", 10)
    enter(league, "b", 110)
    warm_up = game(9)[:baskets]
    if in_one_call:
        results = league.send_to_court("c1", *warm_up, *game(1))
        assert {(r.match, str(r.verdict)) for r in results[baskets:]} == {("a", "accepted")}
    else:
        play(league, warm_up + game(1))
    assert scores(league, "a") == true_scores(game(1))
    (kept,) = {r.subject for r in league.records if not r.is_key_value} - {"a", "b"}
    match = league[kept].match
    assert (match.teams, match.status, match.court) == (UNNAMED, "finished", "c1")
    assert scores(league, kept) == true_scores(warm_up)
    assert (league.court("c1")[0], all_doubts(league)) == ("a", [])
    assert (play(league, warm_up), play(league, game(2))) == (kept, "b")


def test_a_warm_up_whose_clock_never_ran_gives_way_too(league):
    enter(league, "a", 10)
    play(league, [encode(replace(decode(item), elapsed=0)) for item in game(9)[:30]])
    assert (play(league, game(1)), scores(league, "a")) == ("a", true_scores(game(1)))


def test_a_warm_up_that_the_server_has_finished_still_gives_way(league):
    enter(league, "a", 10 * HOUR, date_only=True)
    play(league, game(9)[:30])
    after(league, 19 * HOUR)
    assert doubts(league, "a") == ["silent"]
    assert (play(league, game(1)), scores(league, "a")) == ("a", true_scores(game(1)))
    assert (all_doubts(league), league["a"].match.status) == ([], "live")


@pytest.mark.parametrize("baskets", [12, 30])
@pytest.mark.parametrize("cause", ["a person's play", "the next one's time"])
def test_any_other_game_that_stops_short_keeps_its_fixture_and_asks(league, cause, baskets):
    enter(league, "a")
    enter(league, "b", 100)
    short = game(9)[:baskets]
    play(league, short)
    if cause == "a person's play":
        league.do("a", AddPlay(1, 2, elapsed=1, awaited=False))
    else:
        after(league, 100)
    before = league["a"].match.score
    assert (play(league, game(1)), scores(league, "b")) == ("b", true_scores(game(1)))
    assert (league["a"].match.score, league["a"].match.status) == (before, "finished")
    assert (doubts(league, "a"), league.doubts("b")[0].candidates) == (["fixture"], ("a",))


def test_a_game_whose_last_minutes_were_lost_is_provisional_but_on_its_fixture(league):
    enter(league, "a")
    enter(league, "b", 100)
    play(league, [item for item in game(1) if decode(item).elapsed < 42 * 60] + [*game(2)[:5]])
    assert (league["a"].match.provisional, all_doubts(league)) == (True, [("a", "silent")])


@pytest.mark.parametrize("lost", ["the last four minutes", "the winning basket"])
def test_a_game_that_the_next_one_finishes_is_provisional_unless_its_end_is_plain(league, lost):
    enter(league, "a")
    enter(league, "b", 100)
    items = [item for item in game(1) if decode(item).elapsed < 44 * 60]
    if lost == "the winning basket":
        items = [encode(Item(60 * n, 2 - n % 2, 2, (n + n % 2, n - n % 2))) for n in range(1, 49)]
    play(league, [*items, *game(2)[:5]])
    assert (league["a"].match.provisional, all_doubts(league)) == (True, [("a", "silent")])


@pytest.mark.parametrize("seconds_apart", [1, 60])
def test_a_game_of_few_plays_that_ran_like_a_real_one_gives_way_only_with_an_alert(league, seconds_apart):
    enter(league, "a", None, format=None)
    enter(league, "b", None, format=None)
    for n in range(1, 31):
        play(league, [encode(Item(60 * n, 1, 2, (2 * n, 0)))])
        league.wait(seconds_apart)
    assert play(league, game(1)[:9]) == "a"
    assert [alert.candidates for alert in league.doubts("a")] == ([("b",)] if seconds_apart == 60 else [])


@pytest.mark.parametrize("ended_by", ["quiet", "the next game"])
@pytest.mark.parametrize("is_guessed", [False, True])
@pytest.mark.parametrize("seed", [1, 3, 5])
def test_a_competitions_result_that_rests_on_a_guess_has_an_alert(league, seed, is_guessed, ended_by):
    enter(league, "a", competition="cup")
    enter(league, "b", 100)
    *items, last = map(decode, game(seed))
    score = last.score[0] + 2 * is_guessed, last.score[1]
    league.send_to_court("c1", *map(encode, items), encode(replace(last, score=score)))
    after(league, 30) if ended_by == "quiet" else play(league, game(seed + 1)[:5])
    match = league["a"].match
    assert (match.status, match.provisional, len(league.doubts("a"))) == ("finished", is_guessed, is_guessed)


def test_a_game_that_took_the_next_fixture_early_does_not_shift_the_rest(league):
    for place, match_id in enumerate("abc"):
        enter(league, match_id, 20 + 100 * place)
    play(league, game(9)[:70])
    after(league, 20)
    assert play(league, game(1)) == "b"
    after(league, 100)
    assert league[play(league, game(2))].match.teams == UNNAMED
    after(league, 100)
    assert play(league, game(3)) == "c"


@pytest.mark.parametrize("minutes_late", [-3, 0, 20])
def test_after_a_no_show_each_game_takes_the_fixture_of_its_time_and_asks(league, minutes_late):
    for place, match_id in enumerate("abcd"):
        enter(league, match_id, 100 * place)
    after(league, minutes_late)
    for seed, match_id in enumerate("bc", 1):
        after(league, 100)
        assert (play(league, game(seed)), league.doubts(match_id)[0].candidates.count("a")) == (match_id, 1)
    league.do("a", Edit(postponed=True))
    after(league, 100)
    assert (play(league, game(3)), doubts(league, "d")) == ("d", [])


@pytest.mark.parametrize(("pause", "taken"), [(30, ("b", [])), (31, ("c", ["fixture"]))])
def test_a_game_that_follows_a_late_one_is_plain(league, pause, taken):
    for place, match_id in enumerate("abc"):
        enter(league, match_id, 60 * place - 50)
    play(league, game(1)[:-1])
    after(league, 50)
    play(league, game(1)[-1:])
    after(league, pause)
    match_id = play(league, game(2))
    assert (match_id, doubts(league, match_id)) == taken


@pytest.mark.parametrize("details", [{}, {"format": None}])
def test_a_team_that_changes_court_finishes_its_last_game(league, details):
    day = [("m", "Ants", "Bees"), ("n", "Cats", "Dogs"), ("m", "Ants", "Cats"), ("n", "Bees", "Dogs")]
    day.append(("m", "Eels", "Fish"))
    for court_id, *teams in day:
        enter(league, "-".join(teams), None, teams=tuple(teams), court=court_id, **details)
    for seed, (court_id, *teams) in enumerate(day):
        assert play(league, game(seed), court_id) == "-".join(teams)
    assert [league["-".join(teams)].match.score for _, *teams in day] == [score_of(game(n)) for n in range(5)]
    assert all_doubts(league) == []


def test_a_fixture_whose_team_is_in_mid_game_is_passed_over_with_a_word(league):
    enter(league, "elsewhere", teams=("Ants", "Bees"), court="c2")
    enter(league, "a", teams=("Ants", "Cats"))
    enter(league, "b", 100)
    play(league, game(1)[:50], "c2")
    assert (play(league, game(2)), league.doubts("b")[0].candidates) == ("b", ("a",))
    assert league["elsewhere"].match.status == "live"


@pytest.mark.parametrize("faults", [0, 0.25])
@pytest.mark.parametrize("in_one_call", [False, True])
@pytest.mark.parametrize("reached", [0, 1, 8, 60, 500])
def test_items_that_come_again_change_nothing_however_many_games_later(league, reached, in_one_call, faults):
    for match_id in "abcde":
        enter(league, match_id, None)
    first, second, third = (simulate(seed, faults).items for seed in (1, 2, 3))
    league.send_to_court("c1", *first, *second)
    if reached < 8:
        after(league, 3 * HOUR)
        league.do("c", Begin())
    league.send_to_court("c1", *third[:reached])
    before = [league[match_id].match for match_id in "abcde"]
    for again in (first[:3], first[40:45], first + second + third[:reached], second):
        league.send_to_court("c1", *again) if in_one_call else play(league, again)
        assert [league[match_id].match for match_id in "abcde"] == before
    league.send_to_court("c1", *third[reached:])
    league.send("alone", *third)
    assert scores(league, "c") == scores(league, "alone")


@pytest.mark.parametrize("is_finished", [False, True])
@pytest.mark.parametrize("shares_with", [0, 1])
def test_a_game_may_open_with_the_same_item_as_an_earlier_one(league, shares_with, is_finished):
    for match_id in "abc":
        enter(league, match_id, None)
    league.send_to_court("c1", *game(1), *game(2))
    after(league, 10 * is_finished)
    items = [game(1 + shares_with)[0]]
    for turn in range(6):
        items.append(basket_after(items[-1], 7, team=1 + turn % 2))
    assert (play(league, items), scores(league, "c")) == ("c", true_scores(items))


@pytest.mark.parametrize("faults", [0, 0.25])
def test_a_day_that_comes_again_after_its_last_result_starts_nothing(league, faults):
    for match_id in "abc":
        enter(league, match_id, None)
    day = [item for seed in (1, 2) for item in simulate(seed, faults).items]
    league.send_to_court("c1", *day)
    after(league, 3 * HOUR)
    before = [league[match_id].match for match_id in "abc"]
    play(league, day)
    assert [league[match_id].match for match_id in "abc"] == before


def test_a_game_that_goes_on_after_a_persons_early_finish_is_no_new_game(league):
    enter(league, "a")
    enter(league, "b", 100)
    play(league, game(1)[:3])
    league.do("a", Finish())
    assert (play(league, game(1)[3:]), league["b"].match.status) == ("a", "scheduled")


def test_the_same_items_are_a_new_game_after_a_day(league):
    league.send_to_court("c1", *game(1), *game(2))
    after(league, 25 * HOUR)
    enter(league, "again")
    assert play(league, game(1)) == "again"


def test_a_last_basket_that_comes_after_the_next_tip_off_still_counts(league):
    enter(league, "a", teams=("Ants", "Bees"))
    enter(league, "b", 100, teams=("Ants", "Cats"))
    play(league, game(1)[:-1] + game(2)[:5] + game(1)[-1:] + game(2)[5:9])
    assert (league["a"].match.score, league["a"].match.status) == (score_of(game(1)), "finished")
    assert (scores(league, "b"), all_doubts(league)) == (true_scores(game(2)[:9]), [])


def test_a_court_with_no_fixtures_asks_nothing(league):
    taken = [play(league, items) for items in (game(9)[:12] + game(1), game(2)[:30], game(3))]
    assert [scores(league, match_id) for match_id in taken] == [
        true_scores(items) for items in (game(1), game(2)[:30], game(3))
    ]
    assert all_doubts(league) == [] and len({r.subject for r in league.records if r.match}) == 3


def test_a_no_show_whose_slot_the_next_teams_take_is_mended_by_one_move(league):
    for place, match_id in enumerate("abc"):
        enter(league, match_id, 100 * place)
    assert play(league, game(1)[:40]) == "a"
    league.do("a", Move(to="b"))
    league.do("a", Edit(postponed=True))
    assert (play(league, game(1)[40:]), scores(league, "b")) == ("b", true_scores(game(1)))
    after(league, 100)
    assert (play(league, game(2)), all_doubts(league)) == ("c", [])


def test_a_delay_moves_the_due_fixtures_and_the_rest_of_their_day(league):
    times = {
        "stale": -13 * HOUR,
        "late": -HOUR,
        "next": HOUR,
        "evening": 7 * HOUR - 1,
        "tomorrow": 13 * HOUR - 1,
    }
    for match_id, minutes in times.items():
        enter(league, match_id, minutes)
    enter(league, "postponed", 30, postponed=True)
    enter(league, "date", -14 * HOUR, date_only=True)
    enter(league, "other-court", 0, court="c2")
    moved = at_once(league.store(lambda p: delays.delay(p, "c1", timedelta(minutes=20), None, None)))
    assert {m.id: (m.scheduled_at - league.now).total_seconds() / 60 for m in moved} == {
        match_id: times[match_id] + 20 for match_id in ("late", "next", "evening")
    }
