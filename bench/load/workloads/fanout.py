"""One match and many viewers, on every server: paced, in a burst, and the memory that they take.

The three share a server and its connections, since connecting takes longer than measuring.

`paced` sends an item 5 ms after the last has reached every viewer, and times it from the POST to the last
viewer. `burst` sends them back to back on one connection, at most 32 ahead of the last viewer. `memory` is
the growth of the resident set once the viewers have had two updates, without the kernel's buffers.
"""

import functools
import statistics

from bench.load.fanload import IN_FLIGHT, audience
from bench.load.machine import stolen_ms
from bench.load.node import real_updates
from bench.load.report import HEALTH, Figures, Rounds, number
from bench.load.rig import FULL_VIEWERS, Rig
from bench.load.servers import SERVERS, installed

PACED_ITEMS = 100
BURST_ITEMS = 398
"""With the warm-up, the whole of the arena's feed."""

TIMES_THE_FLOOR = dict(zip(FULL_VIEWERS, (1.2, 1.15), strict=True))
BURST_TIMES_THE_FLOOR = 12
CONNECTION_KIB = 6.5
ACCEPTING_TIMES = {"ws": ("Node's ws", 1.5), "bun": ("Bun", 2.5)}
UPDATE_BYTES = 428
"""15% over the 373 of an update with only the teams, the score and its play."""


def measure(rig: Rig) -> None:
    plan = rig.plan
    for viewers in sorted(plan.viewers) if "paced" in plan.workloads else [plan.arena]:
        possible = ("paced", "burst", "memory") if viewers == plan.arena else ("paced",)
        parts = {
            part: {name: Rounds() for name in installed(rig)} for part in possible if part in plan.workloads
        }
        rig.repeat(f"{viewers:,} viewers", installed(rig), functools.partial(_round, rig, viewers, parts))
        for part, results in parts.items():
            {"paced": _report_paced, "burst": _report_burst, "memory": _report_memory}[part](
                rig, viewers, results
            )


def _round(rig: Rig, viewers: int, parts: dict[str, dict[str, Rounds]], name: str) -> Figures:
    found: dict[str, Figures] = {}
    stolen = stolen_ms(rig.cores)
    with SERVERS[name].start(rig) as relay:
        empty = relay.process.memory_kib()
        with audience(rig, relay, viewers) as seated:
            kib = (relay.process.memory_kib() - empty) / viewers
            found["memory"] = {"kib": kib, "connect": seated.connect_seconds, "checked": viewers, "lost": 0}
            if "paced" in parts:
                found["paced"] = seated.paced(PACED_ITEMS)
            if "burst" in parts:
                found["burst"] = seated.burst(BURST_ITEMS)
    for part, results in parts.items():
        results[name].add(found[part] | {"stolen_ms": stolen_ms(rig.cores) - stolen})
    return {total: sum(figures[total] for figures in found.values()) for total in ("checked", "lost")}


def _ratio(results: dict[str, Rounds], figure: str, name: str, base: str = "floor") -> float | None:
    if name in results and base in results and results[base].median(figure):
        return results[name].median(figure) / results[base].median(figure)
    return None


def compare(rig: Rig, title: str, results: dict[str, Rounds], figure: str, heading: str) -> None:
    """A table of one figure on each server, beside the floor's."""
    rows = []
    for name, rounds in results.items():
        ratio = _ratio(results, figure, name)
        times = "" if ratio is None else f"{ratio:.2f}"
        size = number(rounds.median("message_bytes"))
        rows.append([installed(rig)[name], rounds.spread(figure), times, size, *rounds.health()])
    rig.report.table(title, ["Server", heading, "Times the floor", "Bytes", *HEALTH], rows)


def _report_paced(rig: Rig, viewers: int, results: dict[str, Rounds]) -> None:
    title, figure = f"One item at a time to {viewers:,} viewers", "last_viewer_p50_ms"
    compare(rig, title, results, figure, "ms to the last viewer")
    at_size = viewers in FULL_VIEWERS
    most = TIMES_THE_FLOOR.get(viewers, max(TIMES_THE_FLOOR.values()))
    if ratio := _ratio(results, figure, "scorewire"):
        target = f"{title}: within {most} times the floor"
        rig.report.target(target, f"{ratio:.2f} times", met=ratio <= most, at_size=at_size)
    if ratio := _ratio(results, figure, "scorewire", "ws"):
        target = f"{title}: ahead of Node's ws"
        rig.report.target(target, f"{ratio:.2f} times its delay", met=ratio < 1, at_size=at_size)


def _report_burst(rig: Rig, viewers: int, results: dict[str, Rounds]) -> None:
    title, figure = f"A burst to {viewers:,} viewers, {IN_FLIGHT} items in flight", "deliveries_per_sec"
    compare(rig, title, results, figure, "Deliveries a second")
    if ratio := _ratio(results, figure, "scorewire"):
        target = f"{title}: {BURST_TIMES_THE_FLOOR} times the floor"
        met = ratio >= BURST_TIMES_THE_FLOOR
        rig.report.target(target, f"{ratio:.2f} times", met=met, at_size=rig.plan.has_full_arena)


def _report_memory(rig: Rig, viewers: int, results: dict[str, Rounds]) -> None:
    rig.report.table(
        f"Holding {viewers:,} connections",
        ["Server", "KiB a connection", "Seconds to accept them"],
        [
            [installed(rig)[name], each.spread("kib"), each.spread("connect")]
            for name, each in results.items()
        ],
    )
    at_size = rig.plan.has_full_arena
    if "scorewire" in results:
        kib = results["scorewire"].median("kib")
        target = f"Memory: {CONNECTION_KIB} KiB a connection at most"
        rig.report.target(target, f"{number(kib)} KiB", met=kib <= CONNECTION_KIB, at_size=at_size)
        size = statistics.mean(map(len, real_updates(rig)))
        target = f"An ordinary update: {UPDATE_BYTES} bytes at most"
        rig.report.target(target, f"{number(size)} bytes", met=size <= UPDATE_BYTES)
    for peer, (label, most) in ACCEPTING_TIMES.items():
        if ratio := _ratio(results, "connect", "scorewire", peer):
            target = f"Accepting {viewers:,} viewers: within {most} times {label}"
            rig.report.target(target, f"{ratio:.2f} times", met=ratio <= most, at_size=at_size)
