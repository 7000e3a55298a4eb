"""A supplier that resends the game so far every 5 s for three hours, without the waits."""

import time
from collections.abc import Iterator

from bench.store.rig import FAULTS, Store, serving
from scorewire.simulator import simulate

RESENDS = 3 * 3600 // 5


def measure(store: Store, scale: float) -> Iterator[str]:
    game, resends = simulate(0, FAULTS), max(1, round(RESENDS * scale))
    calls = [game.items[: -(-n * len(game.items) // resends)] for n in range(1, resends + 1)]
    ways = {"once": [[item] for item in game.items], "resent": calls}
    with serving(store.name):
        pass
    for match_id, batches in ways.items():
        size = store.size()
        with serving(store.name) as server:
            cpu = server.process.cpu_seconds()
            for batch in batches:
                server.send(match_id, batch)
            cpu = server.process.cpu_seconds() - cpu
            score = server.http.get(f"/api/matches/{match_id}").json()["score"]
        size, items = store.size() - size, sum(map(len, batches))
        with serving(store.name) as server:
            began = time.perf_counter()
            server.send(match_id, game.items[-1:])
            first_item = time.perf_counter() - began
        yield (
            f"{match_id}: {items:,} items in {len(batches):,} calls, {size / 1000:,.0f} KB, "
            f"{1e6 * cpu / items:,.0f} µs of CPU each; "
            f"the first item after a restart {1000 * first_item:.0f} ms; "
            f"{score[0]}-{score[1]}, and the true score is {game.score[0]}-{game.score[1]}"
        )
