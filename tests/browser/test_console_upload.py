"""An organiser enters a fixture list in the console, on a phone."""

from datetime import date, time

from playwright.sync_api import expect

from tests.browser.console import press, problem, row
from tests.browser.test_console_looks import MARKUP, SMALL_PHONE, check
from tests.support.calls import get, ok
from tests.support.lists import workbook

HEADINGS = ["Date", "Time", "Group", "Home", "Away", "Result"]


def choose(dialog, name, data):
    dialog.get_by_label("File", exact=True).set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": data}
    )


def fixtures(server):
    return {match["id"]: match for match in get(server, "/api/matches", status="scheduled")["matches"]}


def test_a_list_is_shown_and_then_entered_and_a_bad_one_is_not(server, visit):
    page = visit(f"{server.url}/ops", timezone_id="America/Los_Angeles", locale="en-GB", **SMALL_PHONE)
    press(page, "Upload list")
    dialog = page.get_by_role("dialog")
    enter = dialog.get_by_role("button", name="Enter")

    choose(dialog, "bad.csv", b"date,home,away\n2027-03-06,A,B\n06/03/2027,C,D\n")
    expect(problem(dialog)).to_contain_text("bad.csv, line 2: Nothing says which sport this is. Give “Sport”")
    expect(problem(dialog)).to_contain_text("line 3: The date '06/03/2027' is ambiguous")
    expect(dialog.get_by_label("Order of dates")).to_be_visible()
    expect(enter).to_be_disabled()

    dialog.get_by_label("Sport").select_option("football")
    dialog.get_by_label("Competition").fill("cup")
    rows = [
        [date(2020, 3, 6), time(10), "A", "Otters", MARKUP, "2-1"],
        [date(2027, 3, 6), time(14), "A", "Otters", "Owls"],
        [date(2027, 3, 6), time(14), "A", "Otters", "W" * 100],
        [date(2027, 3, 7), "TBD", "", "1A", "2A"],
        [date(2027, 3, 7), "", "A", "Owls", "BYE"],
    ]
    dialog.get_by_label("Competition").blur()
    choose(dialog, "cup.xlsx", workbook(Cup=[HEADINGS, *rows]))
    expect(dialog.get_by_role("status")).to_contain_text("4 new, 1 skipped")
    expect(dialog.get_by_label("Warnings")).to_contain_text("Row 4 of Cup clashes with row 3")
    expect(dialog.get_by_role("listitem").last).to_contain_text("Runner-up Group A\u2069 · Sun, 7 Mar 2027")
    check(page)
    assert fixtures(server) == {}

    # Somebody else enters one of them first, so what was shown is no longer what would be done.
    fixture = {"sport": "football", "teams": ["Otters", "Owls"], "status": "scheduled", "id": "theirs"}
    ok(server.http.post("/api/matches", json=fixture))
    enter.click()
    expect(problem(dialog)).to_contain_text("nothing was entered")
    expect(dialog.get_by_role("status")).to_contain_text("3 new, 1 changed")
    assert list(fixtures(server)) == ["theirs"]

    enter.dblclick()
    expect(page.get_by_role("dialog", name="The list is entered")).to_contain_text("3 new, 1 changed")
    press(page, "Close")
    expect(row(page, "theirs")).to_be_visible()
    assert len(entered := fixtures(server)) == 3
    assert (entered["theirs"]["scheduled_at"], entered["theirs"]["competition"]) == (
        "2027-03-06T22:00:00Z",
        "cup",
    )


def test_a_listed_result_shows_its_own_day_and_no_invented_play(server, visit):
    ok(
        server.http.post(
            "/api/fixtures?sport=basketball", content="date,home,away,score\n2020-03-06,A,B,60-29"
        )
    )
    page = visit(f"{server.url}/matches/a-b", timezone_id="America/Los_Angeles", locale="en-GB")
    expect(page.locator("main")).to_contain_text("6 March 2020")
    expect(page.locator("#story")).to_be_hidden()
