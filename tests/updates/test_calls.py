"""Positions, pages, and how the streams of all updates begin and end."""

import asyncio
import contextlib
import json

import httpx
import pytest
from websockets import ConnectionClosed, InvalidStatus

from scorewire import limits
from tests.support.calls import get, metric, metric_reaches, ok, refused, send, steady_items
from tests.support.timing import PATIENCE
from tests.support.viewer import receive, websocket
from tests.updates.mirror import EVENT_STREAM, http_client


@contextlib.asynccontextmanager
async def event_lines(server, query="", token=None, **headers):
    async with (
        http_client(server, token) as http,
        http.stream("GET", f"/api/updates{query}", headers=EVENT_STREAM | headers) as stream,
    ):
        assert (stream.status_code, stream.headers["content-type"]) == (200, "text/event-stream")
        async with contextlib.aclosing(stream.aiter_lines()) as lines:
            yield lines


async def next_field(lines, name):
    async for line in lines:
        if line.startswith(f"{name}: "):
            return line.removeprefix(f"{name}: ")
    return None


def test_only_the_end_gives_an_empty_page_however_many_records_are_not_updates(server):
    beginning = get(server, "/api/updates")
    assert beginning["updates"] == []
    send(server, "final", "0x781002", *(f"junk{n}" for n in range(900)), "0xf0101f", "more junk")
    position, pages = beginning["position"], []
    for _ in range(3):
        page = get(server, "/api/updates", after=position, limit=1)
        position = page["position"]
        pages.append([update["seq"] for update in page["updates"]])
    assert pages == [[1], [2], []]
    assert get(server, "/api/updates", after=position) == {"updates": [], "position": position}


def test_a_page_is_cut_to_the_servers_limit_and_a_limit_of_nothing_is_refused(server):
    for match_id in "abc":
        send(server, match_id, *steady_items(400))
    assert len(get(server, "/api/updates", limit=100_000)["updates"]) == 1_000
    for limit in ("0", "-1", "many"):
        assert refused(server.http.get("/api/updates", params={"limit": limit})) == (400, "bad_request")


async def test_now_skips_the_past_and_gives_a_position_before_any_update(server):
    items = steady_items(3)
    send(server, "final", *items[:2])
    page = get(server, "/api/updates", after="now")
    async with (
        websocket(server, "/ws/updates?after=now") as socket,
        event_lines(server, "?after=now") as lines,
    ):
        assert (await receive(socket))["position"] == await next_field(lines, "id") == page["position"]
        send(server, "final", items[2])
        (update,) = get(server, "/api/updates", after=page["position"])["updates"]
        assert await receive(socket) == json.loads(await next_field(lines, "data")) == update
    assert (page["updates"], update["seq"]) == ([], 3)


async def test_last_event_id_outranks_the_query(server):
    send(server, "final", *steady_items(3))
    first = get(server, "/api/updates")["updates"][0]["position"]
    async with event_lines(server, "?after=now", **{"Last-Event-ID": first}) as lines:
        assert json.loads(await next_field(lines, "data"))["seq"] == 2


async def test_a_position_of_another_store_or_of_none_is_gone_in_every_way(serve):
    ours, other = serve(), serve()
    for server in (ours, other):
        send(server, "final", *steady_items(5))
    for position in [get(other, "/api/updates", limit=2)["position"], "7", "9" * 40 + "-x", "%00%ff"]:
        for headers in ({}, EVENT_STREAM):
            assert refused(ours.http.get(f"/api/updates?after={position}", headers=headers)) == (410, "gone")
        with pytest.raises(InvalidStatus) as refusal:
            async with websocket(ours, f"/ws/updates?after={position}"):
                pass
        assert refusal.value.response.status_code == 410


async def test_quiet_streams_show_that_they_are_alive_and_leave_nothing_behind(serve):
    server = serve("--heartbeat", "0.05")
    tasks = metric(server, "scorewire_tasks")
    async with websocket(server, "/ws/updates") as socket, event_lines(server) as lines:
        await receive(socket)
        assert [await receive(socket, skip=()) for _ in range(2)] == [{"type": "heartbeat"}] * 2
        assert [await anext(lines) for _ in range(6)] == [": keep-alive", ""] * 3
    assert server.http.head("/api/updates", headers=EVENT_STREAM).status_code == 200
    await metric_reaches(server, "scorewire_tasks", tasks)


async def test_a_stop_ends_the_streams_in_good_order(server):
    async with websocket(server, "/ws/updates") as socket, event_lines(server) as lines:
        assert await asyncio.to_thread(server.stop) == 0
        assert await next_field(lines, "data") is None
        await socket.wait_closed()
    assert socket.close_code == 1012 and "ERROR" not in server.log


async def test_the_streams_need_a_readers_token_and_end_when_it_is_revoked(serve):
    server = serve(token="secret")
    reader, feed = (
        ok(server.http.post("/api/tokens", json={"name": role, "role": role}))["token"]
        for role in ("reader", "feed")
    )
    for token, status in [("wrong", 401), (feed, 403)]:
        headers = {"Authorization": f"Bearer {token}"}
        assert server.http.get("/api/updates", headers=headers).status_code == status
        with pytest.raises(InvalidStatus, match=str(status)):
            async with websocket(server, "/ws/updates", additional_headers=headers):
                pass
    async with (
        websocket(server, "/ws/updates", additional_headers={"Authorization": f"Bearer {reader}"}) as socket,
        event_lines(server, token=reader) as lines,
    ):
        ok(server.http.delete("/api/tokens/reader"))
        send(server, "final", "0x781002")
        assert await next_field(lines, "data") is None
        async with asyncio.timeout(PATIENCE):
            assert [json.loads(message)["type"] async for message in until_closed(socket)] == ["resumed"]
    assert socket.close_code == 1008


async def test_signing_out_ends_that_sessions_event_stream(serve):
    server = serve(token="secret")
    async with httpx.AsyncClient(base_url=server.url, timeout=PATIENCE, verify=False) as browser:
        ok(await browser.post("/api/session", json={"token": "secret"}))
        async with browser.stream("GET", "/api/updates", headers=EVENT_STREAM) as stream:
            ok(await browser.delete("/api/session"))
            send(server, "final", "0x781002")
            assert (stream.status_code, await stream.aread()) == (200, b": keep-alive\n\n")


async def until_closed(socket):
    with contextlib.suppress(ConnectionClosed):
        async for message in socket:
            yield message


async def test_a_test_server_cuts_every_socket_and_stream_on_request(serve):
    assert refused(serve().http.post("/api/testing/drop")) == (404, "not_found")
    server = serve("--testing")
    async with websocket(server, "/ws/board") as socket, event_lines(server) as lines:
        assert ok(server.http.post("/api/testing/drop")) == {"dropped": 2}
        with pytest.raises(httpx.TransportError):
            await next_field(lines, "data")
        await socket.wait_closed()
    assert socket.close_code == 1006


async def test_a_server_with_no_room_ends_an_event_stream_and_does_not_refuse_it(
    scorewire_server, monkeypatch
):
    monkeypatch.setattr(limits, "OPERATOR_CONNECTIONS", -limits.CONNECTIONS)
    async with httpx.AsyncClient(verify=False) as http:
        answer = await http.get(f"{scorewire_server.url}/api/updates", headers=EVENT_STREAM)
    assert (answer.status_code, answer.headers["retry-after"], answer.text) == (200, "1", "retry: 1000\n")
    assert answer.headers["content-type"].startswith("text/event-stream")
