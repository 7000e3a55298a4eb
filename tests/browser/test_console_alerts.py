"""The console's alerts, its sources' health, and the supplier report."""

import re

from playwright.sync_api import expect

from tests.browser.console import (
    TOKEN,
    add_play,
    answer,
    expect_order,
    fill,
    match_of,
    opened_row,
    press,
    row,
    sign_in,
)
from tests.support.calls import finish, get, make_token, ok, send
from tests.support.samples import SAMPLE_1, SAMPLE_2

COUNT_NOTES = """
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { notes++; return start.call(this, when); };
"""


def send_as(server, source, match_id, *items):
    ok(server.http.post(f"/api/matches/{match_id}/items?source={source}", content="\n".join(items)))


def test_alert_is_acknowledged_with_a_note_that_the_next_shift_sees_and_then_clears(serve, visit):
    server = serve("--silent-after", "0.3", token=TOKEN)
    for match_id in ("north", "south"):
        send(server, match_id, SAMPLE_1[0])
    page = sign_in(visit(f"{server.url}/ops"), make_token(server, "night", "operator"))
    expect(page.locator("#alerts h2")).to_have_text("Alerts 2 open")
    first = page.locator(".alert").first
    match_id = first.get_by_role("link").get_attribute("href").removeprefix("#row-")

    press(first, "Acknowledge")
    answer(page, "Acknowledge", Note="<i>Rang</i> the supplier")

    later = sign_in(visit(f"{server.url}/ops"), TOKEN)
    expect(later.locator(".alert")).to_contain_text(["Acknowledge…", "Acknowledged by night"])
    expect(later.locator(".alert").last).to_contain_text("<i>Rang</i> the supplier")

    finish(server, match_id)
    expect(later.locator("#alerts h2")).to_have_text("Alerts 1 open")
    later.get_by_text("1 cleared").click()
    expect(later.locator(".alert").last).to_contain_text(re.compile("cleared.*Rang", re.DOTALL))
    later.locator(".alert").last.get_by_role("link").click()
    expect(row(later, match_id).locator(".editor")).to_be_visible()


def test_storm_of_alerts_names_each_match_and_is_acknowledged_at_once(serve, visit):
    server = serve("--silent-after", "0.3")
    for match_id in "abc":
        send(server, match_id, SAMPLE_1[0])
    page = visit(f"{server.url}/ops")
    expect(page.locator(".alert")).to_have_count(3)
    assert sorted(page.locator(".alert a").all_inner_texts()) == ["a", "b", "c"]

    press(page, "Acknowledge all")
    [own] = [alert["id"] for alert in get(server, "/api/alerts")["alerts"] if alert["match"] == "b"]
    ok(server.http.post(f"/api/alerts/{own}/ack", json={"note": "Rain"}))
    send(server, "d", SAMPLE_1[0])
    expect(page.locator(".alert")).to_have_count(4)
    answer(page, "Acknowledge", Note="Outage")

    alerts = get(server, "/api/alerts")["alerts"]
    notes = {alert["match"]: alert["ack"] and alert["ack"]["note"] for alert in alerts}
    assert notes == {"a": "Outage", "b": "Rain", "c": "Outage", "d": None}


def test_row_tells_of_its_open_alert_and_goes_above_a_faultier_feed(server, visit):
    send(server, "final", *SAMPLE_2)
    add_play(server, "final", 1, points=2)
    send(server, "final", "0x12c0d8ea")
    send(server, "noisy", SAMPLE_1[0], "junk", "rubbish")
    page = visit(f"{server.url}/ops")

    expect(row(page, "final").locator("[data-part=state]")).to_have_text("Disagree")
    expect_order(page, "final", "noisy")

    press(page.locator("#alerts"), "Acknowledge")
    answer(page, "Acknowledge")
    expect_order(page, "noisy", "final")


def test_new_alert_sounds_only_once_the_sound_is_on_and_the_choice_is_kept(serve, visit):
    server = serve("--silent-after", "0.3")
    page = visit(f"{server.url}/ops", prepare=lambda page: page.add_init_script(f"{{{COUNT_NOTES}}}"))
    send(server, "north", SAMPLE_1[0])
    expect(page.locator(".alert")).to_have_count(1)
    assert page.evaluate("notes") == 0

    press(page, "Sound off")
    expect(page.get_by_role("button", name="Sound on")).to_be_visible()
    with page.expect_event("console", lambda message: message.text == "rang"):
        page.evaluate(
            "void Object.defineProperty(window, 'notes', {get: () => 0, set: () => console.log('rang')})"
        )
        send(server, "south", SAMPLE_1[0])

    page.reload()
    expect(page.locator("[data-part=sound]")).to_have_attribute("aria-pressed", "true")


def test_each_source_has_its_own_health(server, visit):
    send_as(server, "main", "final", *SAMPLE_1[:4])
    send_as(server, "backup", "final", SAMPLE_1[0], "junk")

    sources = opened_row(visit(f"{server.url}/ops"), "final").locator(".sources li")

    expect(sources.filter(has_text="main")).to_contain_text("4 items, 0% faulty")
    expect(sources.filter(has_text="backup")).to_contain_text("2 items, 50% faulty lately. 1 malformed")


def test_score_that_rests_on_a_guess_is_marked_until_it_is_borne_out(server, visit):
    send(server, "final", *SAMPLE_2[:26])
    assert match_of(server, "final")["provisional"]
    standing = row(visit(f"{server.url}/ops"), "final").locator(".standing")
    expect(standing).to_contain_text("provisional")

    send(server, "final", *SAMPLE_2[26:])

    expect(standing).to_have_text("25–29")


def test_report_gives_each_sources_figures_and_examples_for_the_days_asked(server, visit):
    send_as(server, "acme", "final", *SAMPLE_2)
    send_as(server, "other", "semi", *SAMPLE_1)
    page = visit(f"{server.url}/ops")

    page.get_by_role("link", name="Report").click()
    acme = page.locator("#report .entry").filter(has_text="acme")
    expect(acme.locator("dd").nth(1)).to_have_text("30")
    expect(acme).to_contain_text("2 no points")
    acme.locator("summary").click()
    assert acme.locator(".examples code").first.inner_text() in SAMPLE_2

    fill(page, First_day="2020-01-01", Last_day="2020-01-31")
    press(page.locator("#report"), "Show")
    expect(page.locator("#report")).to_contain_text("No source sent anything")
