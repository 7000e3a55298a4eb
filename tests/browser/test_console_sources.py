"""Choosing between suppliers in the console, and looking up what was shown."""

from datetime import datetime, timedelta

from playwright.sync_api import expect

from bench.sources import with_false_basket
from scorewire.feed.item import decode, encode
from scorewire.simulator import simulate
from tests.browser.console import answer, expect_settled, opened_row, press, problem, row
from tests.support.calls import call, finish, get, ok, send

TRUE = [decode(item) for item in simulate(2).items[:30]]
FALSE = with_false_basket(TRUE, 20, 1)


def score_of(items):
    return "{}–{}".format(*items[-1].score)


def test_one_press_on_the_alert_mends_the_score_and_the_panel_takes_it_back(serve, visit):
    server = serve()
    for source, items in (("main", FALSE), ("backup", TRUE)):
        ok(server.http.post(f"/api/matches/m/items?source={source}", content=" ".join(map(encode, items))))
    page = visit(f"{server.url}/ops")
    alert = page.locator(".alert[data-state=open]")
    expect(alert.locator(".sources .own")).to_have_text([score_of(FALSE), score_of(TRUE)])

    alert.get_by_role("button", name="Prefer").last.click()
    expect_settled(row(page, "m"), score_of(TRUE))
    expect(alert).to_have_count(0)

    preferred = opened_row(page, "m").locator(".sources").get_by_role("button", pressed=True)
    expect(preferred).to_have_accessible_name("Prefer \u2068backup\u2069")
    preferred.click()
    expect(row(page, "m").locator("[data-part=score]").first).to_have_text(score_of(FALSE))
    expect(alert).to_have_count(1)


def test_the_past_is_one_list_and_any_moment_of_it_can_be_looked_up(serve, visit):
    server = serve()
    send(server, "m", *map(encode, TRUE[:3]), "<b>junk</b>")
    ok(call(server, "DELETE", "m/events/3?note=No%20basket"))
    page = visit(f"{server.url}/ops")
    press(opened_row(page, "m"), "What was shown")
    dialog = page.get_by_role("dialog")
    entries = dialog.get_by_role("listitem")
    expect(entries).to_contain_text(["Item 1", "Item 2", "update 3", "<b>junk</b>", "No basket"])

    entries.nth(2).get_by_role("button").click()
    expect(dialog.get_by_role("status")).to_contain_text(score_of(TRUE[:3]))
    finish(server, "m")
    now = datetime.fromisoformat(get(server, "/api/time")["now"])

    def look_up(moment):
        local = page.evaluate("at => new Date(at).toLocaleString('sv').replace(' ', 'T')", moment.isoformat())
        dialog.get_by_label("At (your time)").fill(local.removesuffix(":00"))
        page.keyboard.press("Enter")

    look_up(now + timedelta(seconds=2))
    expect(dialog.get_by_role("status")).to_contain_text("(finished), in update 5")
    look_up(now - timedelta(hours=1))
    expect(problem(dialog)).to_contain_text("had not begun")


def test_a_restarted_device_asks_for_a_look_and_offers_no_button_that_does_not_fit(server, visit):
    send(server, "m", *simulate(1, kinds=["totals_restart"]).items)
    page = visit(f"{server.url}/ops")
    alert = page.locator(".alert[data-state=open]", has_text="restart of its device")
    expect(alert.get_by_role("button")).to_have_text(["Acknowledge…"])

    alert.get_by_role("link").click()
    expect(row(page, "m").get_by_role("button", name="Set score")).to_be_visible()
    press(alert, "Acknowledge")
    answer(page, "Acknowledge")
    expect(alert).to_have_count(0)
