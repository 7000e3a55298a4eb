"""One fault at a time, in a match in which the teams trade twos every 25 seconds."""

import pytest

from scorewire.feed.item import decode
from scorewire.simulator import simulate
from tests.feed.watched_feed import WatchedFeed, altered, trading_twos, word, words

GAME = trading_twos(20)
TRUE_PLAYS = WatchedFeed(GAME).plays


def with_tenth(item):
    """The game with this in place of team 2's two to 10-10 at 4:10."""
    return WatchedFeed([*GAME[:9], item, *GAME[10:]])


@pytest.mark.parametrize(
    ("wrong", "reason", "suspect"),
    [
        ({"score": (10, 20)}, "wrong_total", ("total2",)),
        ({"score": (138, 10)}, "wrong_total", ("total1",)),
        ({"score": (7, 10)}, "wrong_total", ("total1",)),
        ({"points": 3}, "wrong_points", ("points",)),
        ({"points": 0}, "wrong_points", ("points",)),
        ({"team": 1}, "wrong_team", ("team",)),
        ({"elapsed": 3}, "wrong_clock", ("elapsed",)),
        ({"elapsed": 900}, "wrong_clock", ("elapsed",)),
        ({"elapsed": 4090}, "wrong_clock", ("elapsed",)),
    ],
)
def test_wrong_field_is_repaired_and_named_and_the_score_is_right_throughout(wrong, reason, suspect):
    feed = with_tenth(altered(GAME[9], **wrong))
    assert feed.plays == TRUE_PLAYS
    assert feed.scores == WatchedFeed(GAME).scores
    assert feed.events[9].origin == "repaired"
    assert [(fault.n, fault.kind, fault.suspect) for fault in feed.faults] == [(10, reason, suspect)]


def test_total_that_passes_for_a_gap_is_corrected_by_the_next_item_and_keeps_its_id():
    feed = WatchedFeed([*GAME[:9], word(275, 2, 2, 10, 11)])
    shown = feed.events[-1]
    outcome = feed.send(word(300, 1, 2, 12, 10))
    assert [(ruling.n, ruling.verdict) for ruling in outcome.revised] == [(10, "repaired")]
    assert feed.anomalies == [(10, "gap"), (10, "wrong_total")]
    assert (feed.events[-2].id, feed.events[-2].score) == (shown.id, (10, 10))
    assert feed.faults[-1].message == (
        "Team 2 scored 2 from 10-8, but the totals say 10-11. They were corrected to 10-10. "
        "Item 11 showed this."
    )


def test_totals_in_each_others_place_are_put_back():
    feed = WatchedFeed([*GAME[:8], altered(GAME[8], score=(8, 10)), *GAME[9:]])
    assert (feed.plays, feed.reasons) == (TRUE_PLAYS, {9: "wrong_total"})


def test_lost_item_is_inferred_between_its_neighbours():
    feed = WatchedFeed(GAME[:9] + GAME[10:])
    assert feed.plays == TRUE_PLAYS
    assert (feed.events[9].origin, feed.anomalies) == ("inferred", [(10, "gap")])


def test_lost_free_throw_gets_the_clock_of_its_pair():
    feed = WatchedFeed([*GAME[:4], word(130, 1, 1, 6, 4)])
    assert feed.plays[-2:] == [(130, 1, 1, 5, 4), (130, 1, 1, 6, 4)]


def test_outage_shows_at_once_as_one_inferred_event_a_team():
    feed = WatchedFeed(GAME[:4] + GAME[16:17])
    assert feed.score == (18, 16)
    assert sorted((event.team, event.points) for event in feed.events if event.origin == "inferred") == [
        (1, 12),
        (2, 12),
    ]


@pytest.mark.parametrize("delay", [1, 2, 8])
def test_late_item_replaces_the_event_inferred_for_it(delay):
    feed = WatchedFeed(GAME[:9] + GAME[10 : 10 + delay])
    inferred = feed.events[9]
    feed.send(GAME[9], *GAME[10 + delay :])
    assert feed.plays == TRUE_PLAYS
    assert (feed.events[9].id, feed.events[9].origin) == (inferred.id, "feed")
    assert [kind for _, kind in feed.anomalies] == ["gap", "out_of_order"]


@pytest.mark.parametrize("live", [1, 2, 5])
@pytest.mark.parametrize("direction", [1, -1])
def test_back_fill_never_lowers_the_score_and_is_one_anomaly(live, direction):
    feed = WatchedFeed(GAME[:5] + GAME[12 : 12 + live] + GAME[5:12][::direction] + GAME[12 + live :])
    assert feed.plays == TRUE_PLAYS
    assert feed.scores == sorted(feed.scores)
    assert [kind for _, kind in feed.anomalies] == ["gap", "out_of_order"]
    assert list(feed.reasons.values()).count("out_of_order") == 7


@pytest.mark.parametrize("live", [1, 3, 20, 50])
def test_feed_that_starts_late_and_is_then_sent_from_the_start_ends_whole(live):
    game = simulate(1)
    items = game.items[: 50 + live]
    feed = WatchedFeed(items[50:] + items)
    assert feed.plays == WatchedFeed(items).plays
    assert {event.origin for event in feed.events} == {"feed"}
    assert feed.scores[0] == game.events[50].score


def test_match_sent_in_reverse_is_put_in_order():
    items = simulate(2).items
    assert WatchedFeed(items[::-1]).plays == WatchedFeed(items).plays


def test_whole_feed_sent_again_changes_nothing_and_is_two_anomalies():
    feed = WatchedFeed(GAME + GAME)
    assert feed.plays == TRUE_PLAYS
    assert [ruling.verdict for ruling in feed.rulings[20:]] == ["duplicate"] * 20
    assert feed.anomalies == [(21, "duplicate"), (22, "duplicate")]


def test_separate_repeats_are_separate_anomalies():
    feed = WatchedFeed([*GAME[:5], GAME[4], *GAME[5:10], GAME[9], *GAME[10:15], GAME[14], GAME[14], GAME[14]])
    assert [n for n, _ in feed.anomalies] == [6, 12, 18, 19, 20]


@pytest.mark.parametrize("offset", [-2, 1, 2, 10])
@pytest.mark.parametrize("lag", [0, 1, 6, 10])
def test_second_supplier_adds_no_play_and_two_anomalies(offset, lag):
    first = simulate(3).items
    second = [altered(item, elapsed=decode(item).elapsed + offset) for item in first]
    arrivals = [*enumerate(first), *((index + lag + 0.5, item) for index, item in enumerate(second))]
    feed = WatchedFeed(item for _, item in sorted(arrivals))
    assert feed.plays == WatchedFeed(first).plays
    assert [kind for _, kind in feed.anomalies] == ["duplicate", "duplicate"]


def test_second_supplier_fills_in_what_the_first_lost_or_garbled():
    second = [altered(item, elapsed=decode(item).elapsed + 1) for item in GAME]
    first = [*GAME[:5], None, *GAME[6:12], altered(GAME[12], score=(14, 22)), *GAME[13:]]
    second[16] = altered(second[16], score=(19, 16))
    feed = WatchedFeed(item for pair in zip(first, second, strict=True) for item in pair if item)
    assert [play[1:] for play in feed.plays] == [play[1:] for play in TRUE_PLAYS]
    assert "inferred" not in {event.origin for event in feed.events}
    assert feed.scores == sorted(feed.scores)


@pytest.mark.parametrize("totals", [(10, 10), (14, 10), (10, 14), (10, 19), (4, 4), (200, 3)])
@pytest.mark.parametrize("team", [1, 2])
def test_item_without_points_is_ignored_unless_its_totals_show_a_play(team, totals):
    feed = WatchedFeed(GAME[:10])
    assert not feed.send(word(270, team, 0, *totals)).change
    feed.send(*GAME[10:])
    assert (feed.plays, feed.anomalies) == (TRUE_PLAYS, [(11, "no_points")])


@pytest.mark.parametrize(
    "wild", [(1500, 1, 3, 232, 234), (260, 1, 2, 90, 90), (3000, 2, 2, 1, 200), (9, 1, 3, 0, 0)]
)
def test_wild_word_is_never_shown(wild):
    feed = WatchedFeed(GAME[:10])
    assert not feed.send(word(*wild)).change
    feed.send(*GAME[10:])
    assert (feed.plays, feed.anomalies) == (TRUE_PLAYS, [(11, "implausible")])


@pytest.mark.parametrize("delay", [0, 3, 15])
@pytest.mark.parametrize(("called", "counted"), [(3, 2), (2, 0), (3, 0), (1, 0)])
def test_review_changes_its_basket_and_the_totals_since(called, counted, delay):
    since = [(2, 2)] * delay
    rest = [(2, 2), (2, 3), (1, 2), (2, 2), (1, 2)]
    opening = [(1, 2), (2, 2), (1, 2), (2, 2)]
    before_review = words([*opening, (1, called), *since])
    true = words([*opening, (1, counted), *since, *rest])
    feed = WatchedFeed(before_review + true[len(before_review) :])
    assert feed.plays == WatchedFeed(true).plays
    assert feed.reasons == {5: "overturned"}
    assert feed.rulings[4].verdict == ("repaired" if counted else "rejected")
    assert feed.anomalies[-1] == (5, "overturned")
    assert len(feed.anomalies) <= 2


def test_id_of_a_wiped_basket_does_not_go_to_the_next_one():
    feed = WatchedFeed(GAME[:5])
    wiped = feed.events[-1]
    feed.send(*words([(2, 3), (1, 2), (2, 2)], score=(4, 4), start=125))
    assert feed.reasons == {5: "overturned"}
    assert wiped.id not in [event.id for event in feed.events]


@pytest.mark.parametrize(("first", "then"), [(3, 2), (2, 3)])
def test_basket_sent_again_with_a_new_worth_is_revised_in_place(first, then):
    feed = WatchedFeed([*GAME[:4], word(125, 1, first, 4 + first, 4)])
    basket = feed.events[-1]
    change = feed.send(word(125, 1, then, 4 + then, 4)).change
    assert [(event.id, event.points) for event in change.events] == [(basket.id, then)]
    assert feed.anomalies == [(5, "overturned")]


@pytest.mark.parametrize("every", [0, 1, 3, 200, 600, 1000])
def test_feed_that_adds_up_passes_untouched_at_any_pace(every):
    feed = WatchedFeed(words([(1, 3), (1, 1), (2, 2)] * 20, every=every))
    assert feed.faults == []
    assert [event.elapsed for event in feed.events] == [every * n for n in range(1, 61)]


def test_long_silences_and_the_wrap_are_no_fault():
    clocks = [10, 1900, 4000, 4090, 4110, 4110, 4200, 4300, 4400, 4500, 7000]
    feed = WatchedFeed(word(clock, 1, 1, n, 0) for n, clock in enumerate(clocks, 1))
    assert (feed.faults, [event.elapsed for event in feed.events]) == ([], clocks)


@pytest.mark.parametrize("late", range(4, 10))
def test_late_item_finds_its_side_of_the_wrap(late):
    items = trading_twos(14, score=(140, 140), start=3930)
    feed = WatchedFeed([*items[:late], *items[late + 1 : late + 3], items[late], *items[late + 3 :]])
    assert feed.plays == WatchedFeed(items).plays
    assert feed.events[-1].elapsed == 4280


@pytest.mark.parametrize("clocks", [(3700, 3900), (4000, 50), (3000, 3010, 3020), (3000,) * 7])
def test_wrong_clocks_in_a_row_do_not_move_the_rest_of_the_match(clocks):
    wrong = [altered(item, elapsed=clock) for item, clock in zip(GAME[4:], clocks, strict=False)]
    feed = WatchedFeed([*GAME[:4], *wrong, *GAME[4 + len(wrong) :]])
    assert feed.plays == TRUE_PLAYS
    assert set(feed.reasons) == set(range(5, 5 + len(wrong)))


def test_clock_that_was_corrected_stays_so_when_another_is_wrong():
    clocks = {4: 3760, 11: 5, 13: 3000, 14: 3500}
    feed = WatchedFeed(altered(item, elapsed=clocks.get(i, 25 * i + 25)) for i, item in enumerate(GAME))
    assert feed.plays == TRUE_PLAYS


@pytest.mark.parametrize("window", [2, 4, 8])
def test_each_item_of_a_rapid_feed_makes_a_change_even_if_reordered(window):
    items = words([(index % 2 + 1, 1) for index in range(500)], every=3)
    feed = WatchedFeed()
    for start in range(0, 500, window):
        for item in reversed(items[start : start + window]):
            assert feed.send(item).change
    assert feed.plays == WatchedFeed(items).plays


def test_totals_stop_at_255():
    feed = WatchedFeed(words([(1, 3), (2, 3)] * 85, every=20))
    feed.send(word(3420, 1, 2, 1, 255))
    assert feed.score == (255, 255)
    assert feed.rulings[-1].verdict == "rejected"


def test_supplier_that_often_errs_in_its_totals_is_doubted_sooner():
    baskets = trading_twos(40)
    slips = [
        altered(item, score=(decode(item).score[0] + 10, decode(item).score[1])) if index % 2 else item
        for index, item in enumerate(baskets[:-1])
    ]
    doubtful = word(1000, 2, 2, 41, 40)
    assert WatchedFeed(baskets[:-1]).send(doubtful).ruling.reason == "gap"
    assert WatchedFeed(slips).send(doubtful).ruling.reason == "wrong_total"


def test_with_two_suppliers_a_free_throw_that_one_lost_does_not_take_back_the_next():
    first = trading_twos(20)
    second = [altered(item, elapsed=decode(item).elapsed + 1) for item in first]
    feed = WatchedFeed(item for pair in zip(first, second, strict=True) for item in pair)
    feed.send(word(520, 1, 1, 22, 20), word(521, 1, 1, 21, 20))
    assert feed.scores[-2:] == [(22, 20), (22, 20)]
