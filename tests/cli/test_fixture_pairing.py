"""Which match each row is. A game is written as `Home Away DAY.HOUR COURT`, and a dash is nothing."""

from datetime import UTC, datetime

import pytest

from scorewire.cli.fixture_list.pairing import Pairing
from scorewire.cli.fixture_list.rows import Row
from scorewire.model import Ending, Match, Sport, Status

LONG_AGO = datetime(2026, 1, 1, tzinfo=UTC)


def game(text):
    home, away, when, court = (None if word == "-" else word for word in text.split())
    return (home, away), when and datetime(2027, 3, *map(int, when.split(".")), tzinfo=UTC), court


def row(text, match_id=None):
    teams, at, court = game(text)
    return Row(0, teams, Sport.BASKETBALL, False, match_id, court, at, bool(at and at.hour))


def fixture(match_id, text, status=Status.SCHEDULED, **details):
    teams, at, court = game(text)
    fields = match_id, Sport.BASKETBALL, teams, status, (0, 0), 0, 1, 1, LONG_AGO
    return Match(*fields, scheduled_at=at, court=court, **details)


def played(match_id, text, **details):
    return fixture(match_id, text, Status.FINISHED, **details)


CASES = {
    "a new time and court": ([fixture("x", "A B 6.10 c1")], [row("A B 6.15 c2")], ["x"]),
    "a new day": ([fixture("x", "A B 6.10 c1")], [row("a b 13.10 c1")], ["x"]),
    "home and away changed round": ([fixture("x", "A B 6.10 c1")], [row("B A 6.11 c1")], ["x"]),
    "the return match": ([fixture("x", "A B 6.10 c1")], [row("B A 13.10 c1")], [None]),
    "two games change slots": (
        [fixture("x", "A B 6.10 c1"), fixture("y", "C D 6.11 c1")],
        [row("C D 6.10 c1"), row("A B 6.11 c1")],
        ["y", "x"],
    ),
    "two meetings, reordered and both moved": (
        [fixture("x", "A B 6.10 c1"), fixture("y", "A B 6.16 c1")],
        [row("A B 6.17 c1"), row("A B 6.11 c1")],
        ["y", "x"],
    ),
    "a second meeting is added above the first": (
        [played("x", "A B 6.10 c1")],
        [row("A B 6.16 c1"), row("A B 6.10 c1")],
        [None, "x"],
    ),
    "the day is put back after a game was played": (
        [played("x", "A B 6.10 c1"), fixture("y", "A B 6.16 c1")],
        [row("A B 6.11 c1"), row("A B 6.17 c1")],
        ["x", "y"],
    ),
    "last week's result": ([played("a-b", "A B 6.10 c1")], [row("A B 13.10 c1")], [None]),
    "an old result, and a list with no dates": ([played("x", "A B - -")], [row("A B - -")], [None]),
    "a played row of a list with no dates": ([played("a-b", "A B - -")], [row("A B - -")], ["a-b"]),
    "the finalists are filled in, who have met before": (
        [played("x", "A B 6.10 c1"), fixture("y", "Winner1 Winner2 6.16 c1")],
        [row("A B 6.16 c1")],
        ["y"],
    ),
    "the finalists were filled in on the server": (
        [played("w1-w2", "A B 6.16 -")],
        [row("W1 W2 6.16 -")],
        ["w1-w2"],
    ),
    "a misspelt name": ([fixture("x", "Otetrs B - -")], [row("Otters B - -")], ["x"]),
    "a club's other team": ([fixture("x", "Otters1 B 6 -")], [row("Otters2 B 6 -")], [None]),
    "another game on that day and court": ([fixture("x", "A B 6 c1")], [row("C D 6 c1")], [None]),
    "another game at that time": ([fixture("x", "A B 6.10 -")], [row("C D 6.10 -")], [None]),
    "the slot of a cancelled game": (
        [played("x", "A B 6.10 c1", ending=Ending.CANCELLED)],
        [row("C D 6.10 c1")],
        [None],
    ),
    "a known id": ([fixture("x", "A B 6.10 c1")], [row("A B 6.10 c1"), row("C D 7.9 c2", "x")], [None, "x"]),
    "a new id": ([fixture("x", "A B 6.10 c1")], [row("A B 6.16 c1", "y")], [None]),
    "ids are added to the list": ([fixture("a-b", "A B 6.10 c1")], [row("A B 6.10 c1", "y")], ["a-b"]),
    "names in another alphabet": (
        [fixture("team-team", "Выдры Цапли 6.10 c1")],
        [row("Рыси Медведи 6.10 c2")],
        [None],
    ),
}


@pytest.mark.parametrize(("matches", "rows", "ids"), CASES.values(), ids=CASES)
def test_an_edited_row_keeps_its_match_and_another_game_takes_none(matches, rows, ids):
    pairs = Pairing(UTC).pair(rows, matches)
    assert [pairs[row].id if row in pairs else None for row in rows] == ids
