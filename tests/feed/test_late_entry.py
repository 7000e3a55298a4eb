"""A play that is entered long after it happened, with its old clock and totals."""

from random import Random

import pytest

from bench.accuracy import has_every_play_at_its_clock, measure
from bench.real_games import read_games
from scorewire.feed.item import decode
from scorewire.simulator import feed_of, simulate
from tests.feed.test_repair_accuracy import real_games
from tests.feed.watched_feed import WatchedFeed, WatchedSources, altered, trading_twos, word
from tests.support.needs import data_file

GAME = [(25 * n, team, points) for n, (team, points) in enumerate([(1, 2), (2, 3), (2, 2), (1, 3)] * 15, 1)]


def entered(plays, order):
    """The items of these (elapsed, team, points), each with the totals of its moment as they were known."""
    items = []
    for count, index in enumerate(order, 1):
        known = [plays[earlier] for earlier in order[:count] if earlier <= index]
        items.append(word(*plays[index], *(sum(p for _, t, p in known if t == team) for team in (1, 2))))
    return items


def late(plays, indexes, after):
    on_time = [index for index in range(len(plays)) if index not in indexes]
    place = on_time.index(after) + 1
    return entered(plays, [*on_time[:place], *indexes, *on_time[place:]])


def true_plays(plays):
    return WatchedFeed(entered(plays, range(len(plays)))).plays


@pytest.mark.parametrize(
    ("index", "after"), [(0, 1), (20, 21), (21, 27), (22, 36), (23, 55), (3, 40), (30, 59)]
)
def test_it_is_put_in_its_place_as_one_anomaly(index, after):
    feed = WatchedFeed(late(GAME, [index], after))
    assert feed.plays == true_plays(GAME)
    assert feed.anomalies == [(after + 1, "late_entry")]
    assert feed.reasons == {after + 1: "late_entry"}
    assert {event.origin for event in feed.events} == {"feed"}


def test_the_totals_since_rise_at_once_and_every_event_keeps_its_id():
    items = late(GAME, [20], 30)
    del items[24]
    feed = WatchedFeed(items[:29])
    before = feed.events
    change = feed.send(items[29]).change
    assert change.retracted == ()
    assert [(e.id, e.elapsed, e.score) for e in change.events[1:]] == [
        (e.id, e.elapsed, (e.score[0] + 2, e.score[1])) for e in before[20:]
    ]


def test_an_item_that_was_repaired_in_between_keeps_its_verdict_and_its_words():
    items = late(GAME, [20], 30)
    items[24] = altered(items[24], team=1)
    feed = WatchedFeed(items[:30])
    assert feed.send(items[30]).revised == ()
    assert feed.reasons == {25: "wrong_team", 31: "late_entry"}


@pytest.mark.parametrize("after", [30, 59])
def test_several_in_a_row_are_no_other_game_and_overrule_nothing(after):
    feed = WatchedFeed(late(GAME, [20, 21, 22, 23], after))
    assert feed.plays == true_plays(GAME)
    assert set(feed.reasons.values()) == {"late_entry"}


@pytest.mark.parametrize("next_play", [(526, 1, 2), (524, 1, 1)], ids=["twin", "same word"])
def test_one_that_looks_like_a_resend_counts_once_the_totals_include_it(next_play):
    plays = [*GAME[:20], (524, 1, next_play[2]), next_play, *GAME[21:]]
    items = late(plays, [20], 28)
    feed = WatchedFeed(items[:29])
    assert (feed.rulings[-1].verdict, feed.scores[-1]) == ("duplicate", feed.scores[-2])
    feed.send(*items[29:])
    assert (feed.plays, feed.reasons) == (true_plays(plays), {29: "late_entry"})


def test_it_counts_once_if_the_totals_gained_it_before_its_item_came():
    items = late(GAME, [20], 28)
    items[28], items[29] = items[29], items[28]
    feed = WatchedFeed(items)
    assert feed.plays == true_plays(GAME)
    assert feed.scores == sorted(feed.scores)


def test_one_that_later_totals_lack_is_taken_out_again():
    clean = trading_twos(30)
    feed = WatchedFeed([*clean[:20], word(412, 2, 3, 16, 19), *clean[20:]])
    assert feed.plays == WatchedFeed(clean).plays


@pytest.mark.parametrize("seconds", [3, 10, 20])
def test_a_game_that_is_sent_again_with_earlier_clocks_never_moves_the_score(seconds):
    again = entered([(elapsed - seconds, team, points) for elapsed, team, points in GAME], range(35))
    feed = WatchedFeed([*entered(GAME, range(60)), *again])
    assert feed.plays == true_plays(GAME)
    assert set(feed.scores[59:]) == {feed.scores[59]}


def test_another_games_first_play_never_moves_the_score():
    items = entered(GAME, range(40))
    feed = WatchedFeed([*items, *trading_twos(3, every=10)])
    assert set(feed.scores[39:]) == {feed.scores[39]}
    # The match goes on after a lost two of the same team, which the other game's play must not stand for.
    feed.send(*entered(GAME, range(44))[41:])
    assert [feed.reasons[n] for n in (41, 42, 43)] == ["other_match"] * 3


def test_another_games_play_is_no_late_entry_beside_a_repaired_one_either():
    items = entered(GAME, range(40))
    items[1] = altered(items[1], team=1)
    feed = WatchedFeed([*items, word(38, 2, 2, 2, 2)])
    assert set(feed.scores[39:]) == {feed.scores[39]}


@pytest.mark.parametrize("lag", [0, 1, 5])
@pytest.mark.parametrize(
    "backup", [late(GAME, [21], 27), entered(GAME, range(60))], ids=["late too", "on time"]
)
def test_it_counts_once_beside_a_backup(backup, lag):
    main, feed = late(GAME, [21], 27), WatchedSources()
    for turn in range(60 + lag):
        feed.send(*main[turn : turn + 1], source="main")
        if turn >= lag:
            feed.send(backup[turn - lag], source="backup")
    assert (feed.plays, feed.feed.dispute) == (true_plays(GAME), None)


@pytest.mark.parametrize("seed", range(5))
def test_the_simulator_enters_plays_as_a_scorer_does(seed):
    items = [decode(item) for item in simulate(seed).items]
    feed = feed_of(items, 0.1, Random(seed), ["late_entry"])
    order = [sent.index for sent in feed]
    assert order != sorted(order) == list(range(len(items)))
    assert [sent.text for sent in feed] == entered([(i.elapsed, i.team, i.points) for i in items], order)


def test_real_games_with_late_entries_get_every_play_at_its_own_clock():
    games = read_games(data_file("games/entered-late.csv"))
    assert sum(map(has_every_play_at_its_clock, games.values())) >= 17


def test_real_games_with_simulated_late_entries_are_read_right():
    figures = measure(real_games(), 0.02, seed=1, kinds=["late_entry"])
    assert figures["events_f1"] >= 0.99
    assert figures["live_score_right"] >= 0.99
