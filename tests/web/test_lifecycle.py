import asyncio
import csv
from concurrent.futures import ThreadPoolExecutor
from zlib import crc32

import pytest

from scorewire.simulator import simulate
from tests.support.calls import call, events, finish, get, ok, refused, schedule, send, start, steady_items
from tests.support.samples import SAMPLE_2
from tests.support.stores import redis, store  # noqa: F401
from tests.support.viewer import Viewer, receive, websocket


def ids(server, path, **query):
    return [match["id"] for match in get(server, path, **query)["matches"]]


async def test_a_fixture_is_listed_only_where_it_is_asked_for(server):
    async with websocket(server, "/ws/board") as board:
        await receive(board)
        fixture = schedule(server, "m", "Peru", "Chile", scheduled_at="2027-03-06T15:00:00+01:00", court="c1")
        assert (fixture["status"], fixture["scheduled_at"]) == ("scheduled", "2027-03-06T14:00:00Z")
        assert await receive(board) == {"type": "fixture", "match": fixture}
        assert ids(server, "/api/board") == ids(server, "/api/matches") == []
        assert ids(server, "/api/matches", status="scheduled") == ["m"]
        async with websocket(server, "/ws/board") as late:
            assert await receive(late) == {"type": "snapshot", "matches": [], "fixtures": [fixture]}
        started = ok(call(server, "POST", "m/start"))
        assert await receive(board) == {"type": "update", "match": started}
    assert (ids(server, "/api/matches"), ids(server, "/api/matches", status="scheduled")) == (["m"], [])


def test_an_edit_keeps_what_it_leaves_out_and_removes_what_it_nulls(shared, match_id):
    schedule(shared, match_id, "Peru", "Chile", court="c9", colors=["#fff", "#001122"])
    body = {"teams": [None, "Bolivia"], "court": None, "short_names": ["PER", "BOL"], "if_seq": 1}
    match = ok(call(shared, "PATCH", match_id, body))
    assert (match["teams"], match["colors"], "court" in match) == (
        ["Peru", "Bolivia"],
        ["#fff", "#001122"],
        False,
    )
    assert refused(call(shared, "PATCH", match_id, body)) == (409, "stale")
    for bad in (
        {},
        {"teams": [None, "peru"]},
        {"colors": ["red", "#fff"]},
        {"scheduled_at": "2027-03-06T14:00"},
    ):
        assert refused(call(shared, "PATCH", match_id, bad)) == (400, "bad_request")


async def test_a_deleted_match_leaves_every_list_page_and_file(store, serve):  # noqa: F811
    server = serve(store=store)
    send(server, "m", *SAMPLE_2, *["junk"] * 10)
    async with Viewer("m").connected(server) as viewer, websocket(server, "/ws/board") as board:
        await receive(board)
        assert ok(call(server, "DELETE", "m")) == {
            "type": "deleted",
            "id": "m",
            "reason": "removed",
            "seq": 26,
        }
        assert (await viewer.next())["match"] is None
        assert await receive(board) == {"type": "snapshot", "matches": []}
    for _ in range(2):
        assert ids(server, "/api/matches") == get(server, "/api/anomalies")["anomalies"] == []
        assert get(server, "/api/alerts")["alerts"] == get(server, "/api/report")["sources"] == []
        for part in ("", "/events", "/items", "/history"):
            assert refused(call(server, "GET", f"m{part}")) == (404, "not_found")
        assert refused(call(server, "POST", "m/items", ["0x781002"])) == (409, "id_taken")
        await asyncio.to_thread(server.restart)
    assert start(server, "Peru", "Chile")["start_order"] == 2


async def test_keep_days_deletes_old_results_confirmed_or_not_and_nothing_else(store, serve):  # noqa: F811
    server = serve("--keep-days", "0.00001", store=store)
    schedule(server, "fixture", "A", "B")
    for match_id in ("live", "done"):
        send(server, match_id, "0x781002")
    async with Viewer("done").connected(server) as viewer:
        finish(server, "done")
        call(server, "POST", "done/confirm")
        while viewer.match is not None:
            await viewer.next()
    assert ids(server, "/api/matches") + ids(server, "/api/matches", status="scheduled") == [
        "live",
        "fixture",
    ]


async def test_an_open_alert_leaves_the_console_when_its_match_expires(serve):
    server = serve("--keep-days", "0.000005", "--silent-after", "0.05", "--finish-after", "0.2")
    async with websocket(server, "/ws/anomalies") as console:
        await receive(console)
        send(server, "m", "0x781002")
        alerts = []
        while (message := await receive(console))["type"] != "snapshot":
            alerts += [message["alert"]] if message["type"] == "alert" else []
    assert alerts[-1]["at_stake"] and not alerts[-1].get("cleared_at")
    assert message == {"type": "snapshot", "anomalies": []}


def test_a_tap_that_waited_through_a_move_does_not_start_the_emptied_fixture(server):
    seen = schedule(server, "a", "Peru", "Chile")["seq"]
    schedule(server, "c", "Cuba", "Haiti")
    tap = {"team": 1, "seen_seq": seen}
    first = ok(call(server, "POST", "a/events", tap, key="first"))
    assert ok(call(server, "POST", "a/events", tap))["score"] == [2, 0]
    ok(call(server, "POST", "a/move", {"to": "c"}))
    assert ok(call(server, "POST", "a/events", tap, key="first")) == first
    late = call(server, "POST", "a/events", tap)
    assert refused(late) == (409, "stale") and "moved to c" in late.text
    emptied = get(server, "/api/matches/a")
    assert emptied["status"] == "scheduled"
    assert ok(call(server, "POST", "a/events", tap | {"seen_seq": emptied["seq"]}))["score"] == [1, 0]


async def test_a_key_gives_the_first_answer_again_even_after_a_restart(store, serve):  # noqa: F811
    server = serve(store=store)
    made = ("POST", "/api/matches", {"sport": "football", "teams": ["Peru", "Chile"]})
    match_id = ok(call(server, *made, key="make"))["id"]
    calls = [
        ("POST", f"{match_id}/events", {"team": 1}),
        ("POST", f"{match_id}/events", {"team": 1}),
        ("POST", f"{match_id}/finish", None),
        ("POST", "fed/items", [*SAMPLE_2, *steady_items(200), *SAMPLE_2]),
        ("POST", "gone/items", ["0x781002"]),
    ]
    async with Viewer(match_id).connected(server) as viewer:
        answers = [ok(call(server, *made, key=f"k{n}")) for n, made in enumerate(calls)]
        assert (await viewer.next())["key_hash"] == f"{crc32(b'k0'):08x}"
    deleted = ok(call(server, "DELETE", "gone", key="k"))
    await asyncio.to_thread(server.restart)
    assert [ok(call(server, *made, key=f"k{n}")) for n, made in enumerate(calls[:-1])] == answers[:-1]
    assert ok(call(server, "DELETE", "gone", key="k")) == deleted
    assert ok(call(server, *made, key="make"))["id"] == match_id
    assert len(events(server, match_id)) == 2 and len(get(server, "/api/matches/fed/items")["items"]) == 260
    assert refused(call(server, "POST", f"{match_id}/events", {"team": 2}, key="k0")) == (409, "key_reused")


def test_one_tap_sent_to_two_nodes_at_once_counts_once_and_two_taps_twice(redis, serve):  # noqa: F811
    nodes = [serve(store=redis.url), serve(store=redis.url)]
    start(nodes[0], "Peru", "Chile", id="m")
    with ThreadPoolExecutor(8) as pool:
        taps = [(node, f"tap-{n}") for n in range(20) for node in nodes]
        answers = list(pool.map(lambda tap: ok(call(tap[0], "POST", "m/events", {"team": 1}, tap[1])), taps))
    assert answers[::2] == answers[1::2] and get(nodes[1], "/api/matches/m")["score"] == [20, 0]


def test_a_refused_call_does_not_use_up_its_key(shared, match_id):
    schedule(shared, match_id, f"{match_id} A", f"{match_id} B")
    assert refused(call(shared, "POST", f"{match_id}/finish", key="k")) == (409, "not_started")
    ok(call(shared, "POST", f"{match_id}/start"))
    assert ok(call(shared, "POST", f"{match_id}/finish", key="k"))["status"] == "finished"


def test_corrections_bind_the_feed_through_a_resend_a_restart_and_another_node(redis, serve):  # noqa: F811
    first, second = serve(store=redis.url), serve(store=redis.url)
    items = steady_items(30)
    send(first, "m", *items[:20])
    struck = events(first, "m")[9]
    assert ok(call(first, "DELETE", f"m/events/{struck['id']}?note=Foul"))["score"] == [10, 9]
    assert refused(call(second, "DELETE", f"m/events/{struck['id']}")) == (404, "not_found")
    assert send(second, "m", *items[:25])[-1]["score"] == [13, 11]
    first.restart()
    assert send(first, "m", *items)[-1]["score"] == [15, 14]
    assert ok(call(second, "POST", "m/undo"))["score"] == [15, 15]
    assert events(first, "m")[9] == struck
    history = get(first, "/api/matches/m/history")["history"]
    assert [(h["by"], h["action"], h["note"], h["before"], h["after"]) for h in history] == [
        ("local", "strike", "Foul", [10, 10], [10, 9]),
        ("local", "undo", None, [15, 14], [15, 15]),
    ]


def test_a_split_answers_the_new_match_once(shared, match_id):
    send(shared, match_id, *simulate(1).items, *simulate(2).items)
    answers = [call(shared, "POST", f"{match_id}/split", {}, key="k") for _ in range(2)]
    assert answers[0].status_code == 201 and answers[0].json() == answers[1].json()
    assert tuple(answers[0].json()["score"]) == simulate(2).events[-1].score


@pytest.mark.slow
def test_a_game_resent_every_five_seconds_for_three_hours_ends_on_its_score(serve, tmp_path):
    server, game = serve(store=tmp_path / "s.db"), simulate(5)
    resends = [game.items[: 1 + n * len(game.items) // 2000] for n in range(3 * 3600 // 5)]
    for n in range(0, len(resends), 60):
        send(server, "m", *(item for resend in resends[n : n + 60] for item in resend))
    server.restart()
    total = sum(map(len, resends))
    (last,) = send(server, "m", game.items[0])
    assert (last["n"], tuple(last["score"])) == (total + 1, game.events[-1].score) and total > 100_000
    (audited,) = get(server, "/api/matches/m/items", after=total - 1, limit=1)["items"]
    assert (audited["n"], audited["item"], audited["verdict"]) == (total, game.items[-1], "duplicate")
    assert (tmp_path / "s.db").stat().st_size < 2_000_000


def test_results_download_with_their_endings_and_names_stay_text(server):
    start(server, "A;=1+1;", "=B", id="cup")
    ok(call(server, "POST", "cup/finish", {"score": [1, 1], "shootout": [4, 3]}))
    schedule(server, "off", "C", "D")
    ok(call(server, "POST", "off/finish", {"ending": "forfeit", "score": [20, 0]}))
    text = server.http.get("/api/results.csv").content.decode("utf-8-sig")
    rows = [
        [row[name] for name in ("id", "score1", "shootout1", "ending")]
        for row in csv.DictReader(text.split("\n"))
    ]
    assert rows == [["cup", "1", "4", ""], ["off", "20", "", "forfeit"]]
    for file in (text, server.http.get("/api/matches/cup/events.csv").text):
        for separator in ";,":
            assert not [cell for cell in file.split(separator) if cell.lstrip('"').startswith("=")]
    assert (
        len(server.http.get("/api/results.csv", params={"until": "2001-01-01T00:00:00Z"}).text.splitlines())
        == 1
    )
