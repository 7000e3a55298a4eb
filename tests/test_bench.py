"""The load benchmark at a tiny size, so that it cannot rot. Its timings are not looked at."""

import re
import subprocess
import sys

import pytest

from tests.support.needs import ROOT, program
from tests.support.timing import PATIENCE

TINY = ["--viewers", "20", "--rounds", "1", "--seconds", "0.1", "--matches", "2", "--history", "3"]
TINY += ["--capacity", "30"]


@pytest.mark.extended
@pytest.mark.skipif(sys.platform != "linux", reason="The load generators use epoll.")
def test_every_workload_runs_on_every_server_and_loses_nothing(tmp_path):
    program("cc", package="gcc")
    program("redis-server", package="redis-server")
    program("nginx", package="nginx")
    # `timeout` asks the benchmark to end, which lets it end its servers.
    command = ["timeout", str(12 * PATIENCE), sys.executable, "-m", "bench.load", *TINY, "--folder", tmp_path]

    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"^Lost or refused: 0 of [1-9]", run.stdout, re.MULTILINE)
    titles = re.findall(r"^### (\w+ \w+|Start-up)", run.stdout, re.MULTILINE)
    assert titles == [
        "One item", "A burst", "Holding 20", "One viewer", "A full", "Behind nginx", "A busy", "Catching up",
        "Ingest alone", "20 viewers", "Waiting behind", "The Redis", "Start-up",
    ]  # fmt: skip
    assert not list(tmp_path.iterdir())
