"""The `scorewire_server` and `scorewire_trial` fixtures.

pytest loads this module in every project that has scorewire installed, so it imports nothing more until
a test asks for the fixture.
"""

from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from scorewire.testing import ScorewireServer, Trial

MISHAPS = ["drop", "restart", "stall", "hole", "repeat", "correction", "deletion", "court_moves_on"]


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "scorewire_server(token, silent_after, finish_after, heartbeat): set up that fixture"
    )


def pytest_collection_finish(session: pytest.Session) -> None:
    """Import the server at collection, as a test module would, and not on the first test's time."""
    if any("scorewire_server" in getattr(item, "fixturenames", ()) for item in session.items):
        with suppress(ImportError):  # The fixture reports it, and fails only the tests that need it.
            import_module("scorewire.testing")


# Not async, so that it needs no other plugin and serves a test on any event loop, or on none.
@pytest.fixture
def scorewire_server(request: pytest.FixtureRequest) -> Iterator["ScorewireServer"]:
    """A client of a real, empty scorewire server that this test has to itself."""
    from scorewire.testing.server import running_server

    options = {}
    for marker in reversed(list(request.node.iter_markers("scorewire_server"))):
        options.update(marker.kwargs)
    with running_server(**options) as server:
        yield server


@pytest.fixture(params=MISHAPS)
def scorewire_trial(request: pytest.FixtureRequest, scorewire_server: "ScorewireServer") -> "Trial":
    """Runs the test once for each thing that can go wrong for a client that shows a score."""
    from scorewire.testing import Trial

    return Trial(scorewire_server, request.param)
