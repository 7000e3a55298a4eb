"""The console's matches and what an operator does to them."""

import csv
import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import LAPTOP, PHONE
from tests.browser.looks import expect_health, expect_score
from tests.support.calls import finish, get, send, set_score, start
from tests.support.process import SCOREWIRE
from tests.support.samples import SAMPLE_1, SAMPLE_2


def row(page, match_id):
    return page.locator(f"[data-match={match_id}]")


def opened_row(page, match_id):
    row(page, match_id).get_by_role("button", name="Manage").click()
    return row(page, match_id)


def expect_order(page, *ids):
    expect(page.locator("[data-match] .feed [data-part=id]")).to_have_text(ids)


def test_rows_show_each_feeds_health_the_worst_first(server, visit):
    send(server, "bad", SAMPLE_1[0], SAMPLE_1[0], SAMPLE_1[0], "junk")
    send(server, "good", *SAMPLE_1)
    send(server, "fair", *SAMPLE_1[:9], "junk")
    visit(f"{server.url}/matches/bad")
    page = visit(f"{server.url}/ops")

    expect_order(page, "bad", "fair", "good")
    cells = {"score": "2–0", "faulty": "75%", "kinds": "2 duplicate, 1 malformed", "viewers": "1"}
    for part, text in (cells | {"idle": re.compile(r"^\d+ s$")}).items():
        expect(row(page, "bad").locator(f"[data-part={part}]")).to_have_text(text)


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

    expect(panel.get_by_text(match_id)).to_be_in_viewport(ratio=0.99)
    expect(panel.get_by_role("link")).to_have_text(["Events CSV", "Events JSON"])


def test_each_action_reaches_a_viewer(server, visit):
    viewer, page = visit(f"{server.url}/matches/cup"), visit(f"{server.url}/ops")

    page.get_by_role("button", name="New match").click()
    for label, text in {"Home": "Sweden", "Away": "Norwya", "Id": "cup"}.items():
        page.get_by_label(label).fill(text)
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


def test_goals_are_tapped_in_on_a_phone_always_with_if_seq(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    page = visit(f"{server.url}/ops", **PHONE)
    bodies = []
    page.on("request", lambda request: request.method == "PUT" and bodies.append(request.post_data_json))

    for name, score in [("+1 Sweden", "1–0"), ("+1 Norway", "1–1"), ("−1 Sweden", "0–1")]:
        button = page.get_by_role("button", name=name)
        button.tap()
        expect(row(page, "cup").locator(".score")).to_have_text(score)
        assert min(button.bounding_box()[side] for side in ("width", "height")) >= 44

    assert [body["if_seq"] for body in bodies] == [1, 2, 3]
    assert get(server, "/api/matches/cup")["score"] == [0, 1]


def test_score_typed_before_anothers_goal_is_refused_inline_and_kept(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    cup = opened_row(visit(f"{server.url}/ops"), "cup")
    cup.get_by_role("spinbutton", name="Sweden").fill("3333")
    set_score(server, "cup", [0, 1])
    expect(cup.locator(".score")).to_have_text("0–1")
    # A refusal for another cause must not count as having been told of the goal.
    cup.get_by_role("button", name="Set score").click()
    expect(cup.get_by_role("alert")).to_contain_text("999")
    cup.get_by_role("spinbutton", name="Sweden").fill("3")

    cup.get_by_role("button", name="Set score").click()
    expect(cup.get_by_role("alert")).to_contain_text("stands at 0–1")
    assert get(server, "/api/matches/cup")["score"] == [0, 1]

    cup.get_by_role("spinbutton", name="Norway").fill("1")
    cup.get_by_role("button", name="Set score").click()
    expect(cup.locator(".score")).to_have_text("3–1")
    expect(cup.get_by_role("alert")).to_be_empty()


def test_refusals_and_a_missing_server_show_inline(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    page = visit(f"{server.url}/ops")

    page.get_by_role("button", name="New match").click()
    page.get_by_label("Home").fill("sweden")
    page.get_by_label("Away").fill("Spain")
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("already playing Norway")
    expect(page.get_by_label("Away")).to_have_value("Spain")

    cup = opened_row(page, "cup")
    cup.get_by_label("Clock").fill("late")
    page.keyboard.press("Enter")
    expect(cup.get_by_role("alert")).to_contain_text("Give the clock as minutes")

    server.stop()
    cup.get_by_role("button", name="+1 Sweden").click()
    expect(cup.get_by_role("alert")).to_contain_text("The server did not answer")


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
    assert {row["name"] for row in rows} == {"'=1+1", "Côte d'Ivoire"}
    assert json.loads(clean.stdout)["events"] == events


def test_sign_in_keeps_the_token_out_of_urls_and_scripts(serve, visit):
    server = serve(token="a-long-secret-token")
    send(server, "final", SAMPLE_1[0], "junk")
    urls = []

    def note_urls(page):
        page.on("request", lambda request: urls.append(request.url))
        page.on("websocket", lambda socket: urls.append(socket.url))

    page = visit(f"{server.url}/ops", prepare=note_urls)

    def sign_in(token):
        page.get_by_label("token").fill(token)
        page.keyboard.press("Enter")

    sign_in("a guess")
    expect(page.locator("#sign-in-problem")).to_contain_text("not the server's token")
    sign_in(f" {server.token} ")
    expect(page.locator(".anomaly")).to_contain_text("junk")
    page.reload()
    expect_health(page, "Live")
    assert page.evaluate("[document.cookie, localStorage.length, sessionStorage.length]") == ["", 0, 0]

    page.context.clear_cookies()  # As when the session expires.
    sign_in(server.token)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("token")).to_be_visible()
    assert page.request.get(f"{server.url}/api/feeds").status == 401
    assert not any(server.token in url for url in urls)
