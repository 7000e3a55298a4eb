import asyncio
import contextlib
import json
from random import Random

from websockets import ConnectionClosed

from scorewire.simulator import simulate
from tests.support.calls import events, get, send
from tests.support.stores import timeless, without_times
from tests.support.timing import PATIENCE
from tests.support.viewer import Viewer, receive, websocket

KILLS = 20


class Supplier:
    """Sends a faulty game in small batches. After a crash it goes on from the end of the audit."""

    def __init__(self, seed):
        self.id, self.items = f"game-{seed}", simulate(seed, faults=0.3).items
        self.acknowledged = []
        self.viewer = Viewer(self.id)
        self._rng = Random(seed)
        self._sent = 0

    def check_and_catch_up(self, server):
        audit = server.http.get(f"/api/matches/{self.id}/items").json().get("items", [])
        assert [result["item"] for result in audit] == self.items[: len(audit)]
        for result in self.acknowledged:
            stored = audit[result["n"] - 1]
            assert (stored["score"], stored["seq"]) == (result["score"], result["seq"])
        self._sent = len(audit)

    def due(self, share):
        return self.items[self._sent : round(share * len(self.items))]

    async def publish(self, socket, share, answers):
        while batch := self.due(share)[: self._rng.randint(1, 3)]:
            await socket.send(json.dumps({"items": batch}))
            self.acknowledged += (await receive(socket))["results"]
            self._sent += len(batch)
            answers.put_nowait(None)


async def until_cut_off(work):
    with contextlib.suppress(ConnectionClosed):
        await work


async def ingest_and_kill(server, suppliers, share, rng):
    answers, tasks = asyncio.Queue(), []
    fewest_batches = sum(len(supplier.due(share)) for supplier in suppliers) // 3
    async with contextlib.AsyncExitStack() as stack:
        for supplier in suppliers:
            known = supplier.viewer.cursor
            await stack.enter_async_context(supplier.viewer.connected(server))
            assert supplier.viewer.first["type"] == ("resumed" if known else "snapshot")
            socket = await stack.enter_async_context(websocket(server, f"/ws/ingest/{supplier.id}"))
            tasks += [supplier.publish(socket, share, answers), supplier.viewer.reach(float("inf"))]
        running = asyncio.gather(*map(until_cut_off, tasks))
        async with asyncio.timeout(PATIENCE):
            for _ in range(rng.randrange(fewest_batches)):
                await answers.get()
        await asyncio.sleep(rng.uniform(0, 0.002))
        server.kill()
        await running


async def test_twenty_kills_lose_nothing_and_change_nothing(serve, tmp_path):
    rng, suppliers = Random(5), [Supplier(seed) for seed in range(4)]
    server, undisturbed = serve(store=tmp_path / "store.db"), serve()
    for kill in range(1, KILLS + 1):
        await ingest_and_kill(server, suppliers, kill / (KILLS + 1), rng)
        server.start()
        for supplier in suppliers:
            supplier.check_and_catch_up(server)

    for supplier in suppliers:
        async with Viewer(supplier.id).connected(undisturbed) as calm, supplier.viewer.connected(server):
            expected = send(undisturbed, supplier.id, *supplier.items)
            send(server, supplier.id, *supplier.due(1))
            await calm.reach(expected[-1]["seq"])
            await supplier.viewer.reach(calm.seq)
        assert supplier.acknowledged == [expected[result["n"] - 1] for result in supplier.acknowledged]
        assert list(map(without_times, supplier.viewer.updates)) == list(map(without_times, calm.updates))
        assert events(server, supplier.id) == calm.events
        audit = f"/api/matches/{supplier.id}/items"
        assert timeless(get(server, audit)) == timeless(get(undisturbed, audit))
