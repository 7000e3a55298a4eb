"""Set scores among the items, and taking over a published match."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

from scorewire.feed.feed import Feed
from scorewire.feed.outcome import Ruling
from scorewire.feed.timeline import Timeline
from scorewire.model import Origin, Reason, Verdict
from scorewire.simulator import simulate
from tests.feed.watched_feed import WatchedFeed, trading_twos, word

GAME = trading_twos(20)
TRUE_PLAYS = WatchedFeed(GAME).plays
SET_SCORES = [(10, 10), (8, 10), (0, 0), (13, 10), (7, 13), (30, 30), (255, 255)]


@pytest.mark.parametrize("score", SET_SCORES)
def test_repeats_and_late_items_never_undo_a_set_score(score):
    feed = WatchedFeed(GAME[:3] + GAME[7:10])
    feed.set_score(score)
    feed.send(*GAME[:3], *GAME[7:10], *GAME[3:7])
    assert set(feed.scores[6:]) == {score}


@pytest.mark.parametrize("elapsed", [None, 260, 3000])
@pytest.mark.parametrize("score", SET_SCORES[:-1])
def test_items_that_follow_from_a_set_score_extend_it(score, elapsed):
    feed = WatchedFeed(GAME[:10])
    feed.set_score(score, elapsed)
    kept = [(event.id, event.score, event.origin) for event in feed.events]
    feed.send(*trading_twos(6, score=score, start=250))
    assert [(event.id, event.score, event.origin) for event in feed.events[:-6]] == kept
    assert [event.elapsed for event in feed.events[-6:]] == list(range(275, 425, 25))
    assert feed.faults == []


@pytest.mark.parametrize("score", [(8, 10), (10, 7), (0, 0), (7, 13), (30, 30), (255, 255)])
def test_one_item_does_not_undo_a_set_score_but_two_that_agree_do(score):
    feed = WatchedFeed(GAME[:10])
    feed.set_score(score)
    feed.send(GAME[10])
    assert feed.score != (12, 10)
    feed.send(GAME[11])
    assert feed.score == (12, 12)
    feed.send(*GAME[12:])
    assert feed.plays == TRUE_PLAYS
    assert {event.origin for event in feed.events} == {"feed"}


def test_feed_is_not_blamed_for_a_point_that_the_operator_added():
    feed = WatchedFeed(GAME[:10])
    feed.set_score((11, 10))
    feed.send(*GAME[10:])
    assert (feed.plays, feed.reasons) == (TRUE_PLAYS, {})


def test_items_that_agree_undo_a_set_score_even_after_a_gap():
    feed = WatchedFeed(GAME[:10])
    feed.set_score((50, 4))
    feed.send(*GAME[13:15])
    assert feed.score == (16, 14)
    assert Origin.MANUAL not in {event.origin for event in feed.events}


@pytest.mark.parametrize(("ahead", "elapsed"), [(1, None), (2, None), (4, None), (8, 450)])
def test_operator_ahead_of_the_feed_sees_no_point_twice(ahead, elapsed):
    feed = WatchedFeed(GAME[:10])
    score = TRUE_PLAYS[9 + ahead][3:]
    feed.set_score(score, elapsed)
    feed.send(*GAME[10 : 10 + ahead])
    assert set(feed.scores[10:]) == {score}
    feed.send(*GAME[10 + ahead :])
    assert (feed.plays, feed.faults) == (TRUE_PLAYS, [])


def test_item_takes_the_id_of_the_manual_event_that_stood_for_it():
    feed = WatchedFeed(GAME[:10])
    (manual,) = feed.set_score((12, 10)).events
    (event,) = feed.send(GAME[10]).change.events
    assert (event.id, event.origin, event.elapsed) == (manual.id, "feed", 275)


def test_set_score_mends_a_match_that_wrong_items_took_far_ahead():
    feed = WatchedFeed(GAME[:10] + trading_twos(3, score=(200, 200), start=3500))
    feed.set_score((10, 10))
    feed.send(*GAME[10:])
    assert feed.plays == TRUE_PLAYS
    assert feed.scores[13:] == WatchedFeed(GAME).scores[10:]


def test_basket_that_an_operator_took_away_stays_away_when_the_score_returns():
    feed = WatchedFeed(GAME[:10])
    feed.set_score((8, 10))
    again, first, second, third = trading_twos(4, score=(8, 10), start=250)
    feed.send(again, word(280, 2, 2, 77, 200), first, second, third)
    assert [event.elapsed for event in feed.events if event.team == 1] == [25, 75, 125, 175, 275, 325]


def give(feed, given):
    return feed.receive(given) if isinstance(given, str) else feed.set_score(given)


@pytest.mark.parametrize("crash", [0, 1, 31, 60, 61, 100])
def test_replayed_and_adopted_feed_goes_on_as_an_undisturbed_one(crash):
    inputs = simulate(6, 0.4).items
    inputs[30:30], inputs[60:60] = [(20, 31)], [(70, 50)]
    undisturbed, replayed = WatchedFeed(), Feed()
    for given in inputs[:crash]:
        undisturbed.send(given) if isinstance(given, str) else undisturbed.set_score(given)
        give(replayed, given)
    replayed.adopt(undisturbed.feed.timeline, undisturbed.feed.rulings)
    for given in inputs[crash:]:
        assert give(replayed, given) == give(undisturbed.feed, given)


def published_by_another_release():
    """Other ids, and the last of ten items rejected."""
    feed = WatchedFeed(GAME[:10])
    timeline = Timeline([replace(event, id=event.id + 100) for event in feed.events[:9]], next_id=120)
    feed.adopt(timeline, [*feed.rulings[:9], Ruling(10, Verdict.REJECTED, Reason.IMPLAUSIBLE, "Ignored.")])
    return feed


def test_changes_after_adopting_another_history_are_differences_from_it():
    feed = published_by_another_release()
    outcome = feed.send(GAME[10])
    assert [(event.id, event.score) for event in outcome.change.events] == [(120, (10, 10)), (121, (12, 10))]
    assert [(ruling.n, ruling.verdict) for ruling in outcome.revised] == [(10, "accepted")]
    assert [event.id for event in feed.events[:9]] == list(range(101, 110))


def test_repeat_changes_nothing_even_after_adopting_another_history():
    outcome = published_by_another_release().send(GAME[3])
    assert not outcome.change
    assert outcome.revised == ()


def test_set_score_after_adopting_another_history_starts_from_it():
    feed = published_by_another_release()
    feed.set_score((15, 8))
    feed.send(word(300, 2, 2, 15, 10))
    assert [event.id for event in feed.events] == [*range(101, 110), 120, 121]


@pytest.mark.slow
def test_outcomes_do_not_depend_on_the_process():
    program = (
        "from scorewire.feed.feed import Feed; from scorewire.simulator import simulate; feed = Feed();"
        "print([feed.receive(item) for item in simulate(7, 0.7).items])"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", program], env={"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


def test_an_item_on_which_repair_fails_is_reported_and_the_rest_go_on(monkeypatch):
    items, feed = trading_twos(8), Feed()
    for item in items[:4]:
        feed.receive(item)
    with monkeypatch.context() as broken:
        broken.setattr("scorewire.feed.repair.search.follow", lambda *_: [][0])
        outcome = feed.receive(items[4])
    assert (outcome.ruling.verdict, outcome.ruling.reason) == ("rejected", "error")
    assert [fault.kind for fault in outcome.faults] == ["error"]
    for item in items[5:]:
        feed.receive(item)
    assert feed.timeline.score == (8, 8)
