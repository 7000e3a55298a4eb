import asyncio
import json
from datetime import UTC, datetime

import pytest
from websockets import InvalidStatus

from scorewire import limits
from tests.support.calls import events, finish, get, send, set_score, start
from tests.support.samples import SAMPLE_1, SAMPLE_2
from tests.support.viewer import Viewer, receive, websocket


async def test_sample_2_reaches_a_subscriber_as_the_27_events_of_the_query(shared, match_id):
    async with Viewer(match_id).connected(shared) as viewer:
        assert viewer.first == {
            "type": "snapshot",
            "seq": 0,
            "cursor": viewer.cursor,
            "match": None,
            "events": [],
        }
        for item in SAMPLE_2:
            (result,) = send(shared, match_id, item)
            await viewer.reach(result["seq"])
            assert viewer.match["score"] == result["score"]
    assert set(viewer.updates[0]) == {"type", "seq", "cursor", "at", "match", "events", "retracted"}
    assert (len(viewer.events), viewer.match["score"]) == (27, [25, 29])
    assert viewer.events == events(shared, match_id)


async def test_resuming_works_from_before_the_start_from_nil_nil_and_again(shared, match_id):
    viewer = Viewer(match_id)
    async with viewer.connected(shared):
        pass
    for change in (
        lambda: start(shared, match_id, "Others", "basketball", id=match_id),
        lambda: send(shared, match_id, *SAMPLE_2[:11])[-1],
        lambda: get(shared, f"/api/matches/{match_id}"),
        lambda: send(shared, match_id, *SAMPLE_2[11:])[-1],
    ):
        seq = change()["seq"]
        async with viewer.connected(shared):
            assert viewer.first["type"] == "resumed"
            await viewer.reach(seq)
    assert viewer.events == events(shared, match_id)


async def test_a_forged_or_foreign_cursor_gets_a_snapshot(shared, match_id):
    async with Viewer(f"{match_id}b").connected(shared) as other:
        for each in (match_id, other.match_id):
            send(shared, each, *SAMPLE_1[:3])
        await other.reach(2)
    for cursor in [other.first["cursor"], other.cursor, "2-000000000000", "99-x", "2", "%00%ff", "x" * 2000]:
        async with Viewer(match_id).connected(shared, f"?after={cursor}") as viewer:
            assert (viewer.first["type"], viewer.seq) == ("snapshot", 3)


async def test_a_cursor_is_honoured_up_to_the_limit_and_no_further(shared, match_id):
    start(shared, match_id, "Others", id=match_id)
    async with Viewer(match_id).connected(shared) as viewer:
        pass
    for n in range(1, limits.RESUME_UPDATES + 1):
        set_score(shared, match_id, [n % 2, 0])
    async with viewer.connected(shared):
        assert viewer.first["type"] == "resumed"
    finish(shared, match_id)
    async with viewer.connected(shared):
        assert (viewer.first["type"], viewer.match["status"]) == ("snapshot", "finished")


def seconds_since(update):
    return (datetime.now(UTC) - datetime.fromisoformat(update["at"])).total_seconds()


async def test_a_rewound_stream_starts_from_the_state_of_then(serve):
    server = serve("--heartbeat", "0.5")
    async with Viewer("final").connected(server) as live:
        await live.reach(send(server, "final", *SAMPLE_2[:11])[-1]["seq"])
        then, marker = (live.match, live.events), live.updates[-1]
        while seconds_since(marker) < 3:
            await live.next(skip=())
    send(server, "final", *SAMPLE_2[11:])
    last = finish(server, "final")
    start(server, "Peru", "Chile", id="later")

    async with Viewer("final").connected(server, f"?rewind={seconds_since(marker) - 2.5}") as viewer:
        assert (viewer.match, viewer.events) == then and viewer.first["now"] > marker["at"]
        await viewer.reach(last["seq"])
    assert viewer.events == events(server, "final")

    async with websocket(server, f"/ws/board?rewind={seconds_since(marker) - 2.5}") as board:
        snapshot = await receive(board)
        assert snapshot["matches"] == [then[0]] and "finished" not in snapshot
        updates = [await receive(board) for _ in range(last["seq"] - then[0]["seq"] + 1)]
    assert [(u["match"], u["at"]) for u in updates[:-1]] == [(u["match"], u["at"]) for u in viewer.updates]
    assert updates[-1]["match"]["id"] == "later"


async def test_the_board_ends_on_every_matchs_latest_state(server):
    first = start(server, "Peru", "Chile", id="first")
    async with websocket(server, "/ws/board") as board:
        assert await receive(board) == {"type": "snapshot", "matches": [first]}
        send(server, "final", *SAMPLE_2)
        latest = {"first": finish(server, "first"), "final": get(server, "/api/matches/final")}
        held = {}
        while held != latest:
            match = (await receive(board))["match"]
            assert match["seq"] > held.get(match["id"], {"seq": 0})["seq"]
            held[match["id"]] = match
    async with websocket(server, "/ws/board") as board:
        assert await receive(board) == {
            "type": "snapshot",
            "matches": [latest["final"]],
            "finished": [latest["first"]],
        }


async def test_a_deletion_is_one_short_message_for_a_board_that_asks_and_a_snapshot_for_the_rest(server):
    kept = start(server, "Peru", "Chile", id="kept", status="scheduled")
    start(server, "Ghana", "Togo", id="gone", status="scheduled")
    async with websocket(server, "/ws/board?left=true") as asking, websocket(server, "/ws/board") as usual:
        assert await receive(asking) == await receive(usual)
        assert server.http.delete("/api/matches/gone").is_success
        assert await receive(asking) == {"type": "left", "id": "gone"}
        assert await receive(usual) == {"type": "snapshot", "matches": [], "fixtures": [kept]}
        later = start(server, "Iran", "Iraq")
        assert await receive(asking) == await receive(usual) == {"type": "update", "match": later}


async def test_operators_get_the_recent_anomalies_and_then_each_new_one(server):
    send(server, "final", *SAMPLE_2[:10])
    async with websocket(server, "/ws/anomalies") as socket:
        seen = (await receive(socket))["anomalies"]
        assert [(anomaly["n"], anomaly["kind"]) for anomaly in seen] == [(3, "no_points"), (8, "duplicate")]
        send(server, "final", *SAMPLE_2[10:])
        listed = get(server, "/api/anomalies")["anomalies"]
        seen += [(await receive(socket))["anomaly"] for _ in listed[2:]]
    assert seen == listed and len({anomaly["id"] for anomaly in seen}) == len(seen)


async def test_each_ingest_frame_is_answered_in_order_and_an_error_leaves_the_socket_open(shared, match_id):
    async with websocket(shared, f"/ws/ingest/{match_id}") as socket:
        for frame in ["0x781002 oops", '{"items": 1}', b"0xf0101f", "", '{"items": ["0x781002"]}']:
            await socket.send(frame)
        answers = [await receive(socket) for _ in range(5)]
    assert (answers[1]["type"], answers.pop(1)["error"]["code"]) == ("error", "bad_request")
    verdicts = [[result["verdict"] for result in answer["results"]] for answer in answers]
    assert verdicts == [["accepted", "invalid"], ["accepted"], [], ["duplicate"]]


@pytest.mark.parametrize("path", ["/ws/matches/quiet", "/ws/board", "/ws/anomalies"])
async def test_a_quiet_stream_has_heartbeats(serve, path):
    async with websocket(serve("--heartbeat", "0.05"), path) as socket:
        await receive(socket)
        assert [await receive(socket, skip=()) for _ in range(2)] == [{"type": "heartbeat"}] * 2


async def test_a_silent_feed_is_told_once_to_all_and_cleared_by_the_next_item(serve):
    server = serve("--silent-after", "0.5", "--heartbeat", "1")
    start(server, "Peru", "Chile", id="football")
    silent, well = ({"type": "status", "stale": False, "silent": ids} for ids in (["final"], []))
    async with Viewer("final").connected(server) as viewer, websocket(server, "/ws/board") as board:
        send(server, "final", "0x781002")
        await viewer.reach(1)
        assert await viewer.next() == await receive(board, skip=("heartbeat", "snapshot", "update")) == silent
        async with Viewer("final").connected(server) as late, Viewer("football").connected(server) as other:
            assert await late.next() == silent
            assert await other.next(skip=()) == await viewer.next(skip=()) == {"type": "heartbeat"}
        (anomaly,) = get(server, "/api/anomalies")["anomalies"]
        assert (anomaly["kind"], anomaly["match"], anomaly["n"], anomaly["item"]) == (
            "silent",
            "final",
            None,
            None,
        )
        await asyncio.to_thread(send, server, "final", "0x781002")
        assert await viewer.next() == await receive(board) == well


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/ws/matches/no%20spaces", 400),
        ("/ws/board?rewind=301", 400),
        ("/ws/board?rewind=nan", 400),
        ("/ws/x", 404),
    ],
)
async def test_a_bad_handshake_gets_the_error_body(shared, path, status):
    with pytest.raises(InvalidStatus) as refusal:
        async with websocket(shared, path):
            pass
    assert refusal.value.response.status_code == status
    assert json.loads(refusal.value.response.body)["error"]["message"]


async def test_a_courts_stream_waits_for_its_first_match_and_moves_on_with_it(server):
    async with websocket(server, "/ws/courts/c1") as court:
        assert (await receive(court))["match"] is None
        for match_id in ("first", "second"):
            start(server, "Peru", "Chile", id=match_id, court="c1")
            snapshot = await receive(court)
            assert (snapshot["type"], snapshot["match"]["id"]) == ("snapshot", match_id)
            finished = finish(server, match_id)
            assert (await receive(court))["match"] == finished
    for query, kind in [(f"after={snapshot['cursor']}", "resumed"), ("rewind=60", "snapshot")]:
        async with websocket(server, f"/ws/courts/c1?{query}") as court:
            assert (await receive(court))["type"] == kind
            while (await receive(court))["match"] != finished:
                pass
