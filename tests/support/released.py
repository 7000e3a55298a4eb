"""The first release, taken from this repository's history. Its stores are of format 1."""

import subprocess

import pytest

from tests.support.needs import ROOT, program

RELEASE = "e00068c"


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    """The variables with which a process imports that release's `scorewire`."""
    command = [program("git", package="git"), "-C", ROOT, "archive", RELEASE, "server", "static"]
    archive = subprocess.run(command, capture_output=True)
    if archive.returncode:
        pytest.skip(f"Needs the commit {RELEASE}, which this copy of the repository lacks.")
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return {"PYTHONPATH": str(folder / "server")}
