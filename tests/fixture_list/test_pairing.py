"""Which match each row is. A game is written as `Home Away DAY.HOUR COURT`, and a dash is nothing.

An id with a question mark is a doubt, which a person must settle.
"""

from datetime import UTC, datetime

import pytest

from scorewire.fixture_list.pairing import Pairing
from scorewire.fixture_list.results import ListedResult
from scorewire.fixture_list.rows import ListedFixture
from scorewire.fixture_list.sheets import Where
from scorewire.model import Ending, Match, Sport, Status

LONG_AGO = datetime(2026, 1, 1, tzinfo=UTC)


def game(text):
    home, away, when, court = (None if word == "-" else word for word in text.split())
    return (home, away), when and datetime(2027, 3, *map(int, when.split(".")), tzinfo=UTC), court


def row(text, match_id=None, **details):
    teams, at, court = game(text)
    return ListedFixture(
        Where(0), teams, id=match_id, court=court, at=at, date_only=bool(at and not at.hour), **details
    )


def fixture(match_id, text, status=Status.SCHEDULED, score=(0, 0), **details):
    teams, at, court = game(text)
    fields = match_id, Sport.BASKETBALL, teams, status, score, 0, 1, 1, LONG_AGO
    return Match(*fields, scheduled_at=at, court=court, date_only=bool(at and not at.hour), **details)


def played(match_id, text, **details):
    return fixture(match_id, text, Status.FINISHED, **details)


WON, LOST = ListedResult((2, 1)), ListedResult((0, 1))
CASES = {
    "a result with no date comes again, and its teams are to meet again": (
        [fixture("final", "A B 7.16 -"), played("x", "A B 6.10 -", score=(2, 1))],
        [row("A B - -", result=WON)],
        ["x"],
    ),
    "results with no dates, of both meetings": (
        [fixture("final", "A B 7.16 -"), played("x", "A B 6.10 -", score=(2, 1), competition="cup")],
        [row("A B - -", result=LOST), row("A B - -", result=WON)],
        ["final", "x"],
    ),
    "a result with no date is mended": (
        [fixture("final", "A B 7.16 -"), played("x", "A B 6.10 -", score=(2, 1), competition="cup")],
        [row("A B - -", result=LOST)],
        ["x"],
    ),
    "two meetings with no dates, of which one is played": (
        [fixture("a-b-2", "A B - -"), played("a-b", "A B - -", score=(2, 1))],
        [row("A B - -", result=WON), row("A B - -")],
        ["a-b", "a-b-2"],
    ),
    "a result's date is mended": (
        [played("x", "A B 6 -", score=(2, 1)), fixture("y", "C D 13 -")],
        [row("A B 7 -", result=WON), row("C D 13 -")],
        ["x", "y"],
    ),
    "another season's result with the same score": (
        [played("x", "A B 6 -", score=(2, 1))],
        [row("A B 27 -", result=WON)],
        [None],
    ),
    "a result's misspelt name is mended": (
        [played("x", "Otetrs B 6 -", score=(2, 1))],
        [row("Otters B 6 -", result=WON)],
        ["x"],
    ),
    "a team that has a result is renamed": (
        [played("x", "Utd B 6 -", score=(2, 1)), fixture("y", "C D 13 -")],
        [row("Manchester B 6 -", result=WON), row("C D 13 -")],
        ["x", "y"],
    ),
    "a new time and court": ([fixture("x", "A B 6.10 c1")], [row("A B 6.15 c2")], ["x"]),
    "a new day in the same list": (
        [fixture("x", "A B 6.10 c1"), fixture("y", "C D 6.11 c1")],
        [row("a b 13.10 c1"), row("C D 6.11 c1")],
        ["x", "y"],
    ),
    "a new day, and no other row": ([fixture("x", "A B 6.10 c1")], [row("A B 13.10 c1")], ["x?"]),
    "next week's list, with one pair again": (
        [fixture("x", "A B 6.10 c1"), fixture("y", "C D 6.11 c1")],
        [row("A B 13.10 c1"), row("D E 13.11 c1")],
        ["x?", None],
    ),
    "a list that has lost its first week and gained a third": (
        [
            fixture(f"m{n}", text)
            for n, text in enumerate(["A B 6.10 -", "C D 6.11 -", "A C 13.10 -", "B D 13.11 -"])
        ],
        [row("A C 13.10 -"), row("B D 13.11 -"), row("A B 20.10 -")],
        ["m2", "m3", "m0?"],
    ),
    "a postponed fixture gets its day": (
        [fixture("x", "A B 6 -", postponed=True)],
        [row("A B 13.10 -")],
        ["x"],
    ),
    "the same names in another age group": (
        [fixture("x", "A B 6.10 c1", group="U10")],
        [row("A B 6.11 c2", group="U12")],
        [None],
    ),
    "the same names and day in another age group": (
        [fixture("a-b", "A B 6 -", group="U10")],
        [row("A B 6 -", group="U12")],
        ["a-b?"],
    ),
    "another list has that court and time": ([fixture("x", "A B 6.10 c1")], [row("C D 6.10 c1")], [None]),
    "another list has that team at that time": ([fixture("x", "A B 6.10 -")], [row("A C 6.10 -")], [None]),
    "a team is replaced in the same list": (
        [fixture("x", "A B 6.10 c1"), fixture("y", "C D 6.11 c1")],
        [row("A E 6.10 c1"), row("C D 6.11 c1")],
        ["x", "y"],
    ),
    "the finalists are named and their time moved": (
        [fixture("x", "A B 6.10 c1"), fixture("y", "Winner1 Winner2 6.16 c1")],
        [row("A B 6.10 c1"), row("A C 7.17 c2")],
        ["x", "y?"],
    ),
    "one finalist is named and the time moved": (
        [fixture("y", "A Winner2 6.16 c1")],
        [row("A C 7.17 c2")],
        ["y?"],
    ),
    "another list beside a final": ([fixture("y", "Winner1 Winner2 6.16 c1")], [row("E F 6.17 c2")], [None]),
    "a numbered final is named and moved": (
        [fixture("y", "TBD TBD 6.16 c1", competition="cup", number=7)],
        [row("A C 7.17 c2", number=7)],
        ["y"],
    ),
    "the numbers have shifted": (
        [fixture("x", "A B 6.10 -", competition="cup", number=1)],
        [row("C D 6.9 -", number=1), row("A B 6.10 -", number=2)],
        [None, "x"],
    ),
    "a place that the server has filled": (
        [fixture("x", "A B 6 -", competition="cup", places=("1st", "2nd"))],
        [row("1st 2nd 6 -")],
        ["x"],
    ),
    "another competition's match": (
        [fixture("x", "A B 6.10 c1", competition="other")],
        [row("A B 6.10 c1")],
        [None],
    ),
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
    def paired(if_unsure):
        pairing = Pairing(rows, matches, UTC, "cup", if_unsure)
        found = {row: f"{match.id}?" for row, match in pairing.doubts.items()}
        return [pairing.pairs[row].id if row in pairing.pairs else found.get(row) for row in rows]

    assert paired(None) == ids
    if any(i and i.endswith("?") for i in ids):
        assert paired("move") == [i and i.rstrip("?") for i in ids]
        assert paired("add") == [None if i and i.endswith("?") else i for i in ids]
