"""The spoiler delay. A busy machine only makes things later, so these tests bound how early they may be."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.looks import (
    expect_health,
    expect_score,
    sleep_and_wake,
    sockets_of,
    with_a_wrong_clock,
    witnessed,
)
from tests.support.calls import finish, set_score, start

DELAY = 2
HOUR_MS = 3_600_000


def first_shown(page, *phrases):
    """When any of these was first anywhere in the page: its body, its title or what it says aloud."""
    return min(when for when, text in witnessed(page, "texts") if any(phrase in text for phrase in phrases))


def visit_old_match(server, visit, url, **options):
    """Opens a delayed page on a match whose 1-0 is older than the delay."""
    start(server, "Sweden", "Norway", id="cup")
    set_score(server, "cup", [1, 0])
    page = visit(f"{url}?delay={DELAY}", **options)
    expect(page.locator(".score")).to_have_text(["1", "0"])
    return page


def score_77(server):
    sent = time.time()
    set_score(server, "cup", [77, 0])
    return sent


def expect_77_no_sooner(page, sent):
    expect(page.locator(".score")).to_have_text(["77", "0"])
    assert first_shown(page, "77–0", "Sweden 77") >= sent + DELAY - 0.01


@pytest.mark.parametrize(
    ("path", "clock_error"), [("/", HOUR_MS), ("/matches/cup", -HOUR_MS), ("/matches/cup/overlay", HOUR_MS)]
)
def test_delay_holds_live_and_on_opening_whatever_the_viewers_clock(server, visit, path, clock_error):
    page = visit_old_match(server, visit, server.url + path, prepare=with_a_wrong_clock(clock_error))
    late_comer = visit("about:blank", prepare=with_a_wrong_clock(-clock_error))

    sent = score_77(server)
    late_comer.goto(page.url)

    expect_77_no_sooner(page, sent)
    expect_77_no_sooner(late_comer, sent)


def test_delay_holds_through_a_reconnection_and_a_sleep(server, proxy, visit):
    page = visit_old_match(server, visit, f"{proxy.url}/matches/cup")
    sockets = sockets_of(page)

    sent = score_77(server)
    with page.expect_websocket():
        proxy.cut()
    expect_health(page, "Live")
    with page.expect_websocket():
        sleep_and_wake(page)

    expect_77_no_sooner(page, sent)
    assert {socket.partition("?")[2] for socket in sockets} == {f"rewind={DELAY}"}
    assert witnessed(page, "spoken").count("Sweden 77, Norway 0") == 1


def test_finish_waits_for_the_delay_too(server, visit):
    page = visit_old_match(server, visit, f"{server.url}/")

    sent = time.time()
    finish(server, "cup")
    page.reload()

    expect(page.locator("#finished .card")).to_have_count(1)
    assert first_shown(page, "results", "Final") >= sent + DELAY - 0.01


def test_viewers_delay_follows_them_until_they_take_it_off(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    page = visit(server.url)
    expect(page.locator(".card")).to_have_count(1)

    page.locator("summary").press("Enter")
    page.get_by_label("seconds").fill("9999")
    page.keyboard.press("Enter")
    expect(page.locator("summary")).to_contain_text("300 s behind")
    expect(page.locator(".card")).to_have_count(0)
    expect(page).to_have_url(f"{server.url}/?delay=300")

    page.goto(f"{server.url}/matches/cup")
    expect_health(page, "Not started")
    expect(page.get_by_role("link", name="Overlay")).to_have_attribute(
        "href", "/matches/cup/overlay?delay=300"
    )
    assert not any("Sweden" in text for _, text in witnessed(page, "texts"))

    page.locator("summary").press("Enter")
    page.get_by_role("slider").press("Home")
    expect_score(page, "0–0")
    page.keyboard.press("Escape")
    expect(page.locator("summary")).to_be_focused()
    expect(page.get_by_role("slider")).to_be_hidden()


def choose_delay(page, seconds, key="Enter"):
    page.locator("summary").click()
    page.get_by_label("seconds").fill(str(seconds))
    page.keyboard.press(key)
    page.keyboard.press("Escape")


def expect_delay(page, seconds):
    expect(page.locator("[data-part=label]")).to_have_text(f"{seconds} s behind")


def test_going_back_keeps_the_delay_that_was_chosen_since(server, visit):
    page = visit_old_match(server, visit, f"{server.url}/")
    page.locator(".card", has_text="Sweden").click()
    expect_score(page, "1–0")
    with page.expect_websocket(lambda socket: socket.url.endswith("/cup?rewind=300")):
        choose_delay(page, 300)
    sockets = sockets_of(page)

    with page.expect_websocket():
        page.go_back()

    expect_delay(page, 300)
    assert {socket.rpartition("&")[2] for socket in sockets} == {"rewind=300"}


def test_another_tab_lengthens_the_delay_and_never_shortens_it(server, visit):
    page = visit(f"{server.url}/?delay=20")
    other = page.context.new_page()
    other.goto(f"{server.url}/matches/cup")

    choose_delay(other, 60)
    expect_delay(page, 60)
    sockets = sockets_of(page)
    choose_delay(other, 5)
    choose_delay(other, 70)
    expect_delay(page, 70)

    assert not any("rewind=5" in socket for socket in sockets)


def test_escape_leaves_the_delay_as_it_was(server, visit):
    page = visit(f"{server.url}/?delay=60")

    choose_delay(page, 6, "Escape")

    expect(page.locator("summary")).to_be_focused()
    expect_delay(page, 60)


def test_top_bar_fits_a_small_phone_with_a_delay_and_no_connection(server, visit):
    page = visit(f"{server.url}/?delay=300", viewport={"width": 320, "height": 640})
    expect_health(page, "Live")
    server.stop()
    expect_health(page, "Connection lost")

    assert page.locator(".bar").evaluate("bar => bar.scrollWidth") == 320


def test_delay_in_the_address_is_read_as_people_type_it(server, visit):
    page = visit("about:blank")
    typed = {"45s": "45 s behind", "2m": "120 s behind", "soon": "Delay"}
    for text, label in typed.items():
        page.goto(f"{server.url}/matches/cup?delay={text}")
        expect_health(page, "Not started")
        expect(page.locator("[data-part=label]")).to_have_text(label)


def test_server_restart_gives_nothing_away(serve, visit, tmp_path):
    server = serve(store=tmp_path / "store.db")
    start(server, "Sweden", "Norway", id="cup")
    score_77(server)
    pages = [visit(f"{server.url}{path}?delay=300") for path in ("/", "/matches/cup")]

    server.stop()
    for page in pages:
        expect_health(page, "Connection lost")
    server.start()

    for page, health in zip(pages, ["Live", "Not started"], strict=True):
        expect_health(page, health)
        assert not any("Sweden" in text for _, text in witnessed(page, "texts"))
