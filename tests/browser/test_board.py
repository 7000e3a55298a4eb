import shlex
import subprocess

from playwright.sync_api import expect

from tests.browser.looks import expect_score, witnessed
from tests.support.calls import finish, send, set_score, start
from tests.support.needs import program
from tests.support.samples import SAMPLE_1


def home_teams(page, section):
    return page.locator(f"#{section} [data-part=name1]")


def test_empty_boards_own_command_starts_a_match(server, visit):
    send(server, "match-1", SAMPLE_1[0])
    finish(server, "match-1")
    page = visit(server.url)
    expect(page.get_by_role("heading", name="No match is live")).to_be_visible()

    name, *arguments = shlex.split(page.locator("pre").inner_text())
    subprocess.run([program(name, package="curl"), *arguments], check=True, capture_output=True)

    expect(page.locator("#basketball .score")).to_have_text(["2", "0"])
    expect(page.locator("#empty")).to_be_hidden()
    page.locator("#basketball a").click()
    expect_score(page, "2–0")


def test_matches_move_into_the_summarys_order_within_their_sport(server, visit):
    results = {"Mexico": (0, 5), "Spain": (10, 2), "Germany": (2, 2), "Uruguay": (6, 6), "Argentina": (3, 1)}
    for home in results:
        start(server, home, f"{home} B", id=home)
    send(server, "final", *SAMPLE_1)
    page = visit(server.url)
    expect(home_teams(page, "football")).to_have_text(list(reversed(results)))
    spain = page.get_by_role("link", name="Spain")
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
    page = visit(server.url)
    expect(home_teams(page, "finished")).to_have_text(["Denmark"])

    finish(server, "Sweden")
    server.http.patch("/api/matches/Denmark", json={"teams": ["Danmark", "Norge"]}).raise_for_status()
    expect(page.locator("#sections h2")).to_have_text(["Football 1", "Recently finished 2"])
    expect(home_teams(page, "finished")).to_have_text(["Sweden", "Danmark"])

    server.http.post("/api/matches/Sweden/reopen").raise_for_status()
    expect(home_teams(page, "football")).to_have_text(["Spain", "Sweden"])
    expect(home_teams(page, "finished")).to_have_text(["Danmark"])


def test_renaming_a_long_finished_match_does_not_make_it_recent(server, visit):
    for number in range(13):
        finish(server, start(server, f"Home {number}", "Away", id=f"m{number}")["id"])
    page = visit(server.url)
    expect(page.locator("#finished .card")).to_have_count(12)

    server.http.patch("/api/matches/m0", json={"teams": ["Renamed", "Away"]}).raise_for_status()
    start(server, "Sweden", "Norway")

    expect(home_teams(page, "football")).to_have_text(["Sweden"])
    expect(home_teams(page, "finished")).to_have_text([f"Home {number}" for number in range(12, 0, -1)])
