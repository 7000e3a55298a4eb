"""The console's +1 and −1, on a line that delays and drops."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.browser.console import (
    TOKEN,
    add_play,
    expect_settled,
    fill,
    match_of,
    opened_row,
    press,
    problem,
    row,
    sign_in,
)
from tests.browser.looks import expect_health
from tests.browser.relay import Relay
from tests.support.calls import events, finish, make_token, ok, set_score, start


@pytest.fixture
def relay(server):
    start(server, "Sweden", "Norway", id="cup")
    with Relay(server.port) as relay:
        yield relay


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name).tap()


def scorers(server):
    return [event["team"] for event in events(server, "cup")]


def test_quick_taps_on_a_slow_line_that_loses_answers_each_count_once_in_order(server, relay, visit):
    page = visit(f"{relay.url}/ops", **PHONE)
    expect_health(page, "Live")
    relay.round_trip, relay.answers_to_lose = 0.3, 4

    tap(page, *["+1 Sweden"] * 5, "+1 Norway", "−1 Sweden", "+1 Sweden")

    expect_settled(row(page, "cup"), "5–1")
    assert (scorers(server), relay.answers_to_lose) == ([1, 1, 1, 1, 2, 1], 0)
    for button in row(page, "cup").locator("[data-step]").all():
        assert min(button.bounding_box()[side] for side in ("width", "height")) >= 44


def test_pending_tap_is_not_shown_twice_when_its_update_overtakes_its_answer(server, relay, visit):
    page = visit(f"{relay.url}/ops", **PHONE)
    relay.answering.clear()

    with page.expect_request("**/events"):
        tap(page, "+1 Sweden")
    expect(visit(f"{server.url}/matches/cup").locator("#score")).to_have_text("1–0")
    # The board's stream is in order, so the page has had the goal once it shows this match.
    start(server, "Spain", "Italy", id="later")
    expect(row(page, "later")).to_be_visible()

    assert row(page, "cup").locator(".standing > *").all_text_contents() == ["1–0", "1 pending"]
    relay.answering.set()
    expect_settled(row(page, "cup"), "1–0")


def test_taps_made_offline_outlive_their_tab_and_two_tabs_do_not_double_them(server, relay, visit):
    page = visit(f"{relay.url}/ops", **PHONE)
    expect_health(page, "Live")
    relay.go_down()
    tap(page, "+1 Sweden", "+1 Norway", "+1 Sweden")
    expect(page.locator("#tray-notice")).to_contain_text("3 waiting because the server does not answer")
    expect(row(page, "cup").locator(".score")).to_have_text("2–1")
    page.goto("about:blank")

    relay.come_back()
    relay.answering.clear()
    tabs = [page, page.context.new_page()]
    for tab in tabs:
        with tab.expect_request("**/events"):
            tab.goto(f"{relay.url}/ops")
    relay.answering.set()

    for tab in tabs:
        expect_settled(row(tab, "cup"), "2–1")
    assert scorers(server) == [1, 2, 1]


def test_finish_waits_for_the_goals_that_were_tapped_before_it(server, relay, visit):
    page = visit(f"{relay.url}/ops", **PHONE)
    cup = opened_row(page, "cup")
    relay.answering.clear()

    tap(page, "+1 Sweden", "+1 Sweden", "Finish the match")
    relay.answering.set()

    expect(cup.locator("[data-part=state]")).to_have_text("Finished")
    assert match_of(server, "cup")["score"] == [2, 0]


def test_refused_tap_stays_across_a_reload_until_it_is_sent_again_or_discarded(server, relay, visit):
    page = visit(f"{relay.url}/ops", **PHONE)
    expect_health(page, "Live")
    relay.go_down()
    tap(page, "+1 Sweden", "+1 Norway")
    finish(server, "cup")
    relay.come_back()
    expect(page.locator("#tray")).to_contain_text("2 refused")

    page.reload()
    page.locator("#tray summary").tap()
    taps = page.locator("#tray li")
    expect(taps).to_contain_text(["The match has been finished."] * 2)
    expect(taps.first).to_be_in_viewport()
    ok(server.http.post("/api/matches/cup/reopen"))
    press(taps.last, "Send again")
    expect(taps).to_have_count(1)
    press(taps, "Discard")
    expect_settled(row(page, "cup"), "0–1")
    press(taps, "Restore")
    expect(page.locator("#tray summary")).to_have_text("1 refused")
    press(taps, "Discard")

    expect_settled(row(page, "cup"), "0–1")
    expect(page.locator("#tray-notice")).to_be_empty()


def test_taps_that_wait_put_no_button_under_a_thumb_and_hide_no_notice(serve, visit):
    server = serve(token=TOKEN)
    for number in range(5):
        start(server, f"Home {number}", f"Away {number}", id=f"m{number}")
    with Relay(server.port) as relay:
        page = sign_in(visit(f"{relay.url}/ops", **PHONE), TOKEN)
        expect(page.locator("[data-match]")).to_have_count(5)
        buttons = page.locator("[data-step='1'][data-side='0']")
        places = [button.bounding_box() for button in buttons.all()]

    for place in [places[3], places[3], places[2]]:
        page.touchscreen.tap(place["x"] + 9, place["y"] + 9)
        expect(page.locator("#tray summary")).to_be_visible()

    expect(page.locator("#tray summary")).to_have_text("3 waiting")
    expect_health(page, "Connection lost")
    assert [button.bounding_box() for button in buttons.all()] == places
    upper, lower = (page.locator(name).bounding_box() for name in ("#tray-notice", "#notice"))
    assert upper["y"] + upper["height"] <= lower["y"]


def test_minus_for_a_goal_that_somebody_else_took_back_takes_no_other(server, relay, visit):
    for _ in range(2):
        add_play(server, "cup", 1)
    page = visit(f"{relay.url}/ops", **PHONE)
    expect_settled(row(page, "cup"), "2–0")
    relay.go_down()

    tap(page, "−1 Sweden")
    ok(server.http.post("/api/matches/cup/undo"))
    relay.come_back()

    expect(page.locator("#tray-notice")).to_contain_text("Somebody else changed the match first")
    assert match_of(server, "cup")["score"] == [1, 0]


def test_strike_of_a_revoked_operator_is_not_sent_in_the_next_ones_name(serve, visit):
    server = serve(token=TOKEN)
    start(server, "Sweden", "Norway", id="cup")
    add_play(server, "cup", 1)
    page = sign_in(visit(f"{server.url}/ops"), make_token(server, "anna", "operator"))
    press(opened_row(page, "cup"), "Strike")
    page.route("**/events/*", lambda route: route.abort())
    press(page.get_by_role("dialog"), "Strike")
    ok(server.http.delete("/api/tokens/anna"))
    expect(page.locator("#sign-in")).to_be_visible()
    page.unroute("**/events/*")

    sign_in(page, make_token(server, "ben", "operator"))

    expect(page.locator("#tray-notice")).to_contain_text("anna")
    assert scorers(server) == [1]


def test_two_peoples_taps_all_count(server, relay, visit):
    pages = [visit(f"{relay.url}/ops", **PHONE) for _ in range(2)]
    for page in pages:
        expect_health(page, "Live")
    relay.round_trip = 0.3

    for _ in range(3):
        tap(pages[0], "+1 Sweden")
        tap(pages[1], "+1 Norway")

    for page in pages:
        expect_settled(row(page, "cup"), "3–3")


def test_minus_takes_one_goal_of_that_team_and_says_when_there_is_none(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    set_score(server, "cup", [3, 0])
    add_play(server, "cup", 2)
    page = visit(f"{server.url}/ops", **PHONE)

    tap(page, "−1 Sweden", "−1 Norway", "−1 Norway")

    expect(page.locator("#tray-notice")).to_contain_text("no goal to take back")
    assert match_of(server, "cup")["score"] == [2, 0]


def test_lapsed_session_loses_neither_a_tap_nor_what_was_typed(serve, visit):
    server = serve(token=TOKEN)
    start(server, "Sweden", "Norway", id="cup")
    with Relay(server.port) as relay:
        page = sign_in(visit(f"{relay.url}/ops", **PHONE), TOKEN)
        cup = opened_row(page, "cup")
        fill(cup, Away="Norge")
        relay.go_down()
        tap(page, "+1 Sweden", "Add…")
        fill(page.get_by_role("dialog"), Note="From the referee")
        page.context.clear_cookies()
        relay.come_back()

        expect(page.locator("#sign-in")).to_contain_text("Your session has ended")
        expect(page.locator("#tray-notice")).to_contain_text("1 waiting until you are signed in")
        sign_in(page, TOKEN)

        expect_settled(cup, "1–0")
        expect(cup.get_by_label("Away")).to_have_value("Norge")
        expect(page.get_by_role("dialog").get_by_label("Note")).to_have_value("From the referee")


def test_refusal_is_seen_when_its_cause_has_put_its_form_away(server, relay, visit):
    page = visit(f"{relay.url}/ops", **PHONE)
    cup = opened_row(page, "cup")
    relay.go_down()
    press(cup, "Start clock")
    fill(cup, Home="Denmark")
    press(cup, "Rename")
    finish(server, "cup")
    ok(server.http.post("/api/matches/cup/confirm"))
    relay.come_back()

    expect(cup).to_have_attribute("data-state", "confirmed")
    expect(problem(cup).filter(visible=True)).to_contain_text(["confirmed"] * 2)


def test_refusal_goes_to_the_tray_when_the_operator_is_in_another_view(server, relay, visit):
    page = visit(f"{relay.url}/ops", **PHONE)
    cup = opened_row(page, "cup")
    relay.go_down()
    press(cup, "Finish the match")
    page.get_by_role("link", name="Report").tap()
    add_play(server, "cup", 1)
    relay.come_back()

    expect(page.locator("#tray-notice")).to_contain_text("Refused: Finish at 0–0")


def test_refusal_of_a_new_match_is_told_after_its_form_has_been_closed(relay, visit):
    page = visit(f"{relay.url}/ops", **PHONE)
    press(page, "New match")
    fill(page.locator(".start"), Home="Sweden", Away="Spain")
    relay.answering.clear()
    page.keyboard.press("Enter")
    press(page, "New match")
    relay.answering.set()

    expect(page.get_by_role("dialog")).to_contain_text("already playing Norway")
