from datetime import timedelta

from scorewire.match.inputs import Begin, Delete, Edit, Finish, Reopen, Start
from scorewire.model import Ending, Sport


def enter(league, match_id, home, minutes=None, sport=Sport.BASKETBALL):
    at = None if minutes is None else league.now + timedelta(minutes=minutes)
    league.do(match_id, Start(sport, (home, f"{home} B"), scheduled=True, scheduled_at=at, court="c1"))


def test_a_court_shows_the_match_that_is_on_or_was_on_last(league):
    for match_id in "abcd":
        enter(league, match_id, match_id)
    steps = [
        ("d", Finish(ending=Ending.CANCELLED), (None, None)),
        ("a", Begin(), ("a", None)),
        ("a", Finish(), ("a", None)),
        ("b", Begin(), ("b", "a")),
        ("a", Reopen(), ("b", "a")),
        ("b", Finish(), ("a", "b")),
        ("a", Finish(), ("a", "b")),
        ("c", Begin(), ("c", "a")),
        ("c", Edit(court="c2"), ("a", None)),
        ("a", Delete(), (None, None)),
    ]
    for match_id, command, court in steps:
        league.do(match_id, command)
        assert league.court("c1") == court, (match_id, command)
    assert league.court("c2") == ("c", None)
