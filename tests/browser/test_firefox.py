"""Each page's main job, in a second engine."""

import pytest

from tests.browser.firefox import firefox
from tests.browser.games import QUARTERS, schedule
from tests.support.calls import get, make_token, send, start
from tests.support.samples import SAMPLE_2


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture
def tab(running, server):
    running.errors.clear()
    yield running
    running.open("about:blank")
    assert running.errors == []


@pytest.mark.parametrize(
    ("path", "selector", "text"),
    [
        ("/", "#basketball .card", "Otters 25 Herons 29"),
        ("/matches/final", "#plays li", "25–29"),
        ("/matches/final/overlay", "#bug", "25–29 Herons Live Q1 0:21"),
        ("/courts/1", "#score", "25–29"),
    ],
)
def test_viewers_page_follows_a_match(server, tab, path, selector, text):
    schedule(server, "Otters", "Herons", sport="basketball", id="final", court="1", format=QUARTERS)
    tab.open(server.url + path)
    tab.find("body", "Otters")

    send(server, "final", *SAMPLE_2)

    tab.find(selector, text)


def test_console_scores_a_goal(server, tab):
    start(server, "Sweden", "Norway", id="cup")
    tab.open(f"{server.url}/ops")

    tab.click("[data-match=cup] button", "+1")

    tab.open(f"{server.url}/matches/cup")
    tab.find("#score", "1–0")
    assert get(server, "/api/matches/cup")["score"] == [1, 0]


def test_volunteers_link_scores_undoes_and_finishes(serve, tab):
    server = serve(token="a-long-secret-token")
    start(server, "Otters", "Herons", "basketball", id="final")
    tab.open(f"{server.url}/matches/final/score#token={make_token(server, 'anna', 'scorer', match='final')}")

    for label in ("+3", "+2", "Undo", "Finish"):
        tab.click("#pad button:enabled", label)
    tab.click("dialog button", "Finish match")

    tab.find("#state", "Final")
    assert get(server, "/api/matches/final")["score"] == [3, 0]
