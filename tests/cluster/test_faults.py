"""Three nodes, racing publishers, officials and moving viewers, while nodes and Redis die and restart.

The seed fixes the feeds, the routes and the faults; the timing is the machine's. TEST_SEED picks another.
"""

import asyncio
import contextlib
import os
from collections import defaultdict
from random import Random

import httpx
from websockets import WebSocketException

from scorewire.simulator import simulate
from tests.support.calls import get, ok, send, start
from tests.support.officials import JOBS, assert_as_if_undisturbed, request_of
from tests.support.stores import everything, status, timeless
from tests.support.timing import PATIENCE
from tests.support.viewer import Viewer

SEED = int(os.environ.get("TEST_SEED", "1"))
GAMES = ["game-1", "game-2"]
PAUSE = 0.02
"""The longest between two calls of one publisher."""


class Arena:
    """The clients, and all that they were told."""

    def __init__(self, nodes, http):
        self.nodes, self.http = nodes, http
        self.over = False
        self.results = defaultdict(list)
        self.goals, self.starts = [], []
        self.days = dict.fromkeys(JOBS, 0)
        self.failures = 0
        self._answered = asyncio.Event()

    async def call(self, rng, method, path, body=None, **request):
        """Tries one node after another, until one gives an answer that is not 503."""
        async with asyncio.timeout(PATIENCE):
            while True:
                await asyncio.sleep(rng.uniform(0, PAUSE))
                with contextlib.suppress(httpx.TransportError):
                    url = rng.choice(self.nodes).url + path
                    answer = await self.http.request(method, url, **request or {"json": body})
                    if answer.status_code != 503:
                        assert answer.status_code in (200, 201, 409), answer.text
                        self._answered.set()
                        return answer
                self.failures += 1

    async def answers(self, count):
        for _ in range(count):
            self._answered.clear()
            await self._answered.wait()

    async def supply(self, rng, match_id, items):
        """Slowly, to last through the faults. The other supplier of the match sends the same items."""
        for item in items:
            answer = await self.call(rng, "POST", f"/api/matches/{match_id}/items", {"items": [item]})
            self.results[match_id] += answer.json()["results"]
            await asyncio.sleep(0 if self.over else rng.uniform(0, 4 * PAUSE))

    async def score(self, rng):
        while not self.over:
            acknowledged = max((goal["seq"] for goal in self.goals), default=0)
            match = (await self.call(rng, "GET", "/api/matches/cup")).json()
            assert match["seq"] >= acknowledged
            goal = {"score": [match["score"][0] + 1, 0], "if_seq": match["seq"]}
            if (answer := await self.call(rng, "PUT", "/api/matches/cup/score", goal)).is_success:
                self.goals.append(answer.json())

    async def start_matches(self, rng, rival):
        """The other starter wants the same home teams."""
        for number in range(100):
            body = {"sport": "football", "teams": [f"Home {number}", f"{rival} {number}"]}
            if (answer := await self.call(rng, "POST", "/api/matches", body)).is_success:
                self.starts.append(answer.json())
            if self.over:
                return
            await asyncio.sleep(rng.uniform(0, 6 * PAUSE))

    async def officiate(self, rng, job):
        """Slowly, since every day of it has to be done again for the comparison."""

        async def call(method, path, body=None, shows_in=None):
            await asyncio.sleep(0 if self.over else rng.uniform(0, 30 * PAUSE))
            return ok(await self.call(rng, method, path, **request_of(body)))

        while not self.over:
            await job(call, self.days[job])
            self.days[job] += 1

    async def watch(self, rng, viewer):
        while not self.over:
            with contextlib.suppress(OSError, WebSocketException):
                await self.visit(viewer, rng.choice(self.nodes), rng.randint(1, 8))
            await asyncio.sleep(rng.uniform(0, PAUSE))

    async def visit(self, viewer, node, messages):
        known = viewer.cursor
        async with viewer.connected(node):
            if known and viewer.first["type"] == "snapshot":
                # Only a node that is out of touch can lack a cursor that another has given out.
                assert await viewer.next() == status(stale=True)
            for _ in range(messages):
                assert (await viewer.next(skip=()))["type"] != "snapshot"

    async def break_things(self, rng, redis):
        outages = [[node] for node in self.nodes] + [[redis]] * 3 + [[redis, rng.choice(self.nodes)]]
        rng.shuffle(outages)
        for victims in outages:
            await self.answers(rng.randint(10, 40))
            for victim in victims:
                victim.kill()
            await asyncio.sleep(rng.uniform(0, 0.4))
            for victim in victims:
                await asyncio.to_thread(victim.start)
        self.over = True


async def test_nothing_acknowledged_is_lost_and_all_end_on_one_timeline(redis, serve):
    nodes = [serve("--heartbeat", "0.2", store=redis.url) for _ in range(3)]
    start(nodes[0], "Sweden", "Norway", id="cup")
    viewers = [Viewer(match_id) for match_id in [*GAMES, "cup"] * 2]
    seeds = Random(SEED)

    def rng():
        return Random(seeds.random())

    async with httpx.AsyncClient(timeout=PATIENCE, verify=False) as http, asyncio.TaskGroup() as clients:
        arena = Arena(nodes, http)
        work = [arena.break_things(rng(), redis), *(arena.watch(rng(), viewer) for viewer in viewers)]
        for match_id in GAMES:
            items = simulate(seeds.randrange(1000), faults=0.25).items
            work += [arena.supply(rng(), match_id, items) for _ in range(2)]
        for rival in ("North", "South"):
            work += [arena.score(rng()), arena.start_matches(rng(), rival)]
        work += [arena.officiate(rng(), job) for job in JOBS]
        for each in work:
            clients.create_task(each)

    told = everything(nodes[0])
    assert everything(nodes[1]) == everything(nodes[2]) == told
    assert arena.failures and arena.goals and arena.starts
    check_starts(arena.starts, told["matches"], nodes[0])
    check_goals(arena.goals, told["/api/matches/cup"])
    solo = serve()
    for match_id in GAMES:
        check_game(arena.results[match_id], told, solo, match_id)
    await check_viewers(viewers, nodes[0], told)
    await assert_as_if_undisturbed(nodes[0], solo, arena.days)
    assert not any("has lost records" in node.log for node in nodes)


def check_starts(acknowledged, matches, node):
    assert all(match in matches for match in acknowledged)
    orders = [match["start_order"] for match in matches]
    assert orders == sorted(set(orders), reverse=True)
    # A fixture gets one order when it is entered and another when it starts. Only the updates have both.
    given, after = set(), {}
    while updates := get(node, "/api/updates", limit=1000, **after)["updates"]:
        given |= {update["match"]["start_order"] for update in updates}
        after = {"after": updates[-1]["position"]}
    assert given == set(range(1, len(given) + 1))
    homes = [match["teams"][0] for match in matches if match["sport"] == "football"]
    assert len(set(homes)) == len(homes)


def check_goals(acknowledged, cup):
    assert len({goal["seq"] for goal in acknowledged}) == len(acknowledged) <= cup["score"][0]
    assert all(goal["score"][0] == goal["seq"] - 1 <= cup["score"][0] for goal in [*acknowledged, cup])


def check_game(acknowledged, told, solo, match_id):
    """One server that takes the items in the stored order says what the three said."""
    path = f"/api/matches/{match_id}"
    alone = send(solo, match_id, *(result["item"] for result in told[f"{path}/items"]["items"]))
    assert len({result["n"] for result in acknowledged}) == len(acknowledged)
    assert acknowledged == [alone[result["n"] - 1] for result in acknowledged]
    for part in (f"{path}/items", f"{path}/events"):
        assert timeless(get(solo, part)) == timeless(told[part])


async def check_viewers(viewers, node, told):
    seen = {}
    for viewer in viewers:
        path = f"/api/matches/{viewer.match_id}"
        async with viewer.connected(node):
            assert viewer.first["type"] == "resumed"
            await viewer.reach(told[path]["seq"])
        assert (viewer.match, viewer.events) == (told[path], told[f"{path}/events"]["events"])
        for update in viewer.updates:
            assert seen.setdefault((viewer.match_id, update["seq"]), update) == update
