"""Our own pages in the trial that users' clients get, and the fixture under sync Playwright."""

import re

from scorewire.testing import Trial
from tests.browser.looks import expect_score
from tests.support.needs import ROOT
from tests.support.timing import PATIENCE


def score_on(page):
    score = page.locator("#score")
    return score.inner_text() if score.is_visible() else None


def test_the_viewers_pages_pass(scorewire_trial, visit):
    trial = scorewire_trial
    paths = [f"courts/{trial.court}", f"courts/{trial.court}/overlay"]
    if trial.mishap != "court_moves_on":
        paths.append(f"matches/{trial.match_id}")
    pages = [visit(f"{trial.url}/{path}") for path in paths]

    def agreed_score():
        scores = {tuple(map(int, re.findall(r"\d+", score_on(page) or ""))) for page in pages}
        return (scores.pop() or None) if len(scores) == 1 else [-1, -1]

    trial.run(agreed_score, timeout=PATIENCE)


def test_the_manuals_trial_passes(scorewire_server, visit):
    example = re.search(r"```py\n(.*?)```", (ROOT / "docs/testing.md").read_text("utf-8"), re.DOTALL)[1]
    exec(example, names := {})
    names["test_my_scoreboard"](Trial(scorewire_server, "hole"), visit("about:blank"))


def test_the_fixture_is_driven_from_inside_sync_playwright(scorewire_server, visit):
    server = scorewire_server.blocking
    page = visit(f"{server.url}/matches/final")
    server.send("final", "0x781002")
    expect_score(page, "2–0")
    server.restart()
    server.send("final", "0xf0101f")
    expect_score(page, "2–3")
