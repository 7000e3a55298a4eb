"""Every view and dialog of the console: accessible, within a small phone's width, and with names as text."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import LAPTOP, PHONE
from tests.browser.console import TOKEN, add_play, answer, opened_row, press, row, sign_in
from tests.browser.games import schedule
from tests.browser.looks import cut_names, grave_findings
from tests.support.calls import make_token, send, start
from tests.support.samples import SAMPLE_2

MARKUP = "<img src=x onerror=alert(1)>"
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 640}}
# A clipped ancestor would hide a control that sticks out, so each is measured by itself.
STICKING_OUT = """[...document.querySelectorAll("a, button, input, select, .score, dialog")]
    .filter((node) => node.checkVisibility())
    .filter((node) => (({left, right}) => left < 0 || right > innerWidth)(node.getBoundingClientRect()))
    .map((node) => node.outerHTML)"""
SHOW_ANYWAY = "nodes => nodes.forEach((node) => node.style.setProperty('display', 'block', 'important'))"


def check(page):
    assert grave_findings(page) == []
    assert page.evaluate(STICKING_OUT) == []
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    expect(page.locator(":is(main, dialog) :is(img, script)")).to_have_count(0)


@pytest.mark.parametrize(
    ("scheme", "size"), [("light", LAPTOP), ("dark", SMALL_PHONE)], ids=["light", "dark"]
)
def test_everything_is_accessible_fits_and_stays_text(serve, visit, scheme, size):
    server = serve("--silent-after", "0.3", token=TOKEN)
    start(server, "منتخب المغرب لكرة السلة " * 4, MARKUP, "basketball", id="final", court="c" * 64)
    send(server, "final", *SAMPLE_2[:12], f"<script>{'x' * 300}</script>")
    start(server, MARKUP, "W" * 100, id="cup")
    add_play(server, "cup", 2, points=108, note=MARKUP)
    make_token(server, "n" * 64, "scorer", court="c" * 64)
    page = sign_in(visit(f"{server.url}/ops#row-cup", color_scheme=scheme, **size), TOKEN)

    press(page, "−1 <img")
    page.locator("#tray summary").click()
    check(page)
    press(page, "Discard")
    page.locator("#tray summary").click()
    press(page, "New match")
    page.locator(".start summary").click()
    page.locator("[data-kind=malformed] .anomaly").press("Enter")
    expect(page.locator(".current")).to_contain_text("<script>xxx")
    expect(page.locator(".alert").first).to_be_visible()
    check(page)

    for button in ("Change", "Details", "Shoot-out", "Set clock"):
        press(row(page, "cup"), button)
        check(page)
        answer(page, "Back" if button == "Shoot-out" else "Cancel")
    press(page, "Volunteer")
    answer(page, "Make the link")
    check(page)
    answer(page, "Close")

    for view in ("Courts", "Tokens", "Report"):
        page.get_by_role("link", name=view, exact=True).click()
        expect(page.locator(f"#{view.lower()} .entry").first).to_be_visible()
        check(page)


@pytest.mark.parametrize(
    "size", [LAPTOP, PHONE | {"viewport": {"width": 390, "height": 844}}], ids=["laptop", "phone"]
)
def test_real_clubs_names_show_whole(server, visit, size):
    start(server, "Panathinaikos AKTOR Athens", "Crvena zvezda Meridianbet", "basketball", id="final")
    send(server, "final", *SAMPLE_2)
    start(server, "Borussia Mönchengladbach", "Wolverhampton Wanderers", id="cup")
    page = visit(f"{server.url}/ops#row-final", **size)

    expect(page.locator(".plays li").first).to_be_visible()
    expect(row(page, "cup")).to_be_visible()
    assert cut_names(page) == []


def test_a_small_phone_has_every_view_in_one_line_and_room_for_every_tool(serve, visit):
    server = serve(token=TOKEN)
    start(server, "Peru", "Chile", court="1", competition="cup")
    page = sign_in(visit(f"{server.url}/ops", **SMALL_PHONE), TOKEN)
    links = page.locator("#views").get_by_role("link")
    expect(links).to_have_count(6)
    assert len({link.bounding_box()["y"] for link in links.all()}) == 1

    rows_at = page.locator("#matches > .scroll").bounding_box()["y"]
    page.locator(".tools > *").evaluate_all(SHOW_ANYWAY)
    assert page.evaluate(STICKING_OUT) == []
    assert page.get_by_placeholder("Find").bounding_box()["width"] >= 44
    assert page.locator("#matches > .scroll").bounding_box()["y"] == rows_at


def test_on_a_phone_only_rows_with_buttons_are_tall_and_a_long_dialog_shows_its_buttons(server, visit):
    schedule(server, "Otters", "Herons", sport="basketball", id="hoops")
    schedule(server, "Sweden", "Norway", id="cup", competition="cup")
    page = visit(f"{server.url}/ops", viewport={"width": 320, "height": 520})
    press(page, "Fixtures")
    assert row(page, "cup").bounding_box()["height"] == row(page, "hoops").bounding_box()["height"]

    press(opened_row(page, "cup"), "Start the match")
    expect(page.get_by_role("button", name="+1 Sweden")).to_be_visible()
    press(row(page, "cup"), "Details")
    expect(page.get_by_role("button", name="Save")).to_be_in_viewport(ratio=1)
