"""The rules that choose the tiers, tried on a small suite of its own."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.support.needs import ROOT
from tests.support.process import clean_environment

SUITE = """
import os, subprocess, pytest

@pytest.fixture
def serve(): subprocess.run(["true"])
@pytest.fixture
def server(serve): pass
@pytest.fixture
def hidden(): os.system("true")

def test_pure(): pass
def test_with_a_server(server): pass
@pytest.mark.slow
def test_marked(): subprocess.run(["true"])
@pytest.mark.extended
def test_an_install(): subprocess.run(["true"])
def test_with_a_process(): subprocess.run(["true"])
def test_with_a_process_in_a_fixture(hidden): pass
"""


@pytest.fixture
def run_suite(tmp_path):
    for place in ("feed", "web"):
        (tmp_path / "tests" / place).mkdir(parents=True)
        (tmp_path / "tests" / place / f"test_{place}.py").write_text(SUITE)

    def run(*options):
        output = subprocess.run(
            [sys.executable, "-P", "-m", "pytest", "-p", "tests.support.tiers", "-rA", *options],
            cwd=tmp_path,
            env=clean_environment(PYTHONPATH=str(ROOT), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"),
            capture_output=True,
            text=True,
        ).stdout
        return set(re.findall(r"(?m)^([A-Z]+) tests/(\w+)/\S+::(\w+)", output)), output

    return run


def test_the_quick_tier_goes_by_place_and_fixtures_and_fails_a_test_that_starts_a_process(run_suite):
    outcomes, output = run_suite("-m", "quick")
    assert outcomes == {
        ("PASSED", "feed", "test_pure"),
        ("FAILED", "feed", "test_with_a_process"),
        ("ERROR", "feed", "test_with_a_process_in_a_fixture"),
    }
    assert "may not start a process" in output


def test_ci_runs_every_test_once_and_the_extended_tier_last(run_suite):
    (default,) = re.findall(r'(?m)^exec .* (-m ".*?") ', (ROOT / "scripts/test").read_text())
    steps = re.findall(r"(?m)^scripts/test([^|\n]*)", (ROOT / ".ci/run").read_text())

    first, last = (run_suite(*shlex.split(default + step))[0] for step in steps)

    assert last == {("PASSED", place, "test_an_install") for place in ("feed", "web")}
    assert first == run_suite()[0] - last
