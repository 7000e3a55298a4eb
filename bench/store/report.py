"""The supplier report on a week of games, while a viewer follows another match."""

import contextlib
import itertools
import json
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from websockets.sync.client import connect

from bench.store.rig import FAULTS, ORIGINAL, Server, Store, first_release, import_clones, new_store, serving
from scorewire.simulator import simulate

GAMES = 1_000
REPORTS = 3
PAUSE = 0.01


def measure(store: Store, scale: float) -> Iterator[str]:
    games = max(1, round(GAMES * scale))
    yield f"games that end with their finish: {_measure(store, games, late_items=0)}"
    with new_store("redis" if store.redis else "sqlite") as other:
        yield f"games with items after it: {_measure(other, games, late_items=3)}"
    with new_store("redis" if store.redis else "sqlite") as other:
        yield f"games of format 1: {_measure(other, games, 0, **first_release(other.folder))}"


def _measure(store: Store, games: int, late_items: int, **release: str) -> str:
    items, origin = simulate(0, FAULTS).items, store.folder / "origin.db"
    with serving(str(origin), **release) as server:
        server.send(ORIGINAL, items)
        server.finish(ORIGINAL)
        for item in items[len(items) - late_items :]:
            server.send(ORIGINAL, [item])
    import_clones(origin, store, games, **release)
    since = f"{datetime.now(UTC) - timedelta(days=7):%Y-%m-%dT%H:%M:%SZ}"
    times, cpu, delays = [], [], []
    for turn in range(REPORTS):
        with serving(store.name) as server, ThreadPoolExecutor(1) as pool:

            def report(server: Server = server) -> float:
                began = time.perf_counter()
                (source,) = server.http.get("/api/report", params={"since": since}).json()["sources"]
                assert source["items"] == games * (len(items) + late_items), source
                return time.perf_counter() - began

            with _viewer(server, f"watched-{turn}") as delay:
                calm = [delay() for _ in range(50)]
                before, answer = server.process.cpu_seconds(), pool.submit(report)
                delays.append(delay())
                while not answer.done():
                    delays.append(delay())
            times.append(answer.result())
            cpu.append(server.process.cpu_seconds() - before)
    return (
        f"{games:,} in {statistics.median(times):.2f} s ({statistics.median(cpu):.2f} s of CPU). "
        f"A goal reaches the viewer in {_spread(delays)}, against {_spread(calm)} without a report"
    )


@contextlib.contextmanager
def _viewer(server: Server, match_id: str) -> Iterator[Callable[[], float]]:
    """Gives a function that scores a goal, and returns the seconds until the viewer has it."""
    body = {"id": match_id, "sport": "football", "teams": [f"{match_id} A", f"{match_id} B"]}
    server.http.post("/api/matches", json=body).raise_for_status()
    scores = itertools.cycle([[1, 0], [0, 1]])

    def delay() -> float:
        time.sleep(PAUSE)
        began = time.perf_counter()
        server.http.put(f"/api/matches/{match_id}/score", json={"score": next(scores)}).raise_for_status()
        while json.loads(socket.recv())["type"] != "update":
            pass
        return time.perf_counter() - began

    with connect(f"ws://127.0.0.1:{server.port}/ws/matches/{match_id}", proxy=None) as socket:
        socket.recv()
        yield delay


def _spread(seconds: list[float]) -> str:
    return f"{1000 * statistics.median(seconds):.1f} ms (at most {1000 * max(seconds):.0f})"
