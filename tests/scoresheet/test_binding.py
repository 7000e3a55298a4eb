"""A correction of a play binds the feed, and an undo leaves no trace."""

import pytest

from scorewire.errors import BadRequest, NotFound, NothingToUndo
from scorewire.match.inputs import AddPlay, ChangePlay, Finish, SetScore, Start, StrikePlay, Undo
from scorewire.model import Sport
from tests.feed.watched_feed import trading_twos, word, words
from tests.scoresheet.model import assert_consistent

GAME = trading_twos(20)
"""To 20-20 at 8:20. Play 10 is team 2's, at 4:10."""


def going_on(score, count=6):
    return trading_twos(count, score=score, start=500)


def score(league):
    return league["m"].match.score


def ids(league):
    return [event.id for event in league.events("m")]


@pytest.fixture
def league(league):
    league.send("m", *GAME)
    return league


def test_a_strike_takes_that_play_and_no_other_and_a_resend_does_not_bring_it_back(league):
    assert league.do("m", StrikePlay(10)).score == (20, 18)
    league.send("m", *GAME)
    league.send("m", *GAME, source="backup")
    assert ids(league) == [*range(1, 10), *range(11, 21)]


@pytest.mark.parametrize("suppliers", [(20, 20), (20, 18)], ids=["goes on without it", "makes it too"])
@pytest.mark.parametrize(
    ("correction", "difference"),
    [(StrikePlay(10), (0, -2)), (StrikePlay(20), (0, -2)), (ChangePlay(10, team=1), (2, -2))],
)
def test_a_correction_counts_once_whatever_the_supplier_does(league, correction, difference, suppliers):
    corrected = league.do("m", correction).score
    assert corrected == (20 + difference[0], 20 + difference[1])
    results = league.send("m", *going_on(suppliers if suppliers == (20, 20) else corrected))
    assert [sum(result.score) - sum(corrected) for result in results] == [2, 4, 6, 8, 10, 12]
    assert score(league) == (corrected[0] + 6, corrected[1] + 6)


@pytest.mark.parametrize("points", [1, 3])
@pytest.mark.parametrize("supplier_agrees", [False, True])
def test_a_changed_play_keeps_its_id_and_its_points(league, points, supplier_agrees):
    corrected = league.do("m", ChangePlay(10, points=points)).score
    league.send("m", *going_on(corrected if supplier_agrees else (20, 20)))
    assert score(league) == (26, 24 + points)
    assert (league.events("m")[9].id, league.events("m")[9].points) == (10, points)


def test_an_awaited_play_is_the_feeds_next_points_for_that_team(league):
    league.do("m", AddPlay(2, 2, awaited=True))
    added = ids(league)[-1]
    league.send("m", *going_on((20, 20), 2))
    assert score(league) == (22, 22)
    assert (league.events("m")[-1].id, league.events("m")[-1].origin) == (added, "feed")


def test_a_play_added_at_an_earlier_time_goes_in_by_its_clock_and_the_next_points_are_new(league):
    league.do("m", AddPlay(2, 2, elapsed=110))
    league.send("m", *going_on((20, 20), 2))
    assert score(league) == (22, 24)
    assert (league.events("m")[4].elapsed, league.events("m")[4].score) == (110, (4, 6))


@pytest.mark.parametrize("late", [[], [word(110, 2, 2, 4, 6)]], ids=["a gap", "a gap and a late item"])
def test_a_play_added_at_an_earlier_time_may_turn_out_to_be_a_gap(league, late):
    league.do("m", AddPlay(2, 2, elapsed=110))
    league.send("m", *going_on((20, 22)), *late)
    assert score(league) == (26, 28)


def test_plays_added_while_the_feed_is_down_count_once_when_it_comes_back(league):
    baskets = [(1, 2), (2, 3), (1, 1), (1, 2), (2, 2)]
    for team, points in baskets:
        league.do("m", AddPlay(team, points))
    items = words([*baskets, (1, 3)], score=(20, 20), start=500)
    assert [result.score for result in league.send("m", *items)] == [(25, 25)] * 5 + [(28, 25)]


@pytest.mark.parametrize(
    "correction",
    [StrikePlay(10), ChangePlay(10, team=1, points=3), AddPlay(1, 3, elapsed=40), SetScore((2, 20))],
)
def test_an_undo_brings_the_plays_back_with_their_ids_and_keeps_the_items_since(league, correction):
    before = list(league.events("m"))
    league.do("m", correction)
    league.send("m", *going_on((20, 20), 1))
    assert league.do("m", Undo()).score == (22, 20)
    assert league.events("m")[:-1] == before


def test_undo_goes_back_one_correction_at_a_time_and_a_scorer_only_through_their_own(league):
    league.do("m", StrikePlay(1), by="desk")
    league.do("m", StrikePlay(2), by="night")
    assert league.do("m", Undo(only_own=True), by="desk").score == (20, 18)
    with pytest.raises(NothingToUndo, match="of yours"):
        league.do("m", Undo(only_own=True), by="desk")
    assert league.do("m", Undo()).score == (20, 20)
    with pytest.raises(NothingToUndo):
        league.do("m", Undo())


def test_a_set_score_binds_the_feed_until_it_is_undone(league):
    league.do("m", SetScore((10, 20)))
    league.send("m", *going_on((20, 20), 3))
    assert score(league) == (14, 22) and not league["m"].alerts
    assert league.do("m", Undo()).score == (24, 22)


def test_the_feeds_plays_never_take_the_id_of_a_set_scores_play_that_was_changed(league):
    league.do("m", SetScore((26, 20)))
    changed = ids(league)[-1]
    league.do("m", ChangePlay(changed, team=2))
    for item in words([(1, 2)] * 3, score=(20, 20), start=500):
        league.send("m", item)
        assert_consistent(league.events("m"))
    assert [event.team for event in league.events("m") if event.id == changed] == [2]


def test_a_set_score_counts_the_corrections_before_it(league):
    league.do("m", StrikePlay(10))
    league.do("m", AddPlay(1, 3, elapsed=40))
    assert league.do("m", SetScore((21, 22))).score == (21, 22)
    assert league.do("m", Undo()).score == (23, 18)


@pytest.mark.parametrize(
    ("correction", "refusal", "cause"),
    [
        (StrikePlay(10), NotFound, "has been struck"),
        (ChangePlay(99, points=1), NotFound, "never had one"),
        (SetScore((256, 0)), BadRequest, "at most 255"),
    ],
)
def test_a_correction_that_cannot_be_made_names_the_cause_and_stores_nothing(
    league, correction, refusal, cause
):
    league.do("m", StrikePlay(10))
    stored = len(league.records)
    with pytest.raises(refusal, match=cause):
        league.do("m", correction)
    assert len(league.records) == stored


def test_a_finished_football_match_is_amended_goal_by_goal(league):
    league.do("cup", Start(Sport.FOOTBALL, ("Sweden", "Norway")))
    for team, elapsed, added in [(1, 2820, None), (2, 2700, 180), (1, 600, None)]:
        league.do("cup", AddPlay(team, elapsed=elapsed, added=added))
    league.do("cup", Finish())
    match = league.do("cup", ChangePlay(3, team=2, amend=True))
    assert (match.status, match.score) == ("finished", (1, 2))
    assert [(e.id, e.score) for e in league.events("cup")] == [(3, (0, 1)), (2, (0, 2)), (1, (1, 2))]
