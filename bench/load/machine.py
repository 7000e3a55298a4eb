"""The machine: its cores, its limit on open files, and how to describe it."""

import os
import platform
import re
import resource
import statistics
import time
from pathlib import Path
from typing import NamedTuple

from bench.load.process import Failure
from scorewire import limits
from scorewire.cli.process import SPARE_FILES


class Cores(NamedTuple):
    server: int
    load: int


def claim_cores() -> Cores:
    """Pin this process, and so the generators, to the load's core."""
    allowed = sorted(os.sched_getaffinity(0))
    cores = Cores(allowed[-1], allowed[0])
    os.sched_setaffinity(0, {cores.load})
    return cores


def stolen_ms(cores: Cores) -> float:
    """How long, since boot, the hypervisor has kept these cores from running."""
    rows = {name: times for name, *times in map(str.split, Path("/proc/stat").read_text().splitlines())}
    return sum(int(rows[f"cpu{core}"][7]) for core in set(cores)) * 1000 / os.sysconf("SC_CLK_TCK")


def most_viewers() -> int:
    """As many as a node takes, or as the limit on open files allows."""
    return min(limits.CONNECTIONS, resource.getrlimit(resource.RLIMIT_NOFILE)[1] - SPARE_FILES)


def raise_file_limit(viewers: int) -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard < viewers + SPARE_FILES:
        raise Failure(f"{viewers:,} viewers need more than {hard:,} open files. Raise `ulimit -Hn`.")
    resource.setrlimit(resource.RLIMIT_NOFILE, (viewers + SPARE_FILES, hard))


def describe_machine(folder: Path) -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"Hardware: {len(os.sched_getaffinity(0))} CPUs ({model[1] if model else platform.machine()}), "
        f"{memory:.0f} GiB, Linux {platform.release()}, Python {platform.python_version()}. "
        f"A synced write takes {_sync_ms(folder):.2f} ms. "
        f"The load average at the start was {os.getloadavg()[0]:.1f}."
    )


def _sync_ms(folder: Path) -> float:
    times = []
    with (folder / "sync").open("wb", buffering=0) as file:
        for _ in range(21):
            started = time.perf_counter()
            file.write(bytes(4096))
            os.fsync(file.fileno())
            times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)
