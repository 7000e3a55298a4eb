"""Measure scorewire under load, beside bare relays, and print the figures as Markdown."""

import argparse
import shlex
import signal
import sys
import tempfile
from pathlib import Path

from bench.load.machine import claim_cores, describe_machine, most_viewers, raise_file_limit
from bench.load.process import Failure
from bench.load.report import Report
from bench.load.rig import FULL_HISTORY, FULL_MATCHES, FULL_VIEWERS, Plan, Rig
from bench.load.servers import SERVERS
from bench.load.workloads import (
    capacity,
    fanout,
    ingest,
    night,
    one_viewer,
    proxy,
    redis_store,
    restart,
    stalls,
    startup,
)

WORKLOADS = {
    "paced": fanout.measure,
    "burst": fanout.measure,
    "memory": fanout.measure,
    "one-viewer": one_viewer.measure,
    "capacity": capacity.measure,
    "tls": proxy.measure,
    "night": night.measure,
    "catch-up": night.measure,
    "ingest": ingest.measure,
    "restart": restart.measure,
    "stalls": stalls.measure,
    "redis": redis_store.measure,
    "startup": startup.measure,
}


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m bench.load",
        description=__doc__,
        epilog="The exit status is 1 if anything was lost or refused; a missed target does not change it.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add(
        "-w",
        "--workloads",
        nargs="+",
        choices=WORKLOADS,
        default=list(WORKLOADS),
        metavar="NAME",
        help="to run",
    )
    add(
        "-s",
        "--servers",
        nargs="+",
        choices=SERVERS,
        default=list(SERVERS),
        metavar="NAME",
        help="to compare",
    )
    add("-v", "--viewers", nargs="+", type=positive, default=FULL_VIEWERS, help="the largest is the arena")
    add("--capacity", type=positive, default=most_viewers(), help="viewers, for the workload of that name")
    add("-r", "--rounds", type=positive, default=3, help="of each measurement")
    add("--seconds", type=float, default=2, help="of publishing; the busy night takes five times as long")
    add("--matches", type=positive, default=FULL_MATCHES, help="for night and ingest, and the batch's size")
    add("--history", nargs="+", type=positive, default=FULL_HISTORY, help="finished matches, for startup")
    add(
        "--prefix", type=shlex.split, default="", help="runs scorewire, as a profiler does; {n} counts starts"
    )
    add("--folder", type=Path, default="/var/tmp", help="on a real disk, for the temporary stores")
    return parser.parse_args()


def main() -> int:
    options = vars(parse_arguments())
    parent = options.pop("folder")
    plan = Plan(**options)
    raise_file_limit(max(plan.arena, plan.capacity))
    with tempfile.TemporaryDirectory(prefix="scorewire-bench-", dir=parent) as folder:
        report = Report()
        report.say(f"`{shlex.join(['python', '-m', 'bench.load', *sys.argv[1:]])}`")
        report.say(describe_machine(Path(folder)))
        report.say(f"Rounds: {plan.rounds}. Each figure is their median, with the lowest and the highest.")
        rig = Rig(plan, Path(folder), claim_cores(), report)
        for measure in dict.fromkeys(WORKLOADS[name] for name in plan.workloads):
            measure(rig)
        report.conclude()
        return 1 if report.lost else 0


if __name__ == "__main__":
    # The servers are ended on the way out, which the default action would skip.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit("\n".join([str(failure), *getattr(failure, "__notes__", [])]))
