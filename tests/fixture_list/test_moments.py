from datetime import UTC, date, datetime, time, timedelta

import pytest

from scorewire.errors import BadRequest
from scorewire.fixture_list import moments

TODAY = date(2027, 2, 20)
OSLO = moments.read_zone("Europe/Oslo")


@pytest.mark.parametrize(
    "text",
    [
        *("2027-03-06", "2027/3/6", "2027.03.06.", "20270306", "06.03.2027", "6. 3. 27", "6.3."),
        *("6 March 2027", "Mar 6, 2027", "6-Mar-27", "06MAR2027", "6th of March", "6-Mar", "2027-Mar-06"),
        *("Saturday, March 6th, 2027", "Sat. 6 Mar", "Sat 06/03/2027", "3/6/27 (Sat)"),
    ],
)
def test_a_date_is_read_as_people_write_it(text):
    assert moments.read_date(text, TODAY) == date(2027, 3, 6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("06/03/2027", "'06/03/2027' is ambiguous: 6 March 2027 or 3 June 2027"),
        ("6-3-27", "ambiguous"),
        ("Sunday 6 March 2027", "wrong weekday: 6 March 2027 is a Saturday"),
        ("6 September", "needs its year"),
        ("27-03-06", "not a date"),
        ("27/03/20", "ambiguous: 27 March 2020 or 20 March 2027"),
        ("2027-02-30", "not a date"),
        ("2027-13-03", "not a date"),
        ("March 2027", "not a date"),
        ("Saturday", "not a date"),
        ("6", "not a date"),
        ("6 March 0027 " * 9, "not a date"),
        ("1/1/" + "9" * 30, "not a date"),
    ],
)
def test_a_date_that_is_unclear_is_named_and_not_guessed(text, cause):
    with pytest.raises(BadRequest, match=cause):
        moments.read_date(text, TODAY)


@pytest.mark.parametrize(
    ("texts", "order"),
    [
        (["06/03/2027", "13/03/2027"], "dmy"),
        (["3/6/2027", "3/13/2027"], "mdy"),
        (["06/03/2027", "2027-03-13", "13 March 2027", "13.03.2027", "03/03/2027"], None),
        (["13/03/2027", "03/14/2027"], None),
        (["20/03/27", "06/03/27"], "dmy"),
        (["27/03/20", "27/03/21"], None),
    ],
)
def test_the_other_dates_may_prove_which_number_comes_first(texts, order):
    assert moments.order_shown_by(texts, TODAY) == order


@pytest.mark.parametrize(
    ("clock", "texts"),
    [
        (time(14), ["14:00", "14.00", "1400", "14h", "14h00", "14", "2pm", "2:00:00 PM", "2.00 p.m."]),
        (time(14), ["14:00 Uhr", "14:00:00.000", "0.583333333", "1899-12-30 14:00:00", "14:00 pm"]),
        (time(9, 30), ["9:30", "930", "09.30", "9:30 am", "9h30"]),
        (time(19, 30), ["7:30p", "7:30 P", "730pm"]),
        (time(12), ["noon", "12 pm", "0.5"]),
        (time(0, 45), ["12:45 am", "0.45"]),
    ],
)
def test_a_time_is_read_as_people_write_it(clock, texts):
    assert {text: moments.read_time(text) for text in texts} == dict.fromkeys(
        texts, ("", moments.WallTime(clock))
    )


@pytest.mark.parametrize("text", ["25:00", "14:60", "9.3", "14:5", "14:00 am", "late", "10:00-11:00"])
def test_what_is_no_time_of_day_is_refused(text):
    with pytest.raises(BadRequest, match=repr(text)):
        moments.read_time(text)


@pytest.mark.parametrize(
    "text",
    [
        *("2027-03-06 14:00", "2027-03-06T13:00:00Z", "2027-03-06T08:00-05:00", "2027-03-06 15:00:00 +0200"),
        *("6 March 2027 at 2pm", "14:00 6 MAR 2027", "Sat, 06 Mar 2027 13:00:00 GMT", "06.03.2027 14.00"),
        *("2027-03-06 14:00 CET", "46452.5833333", "2027-03-06 08:00 UTC-5", "14:00 SAT 6 MAR 2027"),
    ],
)
def test_a_moment_is_in_the_given_zone_unless_it_names_its_own(text):
    assert moments.read_moment(text, OSLO) == datetime(2027, 3, 6, 13, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2027-03-28 02:30", "no 02:30 on 28 March 2027"),
        ("2027-10-31 02:30", r"comes twice.*02:30\+0200 or 02:30\+0100"),
        ("2027-03-06 14:00 EST", "in CET, not EST"),
    ],
)
def test_a_time_that_the_zone_skips_or_repeats_is_refused(text, cause):
    with pytest.raises(BadRequest, match=cause):
        moments.read_moment(text, OSLO)


@pytest.mark.parametrize(("mark", "hour"), [("+0200", 0), ("+0100", 1), (" CEST", 0), (" CET", 1)])
def test_an_offset_or_the_zones_name_chooses_within_the_repeated_hour(mark, hour):
    assert moments.read_moment(f"2027-10-31 02:30{mark}", OSLO) == datetime(
        2027, 10, 31, hour, 30, tzinfo=UTC
    )


@pytest.mark.parametrize(
    ("text", "order", "day"),
    [
        ("3.6.2027", "mdy", date(2027, 3, 6)),
        ("27/03/20", "ymd", date(2027, 3, 20)),
        ("27/03/20", "dmy", date(2020, 3, 27)),
        ("12/07/98", "dmy", date(1998, 7, 12)),
        ("1930-07-13", "mdy", date(1930, 7, 13)),
        ("6 March 2027", "mdy", date(2027, 3, 6)),
    ],
)
def test_a_given_order_is_obeyed(text, order, day):
    assert moments.read_date(text, TODAY, order) == day


def test_a_date_that_does_not_fit_the_given_order_is_refused():
    with pytest.raises(BadRequest, match="not a date in the order mdy"):
        moments.read_date("13/03/2027", TODAY, "mdy")


def test_est_is_refused_while_its_region_has_summer_time():
    est = moments.read_zone("EST")
    assert moments.read_moment("2027-01-06 14:00", est) == datetime(2027, 1, 6, 19, tzinfo=UTC)
    with pytest.raises(BadRequest, match="America/New_York"):
        moments.read_moment("2027-06-06 14:00", est)


def test_a_span_is_counted_from_now():
    before = datetime.now(UTC)
    ago, ahead = moments.read_moment_or_span("7d", OSLO), moments.read_moment_or_span("90 min", OSLO, True)
    assert before <= ago + timedelta(days=7) <= ahead - timedelta(minutes=90) <= datetime.now(UTC)


def test_a_zone_is_taken_in_any_case_and_a_wrong_one_is_named():
    assert str(moments.read_zone("america/new york")) == "America/New_York"
    with pytest.raises(BadRequest, match="'Oslo' is not a time zone"):
        moments.read_zone("Oslo")
