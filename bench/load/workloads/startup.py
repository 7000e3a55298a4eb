"""Start-up time and memory, with a few live matches and more and more finished ones.

The finished ones are clones of one whole game, and the store is in the page cache. The time is from the
command to the first answer of /readyz.
"""

import time
from pathlib import Path

from bench.load.history import LIVE_MATCHES, stores_with_history
from bench.load.node import node
from bench.load.report import Figures
from bench.load.rig import FULL_HISTORY, Rig

MAY_GROW = 1.25


def measure(rig: Rig) -> None:
    stores = {f"{count:,}": path for count, path in stores_with_history(rig).items()}
    results = rig.repeat("Start-up", stores, lambda case: _round(rig, stores[case]))
    rig.report.table(
        f"Start-up with {LIVE_MATCHES} live matches",
        ["Finished matches", "Store, MiB", "Seconds until ready", "Memory, MiB"],
        [[case, *map(rounds.spread, ("store", "secs", "memory"))] for case, rounds in results.items()],
    )
    none, *_, most = results.values()
    slower, larger = (most.median(figure) / none.median(figure) for figure in ("secs", "memory"))
    rig.report.target(
        f"Start-up does not follow the history (within {MAY_GROW} times that with none)",
        f"{slower:.2f} times the time, {larger:.2f} times the memory",
        met=max(slower, larger) <= MAY_GROW,
        at_size=max(rig.plan.history) >= max(FULL_HISTORY),
    )


def _round(rig: Rig, store: Path) -> Figures:
    started = time.perf_counter()
    with node(rig, store) as server:
        seconds, memory = time.perf_counter() - started, server.process.memory_kib() / 1024
        live = len(server.http.get("/api/board").json()["matches"])
    return {
        "secs": seconds,
        "memory": memory,
        "store": store.stat().st_size / 2**20,
        "checked": LIVE_MATCHES,
        "lost": abs(LIVE_MATCHES - live),
    }
