import asyncio
import contextlib
import json

import pytest
from websockets import ConnectionClosed, InvalidStatus

from scorewire import limits
from tests.support.calls import finish, get, metric, metric_reaches, refused, send, start
from tests.support.viewer import receive, websocket


def test_too_many_items_in_a_request_are_all_refused(shared, match_id):
    answer = shared.http.post(f"/api/matches/{match_id}/items", content="1 " * (limits.ITEMS_PER_REQUEST + 1))
    assert refused(answer) == (413, "too_large")
    assert shared.http.get(f"/api/matches/{match_id}/items").status_code == 404


def test_a_full_match_refuses_items_and_can_still_be_finished(shared, match_id):
    for _ in range(limits.ITEMS_PER_MATCH // limits.ITEMS_PER_REQUEST):
        send(shared, match_id, *["0x781002"] * limits.ITEMS_PER_REQUEST)
    assert refused(shared.http.post(f"/api/matches/{match_id}/items", content="0xf0101f")) == (
        413,
        "too_large",
    )
    assert finish(shared, match_id)["score"] == [2, 0]


async def test_a_full_board_refuses_another_match_until_one_finishes(server):
    # One connection with every request in flight, since httpx would take most of a minute.
    request = "POST /api/matches/m{}/items HTTP/1.1\r\nHost: localhost\r\nContent-Length: 8\r\n\r\n0x781002"
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    with contextlib.closing(writer):
        writer.writelines(request.format(n).encode() for n in range(limits.LIVE_MATCHES))
        for _ in range(limits.LIVE_MATCHES):
            assert b'"accepted"' in await reader.readuntil(b"}]}")
    assert refused(server.http.post("/api/matches/extra/items", content="0x781002")) == (413, "too_large")
    football = {"sport": "football", "teams": ["Peru", "Chile"]}
    assert refused(server.http.post("/api/matches", json=football)) == (413, "too_large")
    finish(server, "m0")
    assert [(result["n"], result["seq"]) for result in send(server, "extra", "0x781002")] == [(1, 1)]


def test_a_flood_of_anomalies_is_counted_but_drowns_nothing(server):
    send(server, "calm", "oops")
    results = send(server, "flood", "0x781002", *["oops"] * 3000)
    assert [result["verdict"] for result in results[1:]] == ["invalid"] * 3000
    anomalies = get(server, "/api/anomalies")["anomalies"]
    assert [anomaly["match"] for anomaly in anomalies] == ["calm"] + ["flood"] * limits.ANOMALIES_PER_MINUTE
    assert "only counted" in anomalies[-1]["message"]
    assert get(server, "/api/feeds")["feeds"][0]["kinds"] == {"malformed": 3000}
    assert metric(server, "scorewire_anomalies_total", kind="malformed") == 3001
    server.stop()
    # The flood may straddle two minutes.
    assert 0 < server.log.count("malformed") <= 2 * limits.LOG_LINES_PER_MINUTE


def test_only_the_recent_anomalies_are_listed(server):
    for n in range(6):
        send(server, f"m{n}", *["oops"] * limits.ANOMALIES_PER_MINUTE)
    anomalies = get(server, "/api/anomalies")["anomalies"]
    assert (len(anomalies), anomalies[0]["match"]) == (limits.RECENT_ANOMALIES, "m1")


async def test_a_full_house_refuses_viewers_but_not_the_feed(serve):
    server = serve("--max-connections", "3")
    async with contextlib.AsyncExitStack() as house:
        viewers = [await house.enter_async_context(websocket(server, "/ws/board")) for _ in range(3)]
        with pytest.raises(InvalidStatus) as refusal:
            await house.enter_async_context(websocket(server, "/ws/board"))
        assert json.loads(refusal.value.response.body)["error"]["code"] == "unavailable"
        async with websocket(server, "/ws/ingest/final") as feed:
            await feed.send("0x781002")
            assert (await receive(feed))["type"] == "results"
        await viewers[0].close()
        await metric_reaches(server, "scorewire_subscribers", 2)
        async with websocket(server, "/ws/board") as late:
            assert (await receive(late))["type"] == "snapshot"


@pytest.mark.parametrize(
    ("path", "frames", "code"),
    [
        ("/ws/board", ["hello"] * (limits.SUBSCRIBER_MESSAGES_PER_MINUTE + 1), 1008),
        ("/ws/board", ["x" * (limits.SUBSCRIBER_MESSAGE_LENGTH + 1)], 1008),
        ("/ws/board", [b"\xff"], 1007),
        ("/ws/ingest/final", [" " * (limits.BODY_BYTES + 1)], 1009),
    ],
    ids=["chatter", "long message", "bad UTF-8", "large frame"],
)
async def test_a_client_that_sends_too_much_is_closed(shared, path, frames, code):
    async with websocket(shared, path) as socket:
        with pytest.raises(ConnectionClosed) as closed:
            for frame in frames:
                await socket.send(frame, text=True)
            while True:
                await receive(socket)
    assert closed.value.rcvd.code == code


async def test_a_keep_alive_from_a_subscriber_is_ignored(shared, match_id):
    async with websocket(shared, f"/ws/matches/{match_id}") as socket:
        await receive(socket)
        await socket.send("ping")
        await (await socket.ping())
        await asyncio.to_thread(start, shared, "Peru", "Chile", id=match_id)
        assert (await receive(socket))["seq"] == 1
