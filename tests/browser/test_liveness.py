"""A page never lies about being live."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.browser.looks import expect_health, expect_score, sleep_and_wake, sockets_of, witnessed
from tests.support.calls import send, set_score, start
from tests.support.redis import RedisServer
from tests.support.samples import SAMPLE_1
from tests.support.timing import PATIENCE


def with_a_clock_that_we_wind(page):
    page.clock.install()


def colour_of_health(page):
    return page.locator("#health").evaluate("pill => getComputedStyle(pill).color")


def test_open_pages_ride_out_a_server_restart(serve, visit, tmp_path):
    server = serve(store=tmp_path / "store.db")
    send(server, "final", *SAMPLE_1[:3])
    paths = ("/matches/final", "/matches/final/overlay", "/", "/ops")
    pages = [visit(server.url + path) for path in paths]
    for page in pages:
        expect_health(page, "Live")
    sockets = sockets_of(pages[0])

    server.stop()
    for page in pages:
        expect_health(page, "Connection lost")
    expect_score(pages[0], "2–5")
    assert pages[0].title().startswith("Connection lost")

    server.start()
    send(server, "final", *SAMPLE_1[3:])
    for page in pages:
        expect_health(page, "Live")
        expect(page.locator(".score").last).to_contain_text("29")
    assert "?after=" in sockets[-1]


def test_page_forgets_a_match_that_the_restarted_server_has_lost(server, visit):
    send(server, "final", *SAMPLE_1)
    page = visit(f"{server.url}/matches/final")
    expect_score(page, "27–29")

    server.restart()
    expect_health(page, "Not started")
    send(server, "final", SAMPLE_1[0])

    expect_score(page, "2–0")
    expect(page.locator("#plays li")).to_have_count(1)


def test_silently_dropped_traffic_marks_the_score_stale_until_the_page_has_resumed(server, proxy, visit):
    send(server, "final", *SAMPLE_1[:3])
    page = visit(f"{proxy.url}/matches/final", prepare=with_a_clock_that_we_wind)
    expect_score(page, "2–5")
    digits = page.locator(".score").first
    live_colour = digits.evaluate("digits => getComputedStyle(digits).color")
    sockets = sockets_of(page)

    proxy.drop()
    send(server, "final", *SAMPLE_1[3:])
    page.clock.run_for(21_000)
    expect_health(page, "Connection lost")
    expect_score(page, "2–5")
    expect(digits).not_to_have_css("color", live_colour)

    proxy.recover()
    page.clock.run_for(23_000)  # An attempt may be hanging in the void, and has to be given up too.
    expect_score(page, "27–29")
    expect_health(page, "Live")
    expect(page.get_by_role("button", name="Show all 28")).to_be_visible()
    assert "?after=" in sockets[-1]


def test_heartbeats_keep_a_quiet_page_live(serve, visit):
    server = serve("--heartbeat", "0.1")
    send(server, "final", SAMPLE_1[0])
    sockets = []

    def prepare(page):
        page.clock.install()
        page.on("websocket", lambda socket: sockets.append(socket))

    page = visit(f"{server.url}/matches/final", prepare=prepare)
    expect_health(page, "Live")
    for _ in range(4):
        page.clock.run_for(10_000)
        # The page has handled one frame by the time that another comes.
        for _ in range(3):
            sockets[0].wait_for_event("framereceived")

    assert len(sockets) == 1
    assert not any("Connection lost" in text for _, text in witnessed(page, "texts"))


def test_reconnection_backs_off_with_jitter(server, visit):
    page = visit(f"{server.url}/matches/final", prepare=with_a_clock_that_we_wind)
    expect_health(page, "Not started")
    page.evaluate("""() => {
        window.attempts = [];
        window.WebSocket = class extends WebSocket {
            constructor(url) {
                super(url);
                attempts.push(performance.now());
                // The refusal of a real socket would come too late for the wound clock.
                setTimeout(() => this.onclose?.());
            }
        };
    }""")

    server.stop()
    expect_health(page, "Connection lost")
    page.clock.run_for(180_000)

    waits = [later - earlier for earlier, later in pairwise(page.evaluate("attempts"))]
    assert 10 < len(waits) < 65
    assert all(2_900 < wait < 16_000 for wait in waits[3:])
    assert max(waits[3:]) - min(waits[3:]) > 1_000


@pytest.mark.parametrize("path", ["/matches/final", "/"])
def test_waking_jumps_to_now_without_animations(server, proxy, visit, path):
    send(server, "final", *SAMPLE_1[:3])
    page = visit(proxy.url + path)
    expect(page.locator(".score")).to_have_text(["2", "5"])

    proxy.drop()
    send(server, "final", *SAMPLE_1[3:])
    sockets = sockets_of(page)
    assert proxy.swallowed.wait(PATIENCE)
    proxy.recover()
    sleep_and_wake(page)

    expect(page.locator(".score")).to_have_text(["27", "29"])
    expect_health(page, "Live")
    assert "after=" not in sockets[0]
    assert witnessed(page, "animations") == 0
    assert witnessed(page, "spoken") == ["Team 1 27, Team 2 29"]


def test_silent_feed_and_lost_connection_look_different(serve, visit):
    server = serve("--silent-after", "0.5")
    start(server, "Sweden", "Norway", id="cup")
    set_score(server, "cup", [1, 0])
    send(server, "final", SAMPLE_1[0])
    page, board = visit(f"{server.url}/matches/final"), visit(server.url)

    expect_health(page, "Feed silent")
    expect(board.locator(".card .pill")).to_have_text(["Feed silent", "Live"])
    silent_colour = colour_of_health(page)
    send(server, "final", SAMPLE_1[1])
    # The feed soon goes quiet again, so the spell in between is looked for in what the page has held.
    page.wait_for_function("() => witness.texts.some(([, text]) => /Live.*2–2/.test(text))")
    expect_health(page, "Feed silent")

    server.stop()
    expect_health(page, "Connection lost")
    expect(board.locator(".card .pill")).to_have_text(["Connection lost"] * 2)
    assert colour_of_health(page) != silent_colour


@pytest.mark.parametrize("path", ["/", "/matches/final", "/ops"])
def test_notice_is_always_in_sight_and_the_page_scrolls_clear_of_it(server, visit, path):
    send(server, "final", *SAMPLE_1)
    page = visit(server.url + path, **PHONE)
    expect_health(page, "Live")
    server.stop()
    expect_health(page, "Connection lost")
    notice = page.locator("#notice")
    expect(notice).to_be_in_viewport(ratio=0.99)

    page.evaluate("scrollTo(0, document.body.scrollHeight)")

    assert notice.evaluate(
        "n => n.getBoundingClientRect().top + 1 > n.previousElementSibling.getBoundingClientRect().bottom"
    )


def test_page_is_not_called_live_while_the_store_is_out_of_reach(serve, visit, tmp_path):
    with RedisServer(tmp_path) as redis:
        server = serve(store=redis.url)
        send(server, "final", SAMPLE_1[0])
        page = visit(f"{server.url}/matches/final")
        expect_health(page, "Live")

        redis.kill()
        expect_health(page, "Updates held up")
        expect_score(page, "2–0")

        redis.start()
        expect_health(page, "Live")
