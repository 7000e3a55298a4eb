"""No client can hurt another, and none leaves anything behind."""

import asyncio
import contextlib
import json
import random
import signal
import socket
import time
from itertools import islice, zip_longest

import pytest
from websockets import ConnectionClosed
from websockets.frames import Opcode
from websockets.protocol import Protocol, Side

from scorewire import limits
from scorewire.simulator import simulate
from tests.support.calls import events, get, metric, metric_reaches, send, set_score, start, steady_items
from tests.support.viewer import Viewer, bare_subscriber, receive, websocket


async def burst(server, match_id, items):
    async with websocket(server, f"/ws/ingest/{match_id}") as feed:
        for item in items:
            await feed.send(item)
        return [(await receive(feed))["results"][0] for _ in items]


def make_heavy_match(server):
    """A match in which the home side's one early goal shifts 300 events, some 25 KB an update."""
    start(server, "Peru", "Chile", id="heavy")
    set_score(server, "heavy", [500, 0])
    for away in range(1, 301):
        set_score(server, "heavy", [500, away])
    for home in range(499, 0, -1):
        yield set_score(server, "heavy", [home, 300])["seq"]


async def test_whoever_joins_in_a_burst_misses_and_repeats_nothing(server):
    async def watch():
        async with Viewer("final").connected(server) as viewer:
            await viewer.reach(500)
        return viewer

    async with Viewer("final").connected(server) as pacemaker, asyncio.TaskGroup() as group:
        group.create_task(burst(server, "final", steady_items(500)))
        watchers = []
        for seq in range(1, 500, 10):
            await pacemaker.reach(seq)
            watchers.append(group.create_task(watch()))
    assert any(0 < watcher.result().first["seq"] < 500 for watcher in watchers)
    assert all(watcher.result().events == events(server, "final") for watcher in watchers)


async def test_half_the_clients_aborting_in_a_burst_costs_the_rest_nothing(server):
    async def watch(viewer, leave_at):
        await viewer.reach(leave_at)
        if leave_at < 300:
            viewer.socket.transport.abort()

    async with contextlib.AsyncExitStack() as stack:
        viewers = [await stack.enter_async_context(Viewer("final").connected(server)) for _ in range(40)]
        watching = [watch(viewer, 300 if n % 2 else 5 * n) for n, viewer in enumerate(viewers)]
        await asyncio.gather(burst(server, "final", steady_items(300)), *watching)
        await metric_reaches(server, "scorewire_subscribers", 20)
    assert {len(viewer.updates) for viewer in viewers[1::2]} == {300}


async def test_a_reader_that_stalls_is_cut_off_and_the_others_go_on(server):
    updates = make_heavy_match(server)
    first = next(updates)
    async with Viewer("heavy").connected(server) as healthy:
        with bare_subscriber(server, "/ws/matches/heavy") as stalled:
            for seq in updates:
                await healthy.reach(seq)
                if metric(server, "scorewire_evictions_total"):
                    break
            assert seq - first < 100, "more than 2.5 MB was held for it"
            await metric_reaches(server, "scorewire_subscribers", 1)
            with contextlib.suppress(ConnectionResetError):
                while stalled.recv(65536):
                    pass
        await healthy.reach(next(updates))
    server.stop()
    assert server.log.count("Cut off the subscriber") == 1


async def test_a_ping_from_a_viewer_with_a_backlog_is_answered_and_no_update_is_lost(server):
    updates = make_heavy_match(server)
    first = next(updates)
    with bare_subscriber(server, "/ws/matches/heavy") as slow, slow.makefile("rb") as incoming:
        while incoming.readline() != b"\r\n":
            pass
        *_, last = islice(updates, 30)
        slow.sendall(b"\x89\x82\0\0\0\0hi")
        parser, seen = Protocol(Side.CLIENT), []
        while last not in seen or b"hi" not in seen:
            parser.receive_data(incoming.read1())
            for frame in parser.events_received():
                seen.append(frame.data if frame.opcode is Opcode.PONG else json.loads(frame.data).get("seq"))
    assert [seq for seq in seen if isinstance(seq, int)] == list(range(first, last + 1))


async def test_viewers_that_stall_on_small_updates_share_one_backlog(server):
    start(server, "Peru", "Chile", id="final")
    with contextlib.ExitStack() as stack:
        viewers = [stack.enter_context(bare_subscriber(server, "/ws/matches/final")) for _ in range(50)]
        before = metric(server, "process_resident_memory_bytes")
        for n in range(1500):
            set_score(server, "final", [1 - n % 2, 0])
            if n % 200 == 199:
                # Or on a slow machine they would take nothing for so long that they count as dead.
                for viewer in viewers:
                    viewer.recv(8192)
        assert metric(server, "scorewire_subscribers") == 50
        # Each has left some 600 KB unread.
        assert metric(server, "process_resident_memory_bytes") - before < 10e6


async def test_pings_from_a_client_that_never_reads_do_not_pile_up_pongs(server):
    pings = (b"\x89\xfd\0\0\0\0" + bytes(125)) * 1000
    with bare_subscriber(server, "/ws/ingest/final") as pinger:
        pinger.sendall(pings * 20)
        before = metric(server, "process_resident_memory_bytes")
        for _ in range(300):
            pinger.sendall(pings)
        assert metric(server, "process_resident_memory_bytes") - before < 10e6


@pytest.mark.parametrize(
    ("first", "repeated"),
    [(b"", b"\x89\x80"), (b"", b"\x8a\x80"), (b"\x01\x80\0\0\0\0", b"\x00\x80")],
    ids=["pings", "pongs", "empty fragments"],
)
async def test_a_subscriber_that_floods_with_frames_of_no_message_is_closed(shared, first, repeated):
    async with websocket(shared, "/ws/board") as flooder:
        await receive(flooder)
        flooder.transport.write(first + (repeated + bytes(4)) * (limits.SUBSCRIBER_FRAMES_PER_MINUTE + 1))
        with pytest.raises(ConnectionClosed) as closed:
            await receive(flooder)
    assert closed.value.rcvd.code == 1008


async def test_a_feed_may_send_more_frames_than_a_subscriber(shared, match_id):
    count = limits.SUBSCRIBER_FRAMES_PER_MINUTE + 1
    assert len(await burst(shared, match_id, ["0x781002"] * count)) == count


async def test_an_item_just_before_a_broken_frame_is_stored_without_a_traceback(server):
    async with Viewer("final").connected(server) as viewer:
        with bare_subscriber(server, "/ws/ingest/final") as feed:
            feed.sendall(b"\x81\x88\0\0\0\0" + b"0x781002" + b"\x81\x81\0\0\0\0\xff")
            await viewer.reach(1)
    server.stop()
    assert "Traceback" not in server.log


async def test_a_rewind_holds_no_more_than_a_backlog(server):
    *_, last = islice(make_heavy_match(server), 80)
    async with Viewer("heavy").connected(server, "?rewind=300") as viewer:
        await viewer.reach(last)
    size = sum(len(json.dumps(update, separators=",:")) for update in viewer.updates)
    assert 0.9 * limits.BACKLOG_BYTES < size <= limits.BACKLOG_BYTES
    assert viewer.events == events(server, "heavy")


async def test_sigterm_closes_with_1012_and_waits_for_no_stalled_client(server):
    updates = make_heavy_match(server)
    next(updates)
    with (
        bare_subscriber(server, "/ws/matches/heavy"),
        socket.create_connection(("127.0.0.1", server.port)) as slow,
    ):
        slow.sendall(b"POST /api/matches/x/items HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n0x")
        for _ in range(25):
            next(updates)
        async with websocket(server, "/ws/board") as idle, websocket(server, "/ws/ingest/x") as feed:
            await receive(idle)
            started = time.monotonic()
            assert await asyncio.to_thread(server.stop) == 0
            assert time.monotonic() - started < 5
            for client in (idle, feed):
                with pytest.raises(ConnectionClosed) as closed:
                    await receive(client)
                assert closed.value.rcvd.code == 1012


async def test_sigterm_while_viewers_are_leaving_exits_0_with_1012_for_the_rest(server):
    async with contextlib.AsyncExitStack() as stack:
        viewers = [await stack.enter_async_context(websocket(server, "/ws/board")) for _ in range(90)]
        # Stopped, so that it meets the close frames, the resets and the signal all at once.
        server.process.send_signal(signal.SIGSTOP)
        for leaving, vanishing in zip(viewers[0::3], viewers[1::3], strict=True):
            leaving.transport.write(b"\x88\x80\0\0\0\0")
            vanishing.transport.abort()
        server.process.send_signal(signal.SIGTERM)
        assert await asyncio.to_thread(server.stop, signal.SIGCONT) == 0
        for staying in viewers[2::3]:
            await staying.wait_closed()
            assert staying.close_code == 1012


async def test_a_subscriber_costs_no_task(server):
    before = metric(server, "scorewire_tasks")
    with bare_subscriber(server, "/ws/board"), bare_subscriber(server, "/ws/matches/final"):
        await metric_reaches(server, "scorewire_tasks", before)


async def test_rounds_of_coming_and_going_leave_nothing_behind(server):
    send(server, "final", *steady_items(50))
    gauges = ["subscribers", "watched_matches", "loaded_matches", "tasks"]
    base = {name: metric(server, f"scorewire_{name}") for name in gauges}
    memory = []
    for round_number in range(10):
        paths = ["/ws/board", "/ws/anomalies", "/ws/matches/final"] * 50
        paths += [f"/ws/matches/unknown-{round_number}-{n}" for n in range(250)]
        with contextlib.ExitStack() as stack:
            for path in paths:
                stack.enter_context(bare_subscriber(server, path))
            await metric_reaches(server, "scorewire_subscribers", len(paths))
        for name, value in base.items():
            await metric_reaches(server, f"scorewire_{name}", value)
        memory.append(metric(server, "process_resident_memory_bytes"))
    # Had the last 2,400 connections been kept, they would take some 6 MB.
    assert memory[-1] - memory[3] < 3e6
    assert [match["id"] for match in get(server, "/api/matches")["matches"]] == ["final"]


async def test_thirty_interleaved_matches_equal_their_solo_runs(server):
    feeds = {f"m{seed}": simulate(seed, 0.25).items for seed in range(30)}
    together = await asyncio.gather(*(burst(server, match_id, items) for match_id, items in feeds.items()))
    for (match_id, items), results in zip(feeds.items(), together, strict=True):
        assert results == send(server, f"solo-{match_id}", *items)
        assert events(server, match_id) == events(server, f"solo-{match_id}")


async def test_racing_requests_for_one_match_each_get_their_own_results(server):
    chance, items = random.Random(1), steady_items(400)
    cuts = [0, *sorted(chance.sample(range(1, 400), 30))]
    batches = [items[a:b] for a, b in zip_longest(cuts, cuts[1:])]
    answers = await asyncio.gather(*(asyncio.to_thread(send, server, "final", *batch) for batch in batches))
    assert [[result["item"] for result in results] for results in answers] == batches
    assert sorted(result["n"] for results in answers for result in results) == list(range(1, 401))
