"""The earlier releases, taken from this repository's history."""

import subprocess
from typing import NamedTuple

import pytest

from tests.support.needs import ROOT, program

COMMITS = {1: "e00068c", 2: "9ec5cc3"}
"""By the format of their stores."""


class Release(NamedTuple):
    format: int
    env: dict[str, str]
    """The variables with which a process imports that release's `scorewire`."""


@pytest.fixture(scope="session", params=COMMITS, ids="format {}".format)
def old_release(request, tmp_path_factory):
    return release_of(request.param, tmp_path_factory.mktemp("release"))


def release_of(format, folder):
    commit = COMMITS[format]
    command = [program("git", package="git"), "-C", ROOT, "archive", commit, "server", "static"]
    archive = subprocess.run(command, capture_output=True)
    if archive.returncode:
        pytest.skip(f"Needs the commit {commit}, which this copy of the repository lacks.")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return Release(format, {"PYTHONPATH": str(folder / "server")})
