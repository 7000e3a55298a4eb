"""The console's list of anomalies."""

import re

from playwright.sync_api import expect

from scorewire.simulator import simulate
from tests.browser.games import play_games
from tests.browser.looks import expect_health
from tests.support.calls import finish, get, send
from tests.support.samples import SAMPLE_1, SAMPLE_2


def items_of(page):
    return page.locator(".anomaly [data-part=item]")


def test_anomalies_come_as_they_happen_grouped_and_filtered(server, visit):
    page = visit(f"{server.url}/ops")
    expect_health(page, "Live")

    send(server, "north", *[SAMPLE_1[0]] * 4, "junk")
    send(server, "south", SAMPLE_1[0], "rubbish")

    expect(items_of(page)).to_have_text(["rubbish", "junk", SAMPLE_1[0]])
    expect(page.locator(".anomaly").last).to_contain_text("Duplicate ×3")
    page.get_by_label("Filter by kind").select_option("Malformed")
    expect(items_of(page)).to_have_text(["rubbish", "junk"])
    page.get_by_label("Filter by match").select_option("north")
    expect(items_of(page)).to_have_text(["junk"])


def test_list_keeps_still_while_paused_or_pointed_at_and_loses_nothing(server, visit):
    send(server, "a", SAMPLE_1[0], "junk-a")
    page = visit(f"{server.url}/ops")
    expect(items_of(page)).to_have_text(["junk-a"])

    page.get_by_role("button", name="Pause").click()
    send(server, "b", SAMPLE_1[0], "junk-b")
    expect(page.get_by_role("button", name="Show 1 new")).to_be_visible()
    expect(items_of(page)).to_have_text(["junk-a"])
    page.get_by_label("Filter by kind").select_option("malformed")
    with page.expect_response("**/api/anomalies?match=b"):
        page.get_by_label("Filter by match").select_option("b")
    expect(items_of(page)).to_have_count(0)
    page.get_by_label("Filter by match").select_option("")
    expect(items_of(page)).to_have_text(["junk-a"])
    page.get_by_role("button", name="Resume").click()
    expect(items_of(page)).to_have_text(["junk-b", "junk-a"])

    items_of(page).first.hover()
    send(server, "c", SAMPLE_1[0], "junk-c")
    expect(page.get_by_role("button", name="Show 1 new")).to_be_visible()
    expect(items_of(page)).to_have_text(["junk-b", "junk-a"])
    page.mouse.move(0, 0)
    expect(items_of(page)).to_have_text(["junk-c", "junk-b", "junk-a"])


def test_anomaly_opens_to_its_fields_its_neighbours_and_the_engines_reading(server, visit):
    send(server, "final", *SAMPLE_2)
    page = visit(f"{server.url}/ops")

    page.get_by_role("button", name="Wrong total").press("Enter")

    expect(page.locator(".inspector [data-part=value]")).to_have_text(["7:52", "19", "30", "2", "2"])
    assert "".join(page.locator("[data-part=bits]").all_inner_texts()) == f"{0xEC098F6:031b}"
    expect(page.locator(".suspect dt")).to_have_text(["Total 2"])
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(SAMPLE_2[23:28])
    result = server.http.get("/api/matches/final/items").json()["items"][25]
    expect(page.locator("[data-part=outcome]")).to_have_text(f"Repaired. {result['message']}")


def test_each_repeat_in_a_group_can_be_inspected(server, visit):
    send(server, "final", *SAMPLE_2)
    page = visit(f"{server.url}/ops")

    page.get_by_role("button", name="No points ×2").click()
    expect(page.locator(".current")).to_contain_text(SAMPLE_2[13])
    page.get_by_role("button", name="#3").click()

    expect(page.locator(".current")).to_contain_text(SAMPLE_2[2])


def test_item_that_was_judged_twice_has_one_button(server, visit):
    send(server, "final", *simulate(seed=3, faults=0.18).items[:22])
    anomalies = server.http.get("/api/anomalies").json()["anomalies"]
    assert [anomaly["n"] for anomaly in anomalies if anomaly["kind"] == "wrong_total"] == [3, 16, 16]
    page = visit(f"{server.url}/ops")

    page.get_by_role("button", name="Wrong total").click()

    expect(page.locator(".repeats button")).to_have_text(["#16", "#3"])


def test_flood_over_30_matches_leaves_a_bounded_list_and_the_operators_typing(server, visit):
    play_games(server, 30)
    page = visit(f"{server.url}/ops")
    expect(page.locator("[data-match]")).to_have_count(30)
    page.locator("[data-match=court-7] .manage").click()
    page.locator("[data-match=court-7]").get_by_label("Home").clear()

    for number, letter in enumerate("The Very Patient Typists Union", 1):
        send(server, f"court-{number}", *[f"junk-{number}"] * 50, "0x0")
        page.keyboard.type(letter)

    expect(page.locator(".anomaly").nth(1)).to_contain_text("×5")
    expect(items_of(page).nth(1)).to_have_text("junk-30")
    expect(page.locator("input:focus")).to_have_value("The Very Patient Typists Union")
    assert page.locator(".anomaly").count() <= 60
    counts = page.locator(".anomaly [data-part=count]").all_text_contents()
    assert sum(int(count.lstrip("×") or 1) for count in counts) <= 1000


def test_filter_finds_a_matchs_anomalies_after_a_thousand_newer_ones(server, visit):
    send(server, "early", SAMPLE_1[0], *[f"junk-{number}" for number in range(13)])
    finish(server, "early")
    for match in range(6):
        send(server, f"m{match}", SAMPLE_1[0], *[f"junk-{number}" for number in range(180)])
    page = visit(f"{server.url}/ops")
    expect(items_of(page)).to_have_count(6)

    page.get_by_label("Filter by match").select_option("early")

    expect(page.locator(".anomaly")).to_have_text([re.compile(r"Malformed\s+×13")])


def test_open_anomalys_heading_and_text_tell_of_the_same_item(server, visit):
    send(server, "final", SAMPLE_1[0], "older-junk")
    page = visit(f"{server.url}/ops")
    page.locator(".anomaly").click()
    expect(page.locator(".current")).to_contain_text("older-junk")

    send(server, "final", "newer-junk")
    page.get_by_role("button", name="Show 1 new").click()
    expect(items_of(page)).to_have_text(["newer-junk"])
    expect(page.locator(".current")).to_contain_text("newer-junk")

    page.get_by_role("button", name="#2").click()
    expect(items_of(page)).to_have_text(["older-junk"])
    expect(page.locator(".current")).to_contain_text("older-junk")


def test_open_anomaly_follows_its_item_when_that_is_judged_again(server, visit):
    items = simulate(seed=3, faults=0.3).items
    at_first = [send(server, "trial", item)[0] for item in items]
    in_the_end = get(server, "/api/matches/trial/items")["items"]
    first, last = next(
        pair
        for pair in zip(at_first, in_the_end, strict=True)
        if pair[0]["reason"] not in (None, pair[1]["reason"])
    )
    send(server, "final", *items[: first["n"]])
    page = visit(f"{server.url}/ops")
    page.locator(f"[data-kind={first['reason']}] .anomaly", has_text="final").click()
    expect(page.locator("[data-part=outcome]")).to_contain_text(first["message"])

    send(server, "final", *items[first["n"] :])

    expect(page.locator("[data-part=outcome]")).to_have_text(
        f"Judged again: {last['verdict'].title()}. {last['message']}"
    )
    heading = page.locator(".anomaly[aria-expanded=true]")
    expect(heading).to_contain_text("at first")
    expect(heading).to_contain_text(last["message"].removeprefix(f"{last['item']}: "))
