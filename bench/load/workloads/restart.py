"""After a restart in mid-match, a whole arena comes back at once by cursor, while ingest goes on.

10,000 viewers dial with a cursor three updates old. The time is from the server being ready until all have
resumed and caught up.
"""

import json

from bench.load.crowd import Crowd, post
from bench.load.feeds import ARENA_ITEMS
from bench.load.node import node
from bench.load.process import PATIENCE
from bench.load.report import HEALTH, Figures, number
from bench.load.rig import Rig

SEEN, MISSED = 60, 3
LONGEST_WAIT_MS = 50
ITEM_SECONDS = 1
"""How often the arena's own match gets an item meanwhile."""


def measure(rig: Rig) -> None:
    viewers = rig.plan.arena
    (rounds,) = rig.repeat("Restart", ["scorewire"], lambda _: _round(rig)).values()
    figures = "join_secs", "resumed", "ingest_worst_ms", "healthz_worst_ms"
    rig.report.table(
        f"{viewers:,} viewers returning at once after a restart",
        ["Seconds until all are up to date", "Resumed", "Worst ms, ingest", "Worst ms, /healthz", *HEALTH],
        [[*map(rounds.spread, figures), *rounds.health()]],
    )
    seconds, resumed = rounds.median("join_secs"), min(rounds.values("resumed"))
    wait = rounds.median("ingest_worst_ms")
    rig.report.target(
        f"{viewers:,} viewers returning: all resumed within 10 s",
        f"{resumed:,.0f} in {number(seconds)} s",
        met=seconds <= 10 and resumed == viewers and not rounds.lost,
        at_size=rig.plan.has_full_arena,
    )
    rig.report.target(
        f"{viewers:,} viewers returning: ingest waits at most {LONGEST_WAIT_MS} ms",
        f"{rounds.spread('ingest_worst_ms')} ms",
        met=wait <= LONGEST_WAIT_MS,
        at_size=rig.plan.has_full_arena,
    )


def _round(rig: Rig) -> Figures:
    store = rig.new_path("store.db")
    with node(rig, store, measured=False) as server:
        server.feed(0, ARENA_ITEMS[:SEEN])
        with server.view(0) as viewer:
            cursor = json.loads(viewer.recv(PATIENCE))["cursor"]
        seq = server.feed(0, ARENA_ITEMS[SEEN : SEEN + MISSED])
    with node(rig, store) as server:
        crowd = Crowd(rig, server)
        crowd.stands_at(0, seq)
        crowd.watch(0, rig.plan.arena, f"?after={cursor}")
        later = ARENA_ITEMS[SEEN + MISSED :]
        crowd.lane("feed", [post(0, [item], n * ITEM_SECONDS) for n, item in enumerate(later)], is_probe=True)
        crowd.probe()
        figures = crowd.run(rushing=True)
    # A snapshot instead would look right to a viewer, and so hide that cursors do not outlive a restart.
    return figures | {"lost": figures["lost"] + rig.plan.arena - figures["resumed"]}
