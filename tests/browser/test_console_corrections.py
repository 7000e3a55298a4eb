"""Setting a score, and adding, changing and striking plays, in the console."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.browser.console import (
    add_play,
    answer,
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
from tests.support.calls import events, finish, get, ok, send, start
from tests.support.samples import SAMPLE_1, SAMPLE_2


def type_total(panel, team, total):
    panel.get_by_role("spinbutton", name=team).fill(str(total))


def test_total_that_was_not_typed_keeps_the_basket_that_came_meanwhile(server, visit):
    send(server, "final", *SAMPLE_2)
    final = opened_row(visit(f"{server.url}/ops"), "final")
    type_total(final, "Team 1", 27)

    add_play(server, "final", 2, points=3)
    expect(final.get_by_role("spinbutton", name="Team 2")).to_have_value("32")
    final.get_by_role("button", name="Set score").dblclick()
    answer(final.page, "Set score")

    expect(final.locator("form").get_by_role("status")).to_have_text("Set to 27–32.")
    assert match_of(server, "final")["score"] == [27, 32]

    add_play(server, "final", 2, points=2)
    expect(final.locator("form").get_by_role("status")).to_have_text("")


def test_baskets_that_overtake_a_set_score_on_its_way_are_kept(server, visit):
    send(server, "final", *SAMPLE_2)
    page = visit(f"{server.url}/ops")
    baskets = [3, 2, 1]

    def overtake(route):
        if baskets:
            add_play(server, "final", 2, points=baskets.pop())
        route.continue_()

    page.route("**/score", overtake)
    final = opened_row(page, "final")
    type_total(final, "Team 1", 27)
    press(final, "Set score")
    answer(page, "Set score")

    expect(final.locator("form").get_by_role("status")).to_have_text("Set to 27–35.")


def test_total_that_changed_while_it_was_typed_is_set_only_after_a_warning(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    cup = opened_row(visit(f"{server.url}/ops", **PHONE), "cup")
    type_total(cup, "Sweden", 3333)
    add_play(server, "cup", 1)
    expect_settled(cup, "1–0")
    # A refusal for another cause must not count as having been told of the goal.
    press(cup, "Set score")
    expect(problem(cup)).to_contain_text("999")
    type_total(cup, "Sweden", 3)

    press(cup, "Set score")
    expect(problem(cup)).to_contain_text("went from 0 to 1")
    expect(problem(cup)).to_be_in_viewport()
    assert match_of(server, "cup")["score"] == [1, 0]

    press(cup, "Set score")
    expect_settled(cup, "3–0")
    expect(problem(cup)).to_have_count(0)


def test_slip_that_would_remove_plays_asks_first_and_can_be_undone(server, visit):
    send(server, "final", *SAMPLE_1)
    before = events(server, "final")
    page = visit(f"{server.url}/ops")
    final = opened_row(page, "final")
    type_total(final, "Team 1", 2)

    press(final, "Set score")
    answer(page, "Cancel")
    assert events(server, "final") == before

    press(final, "Set score")
    answer(page, f"Remove {sum(event['team'] == 1 for event in before) - 1} plays")
    expect_settled(final, "2–29")
    press(final, "Undo")
    answer(page, "Undo")
    expect(final.locator("[data-part=undone]")).to_have_text("Undone. It stands at 27–29.")
    assert events(server, "final") == before


def test_same_score_with_another_clock_moves_the_last_play(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    cup = opened_row(visit(f"{server.url}/ops"), "cup")

    for minute in (76, 80, 67):
        type_total(cup, "Sweden", 2)
        fill(cup, Clock=minute)
        press(cup, "Set score")
        expect(cup.locator(".plays [data-part=time]")).to_have_text([f"{minute}′"])
        expect(cup.get_by_label("Clock")).to_be_empty()

    assert [(event["elapsed"], event["score"]) for event in events(server, "cup")] == [(67 * 60, [2, 0])]


def test_one_play_is_struck_changed_and_added_and_the_history_tells_of_it(server, visit):
    send(server, "final", *SAMPLE_1[:20])
    before = events(server, "final")
    page = visit(f"{server.url}/ops")
    final = opened_row(page, "final")
    plays = final.locator(".plays li")

    press(plays.nth(10), "Strike")
    answer(page, "Strike", Note="<b>Foot</b> on the line & more")
    expect(plays).to_have_count(19)
    assert [event["id"] for event in events(server, "final")] == [e["id"] for e in before[:9] + before[10:]]

    press(plays.last, "Change")
    answer(page, "Save", Points=3)
    press(final, "Add…")
    page.get_by_role("dialog").get_by_label("Team").select_option("Team 2")
    answer(page, "Add", Points=1, Clock="0:05")
    first, second = events(server, "final")[:2]
    assert (first["elapsed"], first["score"], second["id"], second["score"]) == (
        5,
        [0, 1],
        before[0]["id"],
        [3, 1],
    )

    press(final, "History")
    expect(final.locator(".history li")).to_contain_text(["by local"] * 3)
    expect(final.locator(".history q").last).to_have_text("<b>Foot</b> on the line & more")


def test_goal_in_stoppage_time_is_added_to_a_finished_match_which_stays_finished(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    add_play(server, "cup", 2, elapsed=47 * 60)
    finish(server, "cup")
    page = loaded(visit(f"{server.url}/ops#row-cup"))

    press(page, "Add…")
    answer(page, "Add", Clock="45+3")

    expect(page.locator(".plays [data-part=time]")).to_have_text(["47′", "45+3′"])
    assert match_of(server, "cup")["status"] == "finished"


def test_play_that_another_person_struck_first_is_not_mistaken_for_its_neighbour(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    for _ in range(2):
        add_play(server, "cup", 1)
    pages = [visit(f"{server.url}/ops#row-cup") for _ in range(2)]
    for page in pages:
        press(page.locator(".plays li").first, "Strike")

    answer(pages[0], "Strike")
    press(pages[1].get_by_role("dialog"), "Strike")

    expect(problem(pages[1].get_by_role("dialog"))).to_be_visible()
    assert match_of(server, "cup")["score"] == [1, 0]


def test_double_click_on_undo_takes_back_one_correction_even_if_its_answer_is_lost(server, visit):
    start(server, "Otters", "Herons", "basketball", id="final")
    for _ in range(3):
        add_play(server, "final", 1)
    with Relay(server.port) as relay:
        final = opened_row(visit(f"{relay.url}/ops"), "final")
        relay.answers_to_lose = 1

        press(final, "Undo")
        final.page.get_by_role("dialog").get_by_role("button", name="Undo").dblclick(delay=200)

        expect_settled(final, "2–0")
        assert (match_of(server, "final")["score"], relay.answers_to_lose) == ([2, 0], 0)


def test_two_people_who_undo_the_same_strike_take_back_one_correction(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    for team in (1, 2):
        add_play(server, "cup", team)
    ok(server.http.delete(f"/api/matches/cup/events/{events(server, 'cup')[0]['id']}"))
    strike = get(server, "/api/matches/cup/history")["history"][-1]["message"]
    pages = [loaded(visit(f"{server.url}/ops#row-cup")) for _ in range(2)]
    for page in pages:
        press(page, "Undo")
        expect(page.get_by_role("dialog")).to_contain_text(strike)

    answer(pages[0], "Undo")
    press(pages[1].get_by_role("dialog"), "Undo")

    expect(problem(pages[1].get_by_role("dialog"))).to_contain_text("undone already")
    assert match_of(server, "cup")["score"] == [1, 1]
    press(pages[0], "History")
    press(pages[0].locator(".history li").filter(has_text="0–0 to 1–0"), "Undo")
    answer(pages[0], "Undo")
    assert match_of(server, "cup")["score"] == [0, 1]


@pytest.mark.parametrize(("choice", "score"), [(None, [29, 29]), ("down or behind", [27, 29])])
def test_points_added_to_a_fed_match_are_missed_ones_unless_the_feed_will_send_them(
    server, visit, choice, score
):
    send(server, "final", *SAMPLE_2)
    page = loaded(visit(f"{server.url}/ops#row-final"))
    type_total(page, "Team 1", 27)
    press(page, "Set score")
    if choice:
        page.get_by_label(choice).check()
    answer(page, "Set score")
    expect_settled(row(page, "final"), "27–29")

    send(server, "final", "0x12c0d8ea")

    assert match_of(server, "final")["score"] == score


def test_guess_about_a_correction_outlasts_acknowledge_all_and_one_press_reverses_it(server, visit):
    send(server, "final", *SAMPLE_2)
    add_play(server, "final", 1, points=2)
    send(server, "final", "0x12c0d8ea")
    for noisy in "ab":
        send(server, noisy, SAMPLE_1[0], *["junk"] * 30)
    page = visit(f"{server.url}/ops")

    press(page, "Acknowledge all")
    answer(page, "Acknowledge")
    expect(page.locator("#alert-count")).to_have_text("1")
    press(page.locator("#alerts"), "Add 2 for")

    expect(page.locator("#alert-count")).to_be_empty()
    assert match_of(server, "final")["score"] == [29, 29]


@pytest.mark.parametrize(
    ("typed", "question"), [({"Points": 22}, "22 points"), ({"Clock": 930}, "930 minutes")]
)
def test_unlikely_play_is_added_only_after_a_question(server, visit, typed, question):
    start(server, "Otters", "Herons", "basketball", id="final")
    page = loaded(visit(f"{server.url}/ops#row-final"))
    press(page, "Add…")
    fill(page.get_by_role("dialog"), **typed)
    press(page.get_by_role("dialog"), "Add")

    asked = page.get_by_role("dialog", name=question)
    expect(asked).to_be_visible()
    assert events(server, "final") == []
    press(asked, "Yes")
    expect(page.locator(".plays li")).to_have_count(1)


def test_play_entered_while_another_person_finishes_is_kept_and_amends_on_the_second_press(server, visit):
    start(server, "Sweden", "Norway", id="cup")
    page = loaded(visit(f"{server.url}/ops#row-cup"))
    press(page, "Add…")
    fill(page.get_by_role("dialog"), Clock="90+4")

    finish(server, "cup")
    press(page.get_by_role("dialog"), "Add")
    expect(problem(page.get_by_role("dialog"))).to_contain_text("finished meanwhile")
    assert events(server, "cup") == []

    answer(page, "Add")
    assert [(event["elapsed"], event["added"]) for event in events(server, "cup")] == [(5400, 240)]
