"""The tiers of the tests. `scripts/test -m TIER` runs one, and `scripts/test` all but the extended tier.

The quick tier starts no process, and so no browser. Nobody marks a test as quick. It is so by its place,
unless it takes a fixture that starts a process or has another mark of this file's. A quick test that starts a
process all the same fails, in every run.

The extended tier is marked by hand: installs, earlier releases, benchmarks and schemathesis, which take long
and which few changes can break. `.ci/run` runs it after the rest.
"""

import sys
from pathlib import Path

import pytest

QUICK_PLACES = {
    "competition",
    "broadcast",
    "feed",
    "fixture_list",
    "match",
    "node",
    "scoresheet",
    "test_names.py",
    "test_simulator.py",
    "test_timeline.py",
}
PROCESS_FIXTURES = {"serve", "redis", "store"}
PROCESS_EVENTS = {"subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.system"}

_in_quick_test = False


def _guard(event, arguments):
    if _in_quick_test and event in PROCESS_EVENTS:
        pytest.fail("A test of the quick tier may not start a process. Mark it with @pytest.mark.slow.")


def pytest_configure(config):
    config.addinivalue_line("markers", "quick: given by tests/support/tiers.py, never by hand")
    config.addinivalue_line("markers", "slow: takes a second or more, or starts a process of its own")
    config.addinivalue_line("markers", "extended: left out of scripts/test, and run by .ci/run")
    sys.addaudithook(_guard)


# First, so that `-m` sees the marks.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        place = Path(item.nodeid.partition("::")[0]).parts[1:2]
        if (
            QUICK_PLACES.intersection(place)
            and PROCESS_FIXTURES.isdisjoint(item.fixturenames)
            and not item.get_closest_marker("slow")
            and not item.get_closest_marker("extended")
        ):
            item.add_marker("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Also the wrapper of a test's set-up, where its fixtures run."""
    global _in_quick_test
    _in_quick_test = item.get_closest_marker("quick") is not None
    try:
        return (yield)
    finally:
        _in_quick_test = False


pytest_runtest_setup = pytest_runtest_call
