import msgspec
from hypothesis import given
from hypothesis import strategies as st

from scorewire.feed.timeline import Timeline
from tests.support.viewer import assert_consistent


def rows(timeline):
    return [(e.id, e.elapsed, e.team, e.points, e.score) for e in timeline.events]


def test_a_set_score_adds_one_manual_event_for_each_raised_team_home_first():
    timeline = Timeline()
    timeline.set_score((2, 1), 600)
    assert rows(timeline) == [(1, 600, 1, 2, (2, 0)), (2, 600, 2, 1, (2, 1))]
    assert {event.origin for event in timeline.events} == {"manual"}


def test_a_lowered_team_loses_its_latest_points_and_later_scores_shift():
    timeline = Timeline()
    for score, elapsed in [((2, 0), 10), ((3, 0), 20), ((3, 1), 30)]:
        timeline.set_score(score, elapsed)
    change = timeline.set_score((1, 1))
    assert rows(timeline) == [(1, 10, 1, 1, (1, 0)), (3, 30, 2, 1, (1, 1))]
    assert ([event.id for event in change.events], change.retracted) == ([1, 3], (2,))


def test_a_lower_or_absent_clock_is_the_matchs():
    timeline = Timeline()
    for score, elapsed in [((1, 0), 600), ((2, 0), 5), ((3, 0), None)]:
        timeline.set_score(score, elapsed)
    assert [event.elapsed for event in timeline.events] == [600, 600, 600]


def test_a_retracted_id_never_returns():
    timeline = Timeline()
    for score in [(1, 0), (0, 0), (0, 1)]:
        timeline.set_score(score)
    assert [event.id for event in timeline.events] == [2]


def test_the_same_score_is_no_change():
    timeline = Timeline()
    timeline.set_score((1, 0))
    assert not timeline.set_score((1, 0), 900)


totals = st.integers(0, 5)


@given(st.lists(st.tuples(st.tuples(totals, totals), st.none() | st.integers(0, 99))))
def test_changes_rebuild_the_timeline_and_undo_it(scores):
    source, copy, history = Timeline(), Timeline(), []
    for score, elapsed in scores:
        history.append((list(copy.events), copy.apply(source.set_score(score, elapsed))))
        assert (copy.events, copy.next_id) == (source.events, source.next_id)
        assert_consistent(msgspec.json.decode(msgspec.json.encode(copy.events)), score)
    for before, undo in reversed(history):
        copy.apply(undo)
        assert copy.events == before
