from hypothesis import given, settings
from hypothesis import strategies as st

from scorewire.feed.timeline import Timeline, difference
from scorewire.model import Event, Origin


def events_of(plays):
    """Of (id, team, points), in match order."""
    totals, events = [0, 0], []
    for event_id, team, points in plays:
        totals[team - 1] += points
        events.append(Event(event_id, 0, team, points, tuple(totals), Origin.FEED))
    return events


def test_the_same_events_are_no_change():
    assert not difference(events_of([(1, 1, 2)]), events_of([(1, 1, 2)]))


def test_a_change_holds_the_events_whose_scores_shift():
    change = difference(events_of([(1, 1, 2), (2, 1, 1), (3, 2, 1)]), events_of([(1, 1, 2), (3, 2, 1)]))
    assert ([(event.id, event.score) for event in change.events], change.retracted) == ([(3, (2, 1))], (2,))


plays = st.tuples(st.integers(1, 8), st.integers(1, 2), st.integers(1, 3))


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.lists(plays, unique_by=lambda play: play[0]).map(events_of)))
def test_changes_rebuild_the_timeline_and_undo_it_and_no_id_is_given_again(versions):
    timeline, history, highest_id = Timeline(), [], 0
    for events in versions:
        history.append((list(timeline.events), timeline.apply(difference(timeline.events, events))))
        highest_id = max([highest_id, *(event.id for event in events)])
        assert (timeline.events, timeline.next_id) == (events, highest_id + 1)
    for before, undo in reversed(history):
        timeline.apply(undo)
        assert (timeline.events, timeline.next_id) == (before, highest_id + 1)
