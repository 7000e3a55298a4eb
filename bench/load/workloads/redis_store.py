"""What a Redis store adds to an update's delay, and what an item costs Redis.

It is `one-viewer` on SQLite, on one Redis node and across two, and then across two to 10,000 viewers. The
nodes share a core, and Redis, with `appendfsync always`, shares the generator's.
"""

import contextlib
import importlib.util
import shutil
from collections.abc import Iterator

from bench.load.fanload import audience
from bench.load.node import node
from bench.load.process import Process, free_port, running
from bench.load.report import Figures, Rounds, number
from bench.load.rig import Rig
from bench.load.servers import Relay, arena
from bench.load.workloads.one_viewer import ITEMS

SQLITE, ONE_NODE, TWO_NODES = "SQLite", "Redis, one node", "Redis, POST to one node and viewer on another"
LATENCY = "last_viewer_p50_ms"
COMMANDS_MAY_GROW = 1.25
"""A node also polls Redis by the clock, and the same items take longer to reach more viewers."""


def measure(rig: Rig) -> None:
    if not shutil.which("redis-server") or not importlib.util.find_spec("redis"):
        rig.report.say("Skipped: redis-server, or the extra `redis`, is not installed.")
        return
    many = f"{rig.plan.arena:,} viewers"
    cases = {
        SQLITE: lambda: _on_sqlite(rig),
        ONE_NODE: lambda: _on_redis(rig, nodes=1, viewers=1),
        TWO_NODES: lambda: _on_redis(rig, nodes=2, viewers=1),
        many: lambda: _on_redis(rig, nodes=2, viewers=rig.plan.arena),
    }
    results = rig.repeat("Redis", cases, lambda case: cases[case]())
    _report_hop(rig, results)
    _report_work(rig, results[TWO_NODES], results[many])


def _on_sqlite(rig: Rig) -> Figures:
    with node(rig) as server, audience(rig, arena(server.process, server.port, server.port), 1) as viewer:
        return viewer.paced(ITEMS)


def _on_redis(rig: Rig, nodes: int, viewers: int) -> Figures:
    port = free_port()
    with (
        _redis(rig, port) as redis,
        _cluster(rig, port, nodes) as relay,
        audience(rig, relay, viewers) as seated,
    ):
        commands, cpu = _commands(port), redis.cpu_seconds()
        figures = seated.paced(ITEMS)
        cpu, commands = redis.cpu_seconds() - cpu, _commands(port) - commands
    return figures | {"commands": commands / figures["posts"], "cpu_us": 1e6 * cpu / figures["posts"]}


def _redis(rig: Rig, port: int) -> contextlib.AbstractContextManager[Process]:
    """As durable as the SQLite store. It shares the load's core, which leaves the other to the nodes."""
    folder = rig.new_path("redis")
    folder.mkdir()
    place = ["--bind", "127.0.0.1", "--port", port, "--dir", folder]
    durability = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
    return running(["redis-server", *place, *durability], rig.cores.load, port)


@contextlib.contextmanager
def _cluster(rig: Rig, port: int, nodes: int) -> Iterator[Relay]:
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(node(rig, f"redis://127.0.0.1:{port}")) for _ in range(nodes)]
        yield arena(servers[-1].process, servers[-1].port, servers[0].port)


def _commands(port: int) -> int:
    """How many Redis has run, those inside scripts included, and those of this question left out."""
    from redis import Redis

    with Redis("127.0.0.1", port) as client:
        stats = client.info("commandstats")
    asking = ("cmdstat_info", "cmdstat_hello", "cmdstat_client")
    return sum(each["calls"] for name, each in stats.items() if not name.startswith(asking))


def _report_hop(rig: Rig, results: dict[str, Rounds]) -> None:
    added = {case: results[case].median(LATENCY) - results[SQLITE].median(LATENCY) for case in results}
    rig.report.table(
        "The Redis hop, to one viewer",
        ["Store", "Median ms", "99th percentile ms", "ms more than SQLite", "Lost"],
        [
            [
                case,
                *map(results[case].spread, (LATENCY, "last_viewer_p99_ms")),
                number(added[case]),
                str(results[case].lost),
            ]
            for case in (SQLITE, ONE_NODE, TWO_NODES)
        ],
    )
    hop = added[TWO_NODES]
    rig.report.target("The Redis hop adds under 2 ms at the median", f"{number(hop)} ms", met=hop < 2)


def _report_work(rig: Rig, few: Rounds, many: Rounds) -> None:
    rig.report.table(
        "Redis's work for an item, with two nodes",
        ["Viewers", "Commands", "CPU µs", "Lost"],
        [
            [f"{viewers:,}", rounds.spread("commands"), rounds.spread("cpu_us"), str(rounds.lost)]
            for viewers, rounds in ((1, few), (rig.plan.arena, many))
        ],
    )
    before, after = few.median("commands"), many.median("commands")
    rig.report.target(
        f"Redis's commands an item do not grow with viewers (within {COMMANDS_MAY_GROW} times)",
        f"{number(before)} with 1, {number(after)} with {rig.plan.arena:,}",
        met=after <= COMMANDS_MAY_GROW * before,
        at_size=rig.plan.has_full_arena,
    )
