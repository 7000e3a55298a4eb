"""Reading a fixture list, with no server."""

import csv
from datetime import UTC, date, datetime, time

import pytest

from scorewire.errors import BadRequest, TooLarge
from scorewire.fixture_list.results import ListedResult
from tests.support.lists import open_document, read, workbook

CLEAN = """\
date,time,court,home,away
2027-03-06,09:30,c1,Otters,Herons
2027-03-28,14:00,c2,Málaga,"Bears, Junior"
"""
FIXTURES = [
    (("Otters", "Herons"), datetime(2027, 3, 6, 8, 30, tzinfo=UTC), "c1"),
    (("Málaga", "Bears, Junior"), datetime(2027, 3, 28, 12, tzinfo=UTC), "c2"),
]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        'Spring cup, "A; home and away\n,,,,\n' + CLEAN.replace("\n", "\n\n,,,,\n", 2),
        CLEAN.replace("Herons\n", "Herons\ndate,time,court,home,away\n"),
        "sep=;\nAWAY TEAM;Home Team;Referee;Court;Kick-off;Date;\n"
        "Herons;Otters;;c1;9.30;06.03.2027;\nBears, Junior;Málaga;;c2;14.00;28.03.2027;\n",
        "Home\tAway\tCourt\tDate\nOtters\tHerons\tc1\t3/6/2027 9:30 AM\n"
        "Málaga \t Bears,  Junior\tc2\t3/28/2027 2:00 PM",
        "home|away|court|date|time\nOtters|Herons|c1|06/03/2027 00:00|0930\n"
        "Málaga|Bears, Junior|c2|28/03/2027|2pm",
        "home;away;court;day;date;time\nOtters;Herons;c1;Sat;46452;0.395833\n"
        "Málaga;Bears, Junior;c2;Sun;46474;0.583333",
        "Game Date,Start,Visitor/Neutral,Home/Neutral,playing surface\n3/6/2027,9:30a,Herons,Otters,c1\n"
        '3/28/2027,2:00p,"Bears, Junior",Málaga,c2',
        "date,road_team,home_team,Venue\n2027-03-06 09:30,Herons,Otters,c1\n"
        '2027-03-28 14:00,"Bears, Junior",Málaga,c2',
        workbook(
            Notes=[["Bring a ball"]],
            First=[
                ["Cup"],
                [],
                ["", "Date", "Time", "Court", "Home", "Away"],
                ["", date(2027, 3, 6), time(9, 30), "c1", "Otters", "Herons"],
            ],
            Second=[
                ["Team A", "Team B", "When", "Court"],
                ["Málaga", "Bears, Junior", datetime(2027, 3, 28, 14), "c2"],
            ],
        ),
        workbook(
            Typed=[
                ["Date", "Time", "Court", "Home", "Away"],
                [46452, 9.3, "c1", "Otters", "Herons"],
                [46474, 14, "c2", "Málaga", "Bears, Junior"],
            ]
        ),
        open_document(csv.reader(CLEAN.splitlines())),
    ],
    ids=lambda text: "workbook" if isinstance(text, bytes) else None,
)
def test_a_list_as_spreadsheets_save_it_gives_the_same_fixtures(text):
    found = read(text)
    assert (found.problems, [(row.teams, row.at, row.court) for row in found.rows]) == ([], FIXTURES)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2027-03-06,10:00,c1,Lynxes", "away team is missing"),
        ("2027-03-06,10:00,c1,Lynxes,lynxes", "cannot play itself"),
        ("2027-03-06,10:00,c1,Lynxes,Bears, Junior", "'Junior' stands beyond the last heading"),
        ("06/03/2027,10:00,c1,Lynxes,Bears", "'06/03/2027' is ambiguous"),
        (",10:00,c1,Lynxes,Bears", "a time but no date"),
        ("2027-03-06 11:00,10:00,c1,Lynxes,Bears", "two times"),
        ("2027-03-28,02:30,c1,Lynxes,Bears", "clocks go forward"),
        ("2027-03-06,10:00,Зал 1,Lynxes,Bears", "The court 'Зал 1'"),
        ("6 Mar 2027,9:30,C1,otters,herons", "repeats line 3"),
    ],
)
def test_a_bad_row_is_named_by_its_line_in_the_file(row, cause):
    [(line, problem)] = read(f'Title\n{CLEAN}\n2027-03-07,,,"Two\nlines",Owls\n{row}\n').problems
    assert line.number == 8
    assert cause in problem


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CLEAN.encode("cp1252"), "line 3: this is not UTF-8"),
        (CLEAN.encode("utf-16"), "line 1: this is not UTF-8"),
        (b"", "no row of headings"),
        (b"Otters,Herons\n", "no row of headings"),
        (b"Plan\nDatum;Heim;Gast\n6.3.2027;A;B\n", "'Datum', 'Heim', 'Gast'. Rename .* home and away"),
        (b"PK\x03\x04 and no more", "cannot be read as a workbook"),
        (b"home,away\n,\n", "no fixture"),
        (b"home,away\nA,\n", "no fixture. Skipped as a bye"),
        (b"home,away,Home\nA,B,C\n", "two columns are called 'home'"),
        (b'home,away\nA,B\nC,"D\nE,F\n', "line 3: .* quotation mark"),
    ],
)
def test_a_file_that_holds_no_list_is_refused_with_the_cause(data, cause):
    with pytest.raises(BadRequest, match=cause):
        read(data)


def test_a_file_of_too_many_rows_is_refused():
    with pytest.raises(TooLarge, match="5,000 rows"):
        read(b"home,away\n" + b"A,B\n" * 5_001)


def test_a_sheet_with_a_cell_far_from_the_others_is_refused():
    rows = [["home", "away"], ["A", "B"]]
    data = workbook(lambda book: book.worksheets()[0].write("CZ20000", "x"), List=rows)
    with pytest.raises(TooLarge, match="'List' spans over"):
        read(data)


def test_options_supply_what_the_file_leaves_open():
    [ordered] = read("home,away,date\nA,B,06/03/2027", date_order="mdy").rows
    [dated] = read("home,away,time\nA,B,14:00", date="2027-03-06").rows
    assert (ordered.at, ordered.date_only) == (datetime(2027, 6, 3, tzinfo=UTC), True)
    assert dated.at == datetime(2027, 3, 6, 13, tzinfo=UTC)


def test_what_was_assumed_or_passed_over_is_said():
    today, unread = read("home,away,time,Datum\nA,B,14:00,6.3.2027").notes
    assert "today's" in today
    assert "not read: Datum" in unread


@pytest.mark.parametrize(
    ("text", "option", "sport"),
    [
        ("home,away\nA,B", None, None),
        ("home,away,pitch\nA,B,1", None, None),
        ("home,away,court\nA,B,1", None, "basketball"),
        ("home,away,court\nA,B,1", "football", "football"),
        ("home,away,court,sport\nA,B,1,Soccer", "basketball", "football"),
    ],
)
def test_the_sport_is_the_rows_or_the_options_or_basketball_on_a_court(text, option, sport):
    assert read(text, sport=option).rows[0].sport == sport


def test_a_courts_name_becomes_an_id_and_what_is_undecided_stays_empty():
    rows = read("home,away,court,date,time\nA,B,Café Court #1,TBD,t.b.c.\nC,D,-,,").rows
    assert [(row.court, row.at) for row in rows] == [("cafe-court-1", None), (None, None)]


def test_a_workbooks_merged_date_holds_for_its_rows_and_a_hidden_sheet_is_read_only_by_name():
    rows = [["Date", "Home", "Away"], [date(2027, 3, 6), "A", "B"], ["", "C", "D"]]

    def arrange(book):
        book.get_worksheet_by_name("New").merge_range("A2:A3", "6 March 2027")
        book.get_worksheet_by_name("Old").hide()

    data = workbook(arrange, New=rows, Old=rows[:2])
    assert [(str(row.where), row.at.day) for row in read(data).rows] == [
        ("row 2 of New", 6),
        ("row 3 of New", 6),
    ]
    assert [str(row.where) for row in read(data, sheet="old").rows] == ["row 2 of Old"]
    with pytest.raises(BadRequest, match="no sheet 'Next', but 'New', 'Old'"):
        read(data, sheet="Next")


def test_byes_and_titles_are_skipped_and_games_with_no_teams_yet_are_kept():
    found = read(
        "date,time,home,away\n2027-03-06,,Otters,\n2027-03-06,10:00,BYE,Herons\nSunday,,,\n"
        "2027-03-07,10:00,,\n2027-03-07,10:00,To be announced,T.B.C.\n2027-03-07,Postponed,Owls,tbd\n"
    )
    assert (found.problems, found.skipped) == ([], 3)
    assert all(f"line {number}" in " ".join(found.notes) for number in (2, 3, 4))
    assert [(row.teams, row.date_only, row.postponed) for row in found.rows] == [
        *[(("TBD", "TBD"), False, False)] * 2,
        (("Owls", "TBD"), True, True),
    ]


@pytest.mark.parametrize(
    "cells", ["2027-03-06,TBD", "2027-03-06,", "2027-03-06 00:00:00,", "(Sat) 6 Mar 2027 (W9),"]
)
def test_a_date_with_no_time_is_that_date_in_every_zone(cells):
    [row] = read(f"home,away,date,time\nA,B,{cells}", timezone="Pacific/Auckland").rows
    assert (row.at, row.date_only) == (datetime(2027, 3, 6, tzinfo=UTC), True)


@pytest.mark.parametrize(
    ("times", "is_clear"),
    [
        (["11:00", "12:15", "1:30"], False),
        (["15:00", "12:15", "1:30"], False),
        (["6:00 pm", "7:30"], False),
        (["11:00", "12:15", "01:30"], True),
        (["11:00", "1:30 am"], True),
        (["19:00", "7:30"], True),
        (["1:30", "19:00"], True),
    ],
)
def test_an_early_hour_with_no_am_or_pm_is_refused_unless_the_list_shows_what_it_means(times, is_clear):
    lines = [f"H{n},A{n},2027-03-06,{text}" for n, text in enumerate(times)]
    problems = read("\n".join(["home,away,date,time", *lines])).problems
    assert ["no am or pm" in problem for _, problem in problems] == ([] if is_clear else [True])


def test_a_zone_in_a_heading_is_obeyed_or_else_the_list_is_refused():
    text = "home,away,date,Start (ET)\nA,B,2027-01-06,14:00\nC,D,2027-06-06,14:00"
    assert [row.at.hour for row in read(text, timezone="America/New_York").rows] == [19, 18]
    assert ["not ET" in problem for _, problem in read(text).problems] == [True, True]
    assert [row.at.hour for row in read(text.replace("ET", "UTC+3")).rows] == [11, 11]


def test_a_time_with_no_zone_is_refused_and_a_heading_may_say_utc():
    assert "`timezone`" in read("home,away,date\nA,B,2027-03-06 14:00", timezone=None).problems[0][1]
    assert read("home,away,DateUtc\nA,B,2027-03-06 14:00").rows[0].at.hour == 14


@pytest.mark.parametrize(
    ("columns", "cells", "result"),
    [
        ("FT", "4-1", [(4, 1)]),
        ("Result", "4 \u2013 1", [(4, 1)]),
        ("score,status", "4:0 (1:0),acknowledged", [(4, 0)]),
        ("score", "2-2 (0-1)", [(2, 2)]),
        ("score", "2-1 a.e.t.", [(2, 1)]),
        ("score", "101-99 2OT", [(101, 99)]),
        ("score", "1-1 (3-4)", [(1, 1), (3, 4)]),
        ("score", "3-3 aet (3-2 on pens)", [(3, 3), (3, 2)]),
        ("score", "4-3 pen. 1-1 a.e.t.", [(1, 1), (4, 3)]),
        ("score", "(4) 1-1 (3)", [(1, 1), (4, 3)]),
        ("score", "1 (4) - 1 (3)", [(1, 1), (4, 3)]),
        ("FT,ET,P", "0-0,1-1,5-4", [(1, 1), (5, 4)]),
        ("FTAG,FTHG,Result", "1,2.0,H", [(2, 1)]),
        ("home_goals,away_goals,home_penalties,away_penalties", "1,1,3,4", [(1, 1), (3, 4)]),
        ("score,status", "20-0,Forfeit", [(20, 0), None, "forfeit"]),
        ("score", "3-0 awarded", [(3, 0), None, "forfeit"]),
        ("status", "Cancelled", [None, None, "cancelled"]),
        ("score", "-:-", None),
        ("score", "v", None),
        ("score", "P-P", None),
        ("score,status", "0-0,Upcoming", None),
        ("score,status", "1-0,Live", None),
        ("score,status", "1-0,Upcoming", [(1, 0)]),
        ("home score,away score", "P,P", None),
        ("score,ET", ",7:30", None),
        ("score,date", "0-0,2027-03-06", None),
        ("score,date", "0-0,2026-03-06", [(0, 0)]),
        ("score,date", "0-0,2027-02-20", None),
        ("score,date,court", "0-0,2026-03-06,c1", None),
        ("score", "1-1 (2-1 aet)", [(2, 1)]),
        ("score", "80-80 (OT 85-90)", [(85, 90)]),
        ("score", "1-1 (0-1) 4-3 pens", [(1, 1), (4, 3)]),
        ("score", '"1-1 (0-1), pens 4-3"', [(1, 1), (4, 3)]),
        ("score", '"1-1 (2-2 aet, 4-3 pens)"', [(2, 2), (4, 3)]),
        ("score", '"4-3 pen. 2-2 a.e.t. (1-1, 0-1)"', [(2, 2), (4, 3)]),
        ("FT,ET", "1:1,2:1", [(2, 1)]),
        ("home score,away score,ET", "1,1,2-1", [(2, 1)]),
        ("home score,away score,result", "1,1,1-1 (3-4 pens)", [(1, 1), (3, 4)]),
        ("home score,away score,result", "1,3,3-1", [(1, 3)]),
        ("score,status", "1-0,Abandoned (floodlights)", [(1, 0), None, "abandoned"]),
        ("score,status", "20-0,Won by forfeit", [(20, 0), None, "forfeit"]),
        ("score,status", "0-0,Match postponed - rain", None),
    ],
)
def test_a_result_is_read_as_lists_write_it(columns, cells, result):
    [row] = read(f"home,away,{columns}\nA,B,{cells}").rows
    assert row.result == (result and ListedResult(*result))


def test_a_score_in_one_cell_is_refused_where_the_away_team_comes_first():
    found = read("Visitor,Home,Score\nKnicks,Celtics,109-132\nA,B,\nC,D,1-1")
    assert [(where.number, "either way" in problem) for where, problem in found.problems] == [(2, True)]


def test_a_list_that_has_0_0_for_no_result_has_it_for_todays_matches_too():
    rows = [
        "19 Feb 2027 10:00,0-0",
        "20 Feb 2027 10:00,0-0",
        "21 Feb 2027 10:00,0-0",
        "21 Feb 2027 12:00,3-0",
    ]
    found = read("home,away,date,score\n" + "".join(f"H{n},A{n},{row}\n" for n, row in enumerate(rows)))
    assert [row.result and row.result.score for row in found.rows] == [(0, 0), None, None, (3, 0)]
    assert "line 3, line 4" in found.notes[0]


def test_a_status_that_is_not_understood_is_named():
    (note,) = read("home,away,score,status\nA,B,1-0,Suspended\nC,D,1-0,Final\nE,F,,").notes
    assert note.endswith(": Suspended.")


def test_two_scores_with_one_heading_go_by_the_order_of_their_teams():
    [row] = read("Visitor/Neutral,PTS,Home/Neutral,PTS\nKnicks,109,Celtics,132").rows
    assert (row.teams, row.result.score) == (("Celtics", "Knicks"), (132, 109))


@pytest.mark.parametrize(
    ("columns", "cells", "cause"),
    [
        ("score", "4-Jan", "format that column as text"),
        ("score", "4:01:00", "format that column as text"),
        ("score", "won", "not a score"),
        ("group", "#REF!", "Mend its formula"),
        ("score", "4-3 pens", "not a score"),
        ("score", "1000-0", "0 to 999"),
        ("score,round", "3-3 (3-2),Final", "half-time's or a shoot-out's"),
        ("score", "2-1 (3-4 pens)", "no level score"),
        ("home points,away points,result", "3,0,2-1", "two results"),
        ("home score,away score", "1,", "only one team's score"),
    ],
)
def test_a_result_that_is_unclear_is_named(columns, cells, cause):
    [(_, problem)] = read(f"home,away,{columns}\nA,B,{cells}").problems
    assert cause in problem


@pytest.mark.parametrize(
    ("columns", "cells", "read_as"),
    [
        ("Group,Round,Match Number", "A,1,7", ("A", "1", 7, False)),
        ("grade,round,Game #", "U10 Boys,Grand Final,#7", ("U10 Boys", "Grand Final", 7, True)),
        ("No", '"1,024"', (None, None, 1024, False)),
        ("Round", "Group B", ("Group B", None, None, False)),
        ("Round", "Group stage", (None, "Group stage", None, False)),
        ("Group", "Semi-final 1", (None, "Semi-final 1", None, True)),
        ("Stage,Matchday", "Group C,2", ("Group C", "2", None, False)),
        ("Stage,Matchday", "Round of 16,4", (None, "Round of 16", None, True)),
        ("Round", "Match for third place", (None, "Match for third place", None, True)),
        ("Round", "Final Round", (None, "Final Round", None, False)),
    ],
)
def test_groups_rounds_and_numbers_are_read_from_whichever_column_has_them(columns, cells, read_as):
    [row] = read(f"home,away,{columns}\nA,B,{cells}").rows
    assert (row.group, row.round, row.number, row.knockout) == read_as


def test_numbers_that_begin_again_are_dropped_and_one_that_is_repeated_is_a_bad_row():
    def numbered(*numbers):
        return read("no,home,away\n" + "".join(f"{number},H{n},A{n}\n" for n, number in enumerate(numbers)))

    assert [row.number for row in numbered(1, 2, 1, 2).rows] == [None] * 4
    assert numbered(1, 2, 3, 3, 5).problems == [((5, ""), "The number 3 is that of line 4 too.")]
