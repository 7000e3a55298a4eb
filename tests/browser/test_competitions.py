"""The pages of a competition and of a team, and the board's days and search."""

import re
import time
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.browser.console import answer, match_of, press, problem, row
from tests.browser.looks import broken_words, cut_names, grave_findings, witnessed
from tests.browser.test_board import AT_NOON, home_teams
from tests.browser.test_every_page import MARKUP
from tests.support.calls import call, finish, get, ok, schedule, set_score, start


def enter(server, match_id, home, away, days=0, **more):
    at = (datetime.now(UTC) + timedelta(days=days)).isoformat()
    schedule(server, match_id, home, away, "football", scheduled_at=at, **more)


def play(server, match_id, *score):
    set_score(server, match_id, score)
    finish(server, match_id)


def small_cup(server, first="Japan", second="Senegal"):
    enter(server, "a", first, second, competition="cup", group="Group A")
    enter(server, "b", "Peru", "Chile", -1, competition="cup", group="Group B")
    enter(server, "final", "Winner Group A", "Winner Group B", 1, competition="cup", round="Final", court="2")
    ok(call(server, "PATCH", "/api/competitions/cup", {"name": "Spring Cup"}))


def names(page, within):
    return page.locator(f"{within} .name")


def test_a_parent_follows_a_goal_from_the_board_to_the_table_the_final_and_the_team(server, visit):
    small_cup(server)
    play(server, "b", 0, 1)
    page = visit(server.url, timezone_id=AT_NOON, **PHONE)
    page.get_by_role("link", name="Spring Cup").click()
    expect(names(page, "#table-list")).to_have_text(["Japan", "Senegal", "Chile", "Peru"])
    expect(page.locator("#days h2")).to_have_text(["Today 1", "Tomorrow 1", "Yesterday 1"])

    set_score(server, "a", [0, 1])
    expect(names(page, "#table-list")).to_have_text(["Senegal", "Japan", "Chile", "Peru"])
    expect(page.get_by_text("As it stands").first).to_be_visible()
    expect(names(page, "#rounds")).to_have_text(["Winner Group A", "Chile"])
    expect(page.get_by_role("link", name="Winner Group A", exact=True)).to_have_count(0)
    play(server, "a", 1, 1)
    expect(page.locator(".notes").first).to_contain_text("are level on every tie-break")
    ok(call(server, "PATCH", "/api/competitions/cup", {"order": {"A": ["Senegal", "Japan"]}}))
    expect(page.locator(".notes").first).to_contain_text("by the organisers’ decision")

    page.locator("#rounds").get_by_role("link", name="Senegal", exact=True).click()
    expect(page.locator("#next .state")).to_contain_text("Final · Court 2 · Tomorrow, ")
    expect(page.locator("#standing")).to_have_text("1st in Group A")
    expect(page.locator("#finished .score")).to_have_text(["1", "1"])
    assert "Senegal v Chile" in server.http.get(page.get_by_text("iCal address").get_attribute("href")).text

    page.locator("#finished .state").click()
    expect(page.locator(".caption")).to_contain_text(re.compile(r"20\d\d"))
    expect(page.get_by_role("link", name="Spring Cup · Group A")).to_be_visible()
    page.get_by_role("link", name="Japan").click()
    expect(page.locator(".own .position")).to_have_text("2")


@pytest.mark.parametrize("path", ["/competitions/cup", "/teams/senegal"])
def test_the_table_and_the_place_wait_for_the_delay_through_a_reload(server, visit, path):
    small_cup(server)
    page = visit("about:blank")
    sent = time.time()
    play(server, "a", 0, 7)
    page.goto(f"{server.url}{path}?delay=3")

    expect(page.locator(".goals").nth(1)).to_have_text("7–0")
    expect(page.locator(".card", has_text="Winner Group B").first).to_contain_text("Senegal")
    news = re.compile("7–0|Senegal 7|Senegal ?Winner Group B")
    assert min(when for when, text in witnessed(page, "texts") if news.search(text)) >= sent + 2.99
    expect(page.get_by_role("link", name="Japan", exact=True).first).to_have_attribute(
        "href", "/teams/Japan?delay=3"
    )


def test_the_board_shows_any_day_and_finds_a_team_and_back_returns_to_both(server, visit):
    enter(server, "old", "Malmö FF", "Peru", -1)
    enter(server, "far", "Mali", "Malmö FF", 40)
    for number in range(14):
        enter(server, f"soon{number}", f"Home {number}", "Away", 1)
    play(server, "old", 2, 1)
    page = visit(server.url, timezone_id=AT_NOON, **PHONE)
    expect(page.locator("#later .card")).to_have_count(12)
    page.get_by_role("button", name="Show more").click()
    page.get_by_role("link", name="Mali", exact=True).click()
    expect(page.locator("h1")).to_have_text("Mali")
    page.go_back()
    expect(page.get_by_role("link", name="Mali", exact=True)).to_be_in_viewport()

    page.get_by_role("button", name="The day before").dblclick()
    expect(page.get_by_text("There is no match on this day.")).to_be_visible()
    page.get_by_role("button", name="The day after").click()
    expect(page.locator("#day-name")).to_have_text("Yesterday")
    expect(home_teams(page, "sections")).to_have_text(["Malmö FF"])

    page.get_by_role("searchbox").fill("malmo")
    expect(home_teams(page, "sections")).to_have_text(["Mali", "Malmö FF"])
    page.locator("#links").get_by_role("link", name="Malmö FF").click()
    expect(home_teams(page, "next")).to_have_text(["Mali"])
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("malmo")
    page.get_by_role("searchbox").fill("")
    expect(page.locator("#day-name")).to_have_text("Yesterday")


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_fixture_with_only_a_date_is_on_that_date_in_every_zone(server, visit, zone):
    for day in (5, 6, 7):
        at = f"2031-03-0{day}T00:00:00Z"
        schedule(server, f"d{day}", f"Day {day}", "Away", scheduled_at=at, date_only=True)
    page = visit(f"{server.url}/?day=2031-03-06", timezone_id=zone)
    expect(home_teams(page, "sections")).to_have_text(["Day 6"])
    expect(page.get_by_label("Day", exact=True)).to_have_value("2031-03-06")


def test_the_overlay_of_a_deleted_match_says_so(server, visit):
    start(server, "Peru", "Chile", id="m")
    ok(call(server, "DELETE", "m"))
    expect(visit(f"{server.url}/matches/m/overlay").locator("#health")).to_have_text("Removed")


@pytest.mark.parametrize(("scheme", "width"), [("light", 320), ("dark", 1366)])
def test_long_and_odd_names_fit_and_stay_text_and_axe_finds_nothing_serious(server, visit, scheme, width):
    team = "Borussia Mönchengladbach U12/A?"
    small_cup(server, team, MARKUP)
    play(server, "b", 1, 1)
    set_score(server, "a", [1, 0])
    page = visit("about:blank", color_scheme=scheme, viewport={"width": width, "height": 700})
    for path in ("/competitions/cup", f"/teams/{quote(team, safe='')}"):
        page.goto(server.url + path)
        expect(names(page, "#table-list").first).to_have_text(team)
        expect(page.locator("main :is(img, script)")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert cut_names(page) + broken_words(page) + grave_findings(page) == []


def test_the_console_asks_about_level_teams_and_has_the_settings(server, visit):
    page = visit(f"{server.url}/ops", **PHONE)
    expect(page.locator("#health")).to_have_text("Live")
    expect(page.get_by_role("link", name="Competitions")).to_have_count(0)
    small_cup(server)
    play(server, "a", 1, 1)

    press(page, "Put in order")
    expect(page).to_have_title(re.compile("1 question"))
    press(page.get_by_role("dialog"), "Save")
    expect(problem(page.get_by_role("dialog"))).to_have_text("Give each team a place of its own.")
    page.get_by_label("Highest").select_option("Senegal")
    answer(page, "Save the order")
    expect(page.locator("#questions")).to_be_hidden()
    assert match_of(server, "final")["teams"][0] == "Senegal"

    page.get_by_role("link", name="Competitions").click()
    press(page, "Settings")
    ok(call(server, "PATCH", "/api/competitions/cup", {"name": "Another person’s name"}))
    page.get_by_label("Take back").check()
    page.get_by_label("Level teams go by").select_option("wins")
    answer(page, "Save", Points_for_a_win=2)
    cup = get(server, "/api/competitions/cup")
    assert (cup["name"], cup["points"], cup["tiebreaks"][0]) == ("Another person’s name", [2, 1, 0], "wins")
    expect(page.locator("#questions")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    page.goto(f"{server.url}/ops#row-b")
    press(row(page, "b"), "Details")
    answer(page, "Save", Group="Group A", Number=7)
    assert (match_of(server, "b")["group"], match_of(server, "b")["number"]) == ("Group A", 7)
