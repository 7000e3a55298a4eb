"""Fixtures, deletions, courts, alerts and all updates, as subscriptions hand them out."""

import json

import pytest

from scorewire.client import (
    Anomaly,
    BoardFixture,
    BoardSnapshot,
    BoardUpdate,
    Client,
    Deleted,
    Gone,
    Snapshot,
    subscription,
)
from scorewire.simulator import simulate
from tests.support.samples import SAMPLE_2
from tests.support.timing import PATIENCE


async def test_fixtures_are_handed_out_only_to_who_asks_for_them(scorewire_server):
    client = scorewire_server
    async with client.subscribe_board() as plain, client.subscribe_board(fixtures=True) as asking:
        kept = await client.schedule("Sweden", "Norway")
        assert await asking.next(PATIENCE) == BoardFixture(kept)
        dropped = await client.schedule("Spain", "Brazil")
        await plain.wait_for(lambda board: board.fixtures == [kept, dropped], PATIENCE)
        await client.delete(dropped.id)
        await client.schedule("Mexico", "Canada", match_id="later")
        started = await client.start_fixture(kept.id)
        while not plain.matches:
            handed_out = await plain.next(PATIENCE)
            assert plain.matches == [started]
        assert isinstance(handed_out, BoardUpdate | BoardSnapshot)
        await plain.wait_for(lambda board: [match.id for match in board.fixtures] == ["later"], PATIENCE)


async def test_a_deleted_match_leaves_the_board_and_its_own_stream(scorewire_server):
    await scorewire_server.send("m", SAMPLE_2)
    async with scorewire_server.subscribe_board() as board, scorewire_server.subscribe("m") as match:
        await scorewire_server.delete("m")
        await board.wait_for(lambda b: b.matches == [], PATIENCE)
        assert isinstance(await match.next(PATIENCE), Snapshot)
    assert (match.match, match.events, match.score) == (None, [], (0, 0))


async def test_a_courts_subscription_moves_on_with_it_through_a_restart(scorewire_server):
    client, games = scorewire_server, [simulate(seed) for seed in (1, 2, 3)]
    for number in range(len(games)):
        await client.schedule(
            f"H{number}", f"A{number}", sport="basketball", court="c1", match_id=f"g{number}"
        )
    async with client.subscribe_court("c1") as court, client.ingest_court("c1", source="main") as device:
        for number, game in enumerate(games):
            last = (await device.send(game.items))[-1]
            assert (last.match, last.source) == (f"g{number}", "main")
            if number == 1:
                await client.restart()
            await court.wait_for(
                lambda c, last=last: c.match and (c.match.id, c.seq) == (last.match, last.seq), PATIENCE
            )
            assert (court.score, court.events) == (game.score, await client.events(last.match))


@pytest.mark.scorewire_server(silent_after=0.1)
async def test_alerts_move_an_anomaly_subscription_but_come_only_from_their_own(scorewire_server):
    client = scorewire_server
    async with client.subscribe_anomalies() as anomalies, client.subscribe_alerts() as alerts:
        await client.send("m", ["0x781002", "junk"])
        opened = await alerts.next(PATIENCE)
        assert (opened.kind, opened.cleared_at, alerts.alerts) == ("silent", None, [opened])
        await client.drop_connections()
        acknowledged = await client.acknowledge(opened.id, note="Seen")
        assert await alerts.next(PATIENCE) == acknowledged
        await client.send("last", ["0x781002", "junk"])
        while (handed_out := await anomalies.next(PATIENCE)).match != "last":
            assert isinstance(handed_out, Anomaly)
        await anomalies.wait_for(lambda a: acknowledged in a.alerts, PATIENCE)
        await client.delete("m")
        await client.drop_connections()
        await alerts.wait_for(lambda a: "m" not in [alert.match for alert in a.alerts], PATIENCE)


@pytest.mark.parametrize("backlog", [1, subscription.BACKLOG])
async def test_all_updates_come_once_and_in_order_through_drops_and_restarts(
    scorewire_server, monkeypatch, backlog
):
    monkeypatch.setattr(subscription, "BACKLOG", backlog)
    client, seen = scorewire_server, []
    await client.send("before", SAMPLE_2)
    async with client.subscribe_updates() as updates:
        for number, failure in enumerate([client.drop_connections, client.restart, client.drop_connections]):
            await client.send(f"m{number}", SAMPLE_2)
            seen += [await updates.next(PATIENCE) for _ in range(10)]
            await failure()
        await client.start("Sweden", "Norway", match_id="last")
        async for update in updates:
            seen.append(update)
            assert json.loads(updates.raw)["position"] == update.position == updates.position
            if update.match.id == "last":
                break
    assert seen == (await client.updates(limit=1000)).updates
    await client.delete("m0")
    async with client.subscribe_updates(after=updates.position) as later:
        deleted = await later.next(PATIENCE)
    assert (type(deleted), deleted.id) == (Deleted, "m0")


async def test_updates_after_now_miss_nothing_that_comes_during_an_outage(scorewire_server):
    await scorewire_server.send("before", SAMPLE_2)
    async with scorewire_server.subscribe_updates(after="now") as updates:
        await scorewire_server.drop_connections()
        await scorewire_server.start("Sweden", "Norway", match_id="after")
        assert (await updates.next(PATIENCE)).match.id == "after"


async def test_a_position_that_the_store_has_lost_is_gone(serve):
    server = serve()  # In memory, so that a restart is another store.
    async with Client(server.url) as client:
        await client.send("m", "0x781002")
        async with client.subscribe_updates() as updates:
            await updates.next(PATIENCE)
            server.restart()
            with pytest.raises(Gone):
                await updates.next(PATIENCE)
        with pytest.raises(Gone):
            await client.subscribe_updates(after=updates.position).__aenter__()


async def test_a_server_that_runs_for_tests_cuts_its_sockets_when_asked(serve):
    async with Client(serve("--testing").url) as client, client.subscribe_board() as board:
        await client.drop_connections()
        await board.wait_for(lambda b: not b.connected, PATIENCE)
