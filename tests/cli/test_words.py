from datetime import UTC, datetime, timedelta

import pytest

from scorewire.cli.words import state_text
from scorewire.model import Clock, Format, Match, Sport, Status

NOW = datetime(2027, 3, 6, tzinfo=UTC)
QUARTERS = Format(4, 600)


@pytest.mark.parametrize(
    ("elapsed", "details", "words"),
    [
        (0, {}, "live"),
        (1548, {}, "live, 25:48"),
        (1548, {"untimed": True}, "live"),
        (1548, {"format": QUARTERS, "provisional": True}, "live, Q3 4:12, provisional"),
        (1200, {"format": QUARTERS}, "live, Q2 0:00"),
        (2700, {"format": QUARTERS}, "live, OT 0:00"),
        (2701, {"format": QUARTERS}, "live, 2OT 4:59"),
        (0, {"format": QUARTERS, "clock": Clock(3, 1200)}, "live, Q3 10:00, clock stopped"),
        (0, {"format": QUARTERS, "clock": Clock(1, 30, NOW - timedelta(seconds=45))}, "live, Q1 8:45"),
        (0, {"format": QUARTERS, "clock": Clock(1, 30, NOW - timedelta(hours=1))}, "live, Q1 0:00"),
    ],
)
def test_a_live_matchs_time_is_given_as_far_as_it_is_known(elapsed, details, words):
    match = Match("m", Sport.BASKETBALL, ("A", "B"), Status.LIVE, (0, 0), elapsed, 1, 1, NOW, **details)
    assert state_text(match, NOW) == words
