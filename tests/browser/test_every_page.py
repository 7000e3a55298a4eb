"""What all four pages owe: access for everybody, lightness, and names that stay text."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.chromium import LAPTOP, PHONE
from tests.browser.looks import expect_health, expect_score, witnessed
from tests.support.calls import finish, send, set_score, start
from tests.support.samples import SAMPLE_1, SAMPLE_2

PATHS = ["/", "/matches/final", "/matches/final/overlay", "/ops"]
MARKUP = "<img src=x onerror=alert(1)>"


def grave_findings(page):
    violations = Axe().run(page).response["violations"]
    grave = [found for found in violations if found["impact"] in ("serious", "critical")]
    return [(found["id"], node["html"], node["failureSummary"]) for found in grave for node in found["nodes"]]


def open_everything(page):
    expect_health(page, "Live")
    if page.url.endswith("/ops"):
        page.get_by_role("button", name="New match").click()
        page.locator("[data-match=final] .manage").click()
        page.locator(".anomaly").first.click()
        expect(page.locator(".current")).to_be_visible()
    elif not page.url.endswith("/overlay"):
        page.locator("summary").click()


@pytest.mark.parametrize(("scheme", "size"), [("light", LAPTOP), ("dark", PHONE)], ids=["light", "dark"])
def test_axe_finds_nothing_serious_live_or_lost(server, visit, scheme, size):
    send(server, "final", *SAMPLE_2)
    for match_id, home in [("cup", "Sweden"), ("done", "Spain")]:
        start(server, home, f"{home} B", id=match_id)
        set_score(server, match_id, [1, 0])
    finish(server, "done")
    pages = [visit(server.url + path, color_scheme=scheme, **size) for path in PATHS]

    for page in pages:
        open_everything(page)
        assert grave_findings(page) == []
    server.stop()
    for page in pages:
        expect_health(page, "Connection lost")
        assert grave_findings(page) == []


def test_axe_finds_nothing_serious_before_there_is_anything_to_show(serve, visit):
    server = serve(token="a-long-secret-token")
    page = visit("about:blank")
    for path, shown in {"/": "#empty", "/matches/final": "#waiting", "/ops": "#sign-in"}.items():
        page.goto(server.url + path)
        expect(page.locator(shown)).to_be_visible()
        assert grave_findings(page) == []


def test_pages_follow_the_systems_theme(server, visit):
    page = visit(server.url)
    reds = {}
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        reds[scheme] = page.evaluate(r"Number(getComputedStyle(document.body).backgroundColor.match(/\d+/))")
    assert reds["dark"] < 40 < 200 < reds["light"]


@pytest.mark.parametrize("path", ["/", "/matches/final"])
def test_screen_reader_hears_each_score_once(server, proxy, visit, path):
    send(server, "final", *SAMPLE_2[:9])
    page = visit(proxy.url + path)
    expect(page.locator(".score")).to_have_text(["7", "9"])

    # A basket, a basket after a gap, the late item that fills the gap, and a basket after a reconnection.
    for item, score in zip(SAMPLE_2[9:13], ["7 11", "8 13", "8 13", "10 13"], strict=True):
        if item == SAMPLE_2[12]:
            with page.expect_websocket():
                proxy.cut()
            expect_health(page, "Live")
        send(server, "final", item)
        expect(page.locator(".score")).to_have_text(score.split())

    assert witnessed(page, "spoken") == ["Team 1 7, Team 2 11", "Team 1 8, Team 2 13", "Team 1 10, Team 2 13"]
    expect(page.locator(":is([aria-live], [role=status], [role=alert]) .score")).to_have_count(0)


def test_reduced_motion_stills_the_page(server, visit):
    send(server, "final", SAMPLE_1[0])
    page = visit(f"{server.url}/matches/final", reduced_motion="reduce")
    expect_score(page, "2–0")

    send(server, "final", SAMPLE_1[1])
    expect_score(page, "2–2")
    assert witnessed(page, "animations") == 0

    page.emulate_media(reduced_motion="no-preference")
    send(server, "final", SAMPLE_1[2])
    expect_score(page, "2–5")
    assert witnessed(page, "animations") > 0


def test_each_page_weighs_under_60_kb_and_comes_from_its_own_server(server, visit):
    page = visit("about:blank")
    responses = []
    page.on("response", lambda response: responses.append(response))
    for path in PATHS:
        responses.clear()
        page.goto(server.url + path)
        expect(page.locator("#health")).not_to_have_text("Connecting")
        files = {r.url for r in responses if "/api/" not in r.url} | {f"{server.url}/static/icon.svg"}
        assert all(url.startswith(server.url) for url in files)
        assert 10_000 < sum(len(server.http.get(url).raise_for_status().content) for url in files) < 60_000


@pytest.mark.parametrize("away", ["W" * 100, "منتخب المغرب لكرة السلة " * 4], ids=["long", "right-to-left"])
def test_odd_names_and_items_stay_text_and_fit_a_small_phone(server, visit, away):
    start(server, MARKUP, away, sport="basketball", id="final")
    set_score(server, "final", [108, 244])
    send(server, "final", f"<script>{'x' * 300}</script>")
    page = visit("about:blank", viewport={"width": 320, "height": 640})

    for path in PATHS:
        page.goto(server.url + path)
        open_everything(page)
        expect(page.get_by_text(MARKUP).first).to_be_visible()
        expect(page.locator("main :is(img, script)")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        for digits in page.locator(".score").all():
            box = digits.bounding_box()
            assert 0 <= box["x"] < box["x"] + box["width"] <= 320
    expect(page.locator(".current")).to_contain_text("<script>xxx")
