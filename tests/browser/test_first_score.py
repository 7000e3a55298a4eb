"""The score that comes with the page. bench/first_score.py counts the round trips."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.looks import expect_health, expect_score, witnessed
from tests.support.calls import call, finish, ok, set_score, start

WITH_A_CONTROL = ["/", "/matches/final", "/competitions/cup", "/teams/otters"]
PATHS = [*WITH_A_CONTROL, "/courts/1", "/matches/final/overlay", "/courts/1/overlay"]
NO_SOCKET = "window.WebSocket = class { close() {} };"


@pytest.fixture
def server(serve):
    server = serve(token="a-long-secret-token")
    start(server, "Otters", "Herons</script><!--", id="final", court="1", competition="cup")
    set_score(server, "final", [77, 0])
    return server


def with_no_socket(page):
    page.add_init_script(NO_SOCKET)
    page.route("**/api/**", lambda route: route.abort())


def test_each_page_shows_the_score_with_no_socket_and_no_file_but_those_it_names(server, visit):
    page = visit("about:blank", prepare=with_no_socket)
    files = []
    page.on("request", lambda request: "/static/" in request.url and files.append(request.url))
    for path in PATHS:
        files.clear()
        page.goto(server.url + path)
        expect(page.locator(".score").first).to_have_text("77")
        expect(page.get_by_text("Herons</script><!--").first).to_be_visible()
        expect_health(page, "Connecting")
        assert len(set(files)) <= 4, path


def test_a_remembered_delay_leaves_the_pages_score_unshown(server, visit):
    page = visit(server.url)
    page.locator("summary").press("Enter")
    page.get_by_role("slider").press("End")
    for path in WITH_A_CONTROL:
        page.goto(server.url + path)
        expect(page.locator("#health")).not_to_have_text("Connecting")
        assert "77" in page.locator("#opening").text_content()
        assert not any("77–0" in text or "Herons" in text for _, text in witnessed(page, "texts")), path


def test_a_goal_between_the_page_and_its_socket_is_told_as_news(server, visit):
    def score_meanwhile(route):
        set_score(server, "final", [78, 0])
        route.continue_()

    page = visit(
        f"{server.url}/matches/final", prepare=lambda page: page.route("**/match.js", score_meanwhile)
    )
    expect_score(page, "78–0")
    assert any("77–0" in text for _, text in witnessed(page, "texts"))
    assert [text[:9] for text in witnessed(page, "spoken")] == ["Otters 78"]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Etc/GMT+12"])
def test_the_board_comes_as_its_socket_will_have_it_in_any_zone(server, visit, zone):
    for hours in range(-40, 41):
        at = (datetime.now(UTC) + timedelta(hours=hours)).isoformat()
        fixture = {"id": f"m{hours}", "status": "scheduled", "scheduled_at": at}
        start(server, f"Home {hours}", f"Away {hours}", **fixture)
    ok(call(server, "PATCH", "/api/competitions/cup", {"name": "Cup"}))
    finish(server, "final")
    bare, live = (
        visit("about:blank", prepare=with_no_socket, timezone_id=zone),
        visit("about:blank", timezone_id=zone),
    )
    for query in ["", "?q=home+1", f"?day={datetime.now(UTC).date()}"]:
        for page in (bare, live):
            page.goto(f"{server.url}/{query}")
        expect_health(live, "Live")
        names = live.locator(".card .name").all_text_contents()
        assert names
        expect(bare.locator(".card .name")).to_have_text(names)
