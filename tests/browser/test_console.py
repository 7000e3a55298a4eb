"""The console's matches and what an operator does to them."""

import csv
import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from scorewire.match.inputs import Receive
from scorewire.match.recording import read_recording
from tests.browser.chromium import LAPTOP, PHONE
from tests.browser.console import (
    expect_order,
    expect_settled,
    fill,
    match_of,
    opened_row,
    press,
    problem,
    row,
)
from tests.browser.looks import expect_health, expect_score
from tests.support.calls import finish, get, ok, send, start
from tests.support.process import SCOREWIRE
from tests.support.samples import SAMPLE_1, SAMPLE_2


def test_rows_show_each_feeds_health_the_worst_first(server, visit):
    send(server, "bad", SAMPLE_1[0], SAMPLE_1[0], SAMPLE_1[0], "junk")
    send(server, "good", *SAMPLE_1)
    send(server, "fair", *SAMPLE_1[:9], "junk")
    visit(f"{server.url}/matches/bad")
    page = visit(f"{server.url}/ops")

    expect_order(page, "bad", "fair", "good")
    cells = {"score": "2–0", "faulty": "50%", "kinds": "2 duplicate, 1 malformed", "viewers": "1"}
    for part, text in (cells | {"idle": re.compile(r"^\d+ s$")}).items():
        expect(row(page, "bad").locator(f"[data-part={part}]")).to_have_text(text)


def test_one_fed_match_meets_no_control_that_it_has_no_use_for(server, visit):
    send(server, "final", *SAMPLE_1)
    page = visit(f"{server.url}/ops")

    expect(opened_row(page, "final").locator(".plays li")).to_have_count(len(SAMPLE_1))
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["Matches", "Report"])
    expect(page.get_by_role("searchbox")).to_have_count(0)
    unneeded = re.compile("Volunteer|Split|Acknowledge|clock|Confirm|Sign out")
    expect(page.get_by_role("button", name=unneeded)).to_have_count(0)

    start(server, "Spain", "Italy", court="north", status="scheduled")
    expect(page.get_by_role("link", name="Courts")).to_be_visible()


def test_silent_feed_goes_to_the_top_with_one_anomaly(serve, visit):
    server = serve("--silent-after", "0.5")
    send(server, "quiet", SAMPLE_1[0])
    start(server, "Sweden", "Norway", id="cup")
    page = visit(f"{server.url}/ops")

    expect(row(page, "quiet")).to_contain_text("Silent")
    expect_order(page, "quiet", "cup")
    expect(page).to_have_title(re.compile(r"^\(1 silent\)"))
    page.get_by_role("button", name=re.compile("^Silent quiet")).click()
    message = server.http.get("/api/anomalies").json()["anomalies"][0]["message"]
    expect(page.locator("[data-part=outcome]")).to_have_text(message)


def test_faulty_share_stays_red_when_its_feed_falls_silent(serve, visit):
    def colour(server, state):
        send(server, "bad", SAMPLE_1[0], "junk")
        bad = row(visit(f"{server.url}/ops"), "bad")
        expect(bad).to_contain_text(re.compile(f"{state}.*50%", re.DOTALL))
        return bad.locator(".faulty").evaluate("cell => getComputedStyle(cell).color")

    assert colour(serve("--silent-after", "0.1"), "Silent") == colour(serve(), "Basketball")


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_match_started_on_a_busy_night_is_confirmed_and_can_be_reached(server, visit, device):
    for number in range(30):
        send(server, f"m{number}", SAMPLE_1[0], "junk")
    page = visit(f"{server.url}/ops", **device)
    expect(row(page, "m0")).to_contain_text("50%")

    page.get_by_role("button", name="New match").click()
    page.get_by_label("Home").fill("Sweden")
    page.get_by_label("Away").fill("Norway")
    page.keyboard.press("Enter")
    started = page.get_by_role("link", name=re.compile("^Started .*Sweden.*Norway"))
    expect(started).to_be_in_viewport()
    [match] = get(server, "/api/board?sport=football")["matches"]
    expect(started).to_contain_text(match["id"])

    goal = page.get_by_role("button", name="+1 Sweden")
    expect(goal).to_be_attached()
    expect(goal).not_to_be_in_viewport()
    started.click()
    expect(goal).to_be_in_viewport()


def test_football_panel_gives_the_whole_id_and_offers_no_raw_items(server, visit):
    match_id = "x" * 64
    start(server, "Sweden", "Norway", id=match_id)
    panel = opened_row(visit(f"{server.url}/ops", **PHONE), match_id).locator(".editor")

    panel.get_by_text(match_id).scroll_into_view_if_needed()
    expect(panel.get_by_text(match_id)).to_be_in_viewport(ratio=0.99)
    expect(panel.locator("[download]:visible")).to_have_text(["Events CSV", "Events JSON", "Recording"])


def test_each_action_reaches_a_viewer(server, visit):
    viewer, page = visit(f"{server.url}/matches/cup"), visit(f"{server.url}/ops")

    page.get_by_role("button", name="New match").click()
    for label, text in {"Home": "Sweden", "Away": "Norwya", "Id": "cup"}.items():
        page.locator(".start").get_by_label(label).fill(text)
    page.keyboard.press("Enter")
    expect_score(viewer, "0–0")

    cup = opened_row(page, "cup")
    cup.get_by_label("Away").fill("Norway")
    cup.get_by_role("button", name="Rename").click()
    expect(viewer.locator("[data-part=name2]")).to_have_text("Norway")

    cup.get_by_role("spinbutton", name="Norway").fill("2")
    cup.get_by_label("Clock").fill("67")
    cup.get_by_role("button", name="Set score").click()
    expect_score(viewer, "0–2")
    expect(viewer.locator("#clock")).to_have_text("67′")

    cup.get_by_role("button", name="Finish").click()
    expect_health(viewer, "Final")
    cup.get_by_role("button", name="Reopen").click()
    expect_health(viewer, "Live")


def test_rows_keep_still_under_the_pointer_and_keep_what_is_typed(server, visit):
    for match_id in ("c", "b", "a"):
        send(server, match_id, SAMPLE_1[0])
    page = visit(f"{server.url}/ops")
    expect_order(page, "a", "b", "c")
    row(page, "b").hover()
    place = row(page, "b").bounding_box()

    finish(server, "a")
    send(server, "c", "junk")
    send(server, "d", SAMPLE_1[0])
    expect(row(page, "c")).to_contain_text("1 malformed")
    expect_order(page, "a", "b", "c", "d")
    assert row(page, "b").bounding_box() == place

    home = opened_row(page, "b").get_by_label("Home")
    home.fill("Half-typ")
    page.mouse.move(0, 0)
    send(server, "b", SAMPLE_1[1])
    expect(row(page, "b").locator(".score")).to_have_text("2–2")
    expect_order(page, "a", "b", "c", "d")
    expect(home).to_be_focused()

    page.get_by_role("button", name="Sort now").click()
    expect_order(page, "c", "d", "b")
    expect(home).to_have_value("Half-typ")


def test_old_finished_match_can_be_found_and_reopened(server, visit):
    for number in range(51):
        start(server, "Sweden", "Norway", id=f"m{number}")
        finish(server, f"m{number}")
    page = visit(f"{server.url}/ops")

    page.get_by_role("button", name="Finished").click()
    page.get_by_role("button", name="Show older").click()
    opened_row(page, "m0").get_by_role("button", name="Reopen").click()
    page.get_by_role("button", name="Live 1").click()

    expect_order(page, "m0")


def test_downloads_hold_the_events_and_items_that_clean_reads(server, visit):
    start(server, "=1+1", "Côte d'Ivoire", sport="basketball", id="final")
    send(server, "final", *SAMPLE_2)
    page = visit(f"{server.url}/ops")
    final = opened_row(page, "final")

    def download(name):
        with page.expect_download() as started:
            final.get_by_role("link", name=name).click()
        assert started.value.suggested_filename.startswith("final")
        return started.value.path()

    events = json.loads(download("Events JSON").read_text())["events"]
    rows = list(csv.DictReader(download("Events CSV").read_text("utf-8-sig").splitlines()))
    clean = subprocess.run([*SCOREWIRE, "clean", "--json", download("Raw items")], capture_output=True)

    assert len(events) == len(rows) == 27
    recorded = read_recording(download("Recording").read_bytes(), "the download")
    assert [line.input.text for line in recorded if isinstance(line.input, Receive)][:3] == SAMPLE_2[:3]
    assert {row["name"] for row in rows} == {"'=1+1", "Côte d'Ivoire"}
    assert json.loads(clean.stdout)["events"] == events


def test_no_row_with_buttons_moves_when_others_start_finish_and_delete_matches(server, visit):
    for match_id in ("old", "cup", "top"):
        start(server, f"{match_id} home", f"{match_id} away", id=match_id)
    for match_id in ("a", "b"):
        send(server, match_id, SAMPLE_1[0])
    page = visit(f"{server.url}/ops", **PHONE)
    expect_order(page, "b", "a", "top", "cup", "old")
    place = page.get_by_role("button", name="+1 cup home").bounding_box()

    start(server, "Spain", "Italy", id="new")
    send(server, "a", "junk")
    finish(server, "b")
    ok(server.http.delete("/api/matches/top"))
    expect(row(page, "top")).to_contain_text("Deleted")
    expect_order(page, "a", "b", "top", "cup", "old", "new")
    page.touchscreen.tap(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)

    expect_settled(row(page, "cup"), "1–0")
    assert page.get_by_role("button", name="+1 cup home").bounding_box() == place
    press(page, "Sort now")
    expect_order(page, "a", "new", "cup", "old")


def test_two_people_rename_different_teams_and_swap_the_names(server, visit):
    start(server, "Swedne", "Norwya", id="cup", short_names=["SWE", "NOR"])
    first, second = (opened_row(visit(f"{server.url}/ops"), "cup") for _ in range(2))
    fill(first, Home="Sweden")
    fill(second, Away="Norway")

    press(first, "Rename")
    press(second, "Rename")
    for panel in (first, second):
        expect(panel.locator(".who bdi")).to_have_text(["Sweden", "Norway"])

    first.get_by_role("button", name="Swap names").dblclick(delay=150)
    expect(second.get_by_label("Home")).to_have_value("Norway")
    expect_settled(first, "0–0")
    match = match_of(server, "cup")
    assert (match["teams"], match["short_names"]) == (["Norway", "Sweden"], ["NOR", "SWE"])


def test_refusals_are_in_plain_words_beside_their_form_and_go_with_it(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    page = visit(f"{server.url}/ops")
    form = page.locator(".start")

    press(page, "New match")
    fill(form, Home="sweden", Away="Spain", Id="my match")
    page.keyboard.press("Enter")
    expect(problem(form)).to_contain_text("no spaces. Try my-match.")
    fill(form, Id="my-match")
    page.keyboard.press("Enter")
    expect(problem(form)).to_contain_text("already playing Norway")
    expect(form.get_by_label("Away")).to_have_value("Spain")
    press(page, "New match")
    expect(problem(page)).to_have_count(0)

    cup = opened_row(page, "cup")
    fill(cup, Clock="late")
    page.keyboard.press("Enter")
    expect(problem(cup)).to_contain_text("Give the clock as minutes")
    cup.get_by_role("spinbutton", name="Sweden").fill("1000")
    page.keyboard.press("Enter")
    expect(problem(cup)).to_have_text("A score is a whole number from 0 to 999.")
    expect(problem(cup)).to_be_in_viewport()

    press(cup, "Manage")
    press(cup, "Manage")
    expect(cup.get_by_role("spinbutton", name="Sweden")).to_have_value("0")
    expect(problem(page)).to_have_count(0)


def test_finished_tab_stays_current_and_keeps_the_anomaly_counts(server, visit):
    for match_id in ("a", "b", "c"):
        send(server, match_id, SAMPLE_1[0], "junk")
    finish(server, "a")
    finish(server, "b")
    page = visit(f"{server.url}/ops")
    press(page, "Finished")
    expect_order(page, "b", "a")

    finish(server, "c")
    ok(server.http.post("/api/matches/a/reopen"))
    ok(server.http.put("/api/matches/b/score?amend=true", json={"score": [2, 3]}))

    expect_order(page, "c", "b")
    expect(page.locator("[data-match] .score")).to_have_text(["2–0", "2–3"])
    expect(page.locator("[data-match] .kinds")).to_have_text(["1 malformed"] * 2)


def test_find_takes_a_name_without_its_accents_an_id_or_a_court(server, visit):
    start(server, "Côte d'Ivoire", "Norway", id="one")
    start(server, "Spain", "Italy", id="two", court="north")
    for number in range(4):
        start(server, "Chile", "Peru", id=f"later-{number}", status="scheduled")
    page = visit(f"{server.url}/ops")

    for text, ids in {"COTE nor": ["one"], "north": ["two"], "one": ["one"], "": ["two", "one"]}.items():
        page.get_by_role("searchbox").fill(text)
        expect_order(page, *ids)
