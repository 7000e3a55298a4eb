"""Servers that are killed at work. TEST_SEED picks other moments, and TEST_DAYS makes a longer run."""

import asyncio
import contextlib
import json
import os
from random import Random

import httpx
from websockets import ConnectionClosed

from scorewire.simulator import simulate
from tests.support.calls import events, get, ok, send
from tests.support.officials import JOBS, assert_as_if_undisturbed, request_of
from tests.support.stores import timeless, without_times
from tests.support.timing import PATIENCE
from tests.support.viewer import Viewer, receive, websocket

KILLS = 20
SEED = int(os.environ.get("TEST_SEED", "1"))
DAYS = int(os.environ.get("TEST_DAYS", "1"))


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


class Killer:
    """Makes the officials' calls, and kills the server during each one that names a match to watch."""

    def __init__(self, server, redis, http):
        self._server, self._redis, self._http = server, redis, http
        self._rng = Random(SEED)

    async def call(self, method, path, body=None, shows_in=None):
        request = self._http.build_request(method, path, **request_of(body))
        answer = None
        if shows_in:
            viewer, seq = Viewer(shows_in), await self._seq(shows_in)
            # A kill at a random moment often comes before anything is stored. Then the next one waits.
            for waits in self._rng.random() < 0.7, True:
                answer = await self._kill_during(request, viewer, waits)
                if answer is not None or await self._seq(shows_in) > seq:
                    break
        # An answer can be lost on its way too, and then a call that was stored comes again.
        if answer is None or self._rng.random() < 0.5:
            answer = await self._http.send(request)
        return ok(answer)

    async def _seq(self, match_id):
        return (await self._http.get(f"/api/matches/{match_id}")).json().get("seq", 0)

    async def _kill_during(self, request, viewer, waits):
        """The answer, if it came in time. A kill that `waits` comes with the call's first update."""
        async with viewer.connected(self._server):
            sending = asyncio.create_task(self._http.send(request))
            if waits:
                await viewer.reach(viewer.seq + 1)
            else:
                await asyncio.sleep(self._rng.uniform(0, 0.005))
            victims = [self._server, *([self._redis] if self._redis and self._rng.random() < 0.5 else [])]
            for victim in victims:
                victim.kill()
        try:
            return await sending
        except httpx.TransportError:
            return None
        finally:
            for victim in reversed(victims):
                victim.start()
            async with viewer.connected(self._server):
                assert viewer.first["type"] == "resumed"


async def test_kills_during_commands_lose_none_and_double_none(store, serve, request):
    server = serve(store=store)
    redis = request.getfixturevalue("redis") if store.startswith("redis:") else None
    fresh = httpx.Limits(max_keepalive_connections=0)
    async with httpx.AsyncClient(base_url=server.url, limits=fresh, timeout=PATIENCE, verify=False) as http:
        killer = Killer(server, redis, http)
        for job in JOBS:
            for day in range(DAYS):
                await job(killer.call, day)
    await assert_as_if_undisturbed(server, serve(), dict.fromkeys(JOBS, DAYS))
