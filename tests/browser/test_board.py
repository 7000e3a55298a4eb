import shlex
import subprocess
import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.browser.games import command, schedule
from tests.browser.looks import expect_score, with_a_wrong_clock, witnessed
from tests.support.calls import finish, ok, send, set_score, start
from tests.support.needs import program
from tests.support.samples import SAMPLE_1

AT_NOON = f"Etc/GMT{datetime.now(UTC).hour - 12:+}"
"""A time zone in which no test runs over midnight."""


def home_teams(page, section):
    return page.locator(f"#{section} [data-part=name1]")


def test_empty_boards_own_command_starts_a_match(server, visit):
    send(server, "match-2", SAMPLE_1[0])
    finish(server, "match-2")
    page = visit(server.url)
    expect(page.locator(".card")).to_have_count(1)
    expect(page.locator("#empty")).to_be_hidden()
    ok(server.http.delete("/api/matches/match-2"))
    expect(page.get_by_role("heading", name="No match is live")).to_be_visible()

    name, *arguments = shlex.split(page.locator("pre").inner_text())
    subprocess.run([program(name, package="curl"), *arguments], check=True, capture_output=True)

    expect(page.locator("#basketball .score")).to_have_text(["2", "0"])
    expect(page.locator("#empty")).to_be_hidden()
    page.locator("#basketball .card").click()
    expect_score(page, "2–0")


def test_matches_move_into_the_summarys_order_within_their_sport(server, visit):
    results = {"Mexico": (0, 5), "Spain": (10, 2), "Germany": (2, 2), "Uruguay": (6, 6), "Argentina": (3, 1)}
    for home in results:
        start(server, home, f"{home} B", id=home)
    send(server, "final", *SAMPLE_1)
    page = visit(server.url)
    expect(home_teams(page, "football")).to_have_text(list(reversed(results)))
    spain = page.get_by_role("link", name="Spain", exact=True)
    spain.focus()

    for home, score in results.items():
        set_score(server, home, score)

    expect(home_teams(page, "football")).to_have_text(["Uruguay", "Spain", "Mexico", "Argentina", "Germany"])
    expect(home_teams(page, "basketball")).to_have_text(["Team 1"])
    expect(spain).to_be_focused()
    assert witnessed(page, "animations") > 0


def test_finished_matches_follow_the_live_ones_until_they_are_reopened(server, visit):
    for home in ("Sweden", "Denmark", "Spain"):
        start(server, home, f"{home} B", id=home)
    finish(server, "Denmark")
    page = visit(server.url, timezone_id=AT_NOON)
    expect(home_teams(page, "finished")).to_have_text(["Denmark"])

    finish(server, "Sweden")
    server.http.patch("/api/matches/Denmark", json={"teams": ["Danmark", "Norge"]}).raise_for_status()
    expect(page.locator("#sections h2")).to_have_text(["Football 1", "Today’s results 2"])
    expect(home_teams(page, "finished")).to_have_text(["Sweden", "Danmark"])

    server.http.post("/api/matches/Sweden/reopen").raise_for_status()
    expect(home_teams(page, "football")).to_have_text(["Spain", "Sweden"])
    expect(home_teams(page, "finished")).to_have_text(["Danmark"])


def finish_many(server, count):
    for number in range(count):
        finish(server, start(server, f"Home {number}", "Away", id=f"m{number}")["id"])


def test_all_of_the_days_results_keep_their_order_through_a_renaming_and_a_deletion(server, visit):
    finish_many(server, 15)
    page = visit(server.url, timezone_id=AT_NOON)
    expect(page.locator("#finished .card")).to_have_count(15)

    ok(server.http.patch("/api/matches/m0", json={"teams": ["Renamed", "Away"]}))
    expect(home_teams(page, "finished").last).to_have_text("Renamed")
    ok(server.http.delete("/api/matches/m1"))

    expect(home_teams(page, "finished")).to_have_text([*(f"Home {n}" for n in range(14, 1, -1)), "Renamed"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert len(download.value.path().read_text("utf-8-sig").splitlines()) == 1 + 14


def test_days_results_and_their_file_wait_for_the_delay(server, visit):
    finish_many(server, 13)
    start(server, "Sweden", "Norway", id="cup")
    page = visit(f"{server.url}/?delay=3", timezone_id=AT_NOON)
    expect(home_teams(page, "football")).to_have_text(["Sweden"])

    sent = time.time()
    finish(server, "cup")
    page.reload()

    expect(page.locator("#finished .card")).to_have_count(14)
    assert min(when for when, text in witnessed(page, "texts") if "results 14" in text) >= sent + 2.99
    assert "until=" in page.get_by_role("link", name="Download CSV").get_attribute("href")


def test_fixtures_go_by_the_viewers_zone_and_the_servers_date(server, visit):
    soon = schedule(server, "Sweden", "Norway", id="cup", hours=1, court="2")
    schedule(server, "Spain", "Brazil", hours=14)
    wrong_year = with_a_wrong_clock(400 * 86_400_000)
    page = visit(server.url, timezone_id=AT_NOON, locale="en-GB", prepare=wrong_year)

    local = datetime.fromisoformat(soon["scheduled_at"]).astimezone(ZoneInfo(AT_NOON))
    expect(page.locator("#fixtures .state")).to_have_text([f"Coming up Court 2 · {local:%H:%M}"])
    expect(home_teams(page, "later")).to_have_text(["Spain"])
    expect(page.locator("#empty")).to_be_hidden()

    command(server, "cup", "start")
    expect(home_teams(page, "football")).to_have_text(["Sweden"])
    expect(page.locator("#fixtures")).to_have_count(0)


def test_going_back_returns_to_the_place_on_a_long_board(server, visit):
    for number in range(30):
        start(server, f"Home {number}", f"Away {number}")
    page = visit(server.url, **PHONE)
    link = page.locator(".card", has_text="Home 3 ")
    link.click()
    expect_score(page, "0–0")

    page.go_back()

    expect(link).to_be_in_viewport()
