import pytest

from scorewire.match.inputs import AddPlay, Edit, Finish, SetClock, SetScore, Start
from scorewire.match.periods import period_at
from scorewire.model import Clock, Format, Sport
from tests.support.calls import steady_items

QUARTERS = Format(4, 600)


def times(league):
    return [(event.elapsed, event.added, event.period) for event in league.events("m")]


@pytest.mark.parametrize(
    ("elapsed", "period"), [(0, 1), (600, 1), (601, 2), (2400, 4), (2401, 5), (2700, 5), (2701, 6)]
)
def test_a_periods_last_second_is_its_own_and_overtimes_are_shorter(elapsed, period):
    assert period_at(Sport.BASKETBALL, QUARTERS, elapsed) == period


def test_a_goal_takes_its_minute_from_the_clock_and_stoppage_time_comes_before_the_second_half(league):
    league.do("m", Start(Sport.FOOTBALL, ("Peru", "Chile")))
    league.do("m", SetClock(True))
    league.wait(48 * 60)
    league.do("m", AddPlay(1))
    assert league.do("m", SetClock(False)).clock == Clock(1, 48 * 60)
    league.wait(900)
    assert league.do("m", SetClock(True, period=2)).clock == Clock(2, 2700, league.now)
    league.do("m", AddPlay(2))
    league.wait(120)
    league.do("m", SetScore((1, 2)))
    assert times(league) == [(2700, 180, 1), (2701, None, 2), (2820, None, 2)]
    assert league.do("m", Finish()).clock == Clock(2, 2820)


def test_starting_a_running_clock_changes_nothing(league):
    league.do("m", Start(Sport.FOOTBALL, ("Peru", "Chile")))
    running = league.do("m", SetClock(True))
    league.wait(10.5)
    assert league.do("m", SetClock(True)) == running


def test_a_basketball_clock_stops_at_the_periods_end(league):
    league.do("m", Start(Sport.BASKETBALL, ("Peru", "Chile"), format=QUARTERS))
    league.do("m", SetClock(True))
    league.wait(700)
    league.do("m", AddPlay(1, 3))
    assert times(league) == [(600, None, 1)]


def test_a_feeds_events_follow_the_format_as_it_is_given_and_taken_away(league):
    items = steady_items(100)
    league.send("m", *items[:80])
    league.do("m", Edit(format=QUARTERS))
    league.send("m", *items[80:])
    assert [event.period for event in league.events("m")] == [1] * 85 + [2] * 15
    league.do("m", Edit(format=None))
    assert {event.period for event in league.events("m")} == {None}
