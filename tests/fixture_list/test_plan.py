"""What a list would change, given the matches that a server has."""

from datetime import UTC, datetime

import pytest

from scorewire.fixture_list.plan import Planner
from scorewire.model import Ending, Match, Sport, Status
from tests.support.lists import NOW, options, read, workbook

CUP = """\
match,group,round,home,away
1,A,,Otters,Herons
2,Group B,,Lynxes,Bears
49,,Semi-final 1,Otters,Bears
"""


def plan(text, matches=(), courts=(), **given):
    given = {"sport": "football"} | given
    return Planner(options(**given), list(matches), courts, {}).plan(read(text, **given))


def known(match_id, home, away, status=Status.SCHEDULED, score=(0, 0), **details):
    return Match(match_id, Sport.FOOTBALL, (home, away), status, score, 0, 1, 1, NOW, **details)


@pytest.mark.parametrize(
    ("place", "spellings"),
    [
        (
            "Winner Group A",
            ["1A", "A1", "1 a", "Winner A", "Winners Group A", "Group A winner", "1st Group A"],
        ),
        (
            "Winner Group A",
            ["Winner of Group A", "1st in Group A", "First Group A", "Group A #1", "WINNER GROUP A"],
        ),
        (
            "Runner-up Group B",
            ["2B", "Runners-up Group B", "Group B runner up", "2nd place Group B", "Second B"],
        ),
        ("3rd Group A", ["3A", "Third Group A", "Group A 3rd place"]),
        (
            "Winner 49",
            ["W49", "W 49", "Winner Match 49", "Winner of game 49", "Winner #49", "Match 49 winner"],
        ),
        ("Winner 49", ["Winner SF1", "Winner Semi-final 1", "W-SF1", "Winners Match 49", "WM49"]),
        ("Loser 49", ["L49", "RU49", "Loser Match 49", "Loser of M49"]),
    ],
)
def test_the_usual_spellings_of_a_place_become_the_servers(place, spellings):
    rows = "".join(f"{50 + n},,Final,{spelling},Owls\n" for n, spelling in enumerate(spellings))
    planned = plan(CUP + rows, competition="cup")
    assert [row.details["teams"][0] for row in planned.rows[3:]] == [place] * len(spellings)
    assert planned.problems == planned.warnings == []


def test_a_name_is_a_place_only_where_it_can_be_one():
    text = CUP + "3,A,,1B,Owls\n50,,Final,1B,W50X\n51,,Final,1C,Winner FC\n52,,Final,2A,1st Lions\n"
    teams = [row.details["teams"] for row in plan(text, competition="cup").rows[3:]]
    assert teams == [("1B", "Owls"), ("1B", "W50X"), ("1C", "Winner FC"), ("Runner-up Group A", "1st Lions")]
    assert plan(text).rows[-1].details["teams"][0] == "2A"


def test_places_may_refer_to_an_earlier_file_and_one_that_nothing_decides_is_warned_of():
    earlier = known("m", "Otters", "Herons", competition="cup", group="A", number=1)
    planned = plan("home,away\n1A,W1\nWinner 7,3A/B/C", [earlier], competition="cup")
    assert planned.rows[0].details["teams"] == ("Winner Group A", "Winner 1")
    assert ["'Winner 7'" in planned.warnings[0], "'3A/B/C'" in planned.warnings[1]] == [True, True]


def test_a_team_that_was_put_in_stays_while_the_row_has_its_place():
    final = known("final", "Otters", "Owls", competition="cup", places=("1st", None))
    [row] = plan("id,home,away\nfinal,1st,2nd", [final], competition="cup").rows
    assert row.details == {}


def test_courts_take_their_venues_names_only_where_two_would_become_one():
    def courts(*cells, known=()):
        text = "home,away,venue,court\n" + "".join(f"H{n},A{n},{cell}\n" for n, cell in enumerate(cells))
        return [row.details["court"] for row in plan(text, courts=known).rows]

    assert courts("St John's,Court 1", "Tromsø Hall,Court 1") == ["st-johns-court-1", "tromso-hall-court-1"]
    assert courts("North,c1", "South,c2", "Town Hall,", "Away,") == ["c1", "c2", "town-hall", None]
    assert courts("North,Court 1", known=["north-court-1"]) == ["north-court-1"]
    assert len(set(courts("Лужники,", "Фишт,"))) == 2


def test_a_court_or_a_team_that_is_needed_twice_at_one_time_is_warned_of():
    other = known("other", "Owls", "Foxes", scheduled_at=datetime(2027, 3, 6, 11, tzinfo=UTC), court="c3")
    rows = [
        "10:00,c1,A,B",
        "10:00,C1,C,D",
        "10:00,c2,a,E",
        "12:00,c3,F,G",
        ",c1,A,H",
        ",c1,A,I",
        "13:00,c4,,",
        "13:00,c5,,",
    ]
    planned = plan("\n".join(["time,court,home,away", *rows]), [other], date="2027-03-06")
    assert (len(planned.rows), planned.problems) == (8, [])
    assert planned.warnings == [
        "Line 3 clashes with line 2: both have the court c1 at that time.",
        "Line 4 clashes with line 2: both have a at that time.",
        "Line 5 clashes with match other: both have the court c3 at that time.",
    ]


def test_a_played_match_keeps_its_score_but_joins_the_competition():
    played = known("m", "A", "B", Status.FINISHED, (1, 1))
    planned = plan("id,group,home,away,score\nm,A,A,B,2-1", [played], competition="cup")
    assert (planned.rows[0].details, planned.rows[0].enters_result) == (
        {"group": "A", "competition": "cup"},
        False,
    )
    assert "finished at 1-1 and stays so" in planned.warnings[0]


@pytest.mark.parametrize(
    ("details", "cells", "words"),
    [
        ({"shootout": (4, 3)}, "A,B,1-1 (3-4 pens),", "the row's 1-1 (3-4 on penalties)"),
        ({"shootout": (4, 3)}, "B,A,1-1 (4-3 pens),", "the row's 1-1 (4-3 on penalties)"),
        ({"shootout": (4, 3)}, "A,B,1-1 (4-3 pens),", None),
        ({}, "A,B,1-1,Abandoned", "the row's 1-1 abandoned"),
        ({}, "A,B,,Cancelled", "the row's cancelled"),
        ({}, "A,B,,Postponed", "still to be played"),
        ({"ending": Ending.CANCELLED}, "A,B,,", "still to be played"),
        ({}, "A,B,,", None),
        ({"status": Status.SCHEDULED}, "A,TBD,,", "keeps B for the row's TBD"),
    ],
)
def test_whatever_a_row_says_that_its_match_does_not_take_is_warned_of(details, cells, words):
    match = known("m", "A", "B", **{"status": Status.FINISHED, "score": (1, 1)} | details)
    warnings = plan(f"id,home,away,score,status\nm,{cells}", [match]).warnings
    assert [words in warning for warning in warnings] == ([True] if words else [])


def test_a_result_that_differs_is_shown_however_many_other_warnings_there_are():
    played = [known(f"m{n}", f"H{n}", f"A{n}", Status.FINISHED) for n in range(30)]
    rows = [f"m{n},H{n},A{n},2027-02-06,{'1-0' * (n == 29)}" for n in range(30)]
    assert "the row's 1-0" in plan("\n".join(["id,home,away,date,score", *rows]), played).warnings[0]


def test_two_age_groups_pools_of_one_name_never_share_a_table():
    headings, first = ["pool", "home", "away"], ["A", "Otters", "Herons"]
    by_sheet = workbook(U10=[headings, first], U12=[headings, ["A", "Owls", "Foxes"]])
    by_column = "division,pool,home,away\nU10,A,Otters,Herons\nU12,A,Herons,Otters"
    for file in by_sheet, by_column:
        [(_, problem)] = plan(file, competition="cup").problems
        assert "share one table" in problem and not plan(file).problems
    by_day = workbook(Saturday=[headings, first], Sunday=[headings, ["A", "Owls", "Otters"]])
    assert not plan(by_day, competition="cup").problems


def test_a_result_with_only_its_date_leaves_the_fixture_its_time():
    fixture = known("m", "A", "B", scheduled_at=datetime(2027, 2, 6, 14, tzinfo=UTC))
    [row] = plan("date,home,away,score\n2027-02-06,A,B,2-1", [fixture]).rows
    assert (row.match, row.details, row.enters_result) == (fixture, {}, True)


def test_a_fixture_is_postponed_until_its_row_gets_another_time_or_status():
    fixture = known(
        "m", "A", "B", scheduled_at=datetime(2027, 3, 6, tzinfo=UTC), date_only=True, postponed=True
    )
    assert plan("date,home,away\n2027-03-06,A,B", [fixture]).rows[0].details == {}
    assert plan("date,home,away\n2027-04-06,A,B", [fixture]).rows[0].details["postponed"] is False
    assert plan("date,home,away,status\n2027-03-06,A,B,", [fixture]).rows[0].details == {"postponed": False}


def test_a_competition_has_each_number_once():
    first = known("m", "A", "B", competition="cup", number=1)
    [(_, problem)] = plan("no,home,away,date\n1,C,D,2027-03-13", [first], competition="cup").problems
    assert "The number 1 is that of match m" in problem


def test_the_sport_of_a_new_match_is_never_guessed():
    [(_, problem)] = plan("home,away,pitch\nA,B,1\nC,D,1", sport=None, periods=4, seconds=600).problems
    assert "`sport`" in problem
    assert plan("home,away,score\nA,B,1-0", [known("m", "A", "B")], sport=None).problems == []
