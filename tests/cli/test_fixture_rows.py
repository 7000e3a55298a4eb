"""Reading a fixture list, with no server."""

from datetime import UTC, datetime

import pytest

from scorewire.cli.fixture_list.rows import RowReader
from scorewire.cli.fixture_list.table import read_table
from scorewire.cli.moments import read_zone
from scorewire.errors import BadRequest, TooLarge

CLEAN = """\
date,time,court,home,away
2027-03-06,09:30,c1,Otters,Herons
2027-03-28,14:00,c2,Málaga,"Bears, Junior"
"""
FIXTURES = [
    (("Otters", "Herons"), datetime(2027, 3, 6, 8, 30, tzinfo=UTC), "c1"),
    (("Málaga", "Bears, Junior"), datetime(2027, 3, 28, 12, tzinfo=UTC), "c2"),
]


@pytest.fixture
def read(tmp_path):
    def read(text, sport=None, day=None, order=None):
        (path := tmp_path / "list.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return RowReader(read_table(str(path)), read_zone("Europe/Oslo"), sport, day, order).read()

    return read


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
        "home~away~court~day~date~time\nOtters~Herons~c1~Sat~46452~0.395833\n"
        "Málaga~Bears, Junior~c2~Sun~46474~0.583333",
    ],
)
def test_a_list_as_spreadsheets_save_it_gives_the_same_fixtures(read, text):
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
def test_a_bad_row_is_named_by_its_line_in_the_file(read, row, cause):
    [(line, problem)] = read(f'Title\n{CLEAN}\n2027-03-07,,,"Two\nlines",Owls\n{row}\n').problems
    assert line == 8
    assert cause in problem


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CLEAN.encode("cp1252"), "line 3: this is not UTF-8"),
        (CLEAN.encode("utf-16"), "line 1: this is not UTF-8"),
        (b"", "no row of headings"),
        (b"Otters,Herons\n", "no row of headings"),
        (b"home,away\n,\n", "no fixture"),
        (b"home,away,Home\nA,B,C\n", "two columns are called 'home'"),
        (b'home,away\nA,B\nC,"D\nE,F\n', "line 3: .* quotation mark"),
    ],
)
def test_a_file_that_holds_no_list_is_refused_with_the_cause(read, data, cause):
    with pytest.raises(BadRequest, match=cause):
        read(data)


@pytest.mark.parametrize("data", [b"home,away\n" + b"A,B\n" * 5_001, b"," * 5_000_000], ids=["rows", "bytes"])
def test_a_file_past_a_limit_is_refused(read, data):
    with pytest.raises(TooLarge):
        read(data)


def test_options_supply_what_the_file_leaves_open(read):
    [ordered] = read("home,away,date\nA,B,06/03/2027", order="mdy").rows
    [dated] = read("home,away,time\nA,B,14:00", day="2027-03-06").rows
    assert (ordered.at, ordered.has_time) == (datetime(2027, 6, 2, 22, tzinfo=UTC), False)
    assert dated.at == datetime(2027, 3, 6, 13, tzinfo=UTC)


def test_what_was_assumed_or_passed_over_is_said(read):
    remarks = read("home,away,time,Datum\nA,B,14:00,6.3.2027").remarks
    assert "not read: Datum" in remarks[0]
    assert "today's" in remarks[1]


@pytest.mark.parametrize(
    ("text", "option", "sport"),
    [
        ("home,away\nA,B", None, "football"),
        ("home,away,pitch\nA,B,1", None, "football"),
        ("home,away,court\nA,B,1", None, "basketball"),
        ("home,away,court\nA,B,1", "football", "football"),
        ("home,away,court,sport\nA,B,1,Soccer", "basketball", "football"),
    ],
)
def test_the_sport_is_the_rows_or_the_options_or_goes_by_the_ground(read, text, option, sport):
    assert read(text, sport=option).rows[0].sport == sport


def test_a_courts_name_becomes_an_id_and_what_is_undecided_stays_empty(read):
    rows = read("home,away,court,date,time\nA,B,Café Court #1,TBD,t.b.c.\nC,D,-,,").rows
    assert [(row.court, row.at) for row in rows] == [("cafe-court-1", None), (None, None)]
