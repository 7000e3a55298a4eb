import asyncio
from urllib.parse import urlsplit

import pytest

from scorewire.client import BoardSnapshot, Client, FeedStatus, Snapshot, Unauthorized, Update, subscription
from scorewire.simulator import simulate
from tests.support.proxy import Proxy
from tests.support.samples import SAMPLE_1, SAMPLE_2
from tests.support.timing import PATIENCE

AT = "2026-06-11T19:00:00Z"


def match_at(seq, **fields):
    match = {"id": "m", "sport": "basketball", "teams": ["A", "B"], "status": "live", "score": [seq, 0]}
    return match | {"elapsed": 0, "seq": seq, "start_order": 1, "started_at": AT} | fields


def basket(n, **fields):
    return {"id": n, "elapsed": 0, "team": 1, "points": 1, "score": [n, 0], "origin": "feed"} | fields


def snapshot(seq):
    events = [basket(n + 1) for n in range(seq)]
    return {"type": "snapshot", "seq": seq, "cursor": f"c{seq}", "match": match_at(seq), "events": events}


def update(seq, **fields):
    return snapshot(seq) | {"type": "update", "at": AT, "events": [basket(seq)], "retracted": []} | fields


async def test_the_timeline_is_that_of_the_message_last_handed_out(scorewire_server):
    async with scorewire_server.subscribe("final") as match:
        results = await scorewire_server.send("final", SAMPLE_2)
        assert (match.match, match.events, match.seq) == (None, [], 0)
        for seq in range(1, results[-1].seq + 1):
            update = await match.next(PATIENCE)
            assert (match.seq, match.score, match.match) == (seq, update.match.score, update.match)
            assert sum(event.points for event in match.events) == sum(match.score)
    assert match.events == await scorewire_server.events("final")


async def test_a_late_joiner_holds_the_match_on_entering(scorewire_server):
    await scorewire_server.send("final", SAMPLE_2[:11])
    async with scorewire_server.subscribe("final") as match:
        assert match.score == (8, 13)
        results = await scorewire_server.send("final", SAMPLE_2[11:])
        await match.wait_for(lambda m: m.seq == results[-1].seq, PATIENCE)
    assert match.events == await scorewire_server.events("final")


@pytest.mark.parametrize("backlog", [1, subscription.BACKLOG])
async def test_no_update_is_lost_or_repeated_through_drops_and_restarts(
    scorewire_server, monkeypatch, backlog
):
    monkeypatch.setattr(subscription, "BACKLOG", backlog)
    items, seen = simulate(3, 0.25, ["swap", "duplicate"]).items, []
    async with scorewire_server.subscribe("final") as match:
        for start in range(0, len(items), 20):
            await (scorewire_server.restart() if start == 40 else scorewire_server.drop_connections())
            results = await scorewire_server.send("final", items[start : start + 20])
            seen.append(await match.next(PATIENCE))
        while match.seq < results[-1].seq:
            seen.append(await match.next(PATIENCE))
    assert [(type(news), news.seq) for news in seen] == [(Update, n + 1) for n in range(results[-1].seq)]
    assert match.events == await scorewire_server.events("final")


async def test_a_connection_that_dies_without_a_word_is_replaced(scorewire_server):
    with Proxy(urlsplit(scorewire_server.url).port) as proxy:
        async with Client(proxy.url, timeout=1) as client, client.subscribe("final") as match:
            proxy.drop()
            await scorewire_server.send("final", "0x781002")
            await match.wait_for(lambda m: not m.connected, PATIENCE)
            proxy.recover()
            assert (await match.next(PATIENCE)).match.score == (2, 0)


async def test_a_drop_and_the_return_can_be_waited_for_however_late(scorewire_server):
    async with scorewire_server.subscribe("final") as match:
        await scorewire_server.drop_connections()
        await scorewire_server.play("other")
        await match.wait_for(lambda m: not m.connected, PATIENCE)
        await match.wait_for(lambda m: m.connected, PATIENCE)
    assert not match.connected


async def test_timeouts_lose_nothing(scorewire_server):
    async with scorewire_server.subscribe("final") as match:
        sending = asyncio.create_task(scorewire_server.send("final", SAMPLE_1[0]))
        seqs, timeouts = [], 0
        for item in SAMPLE_1[1:]:
            while True:
                try:
                    seqs.append((await match.next(timeout=0)).seq)
                    break
                except TimeoutError:
                    timeouts += 1
            await sending
            sending = asyncio.create_task(scorewire_server.send("final", item))
        await sending
    assert timeouts
    assert seqs == list(range(1, len(SAMPLE_1)))


async def test_a_timeout_says_what_was_awaited_and_what_came_last(scorewire_server):
    async with scorewire_server.subscribe("final") as match:
        with pytest.raises(TimeoutError) as raised:
            await match.next(timeout=0.01)
        assert str(raised.value) == (
            "Waited 0.01 s on /ws/matches/final for the next update. "
            "Last came the first snapshot, leaving a match that has not started."
        )
        await scorewire_server.send("final", "0x781002")
        await match.next(PATIENCE)
        with pytest.raises(TimeoutError) as raised:
            await match.wait_for(lambda m: m.score == (9, 9), timeout=0.01)
        assert "lambda m: m.score == (9, 9)" in str(raised.value)
        assert "Last came one Update, leaving the live match at 2-0, seq 1." in str(raised.value)


async def test_a_timeout_during_an_outage_says_so(scorewire_server):
    async with scorewire_server.subscribe("final") as match, scorewire_server.outage():
        await match.wait_for(lambda m: not m.connected, PATIENCE)
        with pytest.raises(TimeoutError, match="The connection is down"):
            await match.next(timeout=0.01)


async def test_a_conditions_own_timeout_error_is_not_disguised(scorewire_server):
    def failing(match):
        raise TimeoutError("mine")

    async with scorewire_server.subscribe("final") as match:
        with pytest.raises(TimeoutError, match=r"^mine$"):
            await match.wait_for(failing, timeout=None)


async def test_waiting_outside_the_block_fails_at_once(scorewire_server):
    match = scorewire_server.subscribe("final")
    with pytest.raises(RuntimeError, match="async with"):
        await match.next(timeout=None)
    tasks = asyncio.all_tasks()
    async with match:
        waiters = [asyncio.create_task(match.next(timeout=None)) for _ in range(3)]
        await asyncio.sleep(0)
    for outcome in await asyncio.gather(*waiters, return_exceptions=True):
        assert "is closed" in str(outcome)
    assert asyncio.all_tasks() <= tasks


async def test_rewind_replays_what_has_just_happened(scorewire_server):
    await scorewire_server.send("final", "0x781002 0xf0101f")
    async with scorewire_server.subscribe("final", rewind=300) as match:
        assert match.score == (0, 0)
        assert [(await match.next(PATIENCE)).match.score for _ in range(2)] == [(2, 0), (2, 3)]


@pytest.mark.scorewire_server(silent_after=0.05, heartbeat=0.05)
async def test_a_silent_feed_is_a_state_and_not_an_update(scorewire_server):
    async with scorewire_server.subscribe("final") as match:
        await scorewire_server.send("final", "0x781002")
        await match.wait_for(lambda m: m.silent == ("final",), PATIENCE)
        await scorewire_server.send("final", "0xf0101f")
        assert (await match.next(PATIENCE)).seq == 2


async def test_the_board_is_in_order_and_right_again_after_a_restart(scorewire_server):
    async with scorewire_server.subscribe_board() as board:
        first = await scorewire_server.start("Sweden", "Norway")
        second = await scorewire_server.start("Denmark", "Belgium")
        await board.wait_for(lambda b: b.matches == [second, first], PATIENCE)
        await scorewire_server.restart()
        first = await scorewire_server.set_score(first.id, (1, 0))
        await board.wait_for(lambda b: b.matches == [first, second], PATIENCE)
        await scorewire_server.finish(first.id)
        await board.wait_for(lambda b: b.matches == [second], PATIENCE)


async def test_each_anomaly_comes_once_through_a_drop(scorewire_server):
    await scorewire_server.send("final", "before!")
    async with scorewire_server.subscribe_anomalies() as faults:
        assert [anomaly.item for anomaly in faults.anomalies] == ["before!"]
        for item in ("one!", "two!", "three!"):
            await scorewire_server.send("final", item)
            await scorewire_server.drop_connections()
            assert (await faults.next(PATIENCE)).item == item
    assert faults.anomalies == await scorewire_server.anomalies()


async def test_unknown_types_fields_and_values_are_let_by(scripted):
    newer = update(2, weather="rain", events=[basket(2, origin="video")], match=match_at(2, status="paused"))
    client = await scripted([{"type": "hello"}, snapshot(1), {"type": "foul", "seq": "x"}, newer])
    async with client.subscribe("m") as match:
        assert (await match.next(PATIENCE)).match.status == "paused"
    assert [event.origin for event in match.events] == ["feed", "video"]


async def test_a_snapshot_replaces_the_timeline_where_the_cursor_is_not_honoured(scripted):
    client = await scripted([snapshot(3), update(4)], [snapshot(1), update(2)])
    async with client.subscribe("m") as match:
        seen = [(type(await match.next(PATIENCE)), len(match.events)) for _ in range(3)]
    assert seen == [(Update, 4), (Snapshot, 1), (Update, 2)]
    assert client.paths == ["/ws/matches/m", "/ws/matches/m?after=c4"]


async def test_an_update_after_a_hole_is_never_applied(scripted):
    client = await scripted([snapshot(1), update(3)], [snapshot(3)])
    async with client.subscribe("m") as match:
        assert isinstance(await match.next(PATIENCE), Snapshot)
    assert [event.id for event in match.events] == [1, 2, 3]


async def test_a_reconnection_that_brings_no_news_hands_out_none(scripted):
    same, moved = ({"type": "snapshot", "matches": [match_at(seq)]} for seq in (1, 2))
    client = await scripted([same], [same], [moved])
    async with client.subscribe_board() as board:
        assert isinstance(await board.next(PATIENCE), BoardSnapshot)
        assert board.matches[0].seq == 2


async def test_a_status_holds_until_the_next_connection(scripted):
    client = await scripted([snapshot(1), {"type": "status", "stale": True, "silent": []}], [snapshot(1)])
    async with client.subscribe("m") as match:
        assert (await match.receive(PATIENCE), match.stale) == (FeedStatus(True, ()), True)
        assert (await match.receive(PATIENCE), match.stale) == (FeedStatus(False, ()), False)


async def test_a_proxys_answers_on_reconnecting_are_waited_out(scripted):
    statuses = [500, 521, 522, 404, 200]

    def answer_as_a_proxy(socket, request):
        if "after" in request.path and statuses:
            answer = socket.respond(200, "<h1>Back soon</h1>")
            answer.status_code = statuses.pop(0)
            return answer
        return None

    client = await scripted([snapshot(1)], [snapshot(2)], process_request=answer_as_a_proxy)
    async with client.subscribe("m") as match:
        await match.wait_for(lambda match: match.match.seq == 2, PATIENCE)
    assert statuses == []


async def test_a_refusal_on_reconnecting_is_raised_after_what_had_come(scripted):
    def refuse_to_resume(socket, request):
        if "after" in request.path:
            return socket.respond(401, '{"error": {"code": "unauthorized", "message": "No."}}')
        return None

    client = await scripted([snapshot(1), update(2)], [], process_request=refuse_to_resume)
    seqs = []
    async with client.subscribe("m") as match:
        with pytest.raises(Unauthorized):
            async for news in match:
                seqs.append(news.seq)
    assert seqs == [2]
