"""Fixtures, endings, periods, clocks and courts, as viewers see them."""

import re
import time
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import TELEVISION
from tests.browser.games import HALVES, QUARTERS, command, item, schedule
from tests.browser.looks import expect_health, expect_score, with_a_wrong_clock, witnessed
from tests.support.calls import finish, ok, send, set_score, start, steady_items
from tests.support.samples import SAMPLE_1, SAMPLE_2


def test_match_page_follows_a_whole_life(server, visit):
    schedule(server, "Sweden", "Norway", id="cup", hours=1)
    page = visit(f"{server.url}/matches/cup")
    expect_health(page, "Coming up")
    expect_score(page, "v")
    expect(page.locator(".caption")).to_contain_text("Starts")

    set_score(server, "cup", [1, 1])
    expect_health(page, "Live")
    command(server, "cup", "finish", shootout=[4, 3])
    expect(page.locator(".caption")).to_contain_text("1–1 (4–3 on penalties)")
    command(server, "cup", "confirm")
    expect(page.locator(".caption")).to_contain_text("Confirmed")
    assert witnessed(page, "spoken")[-1] == "Final: Sweden 1, Norway 1 (4–3 on penalties)"

    ok(server.http.delete("/api/matches/cup/confirm"))
    ok(server.http.delete("/api/matches/cup"))
    expect(page.get_by_role("heading", name="This match was removed")).to_be_visible()
    page.reload()
    expect_health(page, "Removed")


def test_match_that_was_not_played_says_why_and_shows_no_score_but_an_awarded_one(server, visit):
    schedule(server, "Sweden", "Norway", id="off")
    schedule(server, "Spain", "Brazil", id="given")
    page = visit(server.url)
    expect(page.locator("#fixtures .card")).to_have_count(2)

    command(server, "off", "finish", ending="cancelled")
    command(server, "given", "finish", ending="forfeit", score=[3, 0])

    expect(page.locator(".card .pill")).to_have_text(["Forfeit", "Cancelled"])
    expect(page.locator(".card .score")).to_have_text(["3", "0", "", ""])
    page.locator(".card", has_text="Spain").click()
    expect_health(page, "Forfeit")
    expect(page.locator("#story")).to_be_hidden()


def test_provisional_score_is_marked_until_it_is_sure(server, visit):
    for count, text in enumerate(SAMPLE_2, 1):  # noqa: B007
        send(server, "final", text)
        if ok(server.http.get("/api/matches/final")).get("provisional"):
            break
    pages = [visit(server.url + path) for path in ("/", "/matches/final")]
    for page in pages:
        expect(page.get_by_text("Provisional")).to_be_visible()
        expect(page.locator(".score").first).to_have_css("text-decoration-style", "dotted")

    send(server, "final", *SAMPLE_2[count:])

    for page in pages:
        expect(page.get_by_text("Provisional")).to_have_count(0)


def test_fed_match_shows_its_periods_and_breaks(server, visit):
    start(server, "Otters", "Herons", "basketball", id="final", format=QUARTERS)
    send(server, "final", item(300, 1, 2, 2, 0), item(600, 2, 3, 2, 3), item(900, 1, 1, 3, 3))
    page = visit(f"{server.url}/matches/final")
    command(server, "final", "clock", running=False, period=2, elapsed=1200)
    expect_health(page, "Half-time")

    send(server, "final", item(1548, 2, 2, 3, 5))

    expect_health(page, "Live")
    expect(page.locator("#clock")).to_have_text("Q3 4:12")
    expect(page.locator("#periods tr + tr td")).to_have_text(["2", "1", "0", "", "3", "0", "2", ""])


@pytest.mark.parametrize(
    ("path", "clock"), [("/", ".state"), ("/matches/cup", "#clock"), ("/courts/1", "#clock")]
)
def test_clock_runs_with_no_messages_whatever_the_viewers_own_says(server, visit, path, clock):
    start(server, "Sweden", "Norway", id="cup", court="1", format=HALVES)
    command(server, "cup", "clock", running=True, elapsed=600)

    page = visit(server.url + path, prepare=with_a_wrong_clock(3_600_000))

    expect(page.locator(clock)).to_contain_text(re.compile(r"10:\d\d"))
    expect(page.locator(clock)).not_to_have_text(page.locator(clock).text_content())
    command(server, "cup", "clock", running=False, elapsed=2833)
    expect(page.locator(clock)).to_contain_text("45:00 +2:13")


def test_clock_is_behind_by_the_delay(server, visit):
    start(server, "Sweden", "Norway", id="cup", format=HALVES)
    page = visit(f"{server.url}/matches/cup/overlay?delay=2")

    sent = time.time()
    command(server, "cup", "clock", running=True, elapsed=600)

    expect(page.locator(".state")).to_contain_text(re.compile(r"10:(?!00)"))
    for when, text in witnessed(page, "texts"):
        if shown := re.search(r"10:(\d\d)", text):
            assert when >= sent + 2 + int(shown[1]) - 0.01


def test_goal_in_stoppage_time_comes_before_the_second_halfs(server, visit):
    start(server, "Sweden", "Norway", id="cup", format=HALVES)
    command(server, "cup", "events", team=1, elapsed=2700, added=180)
    command(server, "cup", "events", team=2, elapsed=47 * 60)

    page = visit(f"{server.url}/matches/cup")

    expect(page.locator("#plays .clock")).to_have_text(["47′", "45+3′"])
    expect(page.locator("#periods tr + tr td")).to_have_text(["1", "0", "0", "1"])


def test_courts_screen_and_overlay_are_set_up_once(server, visit):
    screen = visit(f"{server.url}/courts/1", prepare=lambda page: page.clock.install(), **TELEVISION)
    overlay = visit(f"{server.url}/courts/1/overlay")
    expect(screen.locator("#waiting")).to_be_visible()
    expect(overlay.locator("#bug")).to_be_hidden()

    schedule(server, "Lynxes", "Owls", sport="basketball", id="second", court="1", hours=2)
    schedule(server, "Otters", "Herons", sport="basketball", id="first", court="1", hours=1)
    schedule(server, "Elsewhere", "Away", court="2", hours=0)
    schedule(server, "Never", "Played", sport="basketball", court="1", hours=-48)
    schedule(server, "Put", "Off", sport="basketball", court="1", hours=0, postponed=True)
    expect(screen.locator(".team")).to_have_text(["Otters", "Herons"])
    expect_health(screen, "Coming up")
    expect(overlay.locator("#bug")).to_contain_text(re.compile(r"Otters.*Herons.*Coming up.*\d:\d\d", re.S))

    ok(server.http.post("/api/courts/1/items", content="\n".join(SAMPLE_1)))
    finish(server, "first")
    for page in (screen, overlay):
        expect_health(page, "Final")
        expect_score(page, "27–29")
    expect(screen.locator("#next")).to_have_text(re.compile(r"Next .*\d:\d\d.*Lynxes.* v .Owls"))

    # The page would ask for the time again, and undo the jump.
    screen.route("**/api/time", lambda route: route.abort())
    screen.clock.fast_forward(91_000)
    expect(screen.locator(".team")).to_have_text(["Lynxes", "Owls"])
    expect(screen.locator("#aside")).to_have_text(re.compile(r"Last .Otters. 27–29 .Herons"))

    ok(server.http.post("/api/courts/1/items", content="\n".join(steady_items(3))))
    for page in (screen, overlay):
        expect_score(page, "2–1")
        expect(page.locator("[data-part=name1]")).to_have_text("Lynxes")
    expect(screen.locator("#last")).to_have_text(re.compile(r"Last .Otters. 27–29 .Herons"))


def test_half_time_is_told_with_nobody_stopping_a_clock(server, visit):
    start(server, "Otters", "Herons", "basketball", id="fed", format=QUARTERS)
    start(server, "Lynxes", "Owls", "basketball", id="timed", court="1", format=QUARTERS)
    send(server, "fed", *steady_items(171), item(1200, 2, 1, 86, 86))
    board, screen = visit(server.url), visit(f"{server.url}/courts/1")
    expect_health(screen, "Live")

    command(server, "timed", "clock", running=True, period=2, elapsed=1198)

    expect_health(screen, "Half-time")
    expect(board.locator(".card .pill")).to_have_text(["Half-time", "Half-time"])


def test_long_names_never_overprint_on_a_courts_screen(server, visit):
    names = "Wolverhampton Wildcats", "Northamptonshire Stars"
    start(server, "Earlier Hosts of the day", "Earlier Visitors", "basketball", id="before", court="1")
    finish(server, "before")
    start(server, *names, "basketball", id="final", court="1", format=QUARTERS)
    schedule(server, *(name[::-1] for name in names), sport="basketball", court="1", hours=1)
    for text in SAMPLE_2:
        send(server, "final", text)
        if ok(server.http.get("/api/matches/final")).get("provisional"):
            break
    screen = visit(f"{server.url}/courts/1", viewport={"width": 1920, "height": 1080})
    expect(screen.get_by_text("Provisional")).to_be_visible()
    expect(screen.locator("#next")).to_be_visible()

    rows = [screen.locator(part).first.bounding_box() for part in (".team", ".score", ".under", "#aside")]
    for above, below in pairwise(rows):
        assert above["y"] + above["height"] <= below["y"] + 1


def test_overlay_tells_of_a_silent_feed_only_if_its_address_asks(serve, visit):
    server = serve("--silent-after", "0.3")
    send(server, "final", SAMPLE_1[0])
    plain = visit(f"{server.url}/matches/final/overlay")
    expect_health(plain, "Live")

    expect_health(visit(f"{server.url}/matches/final/overlay?diagnostics"), "Feed silent")

    finish(server, "final")
    expect_health(plain, "Final")
    assert not any("silent" in text for _, text in witnessed(plain, "texts"))
