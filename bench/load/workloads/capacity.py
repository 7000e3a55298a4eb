"""As many viewers as one node takes, all on one match.

It is `paced`, to 50,000 viewers or as many as the open-file limit allows, and also gives the resident set.
"""

from bench.load.fanload import audience
from bench.load.machine import most_viewers
from bench.load.report import HEALTH, Figures
from bench.load.rig import Rig
from bench.load.servers import SERVERS
from bench.load.workloads.fanout import PACED_ITEMS
from scorewire import limits


def measure(rig: Rig) -> None:
    viewers = rig.plan.capacity
    (rounds,) = rig.repeat("Capacity", ["scorewire"], lambda _: _round(rig, viewers)).values()
    rig.report.table(
        f"A full node: {viewers:,} viewers",
        ["Seconds to accept them", "Memory in all, MiB", "ms to the last viewer", *HEALTH],
        [[*map(rounds.spread, ("connect", "mib", "last_viewer_p50_ms")), *rounds.health()]],
    )
    rig.report.target(
        f"A node holds {limits.CONNECTIONS:,} viewers, or as many as the open-file limit allows",
        f"{viewers:,}, {rounds.lost:,} deliveries lost",
        met=not rounds.lost,
        at_size=viewers == most_viewers(),
    )


def _round(rig: Rig, viewers: int) -> Figures:
    with SERVERS["scorewire"].start(rig) as relay, audience(rig, relay, viewers) as seated:
        figures = seated.paced(PACED_ITEMS)
        return figures | {"connect": seated.connect_seconds, "mib": relay.process.memory_kib() / 1024}
