"""What all viewers' pages owe: access for everybody, lightness, and names that stay text."""

import re

import pytest
from playwright.sync_api import expect

from scorewire.web.pages import PAGES
from tests.browser.chromium import LAPTOP, PHONE
from tests.browser.games import QUARTERS, schedule
from tests.browser.looks import (
    broken_words,
    cut_names,
    expect_health,
    expect_score,
    grave_findings,
    witnessed,
)
from tests.support.calls import finish, send, set_score, start
from tests.support.samples import SAMPLE_1, SAMPLE_2

PATHS = ["/", "/matches/final", "/matches/final/overlay", "/courts/1", "/matches/final/score"]
MARKUP = "<img src=x onerror=alert(1)>"


def open_everything(page):
    expect_health(page, "Live")
    if page.locator("summary:visible").count():
        page.locator("summary:visible").click()


@pytest.mark.parametrize(("scheme", "size"), [("light", LAPTOP), ("dark", PHONE)], ids=["light", "dark"])
def test_axe_finds_nothing_serious_live_or_lost(server, visit, scheme, size):
    start(
        server,
        "Otters",
        "Herons",
        "basketball",
        id="final",
        court="1",
        format=QUARTERS,
        colors=["#fff", "#ff0"],
    )
    schedule(server, "Lynxes", "Owls", court="1", hours=1)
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


def test_axe_finds_nothing_serious_before_there_is_anything_to_show(server, visit):
    page = visit("about:blank")
    for path, shown in {
        "/": "#empty",
        "/matches/final": "#waiting",
        "/courts/1": "#waiting",
        "/courts/1/score": "#state",
        "/x": "h1",
    }.items():
        page.goto(server.url + path)
        expect(page.locator(shown)).to_be_visible()
        assert grave_findings(page) == []


def test_a_browser_that_is_too_old_is_told_so_and_shown_no_half_of_a_page(server, browser):
    send(server, "final", *SAMPLE_2)
    with browser.new_context() as context:
        # What Chromium 85 lacks.
        context.add_init_script(
            "delete Array.prototype.at; delete Array.prototype.findLast; delete Object.hasOwn;"
            "delete window.structuredClone; delete Element.prototype.replaceChildren;"
        )
        page = context.new_page()
        for path in PAGES:
            page.goto(server.url + re.sub(r"\{.*?\}", "final", path))
            assert page.locator("html").inner_text().startswith("This browser is too old"), path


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


def test_each_page_is_light_as_sent_and_comes_from_its_own_server(server, visit):
    page = visit("about:blank")
    responses = []
    page.on("response", lambda response: responses.append(response))
    for path in PATHS:
        responses.clear()
        page.goto(server.url + path)
        expect(page.locator("#health")).not_to_have_text("Connecting")
        files = {r.url for r in responses if "/api/" not in r.url} | {f"{server.url}/static/icon.svg"}
        assert all(url.startswith(server.url) for url in files)
        sent = sum(server.http.get(url).raise_for_status().num_bytes_downloaded for url in files)
        assert 10_000 < sent < {"/": 38_000, "/matches/final/score": 55_000}.get(path, 35_000), path


@pytest.mark.parametrize("away", ["W" * 100, "منتخب المغرب لكرة السلة " * 4], ids=["long", "right-to-left"])
def test_odd_names_stay_text_and_fit_a_small_phone(server, visit, away):
    start(server, MARKUP, away, sport="basketball", id="final", court="1", format=QUARTERS)
    set_score(server, "final", [108, 244])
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


@pytest.mark.parametrize("width", [320, 390, 1366])
def test_long_real_names_show_whole(server, visit, width):
    teams = ["Club Atlético Independiente Rivadavia", "Borussia Mönchengladbach"]
    start(server, *teams, "basketball", id="final", court="1", format=QUARTERS)
    send(server, "final", *SAMPLE_2)
    page = visit("about:blank", viewport={"width": width, "height": 768})

    for path in PATHS:
        page.goto(server.url + path)
        expect(page.locator("[data-part=name1], [data-part=name2]")).to_have_text(teams)
        assert cut_names(page) + broken_words(page) == [], path


def test_every_page_uses_a_teams_short_name_and_colour(server, visit):
    looks = {"short_names": ["OTT", "HER"], "colors": ["#ff0", "#102030"]}
    start(server, "Otters", "Herons", "basketball", id="final", court="1", format=QUARTERS, **looks)
    send(server, "final", *SAMPLE_2)
    page = visit("about:blank")

    for path in PATHS:
        page.goto(server.url + path)
        crest = page.locator("[data-part=crest1], [data-part=points1] button").first
        expect(crest).to_have_css("background-color", "rgb(255, 255, 0)")
        if path == "/":
            assert crest.evaluate("crest => getComputedStyle(crest, '::before').content") == '"OTT"'
        else:
            expect(page.get_by_text(re.compile(r"\bOTT\b")).first).to_be_visible()


def test_axe_finds_a_button_with_no_name(server, visit):
    page = visit(server.url)
    assert grave_findings(page) == []
    page.evaluate("document.body.append(document.createElement('button'))")
    assert "button-name" in [rule for rule, *_ in grave_findings(page)]
