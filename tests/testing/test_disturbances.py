"""What a bare socket hears from a disturbed server, and what the Python client makes of it."""

import asyncio
import json
import time

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosedError

from scorewire import limits
from scorewire.broadcast.frames import split_frames, text_frame
from scorewire.client import BadRequest, Client, NotFound, Update
from scorewire.node.settings import Settings
from scorewire.testing.thread import ServerThread
from tests.support.calls import steady_items
from tests.support.timing import PATIENCE

ITEMS = steady_items(8)
FOR_EVER = limits.DISTURBANCE_SECONDS


def listen(server, path="/ws/matches/final"):
    return connect(server.ws_url + path, proxy=None)


async def hear(socket):
    return json.loads(await asyncio.wait_for(socket.recv(), PATIENCE))


async def seqs(socket, count):
    return [(await hear(socket))["seq"] for _ in range(count)]


def test_joined_frames_of_every_form_of_length_are_split():
    texts = [b"x" * length for length in (0, 125, 126, 65_535, 65_536, 1)]
    frames = [text_frame(text) for text in texts]
    assert list(split_frames(b"".join(frames))) == list(zip(frames, texts, strict=True))


@pytest.mark.parametrize(
    ("disturbance", "heard"),
    [({"skip": 2}, [4, 5]), ({"repeat": 2}, [2, 2, 3, 3, 4, 5]), ({"skip": 1, "repeat": 1}, [3, 3, 4, 5])],
)
async def test_each_subscriber_of_a_match_or_court_is_disturbed(scorewire_server, disturbance, heard):
    await scorewire_server.start("A", "B", sport="basketball", match_id="final", court="c1")
    async with listen(scorewire_server) as match, listen(scorewire_server, "/ws/courts/c1") as court:
        await scorewire_server.disturb(**disturbance)
        async with listen(scorewire_server) as late, scorewire_server.subscribe_updates() as updates:
            await scorewire_server.send("final", ITEMS[:4])
            for socket in (match, court, late):
                assert await seqs(socket, 1 + len(heard)) == [1, *heard]
            assert [(await updates.next(PATIENCE)).seq for _ in range(5)] == [1, 2, 3, 4, 5]


async def test_a_skip_that_is_spent_spares_a_client_that_resumes(scorewire_server):
    async with listen(scorewire_server) as socket:
        cursor = (await hear(socket))["cursor"]
        await scorewire_server.disturb(skip=1)
        await scorewire_server.send("final", ITEMS[0])
    async with listen(scorewire_server, f"/ws/matches/final?after={cursor}") as socket:
        await scorewire_server.send("final", ITEMS[1])
        assert await seqs(socket, 3) == [0, 1, 2]


async def test_a_delay_holds_everything_back_for_so_long(scorewire_server):
    await scorewire_server.disturb(delay=0.2)
    started = time.monotonic()
    async with listen(scorewire_server) as socket:
        assert await seqs(socket, 1) == [0]
        await scorewire_server.send("final", ITEMS[:2])
        assert await seqs(socket, 2) == [1, 2]
    assert time.monotonic() - started > 0.39


@pytest.mark.scorewire_server(heartbeat=0.05)
@pytest.mark.parametrize("kind", ["delay", "stall"])
async def test_a_held_socket_hears_no_heartbeat_or_pong_and_loses_nothing(scorewire_server, kind):
    async with listen(scorewire_server) as socket:
        await scorewire_server.disturb(**{kind: FOR_EVER})
        pong = await socket.ping()
        await scorewire_server.send("final", ITEMS[0])
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(0.3):
                while True:
                    assert (await hear(socket))["type"] != "update"
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(socket.recv(), 0.2)
        assert not pong.done()

        await scorewire_server.disturb(**{kind: 0})
        await asyncio.wait_for(pong, PATIENCE)
        while (await hear(socket))["type"] != "update":
            pass


async def test_a_stall_ends_by_itself_and_spares_a_new_connection(scorewire_server):
    async with listen(scorewire_server) as stalled:
        await scorewire_server.disturb(stall=FOR_EVER)
        await scorewire_server.send("final", ITEMS[0])
        async with listen(scorewire_server) as new:
            assert await seqs(new, 1) == [1]
        started = time.monotonic()
        await scorewire_server.disturb(stall=0.2)
        assert await seqs(stalled, 2) == [0, 1]
        assert time.monotonic() - started > 0.19


async def test_a_subscriber_is_cut_off_once_too_much_is_held(scorewire_server, monkeypatch):
    monkeypatch.setattr(limits, "BACKLOG_BYTES", 1_000)
    async with listen(scorewire_server) as socket:
        await scorewire_server.disturb(stall=FOR_EVER)
        for item in ITEMS:
            await scorewire_server.send("final", item)
        with pytest.raises(ConnectionClosedError):
            await seqs(socket, 2)


@pytest.mark.parametrize("disturbance", [{"skip": 2}, {"repeat": 3}, {"stall": FOR_EVER}])
async def test_the_python_client_hands_out_every_update_once(scorewire_server, disturbance):
    async with Client(scorewire_server.url, timeout=1) as client, client.subscribe("final") as match:
        await scorewire_server.disturb(**disturbance)
        await scorewire_server.send("final", ITEMS)
        seen = [await match.next(PATIENCE) for _ in ITEMS]
    assert [(type(news), news.seq) for news in seen] == [(Update, n + 1) for n in range(len(ITEMS))]


@pytest.mark.parametrize("body", [{"skip": -1}, {"skip": 0.5}, {"delay": FOR_EVER + 1}, {"stal": 1}])
async def test_a_bad_disturbance_is_refused(scorewire_server, body):
    with pytest.raises(BadRequest, match=next(iter(body))):
        await scorewire_server._request("POST", "/api/testing/disturb", body=body)


async def test_a_server_that_is_not_for_testing_cannot_be_disturbed():
    server = ServerThread(Settings(port=0, store=":memory:"))
    try:
        async with Client(server.url) as client:
            with pytest.raises(NotFound, match="--testing"):
                await client.disturb(skip=1)
    finally:
        server.stop()
