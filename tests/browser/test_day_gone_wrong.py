"""An operator and a scorer put a court's day right."""

from datetime import datetime

from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.browser.console import answer, match_of, opened_row, press, row
from tests.browser.games import schedule
from tests.support.calls import get, make_token, send_to_court
from tests.support.samples import SAMPLE_2


def enter_day(server, *hours):
    teams = [("Otters", "Herons"), ("Lynxes", "Owls"), ("Foxes", "Wrens")]
    for match_id, pair, at in zip("abc", teams, hours, strict=False):
        schedule(server, *pair, sport="basketball", id=match_id, court="c1", hours=at)


def test_one_press_on_the_alert_moves_the_game_and_another_takes_it_off(server, visit):
    enter_day(server, -2, -0.1)
    send_to_court(server, "c1", *SAMPLE_2[:-1])
    page = visit(f"{server.url}/ops", **PHONE)
    alert = page.locator(".alert[data-state=open]")
    expect(alert).to_contain_text("took this game for Lynxes - Owls")
    expect(alert).to_contain_text("Move to ⁨Otters")

    press(alert, "Move to")

    expect(alert).to_have_count(0)
    assert send_to_court(server, "c1", SAMPLE_2[-1])[0]["match"] == "a"
    assert (match_of(server, "a")["score"], match_of(server, "b")["status"]) == ([25, 29], "scheduled")

    press(opened_row(page, "a"), "Move the game")
    answer(page, "Move")
    assert get(server, "/api/courts/c1")["match"]["teams"] == ["Team 1", "Team 2"]
    assert match_of(server, "a")["status"] == "scheduled"


def test_a_fixture_is_postponed_given_a_date_and_its_court_delayed(server, visit):
    enter_day(server, 0.5, 1.5)
    before = datetime.fromisoformat(match_of(server, "b")["scheduled_at"])
    page = visit(f"{server.url}/ops#row-a", timezone_id="America/Los_Angeles")
    press(row(page, "a"), "Postpone")
    expect(row(page, "a").get_by_role("button", name="Put back on")).to_be_visible()

    press(row(page, "a"), "Details")
    page.get_by_role("dialog").get_by_label("Only the date").check()
    page.get_by_role("dialog").get_by_label("Sport").select_option("football")
    answer(page, "Save", Time="2031-03-06", Periods=2, Minutes_each=25, Extra_period=10)
    match = match_of(server, "a")
    assert (match["scheduled_at"], match["date_only"], match["postponed"]) == (
        "2031-03-06T00:00:00Z",
        True,
        True,
    )
    assert (match["sport"], match["format"]["overtime"]) == ("football", 600)
    expect(row(page, "a")).to_contain_text("Mar 6")

    page.locator("#to-courts").click()
    press(page.locator("[data-court=c1]"), "Delay")
    answer(page, "Delay", Minutes=20)
    assert (datetime.fromisoformat(match_of(server, "b")["scheduled_at"]) - before).total_seconds() == 1200


def test_a_scorer_passes_over_a_fixture_to_the_one_that_is_being_played(serve, visit):
    server = serve(token="a-long-secret-token")
    enter_day(server, -1, 0.5, 30)
    secret = make_token(server, "anna", "scorer", court="c1")
    page = visit(f"{server.url}/courts/c1/score#token={secret}", **PHONE)
    expect(page.locator("[data-part=name1]")).to_have_text("Otters")

    page.get_by_text("Is another game being played?").tap()
    expect(page.locator("#fixtures button")).to_have_count(1)
    page.locator("#fixtures button").tap()
    page.get_by_role("button", name="+2 Lynxes").tap()

    expect(page.locator(".score")).to_have_text(["2", "0"])
    expect(page.locator("#saved")).to_have_text("All sent")
    assert (match_of(server, "b")["score"], match_of(server, "a")["status"]) == ([2, 0], "scheduled")
