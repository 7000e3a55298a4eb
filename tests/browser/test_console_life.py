"""A match's life in the console, from its fixture to its deletion."""

import re

import pytest
from playwright.sync_api import expect

from scorewire.simulator import simulate
from tests.browser.chromium import LAPTOP, PHONE
from tests.browser.console import (
    answer,
    expect_order,
    expect_settled,
    fill,
    loaded,
    match_of,
    opened_row,
    press,
    problem,
    row,
)
from tests.browser.relay import Relay
from tests.support.calls import events, get, ok, send, set_score, start


def expect_state(panel, state):
    expect(panel.locator("[data-part=state]")).to_contain_text(state)


def test_fixture_is_entered_in_the_browsers_zone_edited_and_started(server, visit):
    page = visit(f"{server.url}/ops", timezone_id="Europe/Madrid")
    press(page, "Fixtures")
    press(page, "New match")
    form = page.locator(".start")
    fill(form, Home="Sweden", Away="Norway", Id="cup", Time="2037-03-06T15:00", Court="north", Periods=2)
    fill(
        form,
        Minutes=45,
        **{"Short name, hosts": "SWE", "Short name, visitors": "NOR"},
    )
    form.locator("[type=color]").first.fill("#ffcc00")
    press(form, "Add fixture")

    cup = opened_row(page, "cup")
    entered = {
        "status": "scheduled",
        "scheduled_at": "2037-03-06T14:00:00Z",
        "court": "north",
        "format": {"periods": 2, "seconds": 2700},
        "short_names": ["SWE", "NOR"],
        "colors": ["#ffcc00", "#c2410c"],
    }
    assert match_of(server, "cup").items() >= entered.items()

    press(cup, "Details")
    meanwhile = {"court": "south", "short_names": ["SVE", "NOR"]}
    ok(server.http.patch("/api/matches/cup", json=meanwhile))
    expect_state(cup, "South")
    answer(page, "Save", Time="", **{"Short name, visitors": "NGE"})
    press(cup, "Start the match")
    expect(cup.get_by_role("button", name="+1 Sweden")).to_be_visible()
    match = match_of(server, "cup")
    assert (match.get("scheduled_at"), match["court"], match["short_names"]) == (
        None,
        "south",
        ["SVE", "NGE"],
    )


def test_new_match_whose_answers_are_lost_is_made_once(server, visit):
    with Relay(server.port) as relay:
        page = visit(f"{relay.url}/ops")
        press(page, "Fixtures")
        press(page, "New match")
        fill(page, Home="Sweden", Away="Norway")
        relay.answers_to_lose = 100
        press(page, "Add fixture")
        expect(problem(page.locator(".start"))).to_contain_text("did not answer")

        relay.answers_to_lose = 0
        press(page, "Add fixture")

        expect(page.get_by_role("link", name="Added")).to_be_visible()
        assert len(get(server, "/api/matches?status=scheduled")["matches"]) == 1


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_second_press_where_start_or_finish_stood_does_nothing(server, visit, device):
    start(server, "Sweden", "Norway", id="cup", status="scheduled")
    page = loaded(visit(f"{server.url}/ops#row-cup", **device))
    cup = row(page, "cup")

    for name, state in {"Start the match": "Football", "Finish the match": "Finished"}.items():
        button = cup.get_by_role("button", name=name)
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.dblclick(*middle, delay=100)
        expect_state(cup, state)
        assert (
            page.evaluate(
                "([x, y]) => document.elementFromPoint(x, y).closest('button')?.textContent", middle
            )
            is None
        )

    assert match_of(server, "cup")["status"] == "finished"


def test_two_people_who_press_finish_both_see_it_finished(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    with Relay(server.port) as relay:
        late, early = (opened_row(visit(f"{url}/ops"), "cup") for url in (relay.url, server.url))
        relay.go_down()
        press(early, "Finish the match")
        expect_state(early, "Finished")
        press(late, "Finish the match")
        relay.come_back()

        expect_state(late, "Finished")
        expect(late.locator("[aria-disabled]")).to_have_count(0)
        expect(problem(late)).to_have_count(0)
        assert match_of(server, "cup")["status"] == "finished"


def test_result_gets_a_shootout_is_confirmed_lifted_amended_and_deleted(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    set_score(server, "cup", [1, 1])
    page = visit(f"{server.url}/ops")
    cup = opened_row(page, "cup")

    press(cup, "Shoot-out")
    fill(page.get_by_role("group", name="Shoot-out"), Sweden=4, Norway=3)
    answer(page, "Finish")
    expect_settled(cup, "1–14–3 on penalties")

    press(cup, "Confirm result")
    answer(page, "Confirm", Note="Signed by the referee")
    expect_state(cup, "Confirmed")
    expect(cup.locator(".editor").get_by_role("button")).to_have_text(
        ["Lift confirmation…", "Plays", "History", "What was shown…"]
    )

    press(cup, "Lift confirmation")
    answer(page, "Lift")
    press(cup, "Shoot-out")
    fill(page.get_by_role("group", name="Shoot-out"), Sweden="", Norway="")
    fill(page.get_by_role("group", name="Final score"), Sweden=2)
    answer(page, "Amend")
    expect_settled(cup, "2–1")
    expect_state(cup, "Finished")

    press(cup, "Delete")
    answer(page, "Delete for good")
    expect(cup.locator(".editor")).to_have_count(0)
    assert server.http.get("/api/matches/cup").status_code == 404


def test_total_typed_into_the_finish_does_not_overwrite_goals_that_came_meanwhile(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    page = loaded(visit(f"{server.url}/ops#row-cup"))
    press(page, "Shoot-out")
    fill(page.get_by_role("group", name="Final score"), Sweden=1)
    set_score(server, "cup", [2, 0])

    press(page.get_by_role("dialog"), "Finish")
    expect(problem(page.get_by_role("dialog"))).to_contain_text("went from 0 to 2")
    assert match_of(server, "cup")["status"] == "live"

    answer(page, "Finish")
    assert match_of(server, "cup")["score"] == [1, 0]


def test_goal_that_ends_a_draw_asks_about_the_shootout(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    ok(server.http.post("/api/matches/cup/finish", json={"score": [1, 1], "shootout": [3, 4]}))
    page = loaded(visit(f"{server.url}/ops#row-cup"))
    press(page, "Add…")
    answer(page, "Add")

    viewer = visit(f"{server.url}/matches/cup")
    expect(viewer.locator("#score .beaten")).to_have_attribute("data-part", "score2")
    press(page, "Remove the shoot-out")

    expect(page.locator(".not-level")).to_be_hidden()
    assert "shootout" not in match_of(server, "cup")


def test_result_that_changed_behind_the_dialog_is_not_confirmed(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    ok(server.http.post("/api/matches/cup/finish"))
    page = loaded(visit(f"{server.url}/ops#row-cup"))
    press(page, "Confirm result")

    ok(server.http.put("/api/matches/cup/score?amend=true", json={"score": [0, 3]}))
    press(page.get_by_role("dialog"), "Confirm")

    expect(problem(page.get_by_role("dialog"))).to_contain_text("changed first")
    assert not match_of(server, "cup").get("confirmed")


def test_fixture_is_forfeited_with_a_score_and_reopening_it_asks_first(server, visit):
    start(server, "Otters", "Herons", "basketball", id="final", status="scheduled")
    page = loaded(visit(f"{server.url}/ops#row-final"))

    press(page, "Forfeit")
    expect(page.get_by_label("Ending")).to_have_value("cancelled")
    page.get_by_label("Ending").select_option("Forfeit")
    fill(page.get_by_role("group", name="Final score"), Otters=20)
    answer(page, "Call off")
    expect_settled(row(page, "final"), "20–0forfeit")

    press(page, "Reopen the match")
    answer(page, "Reopen")
    expect_settled(row(page, "final"), "20–0")


def test_clock_runs_gives_a_goal_its_minute_and_moves_on_to_the_next_half(server, visit):
    start(server, "Sweden", "Norway", id="cup", format={"periods": 2, "seconds": 2700})
    page = loaded(visit(f"{server.url}/ops#row-cup"))
    time = page.locator(".time")

    press(page, "Start clock")
    expect(time).to_have_text(re.compile(r"H1 0:(?!00)\d\d"))
    press(page, "Set clock…")
    answer(page, "Set clock", Time_played="47:01")
    expect(time).to_contain_text("45:00 +2:")
    press(page, "+1 Sweden")
    expect(page.locator(".plays [data-part=time]")).to_have_text(["45+3′"])

    press(page, "Stop clock")
    expect(time).to_have_text("Half-time")
    press(page, "Start H2")
    expect(time).to_have_text(re.compile(r"H2 45:\d\d"))


def test_another_games_items_are_split_off_into_a_match_of_their_own(server, visit):
    first, second = simulate(seed=1, faults=0), simulate(seed=2, faults=0)
    send(server, "final", *first.items, *second.items[:10])
    page = loaded(visit(f"{server.url}/ops#row-final"))

    press(page, "Split off")
    answer(page, "Split", Home="Otters", Away="Herons", Id="next")

    expect(row(page, "next").locator(".plays li")).to_have_count(10)
    expect_order(page, "final", "next")
    assert len(events(server, "final")) == len(first.items)
