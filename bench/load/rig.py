"""What every workload is given: the sizes, a folder, the C programs, and a way to repeat a measurement."""

import itertools
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.load.machine import Cores, stolen_ms
from bench.load.process import Failure
from bench.load.report import Figures, Report, Rounds

FULL_VIEWERS = (1_000, 10_000)
FULL_MATCHES = 200
FULL_HISTORY = (1_000, 10_000)


@dataclass(frozen=True)
class Plan:
    workloads: Sequence[str]
    servers: Sequence[str]
    viewers: Sequence[int]
    capacity: int
    rounds: int
    seconds: float
    matches: int
    history: Sequence[int]
    prefix: Sequence[str]

    @property
    def arena(self) -> int:
        return max(self.viewers)

    @property
    def has_full_arena(self) -> bool:
        return self.arena == max(FULL_VIEWERS)

    @property
    def has_full_matches(self) -> bool:
        return self.matches == FULL_MATCHES


class Rig:
    def __init__(self, plan: Plan, folder: Path, cores: Cores, report: Report) -> None:
        self.plan = plan
        self.cores = cores
        self.report = report
        self._folder = folder
        self._files = itertools.count(1)
        self._starts = itertools.count(1)

    def new_path(self, name: str) -> Path:
        return self._folder / f"{next(self._files)}-{name}"

    def next_prefix(self) -> list[str]:
        number = str(next(self._starts))
        return [word.replace("{n}", number) for word in self.plan.prefix]

    def compiled(self, name: str, *, tls: bool = False) -> Path:
        program = self._folder / (f"{name}-tls" if tls else name)
        if not program.exists():
            if not shutil.which("cc"):
                raise Failure("The load generators need a C compiler, as `cc`.")
            source = Path(__file__).with_name("c") / f"{name}.c"
            openssl = ["-DTLS", "-lssl"] if tls else []
            subprocess.run(["cc", "-O2", "-Wall", "-Wextra", "-o", program, source, *openssl], check=True)
        return program

    def repeat(
        self, title: str, cases: Iterable[str], measure: Callable[[str], Figures]
    ) -> dict[str, Rounds]:
        """Every other round takes the cases backwards, so that a drift in the machine favours none."""
        results = {case: Rounds() for case in cases}
        for number in range(1, self.plan.rounds + 1):
            for case in results if number % 2 else reversed(results):
                started, stolen = time.monotonic(), stolen_ms(self.cores)
                figures = measure(case) | {"stolen_ms": stolen_ms(self.cores) - stolen}
                results[case].add(figures)
                self.report.count(figures)
                print(f"{title}, round {number}, {case}: {time.monotonic() - started:.1f} s", file=sys.stderr)
        return results
