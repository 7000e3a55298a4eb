"""How long /healthz and another match's ingest wait while the server has one large thing to do.

Each is called every 20 ms on an open connection, during a fan-out to 10,000 or a batch of 10,000 items.
"""

import itertools
from collections.abc import Callable
from random import Random

from bench.load.crowd import Crowd, post
from bench.load.fanload import IN_FLIGHT
from bench.load.feeds import ARENA_ITEMS
from bench.load.node import node
from bench.load.report import HEALTH, Figures, number
from bench.load.rig import FULL_MATCHES, Rig
from scorewire import limits
from scorewire.simulator import simulate

LEAD_SECONDS = 0.1
"""The probes' first requests, which start a match, come before the work."""
ITEM_SECONDS = 0.25


def measure(rig: Rig) -> None:
    plan = rig.plan
    size = min(limits.ITEMS_PER_REQUEST, limits.ITEMS_PER_REQUEST * plan.matches // FULL_MATCHES)
    fan_out = f"a fan-out to {plan.arena:,} viewers"
    cases: dict[str, Callable[[Crowd], None]] = {
        fan_out: lambda crowd: _fan_out(rig, crowd),
        f"a batch of {size:,} items from clean games": lambda crowd: _batch(crowd, _clean_items(size)),
        f"a batch of {size:,} random words": lambda crowd: _batch(crowd, _random_words(size)),
    }
    results = rig.repeat("Stalls", cases, lambda case: _round(rig, cases[case]))
    figures = "secs", "healthz_worst_ms", "ingest_worst_ms"
    rig.report.table(
        "Waiting behind other work",
        ["During", "Seconds", "Worst ms, /healthz", "Worst ms, another match's ingest", *HEALTH],
        [[case, *map(rounds.spread, figures), *rounds.health()] for case, rounds in results.items()],
    )
    for case, rounds in results.items():
        worst = max(rounds.values("healthz_worst_ms") + rounds.values("ingest_worst_ms"))
        rig.report.target(
            f"During {case}: no other request waits over 50 ms",
            f"{number(worst)} ms in the worst round",
            met=worst <= 50 and not rounds.lost,
            at_size=plan.has_full_arena if case == fan_out else plan.has_full_matches,
        )


def _round(rig: Rig, add_work: Callable[[Crowd], None]) -> Figures:
    with node(rig) as server:
        crowd = Crowd(rig, server)
        add_work(crowd)
        crowd.probe()
        return crowd.run()


def _fan_out(rig: Rig, crowd: Crowd) -> None:
    """Single items, and then a burst."""
    times = [LEAD_SECONDS + n * ITEM_SECONDS for n in range(1 + int(rig.plan.seconds / ITEM_SECONDS))]
    times += [times[-1]] * IN_FLIGHT
    crowd.watch(0, rig.plan.arena)
    crowd.lane("work", [post(0, [item], due) for due, item in zip(times, ARENA_ITEMS, strict=False)])


def _batch(crowd: Crowd, items: list[str]) -> None:
    crowd.lane("work", [post(0, items, LEAD_SECONDS)])


def _clean_items(count: int) -> list[str]:
    """Many games under one id, as from a supplier who forgets to change it."""
    return list(
        itertools.islice((item for seed in itertools.count() for item in simulate(seed).items), count)
    )


def _random_words(count: int) -> list[str]:
    rng = Random(0)
    return [hex(rng.getrandbits(31)) for _ in range(count)]
