"""The first start on a store of format 1, which the first release has filled with finished games."""

import time
from collections.abc import Iterator

from bench.store.rig import FAULTS, ORIGINAL, Store, first_release, import_clones, serving
from scorewire.simulator import simulate

GAMES = 10_000


def measure(store: Store, scale: float) -> Iterator[str]:
    release, origin = first_release(store.folder), store.folder / "origin.db"
    with serving(str(origin), **release) as server:
        server.send(ORIGINAL, simulate(0, FAULTS).items)
        server.finish(ORIGINAL)
    games = max(1, round(GAMES * scale))
    records = import_clones(origin, store, games, **release)
    yield f"{games:,} games, {records:,} records, {store.size() / 1e6:,.0f} MB"
    for start in ("the first start, which migrates", "the next start"):
        began = time.perf_counter()
        with serving(store.name) as server:
            seconds = time.perf_counter() - began
            results = server.http.get("/api/results.csv").raise_for_status().text.splitlines()[1:]
        yield f"{start}: ready in {seconds:.1f} s, with {len(results):,} results"
