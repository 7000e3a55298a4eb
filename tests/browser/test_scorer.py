"""The scorer's page, on a phone, through a line that delays and drops."""

import re
import time
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.browser.games import HALVES, QUARTERS, command, item, schedule
from tests.browser.looks import cut_names, expect_health, sleep_and_wake, with_a_wrong_clock, witnessed
from tests.browser.relay import Relay
from tests.support.calls import events, finish, get, make_token, ok, send, start


@pytest.fixture
def server(serve):
    server = serve(token="a-long-secret-token")
    start(server, "Otters", "Herons", "basketball", id="final", format=QUARTERS)
    start(server, "Sweden", "Norway", id="cup", format=HALVES)
    return server


@pytest.fixture
def line(server):
    with Relay(server.port) as relay:
        yield relay


@pytest.fixture
def scorer(server, line, visit):
    """Opens a volunteer's link on a phone."""

    def open_link(match="final", *, court=None, name="anna", secret=None, url=line.url, **options):
        secret = secret or make_token(
            server, name, "scorer", **({"court": court} if court else {"match": match})
        )
        path = f"courts/{court}" if court else f"matches/{match}"
        page = visit(f"{url}/{path}/score#token={secret}", **(PHONE | options))
        expect(page).to_have_url(f"{url}/{path}/score")
        expect(page.locator("body")).not_to_have_attribute("data-health", "connecting")
        return page

    return open_link


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"^{re.escape(name)}($|:| \\+)"))


def tap(page, *names):
    for name in names:
        button(page, name).tap()


def expect_shown(page, home, away, saved="All sent"):
    expect(page.locator("#saved")).to_have_text(saved)
    expect(page.locator(".score")).to_have_text([str(home), str(away)])


def plays(server, match_id="final"):
    return [(event["team"], event["points"]) for event in events(server, match_id)]


def scores_shown(page):
    """Each score that the basketball pad has shown since the page loaded."""
    found = (re.search(r"Otters(\d+)\+1\+2\+3 Herons(\d+)", text) for _, text in witnessed(page, "texts"))
    return {(int(score[1]), int(score[2])) for score in found if score}


def set_clock(page, period, minutes, seconds, *, running=False):
    page.locator("#set-clock").tap()
    for label, number in {"Period": period, "Minutes": minutes, "Seconds": seconds}.items():
        page.get_by_label(label).fill(str(number))
    page.get_by_label("Running").set_checked(running)
    tap(page, "Set clock")


def test_five_quick_taps_on_a_slow_line_are_five_goals(server, line, scorer):
    page = scorer("cup")
    line.round_trip = 0.3

    tap(page, *["+1 Sweden"] * 5)

    expect_shown(page, 5, 0)
    assert plays(server, "cup") == [(1, 1)] * 5
    assert {entry["by"] for entry in get(server, "/api/matches/cup/history")["history"][1:]} == {"anna"}


def test_taps_whose_answers_are_lost_count_once_and_never_show_twice(server, line, scorer):
    page = scorer()
    line.round_trip, line.answers_to_lose = 0.1, 3

    tap(page, "+2 Otters", "+3 Herons", "+1 Otters")

    expect_shown(page, 3, 3)
    assert plays(server) == [(1, 2), (2, 3), (1, 1)]
    assert scores_shown(page) == {(0, 0), (2, 0), (2, 3), (3, 3)}


def test_taps_made_offline_show_at_once_and_outlive_a_reload(server, line, scorer):
    page = scorer()
    line.go_down()
    tap(page, "+2 Otters", "+3 Herons", "+1 Otters")
    expect_shown(page, 3, 3, "3 pending")
    expect(page.locator("#plays .pending")).to_have_count(3)
    expect(page.locator("#line")).to_contain_text("kept on this device")

    page.goto("about:blank")
    assert plays(server) == []
    line.come_back()
    page.go_back()

    expect_shown(page, 3, 3)
    assert plays(server) == [(1, 2), (2, 3), (1, 1)]


def test_tap_that_counted_unheard_is_not_doubled_by_a_reload(server, line, scorer, visit):
    # The socket says nothing, so only an answer could tell the page.
    page = scorer()
    page.evaluate("void Object.defineProperty(MessageEvent.prototype, 'data', { get: () => '{}' })")
    line.answering.clear()
    tap(page, "+2 Otters")
    expect(visit(f"{server.url}/matches/final").locator("#score")).to_have_text("2–0")

    page.reload()
    expect_health(page, "Live")
    expect_shown(page, 2, 0, "1 pending")
    line.answering.set()

    expect_shown(page, 2, 0)
    assert (plays(server), scores_shown(page)) == ([(1, 2)], {(2, 0)})
    tap(page, "Undo")
    expect_shown(page, 0, 0)
    assert plays(server) == []


def test_refused_tap_stays_until_it_is_dealt_with_and_moves_no_button(server, line, scorer):
    page = scorer()
    place = button(page, "+2 Otters").bounding_box()
    line.go_down()
    tap(page, "+2 Otters", "+3 Herons")
    finish(server, "final")
    line.come_back()
    expect_shown(page, 0, 0, "2 refused")
    page.reload()

    refused = page.locator("#refused li")
    expect(refused).to_have_text([re.compile(r"\+2 .Otters.*had been finished"), re.compile(r"\+3 .Herons")])
    expect(refused.first).to_be_in_viewport()
    assert button(page, "+2 Otters").bounding_box() == place
    command(server, "final", "reopen")
    tap(refused.last, "Discard")
    tap(refused.first, "Try again")
    expect_shown(page, 2, 0)
    assert plays(server) == [(1, 2)]


def test_two_scorers_on_one_link_see_each_other_and_each_undoes_their_own(server, line, scorer):
    secret = make_token(server, "table", "scorer", match="final")
    anna, ben = scorer(secret=secret), scorer(secret=secret)
    line.round_trip = 0.2

    for page, name in [(anna, "+2 Otters"), (ben, "+3 Herons"), (anna, "+1 Otters"), (ben, "+2 Otters")]:
        tap(page, name)
    for page in (anna, ben):
        expect_shown(page, 5, 3)
    expect(anna.locator("#undo")).to_have_text("Undo +1 \u2068Otters\u2069")
    expect(anna.locator("#others")).to_contain_text("Also scoring this match: another device")
    # The second half of a double tap only asks.
    anna.locator("#undo").evaluate("undo => [undo.click(), undo.click()]")
    expect_shown(ben, 4, 3)
    tap(anna.get_by_role("dialog"), "Remove")

    for page in (anna, ben):
        expect_shown(page, 2, 3)
    assert plays(server) == [(2, 3), (1, 2)]


def test_scorers_are_told_of_each_other_and_of_a_basket_that_both_entered(server, scorer):
    anna, ben = scorer(), scorer(name="ben")

    tap(anna, "+2 Otters")
    expect(ben.locator("#others")).to_contain_text("anna")
    tap(ben, "+2 Otters")

    expect(anna.locator("#others")).to_contain_text(re.compile(r"ben.*You both entered \+2.*theirs"))
    expect(ben.locator("#others")).to_contain_text("press Undo")
    expect(anna.locator("#plays .detail")).to_contain_text(["ben", "you"])


@pytest.mark.parametrize(
    ("role", "total"), [("I keep the whole score", 5), ("I add what the feed has missed", 8)]
)
def test_scorer_beside_a_live_feed_is_asked_once_what_their_taps_mean(server, scorer, role, total):
    send(server, "final", item(15, 1, 2, 2, 0))
    page = scorer()
    tap(page, "+2 Otters", role)
    expect_shown(page, 4, 0)
    page.reload()
    expect_health(page, "Live")
    tap(page, "+1 Otters")
    expect_shown(page, 5, 0)

    send(server, "final", item(40, 1, 2, 4, 0), item(60, 1, 1, 5, 0), item(70, 2, 2, 5, 2))

    expect_shown(page, total, 2)


def test_late_stop_does_not_end_the_half_that_somebody_else_has_started(server, line, scorer):
    command(server, "cup", "clock", running=True, period=1, elapsed=2760)
    page = scorer("cup")
    line.go_down()
    tap(page, "Stop")
    clock = command(server, "cup", "clock", running=True, period=2, elapsed=3000)["clock"]
    line.come_back()

    expect(page.locator("#refused")).to_contain_text("It runs in H2")
    assert get(server, "/api/matches/cup")["clock"] == clock
    tap(page, "Finish")
    expect(page.get_by_role("dialog")).to_contain_text("not in that score: Stop the clock")


def test_basket_after_the_clock_was_set_back_still_comes_last(server, scorer):
    command(server, "final", "events", team=1, points=2, elapsed=300)
    page = scorer()
    set_clock(page, 1, 8, 0)

    tap(page, "+3 Herons")

    expect_shown(page, 2, 3)
    assert [event["score"] for event in events(server, "final")] == [[2, 0], [2, 3]]


def test_finish_speaks_of_a_tie_and_extra_time_leads_to_the_shootout(server, scorer):
    page = scorer()
    tap(page, "Finish")
    expect(page.get_by_role("dialog")).to_contain_text("That is a tie")

    command(server, "cup", "clock", running=False, period=4, elapsed=7200)
    page = scorer("cup", name="ben")
    expect(page.locator("#run")).to_be_disabled()
    tap(page, "Shoot-out")
    expect(page.get_by_label("Shoot-out")).to_have_count(2)


def kept_for_offline(page):
    page.evaluate("navigator.serviceWorker.ready")
    page.evaluate("""async () => {
        const isKept = async () => (await caches.match("/static/scorer.html", { ignoreVary: true }));
        while (!(await isKept())) await new Promise(requestAnimationFrame);
    }""")
    return page


def test_page_opens_with_no_line_with_its_match_its_clock_and_its_taps(server, line, scorer):
    command(server, "cup", "clock", running=True, elapsed=600)
    page = kept_for_offline(scorer("cup", prepare=with_a_wrong_clock(-7_200_000)))
    tap(page, "+1 Sweden")
    expect_shown(page, 1, 0)
    line.go_down()
    tap(page, "+1 Norway")

    page.reload()
    expect_shown(page, 1, 1, "1 pending")
    expect(page.locator("#clock")).to_contain_text("H1 1")
    tap(page, "+1 Norway")
    line.come_back()

    expect_shown(page, 1, 2)
    assert [event["elapsed"] // 300 for event in events(server, "cup")] == [2, 2, 2]


def test_page_that_was_open_through_an_upgrade_sends_its_taps_and_takes_the_new_code(server, line, scorer):
    old_page = server.http.get("/static/scorer.html").text
    (old_script,) = set(re.findall(r"static/\w+/js/scorer/page.js", old_page))
    new_page = old_page.replace(old_script, "static/new/js/scorer/page.js")
    new_script = server.http.get(f"/{old_script}").text + "document.body.dataset.release = 'new';"
    page = kept_for_offline(scorer())
    line.go_down()
    tap(page, "+2 Otters")
    expect_health(page, "Connection lost")
    page.context.route(
        re.compile(r"/(final/score|scorer.html)$"),
        lambda route: route.fulfill(body=new_page, content_type="text/html"),
    )
    page.context.route(
        "**/static/new/**", lambda route: route.fulfill(body=new_script, content_type="text/javascript")
    )
    line.come_back()

    expect(page.locator("body")).to_have_attribute("data-release", "new")
    expect_shown(page, 2, 0)
    page.context.unroute_all(behavior="ignoreErrors")

    line.go_down()
    page.reload()
    expect(page.locator("body")).to_have_attribute("data-release", "new")
    expect_shown(page, 2, 0)
    assert not page.evaluate("url => caches.match(url, { ignoreVary: true }).then(Boolean)", f"/{old_script}")


REFUSES_BEFORE_A_GESTURE = """
window.locks = 0;
navigator.wakeLock.request = async () => {
  if (!window.event?.isTrusted || window.refuses) throw new DOMException("", "NotAllowedError");
  return { released: !++locks };
};
"""


def test_wake_lock_is_asked_for_at_a_tap_and_a_refusal_is_told(scorer):
    for name, refuses in {"anna": False, "ben": True}.items():
        page = scorer(name=name, prepare=lambda page: page.add_init_script(REFUSES_BEFORE_A_GESTURE))
        page.evaluate("refuses => window.refuses = refuses", refuses)
        tap(page, "+1 Otters", "+1 Herons")
        expect(page.locator("#sleepy")).to_be_visible(visible=refuses)
        assert page.evaluate("locks") == (0 if refuses else 1)


def test_undo_works_offline_and_a_slip_that_never_left_is_never_published(server, line, scorer):
    page = scorer()
    tap(page, "+1 Herons")
    expect_shown(page, 0, 1)
    line.go_down()

    tap(page, "+2 Otters", "+3 Otters", "Undo")
    for label in ("+2 \u2068Otters", "+1 \u2068Herons"):
        tap(page, "Undo")
        if page.get_by_role("dialog").is_visible():
            expect(page.get_by_role("dialog")).to_contain_text(label)
            tap(page.get_by_role("dialog"), "Remove")
    tap(page, "+2 Herons")

    expect_shown(page, 0, 2, "4 pending")
    line.come_back()
    expect_shown(page, 0, 2)
    assert plays(server) == [(2, 2)]
    assert [5, 1] not in [entry["after"] for entry in get(server, "/api/matches/final/history")["history"]]


def test_somebody_elses_play_is_removed_only_after_a_question(server, scorer):
    for team in (1, 2, 2):
        command(server, "final", "events", team=team, points=2)
    page = scorer()

    tap(page, "Undo")
    expect(page.get_by_role("dialog")).to_contain_text("It made the score 2–4")
    tap(page, "Cancel")
    tap(page.locator("#plays li").last, "Remove")
    tap(page.get_by_role("dialog"), "Remove")

    expect_shown(page, 0, 4)
    assert plays(server) == [(2, 2), (2, 2)]


def test_clock_and_plays_go_by_when_they_were_tapped(server, line, scorer):
    page = scorer("cup", prepare=with_a_wrong_clock(-7_200_000))
    tap(page, "Start")
    expect(page.locator("#clock")).to_contain_text("H1 0:")
    expect_shown(page, 0, 0)
    line.go_down()

    before = time.time()
    set_clock(page, 1, 47, 0, running=True)
    tap(page, "+1 Norway")
    after = time.time()
    expect(page.locator("#clock")).to_have_text(re.compile(r"H1 45:00 \+2:(0[4-9]|[1-5]\d)"))
    line.come_back()

    expect_shown(page, 0, 1)
    clock, (goal,) = get(server, "/api/matches/cup")["clock"], events(server, "cup")
    started = datetime.fromisoformat(clock["since"]).timestamp() - (clock["elapsed"] - 47 * 60)
    assert before - 1.5 < started < after + 3
    assert goal["elapsed"] == 2700 and 120 <= goal["added"] <= 121 + after - before

    line.go_down()
    tap(page, "Stop")
    stopped_at = page.locator("#clock").text_content()
    expect_health(page, "Connection lost")
    line.come_back()
    expect_health(page, "Half-time")
    expect_shown(page, 0, 1)
    expect(page.locator("#clock")).to_have_text(stopped_at)
    tap(page, "Start H2", "+1 Sweden")
    expect_shown(page, 1, 1)
    assert [event["period"] for event in events(server, "cup")] == [1, 2]


def test_goal_keeps_its_minute_after_the_phone_slept_offline(server, line, scorer):
    command(server, "cup", "clock", running=True, elapsed=0)
    page = scorer("cup")
    expect(page.locator("#clock")).to_contain_text("H1 0:")
    line.go_down()

    sleep_and_wake(page)
    tap(page, "+1 Sweden")
    line.come_back()

    expect_shown(page, 1, 0)
    assert 600 <= events(server, "cup")[0]["elapsed"] < 660


def test_basketball_clock_counts_down_and_offers_the_next_period(server, scorer):
    page = scorer()
    set_clock(page, 2, 11, 0)
    expect(page.get_by_role("dialog")).to_contain_text("Q2 lasts 10 minutes.")
    page.keyboard.press("Escape")  # Cancel lies over the clock, so the two would make a double tap.
    set_clock(page, 4, 0, 1)

    tap(page, "Start")

    expect(page.locator("#clock")).to_have_text("Q4 0:00")
    tap(page, "+1 Otters", "Start OT", "+2 Herons")
    expect_shown(page, 1, 2)
    assert [event["period"] for event in events(server, "final")] == [4, 5]


def test_finish_waits_for_the_taps_before_it_and_two_people_may_press_it(server, line, scorer):
    anna, ben = scorer(), scorer(name="ben", url=server.url)
    line.go_down()
    tap(anna, "+2 Otters")
    button(anna, "Finish").dblclick()
    expect(anna.locator("#saved")).to_have_text("1 pending")
    tap(ben, "Finish")
    tap(anna, "Finish match")
    expect(button(anna, "+2 Otters")).to_be_disabled()
    line.come_back()
    expect_health(ben, "Final")

    tap(ben, "Finish match")
    expect(ben.get_by_role("dialog")).to_contain_text("The score has just changed")
    tap(ben, "Finish match")

    for page in (anna, ben):
        expect_shown(page, 2, 0)
    assert get(server, "/api/matches/final")["status"] == "finished"


def test_drawn_football_match_may_end_in_a_shootout(server, scorer):
    page = scorer("cup")
    tap(page, "Finish")
    home, away = page.get_by_label("Shoot-out").all()
    home.fill("4")
    tap(page, "Finish match")
    expect(page.get_by_role("dialog")).to_contain_text("needs both totals")

    away.fill("3")
    tap(page, "Finish match")

    expect(page.locator("#state")).to_contain_text("Final (4–3 on penalties)")
    assert get(server, "/api/matches/cup")["shootout"] == [4, 3]


def test_courts_page_moves_on_only_when_asked_even_offline(server, line, scorer):
    for hours, teams in enumerate([("Lions", "Bears"), ("Owls", "Foxes"), ("Hares", "Moles")], 1):
        schedule(server, *teams, sport="basketball", id=teams[0].lower(), court="1", hours=hours)
    page = scorer(court="1")
    tap(page, "Start", "+2 Lions")
    expect(page.locator("#next")).to_be_hidden()
    expect_shown(page, 2, 0)
    # The second look at the court is sure to have been made after the start.
    for _ in range(2):
        page.wait_for_event("requestfinished", lambda request: "/api/courts/" in request.url)

    line.go_down()
    tap(page, "Finish", "Finish match", "Next", "+3 Foxes")
    line.come_back()
    expect_shown(page, 0, 3)
    assert (plays(server, "lions"), plays(server, "owls")) == ([(1, 2)], [(2, 3)])

    finish(server, "owls")
    command(server, "hares", "start")
    expect(button(page, "Now on")).to_contain_text("Hares")
    expect(button(page, "+3 Foxes")).to_be_disabled()
    tap(page, "Now on", "+1 Moles")
    expect_shown(page, 0, 1)
    assert plays(server, "hares") == [(2, 1)]


def test_taps_wait_through_a_withdrawn_link_for_a_new_one(server, line, scorer):
    page = scorer()
    server.http.delete("/api/tokens/anna").raise_for_status()
    tap(page, "+2 Otters")
    expect(page.locator("#sign-in")).to_contain_text("was withdrawn")
    tap(page, "+1 Herons")
    expect_shown(page, 2, 1, "2 pending")

    page.goto(f"{page.url}#token={make_token(server, 'ben', 'scorer', match='final')}")

    expect_shown(page, 2, 1)
    assert plays(server) == [(1, 2), (2, 1)]


def test_lapsed_session_is_renewed_from_the_link(server, scorer):
    page = scorer()
    page.context.clear_cookies()
    tap(page, "+2 Otters")
    expect_shown(page, 2, 0)
    assert plays(server) == [(1, 2)]


def test_signing_in_fits_a_small_phone(server, visit):
    page = visit(f"{server.url}/matches/final/score", viewport={"width": 320, "height": 640})
    expect(button(page, "Sign in")).to_be_in_viewport(ratio=1)


def test_page_without_the_right_link_says_so_and_takes_a_pasted_one(server, visit):
    page = visit(f"{server.url}/matches/final/score", **PHONE)
    for secret, words in [
        ("mistyped", "incomplete"),
        (make_token(server, "other", "scorer", match="cup"), "for another match, \u2068Sweden"),
        (make_token(server, "mirror", "reader"), "cannot keep a score"),
    ]:
        page.get_by_label("Link or token").fill(secret)
        tap(page, "Sign in")
        expect(page.locator("#sign-in")).to_contain_text(words)
        expect(button(page, "+1 Otters")).to_be_disabled()

    page.get_by_label("Link or token").fill(f"{page.url}#token={make_token(server, 'anna', 'scorer')}")
    tap(page, "Sign in", "+1 Otters")
    expect_shown(page, 1, 0)


@pytest.mark.parametrize(("width", "height"), [(320, 520), (390, 844), (740, 340)])
def test_every_button_is_big_enough_and_on_the_screen(server, scorer, width, height):
    teams = ["Club Atlético Independiente Rivadavia", "Fenerbahçe Beko Istanbul"]
    ok(server.http.patch("/api/matches/final", json={"teams": teams}))
    page = scorer(viewport={"width": width, "height": height})
    tap(page, f"+3 {teams[0]}")

    for control in page.locator("#pad button").all():
        expect(control).to_be_in_viewport(ratio=1)
        assert min(control.bounding_box()[side] for side in ("width", "height")) >= 44
    assert cut_names(page) == []


def test_double_tap_neither_answers_a_question_nor_falls_through_it(server, scorer):
    command(server, "final", "events", team=1, points=2)
    page = scorer(viewport={"width": 320, "height": 520})
    presses = page.evaluate_handle("[]")
    presses.evaluate("all => document.body.addEventListener('click', (e) => all.push(e.target.textContent))")

    button(page, "Remove").dblclick()
    button(page, "Cancel").dblclick()
    button(page, "+3 Herons").dblclick()

    expect_shown(page, 2, 6)
    assert presses.json_value() == ["Remove", "Cancel", "+3", "+3"]


def test_question_about_the_feed_names_its_tap_and_fits_a_small_phone(server, scorer):
    send(server, "final", item(15, 1, 2, 2, 0))
    page = scorer(viewport={"width": 320, "height": 640})
    tap(page, "+3 Herons")
    expect(page.get_by_role("dialog")).to_contain_text("+3 \u2068Herons\u2069 waits for your answer")
    for answer in page.get_by_role("dialog").get_by_role("button").all():
        expect(answer).to_be_in_viewport(ratio=1)


def test_one_press_sends_all_that_was_held_in_its_order(server, line, scorer):
    page = scorer()
    line.go_down()
    tap(page, "Start", "+2 Otters", "+3 Herons", "Stop", "+1 Otters", "Finish", "Finish match")
    sleep_and_wake(page, minutes=120)
    line.come_back()
    expect_shown(page, 0, 0, "6 refused")

    tap(page, "Try all 6 again")

    expect_shown(page, 3, 3)
    assert plays(server) == [(1, 2), (2, 3), (1, 1)]
    assert get(server, "/api/matches/final")["status"] == "finished"


def test_scorer_is_told_when_their_game_is_moved_and_can_follow_it(server, scorer):
    schedule(server, "Ants", "Bees", id="first", court="1")
    schedule(server, "Cats", "Dogs", id="second", court="1")
    page = scorer(court="1")
    tap(page, "+1 Ants")
    expect_shown(page, 1, 0)

    command(server, "first", "move", to="second")

    expect(page.get_by_role("dialog")).to_contain_text("The game has been moved")
    expect(page.get_by_role("dialog").get_by_role("button")).to_have_text(["OK"])
    tap(page, "OK", "Now on", "+1 Dogs")
    expect_shown(page, 1, 1)


def test_taps_that_waited_through_a_move_are_held_and_start_no_second_game(server, line, scorer):
    schedule(server, "Ants", "Bees", sport="basketball", id="other")
    start(server, "Cats", "Dogs", "basketball", id="wrong")
    page = scorer("wrong")
    line.go_down()
    tap(page, "+2 Cats", "Start")
    command(server, "wrong", "move", to="other")
    line.come_back()

    expect(page.locator("#refused li")).to_contain_text(["The game had been moved"] * 2)
    assert get(server, "/api/matches/wrong")["status"] == "scheduled"

    tap(page, "OK")
    expect(page.locator("#retry-all")).to_be_hidden()
    button(page, "Try again").first.tap()
    expect_shown(page, 2, 0, "1 refused")
