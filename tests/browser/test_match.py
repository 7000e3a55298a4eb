import re

from playwright.sync_api import expect

from tests.browser.games import QUARTERS, command, item
from tests.browser.looks import expect_health, expect_score, witnessed
from tests.support.calls import finish, ok, send, set_score, start
from tests.support.samples import SAMPLE_1, SAMPLE_2


def test_page_opened_before_the_match_reaches_25_29_without_a_reload(server, visit):
    page = visit(f"{server.url}/matches/final")
    expect(page.get_by_role("heading", name="This match has not started")).to_be_visible()
    page.evaluate("window.firstLoad = true")

    for text in SAMPLE_2:
        send(server, "final", text)

    expect_score(page, "25–29")
    assert page.evaluate("window.firstLoad")
    assert "25–29" in page.title()
    expect(page.locator("#clock")).to_have_text("9:39")
    assert not any("232" in text for _, text in witnessed(page, "texts"))
    page.get_by_role("button", name="Show all 27").click()
    events = server.http.get("/api/matches/final/events").json()["events"]
    expect(page.locator("#plays .after")).to_have_text(["{}–{}".format(*e["score"]) for e in events[::-1]])
    expect(page.locator("#plays .mark:not(:empty)")).to_have_text(["repaired", "inferred"])


def test_awarded_score_shows_no_play_period_or_lead(server, visit):
    start(server, "Otters", "Herons", "basketball", id="final", format=QUARTERS)
    send(server, "final", *SAMPLE_1[:24])
    page = visit(f"{server.url}/matches/final")
    expect(page.locator("#periods")).to_be_visible()

    command(server, "final", "finish", ending="forfeit", score=[0, 20])

    expect_score(page, "0–20")
    for part in ("#periods", "#story"):
        expect(page.locator(part)).to_be_hidden()


def test_play_with_no_time_leaves_the_chart_its_quarters(server, visit):
    start(server, "Otters", "Herons", "basketball", id="final", format=QUARTERS)
    send(server, "final", item(30, 1, 2, 2, 0), item(400, 2, 3, 2, 3), item(700, 2, 2, 2, 5))
    finish(server, "final")
    ok(server.http.post("/api/matches/final/events?amend=true", json={"team": 1}))

    page = visit(f"{server.url}/matches/final")

    expect(page.locator(".axis span")).to_have_text(["Q1", "Q2"])
    expect(page.locator("#periods tr").last.locator("td")).to_have_text(["3", "2", "0", "0"])


def test_late_item_takes_the_place_of_the_inferred_play_in_the_list(server, visit):
    send(server, "final", *SAMPLE_2[:11])
    page = visit(f"{server.url}/matches/final")
    latest, second = page.locator("#plays li").nth(0), page.locator("#plays li").nth(1)
    expect(second).to_have_text(re.compile(r"≈\d:\d\d\s+\+1\s+Team 1 1 point inferred\s+8–11"))
    latest.evaluate("row => (row.untouched = true)")

    send(server, "final", SAMPLE_2[11])

    expect(second).to_have_text(re.compile(r"^\s*2:48\s+\+1\s+Team 1 Free throw\s+8–11"))
    assert latest.evaluate("row => row.untouched")


def test_chart_draws_each_lead_on_its_teams_side(server, visit):
    send(server, "final", *SAMPLE_1[:3])  # 2-0, 2-2, 2-5
    page = visit(f"{server.url}/matches/final")

    expect(page.get_by_role("img", name="Team 2 by 3")).to_be_visible()
    expect(page.locator(".figures dd")).to_have_text(["2", "1", "3"])
    heights = re.findall(r"V(-?[\d.]+)", page.locator("[data-part=line1]").get_attribute("d"))
    assert [float(height) for height in heights] == [-20, 0, 30]


def test_points_from_a_missed_stretch_are_not_called_a_basket(server, visit):
    send(server, "final", SAMPLE_1[-1])
    page = visit(f"{server.url}/matches/final")

    expect(page.locator("#plays li", has_text="29 points inferred")).to_be_visible()


def test_only_scores_that_are_known_to_have_stood_are_shown(server, visit):
    send(server, "joined", item(1343, 1, 2, 50, 48))
    set_score(server, start(server, "Otters", "Herons", "basketball", id="set")["id"], [118, 121])
    set_score(server, start(server, "Sweden", "Norway", id="level")["id"], [1, 1])
    page = visit("about:blank")

    for match_id, figures, scores in [
        ("joined", ["2", "0", "0"], ["50–48", "48–48", ""]),
        ("set", ["0", "0", "3"], ["118–121", ""]),
        ("level", ["0", "0", "0"], ["1–1", ""]),
    ]:
        page.goto(f"{server.url}/matches/{match_id}")
        expect(page.locator(".figures dd")).to_have_text(figures)
        expect(page.locator("#plays .after")).to_have_text(scores)
        expect(page.locator(".gaps")).to_be_visible()


def test_match_may_have_the_id_matches(server, visit):
    send(server, "matches", SAMPLE_1[0])

    expect_score(visit(f"{server.url}/matches/matches/overlay"), "2–0")


def test_mistyped_address_gets_a_page_that_leads_to_the_board(server, visit):
    page = visit("about:blank")
    for path in ("/matches/cup final", "/match/x", "/a/<b>/c%2Fd/", "/courts/no way/overlay"):
        page.goto(server.url + path)
        page.get_by_role("link", name="See all matches").click()
        expect(page).to_have_url(f"{server.url}/")


def test_goal_shows_a_minute_only_if_it_was_given_one(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    set_score(server, "cup", [1, 0])
    page = visit(f"{server.url}/matches/cup")
    expect(page.locator("#plays li")).to_have_text([re.compile(r"^\s*\+1\s+Sweden Goal\s+1–0")])
    expect(page.locator("#clock")).to_be_hidden()

    set_score(server, "cup", [1, 1], elapsed=67 * 60)
    expect(page.locator("#clock")).to_have_text("67′")
    set_score(server, "cup", [2, 1])
    expect(page.locator("#plays .clock")).to_have_text(["", "67′", ""])
    for path in ("/", "/matches/cup/overlay"):
        expect(visit(server.url + path).locator(".state")).to_have_text("Live")

    finish(server, "cup")
    expect_health(page, "Final")


def test_overlay_is_a_live_score_on_a_transparent_ground(server, visit):
    page = visit(f"{server.url}/matches/final/overlay", color_scheme="dark")
    expect_health(page, "Not started")

    send(server, "final", *SAMPLE_1[:3])

    expect_score(page, "2–5")
    expect(page.locator("#bug")).to_contain_text("0:59")
    for ground in ("html", "body"):
        expect(page.locator(ground)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        expect(page.locator(ground)).to_have_css("color-scheme", "normal")
