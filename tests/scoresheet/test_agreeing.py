"""When the feed's points are a person's correction, and when a person is asked."""

import pytest

from bench.corrections import measure
from bench.real_games import read_games
from scorewire.errors import Forbidden, NotFound, NothingToUndo
from scorewire.match import commands
from scorewire.match.draft import Draft
from scorewire.match.inputs import (
    AddPlay,
    ChangePlay,
    Confirm,
    Edit,
    Finish,
    SetClock,
    SetScore,
    Start,
    StrikePlay,
    Undo,
)
from scorewire.match.scoresheet import Scoresheet
from scorewire.model import Ending, Remedy, Sport
from tests.feed.watched_feed import trading_twos, word, words
from tests.support.league import League, exhaust
from tests.support.needs import data_file
from tests.support.samples import SAMPLE_2

AFTER_SAMPLE_2 = ["0x12c0d8ea", "0x1400d8fe", "0x14a0d917", "0x1540e912"]
"""From 25-29 to 29-34. The first is a two for team 1."""


@pytest.fixture(params=[True, False], ids=["kept", "rebuilt"])
def league(request):
    return League(keeps_sheets=request.param)


@pytest.fixture
def sample(league):
    league.send("m", *SAMPLE_2)
    return league


@pytest.fixture
def twenty_all(league):
    league.send("m", *trading_twos(20))
    return league


@pytest.fixture
def football(league):
    league.do("m", Start(Sport.FOOTBALL, ("Sweden", "Norway")))
    return league


def state(league):
    return league["m"].match.score, [alert.remedy for alert in league["m"].health.doubts.values()]


def play_at(league, elapsed):
    return next(event.id for event in league.events("m") if event.elapsed == elapsed)


@pytest.mark.parametrize(
    ("awaited", "result"),
    [(False, ((31, 34), [])), (True, ((29, 34), [])), (None, ((29, 34), [Remedy(1, 2)]))],
)
def test_the_feeds_next_basket_is_a_set_scores_only_if_that_was_awaited(sample, awaited, result):
    sample.do("m", SetScore((27, 29), awaited=awaited))
    sample.send("m", *AFTER_SAMPLE_2)
    assert state(sample) == result


def test_with_no_awaited_a_gap_for_a_lone_play_is_a_guess_but_a_run_of_plays_is_none(sample):
    for team, points in (1, 2), (2, 2):
        sample.do("m", AddPlay(team, points))
    sample.send("m", *AFTER_SAMPLE_2[:2])
    assert state(sample) == ((27, 31), [])
    sample.do("m", AddPlay(2, 3))
    sample.send("m", AFTER_SAMPLE_2[3])
    assert state(sample) == ((29, 34), [Remedy(2, 3)])


@pytest.mark.parametrize("elapsed", [60, 570])
def test_an_item_that_follows_exactly_is_never_a_missed_play(sample, elapsed):
    sample.do("m", AddPlay(1, 2, elapsed))
    sample.send("m", AFTER_SAMPLE_2[0])
    assert state(sample) == ((29, 29), [])


def test_a_gap_soon_after_a_missed_play_is_a_guess_until_the_lost_item_comes(sample):
    sample.do("m", AddPlay(1, 2, 60))
    sample.send("m", *AFTER_SAMPLE_2[1:])
    assert state(sample) == ((29, 34), [Remedy(1, 2)])
    sample.send("m", AFTER_SAMPLE_2[0])
    assert state(sample) == ((31, 34), [])


def test_a_gap_long_after_a_missed_play_is_another_play(twenty_all):
    twenty_all.do("m", AddPlay(1, 2, 60))
    items = trading_twos(14, score=(20, 20), start=500)
    twenty_all.send("m", *items[:10], *items[11:])
    assert state(twenty_all) == ((36, 34), [])


@pytest.mark.parametrize(
    ("mend", "score"),
    [(AddPlay(1, 2, awaited=False), (31, 34)), (SetScore((29, 34)), (29, 34)), (Undo(), (29, 34))],
)
def test_a_guess_clears_when_a_person_deals_with_it_and_does_not_open_again(sample, mend, score):
    sample.do("m", AddPlay(1, 2, 60))
    sample.send("m", *AFTER_SAMPLE_2[1:])
    sample.do("m", mend)
    assert state(sample) == (score, [])
    sample.send("m", word(700, 2, 2, 29, 36))
    assert state(sample) == ((score[0], 36), [])


def test_a_guess_outlasts_other_corrections_and_the_finish_but_not_the_confirmation(sample):
    sample.do("m", AddPlay(1, 2, 60))
    sample.send("m", *AFTER_SAMPLE_2[1:])
    sample.do("m", AddPlay(2, 1, awaited=False))
    sample.do("m", Finish())
    (alert,) = sample["m"].health.doubts.values()
    assert (alert.kind, alert.at_stake) == ("disagree", True)
    assert "became 27-31" in alert.message and "add 2 points for Team 1" in alert.message
    sample.do("m", Confirm())
    assert not sample["m"].health.doubts


def test_a_wrong_scorer_is_not_the_supplier_agreeing_with_a_strike(sample):
    sample.do("m", StrikePlay(play_at(sample, 446)))
    sample.send("m", "0x12c0d8ee", "0x1360e8ea", "0x1400e8fe", "0x14a0e917", "0x1540f912")
    assert state(sample) == ((31, 32), [])


def test_the_struck_play_goes_even_if_repair_takes_back_another(twenty_all):
    twenty_all.do("m", StrikePlay(10))
    before = list(twenty_all.events("m"))
    twenty_all.send("m", *trading_twos(6, score=(20, 18), start=500))
    assert twenty_all.events("m")[:19] == before
    assert state(twenty_all) == ((26, 24), [Remedy(2, -2)])


def test_it_is_no_guess_if_repair_takes_back_the_struck_play_itself(twenty_all):
    twenty_all.do("m", StrikePlay(20))
    twenty_all.send("m", *words([(1, 2), (1, 3), (2, 3), (1, 2)], score=(20, 18), start=500))
    assert state(twenty_all) == ((27, 21), [])


def test_a_set_score_that_mends_a_slip_of_repairs_counts_once(twenty_all):
    twenty_all.send("m", word(550, 1, 2, 22, 22))
    assert not twenty_all.do("m", SetScore((22, 20), awaited=False)).provisional
    twenty_all.send("m", *words([(2, 2), (1, 3), (2, 1)], score=(22, 20), start=550))
    assert state(twenty_all) == ((25, 23), [])


def test_awaited_points_that_the_feed_moves_past_stay_and_a_person_is_asked(twenty_all):
    twenty_all.do("m", SetScore((25, 20), awaited=True))
    twenty_all.send("m", *words([(1, 2), (2, 2), (2, 2), (2, 2), (1, 3)], score=(20, 20), start=500))
    assert state(twenty_all) == ((28, 26), [Remedy(1, -3)])


def test_a_set_scores_play_is_not_disturbed_by_a_strike_of_another(league):
    league.do("m", Start(Sport.BASKETBALL, ("Otters", "Herons")))
    league.do("m", AddPlay(1, 2))
    league.do("m", SetScore((4, 0)))
    assert league.do("m", StrikePlay(1)).score == (2, 0)


@pytest.mark.parametrize("awaited", [None, True])
def test_a_correction_is_exact_beside_an_added_play_that_the_feed_has_partly_sent(league, awaited):
    league.send("m", word(15, 1, 2, 2, 0), word(60, 2, 2, 2, 2))
    league.do("m", AddPlay(1, 3, awaited=awaited))
    (sent,) = league.send("m", word(90, 1, 2, 4, 2))
    assert sent.score == ((5, 2) if awaited else (7, 2))
    play = play_at(league, 90)
    assert league.do("m", ChangePlay(play, elapsed=80)).score == sent.score
    assert league.do("m", StrikePlay(play)).score == (sent.score[0] - 2, 2)


def test_a_play_that_is_given_an_early_time_is_no_longer_awaited(twenty_all):
    added = twenty_all.do("m", AddPlay(1, 2)).event
    twenty_all.do("m", ChangePlay(added, elapsed=40))
    twenty_all.send("m", word(525, 1, 2, 22, 20))
    assert state(twenty_all) == ((24, 20), [])


@pytest.mark.parametrize("awaited", [None, True, False])
def test_a_faultless_item_never_moves_a_settled_play(twenty_all, awaited):
    twenty_all.do("m", SetScore((23, 20), awaited=awaited))
    twenty_all.do("m", AddPlay(2, 2, awaited=awaited))
    settled = []
    for item in words([(2, 1), (1, 1), (2, 1), (1, 2), (2, 2), (1, 2), (2, 3)], score=(20, 20), start=500):
        twenty_all.send("m", item)
        now = [event for event in twenty_all.events("m") if event.score <= twenty_all["m"].match.settled]
        assert now[: len(settled)] == settled
        settled = now
    assert len(settled) > 20


def test_two_people_who_undo_the_same_correction_take_back_only_that_one(twenty_all):
    twenty_all.do("m", StrikePlay(1), by="day")
    twenty_all.do("m", StrikePlay(2), by="day")
    meant = list(twenty_all["m"].history)[-1].id
    with pytest.raises(Forbidden, match="another person's"):
        twenty_all.do("m", Undo(only_own=True, of=meant), by="table")
    assert twenty_all.do("m", Undo(of=meant)).score == (18, 20)
    with pytest.raises(NothingToUndo, match=r"undone already.*Struck 2 for Team 2 at 0:50"):
        twenty_all.do("m", Undo(of=meant))


def test_a_refused_correction_leaves_the_sheet_fit_to_be_kept(twenty_all):
    draft = Draft(twenty_all["m"], Scoresheet(fed=True), twenty_all.roster, twenty_all.now)
    with pytest.raises(NotFound):
        exhaust(commands.decide(draft, StrikePlay(99)))
    assert not draft.sheet_moved


def test_a_tap_comes_last_even_if_the_clock_has_been_set_back(football):
    football.do("m", SetClock(False, elapsed=600))
    football.do("m", AddPlay(1))
    football.do("m", SetClock(False, elapsed=300))
    football.do("m", AddPlay(2))
    assert [event.score for event in football.events("m")] == [(1, 0), (1, 1)]


def test_an_amended_finish_changes_only_what_it_gives_and_null_removes(football):
    football.do("m", Finish(ending=Ending.ABANDONED, score=(1, 1), shootout=(4, 3)))
    match = football.do("m", Finish(score=(2, 2), amend=True))
    assert (match.score, match.shootout, match.ending, match.awarded) == ((2, 2), (4, 3), "abandoned", True)
    match = football.do("m", Finish(ending=None, amend=True))
    assert (match.shootout, match.ending, match.awarded) == ((4, 3), None, False)


def test_the_history_names_each_play_and_what_was_taken_back(football):
    goal = football.do("m", AddPlay(1, elapsed=2700, added=180)).event
    for command in ChangePlay(goal, team=2), StrikePlay(goal), Undo(), Edit(court="c1"):
        football.do("m", command)
    football.do("m", Finish(ending=Ending.CANCELLED))
    assert [(entry.message, entry.event, entry.undoable) for entry in football["m"].history] == [
        ("Started the match", None, False),
        ("Added 1 for Sweden at 45:00+3:00", goal, True),
        ("Changed 1 for Sweden at 45:00+3:00 to 1 for Norway at 45:00+3:00", goal, True),
        ("Struck 1 for Norway at 45:00+3:00", goal, False),
        ("Took back: Struck 1 for Norway at 45:00+3:00", goal, False),
        ("Changed court from none to c1", None, False),
        ("Cancelled at 0-1", None, False),
    ]


@pytest.mark.slow
def test_every_case_holds_on_faultless_real_games_and_no_alert_opens_unless_the_supplier_agrees():
    games = dict(list(read_games(data_file("games/nba.csv")).items())[5:9])
    for case, count in measure(games, 0, seed=1).items():
        assert count["holds"] == count["undone"] == count["games"] > 0, case
        assert "agreed" in case or not count["alerted"], case
