import asyncio
import json
from datetime import UTC, datetime, timedelta

import pytest

from scorewire.simulator import simulate
from tests.support.calls import call, events, finish, get, ok, refused, schedule, send_to_court
from tests.support.stores import redis  # noqa: F401
from tests.support.viewer import receive, websocket
from tests.updates.mirror import Mirror, by_pages

GAMES = [simulate(seed) for seed in range(1, 5)]


def plays(server, match_id):
    return [(event["elapsed"], tuple(event["score"])) for event in events(server, match_id)]


def true_plays(game):
    return [(event.elapsed, event.score) for event in game.events]


def matches(server):
    return get(server, "/api/matches")["matches"][::-1]


def in_minutes(minutes):
    return (datetime.now(UTC) + timedelta(minutes=minutes)).isoformat()


def enter_fixtures(server, count):
    for n in range(count):
        schedule(server, f"g{n}", "Otters", f"Guests {n}", court="c1", scheduled_at=in_minutes(10 + 50 * n))


def test_a_court_exists_once_it_is_named(server):
    assert refused(call(server, "GET", "/api/courts/c1")) == (404, "not_found")
    enter_fixtures(server, 2)
    send_to_court(server, "c0", "title")
    listed = get(server, "/api/courts")["courts"]
    assert [(c["id"], c["match"], c["next"] and c["next"]["id"]) for c in listed] == [
        ("c0", None, None), ("c1", None, "g0")
    ]  # fmt: skip
    assert get(server, "/api/courts/c1") == listed[1]


def test_each_game_of_a_day_becomes_its_fixture_or_else_an_unnamed_match(server):
    enter_fixtures(server, 2)
    results = send_to_court(server, "c1", *(item for game in GAMES for item in game.items))
    day = matches(server)
    assert [(m["status"], m["teams"][0], m["court"]) for m in day] == [
        ("finished", "Otters", "c1"), ("finished", "Otters", "c1"),
        ("finished", "Team 1", "c1"), ("live", "Team 1", "c1"),
    ]  # fmt: skip
    assert [plays(server, match["id"]) for match in day] == [true_plays(game) for game in GAMES]
    assert [r["match"] for r in results] == [
        m["id"] for m, g in zip(day, GAMES, strict=True) for _ in g.items
    ]
    assert get(server, "/api/alerts")["alerts"] == get(server, "/api/anomalies")["anomalies"] == []


@pytest.mark.parametrize("plays_before_the_finish", [0, 5, 500])
def test_the_court_moves_on_after_a_person_has_finished_and_confirmed_a_game(server, plays_before_the_finish):
    enter_fixtures(server, 2)
    ok(call(server, "POST", "g0/start"))
    send_to_court(server, "c1", *GAMES[0].items[:plays_before_the_finish])
    finish(server, "g0")
    ok(call(server, "POST", "g0/confirm"))
    for item in GAMES[1].items[:3]:
        (result,) = send_to_court(server, "c1", item)
    assert result["match"] == "g1" and plays(server, "g1") == true_plays(GAMES[1])[:3]
    assert plays(server, "g0") == true_plays(GAMES[0])[:plays_before_the_finish]


def test_the_old_games_late_and_resent_items_never_enter_the_new_one(server):
    enter_fixtures(server, 2)
    old, new = GAMES[0].items, GAMES[1].items
    send_to_court(server, "c1", *old[:-1], *new[:5])
    assert {r["match"] for r in send_to_court(server, "c1", old[-1], *old)} == {"g0"}
    send_to_court(server, "c1", *new[5:])
    assert plays(server, "g1") == true_plays(GAMES[1])


async def test_a_courts_stream_moves_on_whichever_node_takes_the_items(redis, serve):  # noqa: F811
    nodes = [serve(store=redis.url) for _ in range(2)]
    enter_fixtures(nodes[0], 2)
    watching = serve(store=redis.url)
    async with websocket(watching, "/ws/courts/c1") as screen:
        assert (await receive(screen))["match"] is None
        send_to_court(nodes[0], "c1", *GAMES[0].items, GAMES[1].items[0])
        await asyncio.to_thread(nodes[0].restart)
        for n, item in enumerate(GAMES[1].items[1:8]):
            send_to_court(nodes[n % 2], "c1", item)
        async with websocket(nodes[1], "/ws/courts/c1/ingest?source=device") as ingest:
            await ingest.send(GAMES[1].items[8])
            (result,) = json.loads(await ingest.recv())["results"]
        assert (result["match"], result["source"]) == ("g1", "device")
        seen = []
        while not seen or seen[-1][1:] != ("g1", "live", result["score"]):
            message = await receive(screen)
            seen.append((message["type"], *(message["match"][name] for name in ("id", "status", "score"))))
    first_of_new = next(n for n, message in enumerate(seen) if message[1] == "g1")
    assert (seen[first_of_new - 1][2], seen[first_of_new][0]) == ("finished", "snapshot")
    assert plays(watching, "g1") == true_plays(GAMES[1])[:9]


async def test_viewers_and_mirrors_of_both_matches_are_right_after_a_move_and_a_kill(redis, serve):  # noqa: F811
    nodes = [serve(store=redis.url) for _ in range(2)]
    enter_fixtures(nodes[0], 2)
    items = GAMES[0].items
    send_to_court(nodes[0], "c1", *items[:30])
    ok(call(nodes[0], "POST", "g0/events", {"team": 1, "points": 3, "elapsed": 1, "awaited": False}))
    async with (
        websocket(nodes[1], "/ws/matches/g0") as left,
        websocket(nodes[1], "/ws/matches/g1") as taker,
        websocket(nodes[1], "/ws/courts/c1") as screen,
    ):
        played, *_ = [await receive(socket) for socket in (left, taker, screen)]
        moved = ok(call(nodes[0], "POST", "g0/move", {"to": "g1"}, key="once"))
        nodes[0].kill()
        emptied, filled = await receive(left), await receive(taker)
        while (shown := await receive(screen))["type"] != "snapshot":
            pass
    assert (emptied["match"]["status"], emptied["retracted"]) == (
        "scheduled",
        [e["id"] for e in played["events"]],
    )
    assert filled["events"] == shown["events"] == played["events"] and shown["match"] == moved

    nodes[0].start()
    assert ok(call(nodes[0], "POST", "g0/move", {"to": "g1"}, key="once")) == moved
    ok(call(nodes[0], "POST", "g1/undo"))
    send_to_court(nodes[1], "c1", *items[30:])
    assert (plays(nodes[0], "g1"), plays(nodes[0], "g0")) == (true_plays(GAMES[0]), [])
    finish(nodes[1], "g1")
    assert ok(call(nodes[1], "POST", "g1/move", {}))["status"] == "finished"
    (source,) = get(nodes[0], "/api/report")["sources"]
    assert (source["matches"], source["items"]) == (1, len(items))
    await Mirror(by_pages).catch_up(nodes[0])


def test_a_delay_counts_once_and_a_court_announces_no_lapsed_fixture(server):
    enter_fixtures(server, 2)
    schedule(server, "lapsed", "A", "B", court="c1", scheduled_at=in_minutes(-48 * 60))
    before = get(server, "/api/courts/c1")
    assert (before["next"]["id"], [match["id"] for match in before["due"]]) == ("g0", ["g0", "g1"])
    first, again = (
        ok(call(server, "POST", "/api/courts/c1/delay", {"seconds": 600}, key="k")) for _ in range(2)
    )
    assert first == again == {"matches": get(server, "/api/courts/c1")["due"]}
    assert first["matches"][0]["scheduled_at"] > before["next"]["scheduled_at"]
    assert refused(call(server, "POST", "/api/courts/c9/delay", {"seconds": 600})) == (404, "not_found")


async def test_a_fed_match_finishes_itself_and_a_tap_reopens_it(serve):
    server = serve("--finish-after", "0.3")
    async with websocket(server, "/ws/courts/c1") as screen:
        (result,) = send_to_court(server, "c1", GAMES[0].items[0])
        while ((await receive(screen, skip=("heartbeat", "status")))["match"] or {}).get(
            "status"
        ) != "finished":
            pass
    assert [(alert["kind"], alert["cleared_at"]) for alert in get(server, "/api/alerts")["alerts"]] == [
        ("silent", None)
    ]
    assert ok(call(server, "POST", f"{result['match']}/events", {"team": 1}))["status"] == "live"
