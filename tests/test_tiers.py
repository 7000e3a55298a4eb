"""The rule that chooses the quick tier, tried on a small suite of its own."""

import re
import subprocess
import sys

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
def test_with_a_process(): subprocess.run(["true"])
def test_with_a_process_in_a_fixture(hidden): pass
"""


def test_the_quick_tier_goes_by_place_and_fixtures_and_fails_a_test_that_starts_a_process(tmp_path):
    for place in ("feed", "web"):
        (tmp_path / "tests" / place).mkdir(parents=True)
        (tmp_path / "tests" / place / f"test_{place}.py").write_text(SUITE)
    done = subprocess.run(
        [sys.executable, "-P", "-m", "pytest", "-p", "tests.support.tiers", "-m", "quick", "-rA"],
        cwd=tmp_path,
        env=clean_environment(PYTHONPATH=str(ROOT), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"),
        capture_output=True,
        text=True,
    )
    assert set(re.findall(r"(?m)^([A-Z]+) tests/(\w+)/\S+::(\w+)", done.stdout)) == {
        ("PASSED", "feed", "test_pure"),
        ("FAILED", "feed", "test_with_a_process"),
        ("ERROR", "feed", "test_with_a_process_in_a_fixture"),
    }
    assert "may not start a process" in done.stdout
