"""Sources that each add up, and part for good."""

from itertools import chain, pairwise, zip_longest

import pytest
from msgspec.structs import replace

from bench.sources import false_alarms, with_false_basket
from scorewire.feed.feed import Feed
from scorewire.feed.item import decode, encode
from scorewire.feed.repair.play import plus
from scorewire.model import Use
from scorewire.simulator import simulate, simulate_backup
from tests.feed.watched_feed import WatchedSources

SEEDS = range(1, 6, 2)


def game(seed):
    return [decode(item) for item in simulate(seed).items[:90]]


def in_turn(lag=0, **feeds):
    """Each play from every source in turn. The last source is `lag` plays behind."""
    columns = [[(name, item) for item in items] for name, items in feeds.items()]
    columns[-1][:0] = [None] * lag
    return [line for line in chain.from_iterable(zip_longest(*columns)) if line and line[1]]


def watched(lines, feed=None):
    feed = feed or WatchedSources()
    for source, item in lines:
        feed.send(encode(item), source=source)
    return feed


def plays_of(items):
    return [(item.elapsed, item.team, item.points, *item.score) for item in items]


def never_falls(scores):
    return all(a[0] <= b[0] and a[1] <= b[1] for a, b in pairwise(scores))


@pytest.mark.parametrize("lag", [0, 3, 200])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_false_basket_is_a_dispute_in_which_nobody_has_a_fault_and_nothing_swings(seed, lag):
    true = game(seed)
    false = with_false_basket(true, 30, seed % 2 + 1)
    feed, heard = WatchedSources(), 0
    for source, item in in_turn(lag, main=false, backup=[*true[:30], None, *true[30:]]):
        feed.send(encode(item), source=source)
        heard += source == "backup"
        assert (feed.feed.dispute is None) == (heard <= 30) or 30 < heard <= 35
    dispute = feed.feed.dispute
    assert (dispute.leader, dispute.dissenter) == ("main", "backup")
    assert dispute.parting.agreed in [play.score for play in true[26:30]]
    assert (feed.faults, feed.reasons) == ([], {}) and feed.feed.settled <= true[29].score
    assert feed.plays == plays_of(false) and never_falls(feed.scores) and feed.feed.provisional


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_swings_when_the_sources_take_turns_to_be_first(seed):
    true = game(seed)
    false = with_false_basket(true, 30, 1)
    lines = [*in_turn(main=false[:31], backup=true[:30])]
    for index, (one, other) in enumerate(zip(false[31:], true[30:], strict=True)):
        lines += [("backup", other), ("main", one)][:: -1 if index % 2 else 1]
    feed = watched(lines)
    assert never_falls(feed.scores) and feed.plays in (plays_of(false), plays_of(true))
    assert feed.feed.dispute and not feed.faults


def test_a_late_sources_false_basket_that_is_just_like_the_next_play_is_never_shown():
    true = game(1)
    place = next(
        index
        for index in range(30, 60)
        if true[index].points == 2 < true[index].elapsed - true[index - 1].elapsed - 20
    )
    false = with_false_basket(true, place, true[place].team)
    feed = watched(in_turn(main=true, backup=false[:place])[: 2 * place + 1])
    watched([("backup", false[place]), *in_turn(backup=false[place + 1 :], main=true[place + 1 :])], feed)
    assert feed.plays == plays_of(true) and never_falls(feed.scores) and feed.feed.dispute


@pytest.mark.parametrize("order", ["abc", "bac", "bca"])
@pytest.mark.parametrize("seed", SEEDS)
def test_of_three_sources_the_majority_wins(seed, order):
    true = game(seed)
    padded = [*true[:30], None, *true[30:]]
    feeds = {"a": with_false_basket(true, 30, 2), "b": padded, "c": padded}
    feed = watched(in_turn(**{name: feeds[name] for name in order}))
    assert feed.plays == plays_of(true) and never_falls(feed.scores[3 * 36 :])
    assert feed.feed.dispute.dissenter == "a" and not feed.feed.provisional


@pytest.mark.parametrize(("source", "use"), [("backup", Use.PREFER), ("main", Use.MUTE)])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_choice_mends_the_whole_match_keeps_the_ids_and_can_be_taken_back(seed, source, use):
    true = game(seed)
    false = with_false_basket(true, 30, 1)
    lines = in_turn(main=false, backup=[*true[:30], None, *true[30:]])
    feed = watched(lines[:121])
    ids = [event.id for event in feed.events]
    feed.use(source, use)
    assert feed.plays == plays_of(true[:60]) and feed.feed.dispute is None
    assert [event.id for event in feed.events] == ids[:30] + ids[31:]
    watched(lines[121:161], feed)
    assert feed.plays == plays_of(true[:80]) and not feed.feed.provisional
    feed.use(source, Use.NORMAL)
    assert feed.feed.dispute and feed.plays == plays_of(false[:81])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_source_that_is_outranked_still_fills_gaps_and_carries_on_alone(seed):
    true = game(seed)
    patchy = [play if index < 80 and (index < 45 or index % 7) else None for index, play in enumerate(true)]
    lines = in_turn(main=with_false_basket(true, 30, 1), backup=[*patchy[:30], None, *patchy[30:]])
    early, late = watched(lines[:10]), watched(lines)
    early.use("backup", Use.PREFER)
    watched(lines[10:], early)
    late.use("backup", Use.PREFER)
    assert early.plays == late.plays == plays_of(true)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_dispute_ends_when_the_supplier_mends_its_totals(seed):
    true = game(seed)
    false = with_false_basket(true, 30, 1)
    feed = watched(in_turn(main=[*false[:45], *true[44:]], backup=[*true[:30], None, *true[30:]]))
    assert feed.feed.dispute is None and feed.plays == plays_of(true)
    assert {feed.sources[n - 1] for n in feed.reasons} == {"main"}


@pytest.mark.parametrize("skew", [2, 40])
def test_clocks_that_differ_neither_make_a_dispute_nor_hide_one(skew):
    true = game(1)
    late = [replace(play, elapsed=play.elapsed + skew) for play in true]
    assert not watched(in_turn(main=true, backup=late)).feed.final_dispute
    false = with_false_basket(true, 30, 1)
    feed = watched(in_turn(main=false, backup=[*late[:30], None, *late[30:]]))
    assert feed.feed.dispute and feed.plays == plays_of(false)


def test_a_basket_for_the_wrong_team_or_teams_that_are_swapped_are_disputes():
    true = game(2)
    moved = true[30]
    wrong = [*true[:30]] + [
        replace(p, score=plus(plus(p.score, moved.team, -moved.points), 3 - moved.team, moved.points))
        for p in true[30:]
    ]
    wrong[30] = replace(wrong[30], team=3 - moved.team)
    swapped = [replace(play, team=3 - play.team, score=play.score[::-1]) for play in true]
    for other in (wrong, swapped):
        feed = watched(in_turn(main=true, backup=other))
        assert feed.feed.dispute and feed.plays == plays_of(true) and not feed.faults


def test_a_parting_in_the_last_plays_is_a_dispute_at_the_finish():
    true = game(3)
    feed = watched(in_turn(main=with_false_basket(true, len(true) - 2, 1), backup=true))
    assert feed.feed.dispute is None and feed.feed.final_dispute


def test_a_source_of_another_game_is_held_apart_and_is_no_dispute():
    feed = watched([*(("one", item) for item in game(1)), *(("two", item) for item in game(2))])
    assert len(feed.feed.other_match) == len(game(2)) and feed.plays == plays_of(game(1))
    assert feed.feed.final_dispute is None and [kind for _, kind in feed.anomalies] == ["other_match"]


@pytest.mark.parametrize("seed", SEEDS)
def test_each_sources_faults_are_those_that_it_has_alone(seed):
    both = simulate_backup(seed, 0.25, lag=seed % 3)
    together = WatchedSources()
    for item, source in zip(both.items, both.sources, strict=True):
        together.send(item, source=source)
    for name in ("main", "backup"):
        numbers = [n for n, source in enumerate(both.sources, 1) if source == name]
        alone = Feed()
        rulings = {n: alone.receive(both.items[n - 1]).ruling for n in numbers}
        expected = [alone.rulings.get(own, rulings[n]).reason for own, n in enumerate(numbers, 1)]
        assert [together.rulings[n - 1].reason for n in numbers] == expected


def test_independent_faults_are_seldom_a_dispute():
    assert false_alarms({str(seed): game(seed) for seed in range(20)}, 0.25, 1, 1)["false_alarms"] <= 0.1
