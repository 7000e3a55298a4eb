"""The `scorewire_server` fixture.

pytest loads this module in every project that has scorewire installed, so it imports nothing more until
a test asks for the fixture.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from scorewire.testing import ScorewireServer


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "scorewire_server(token, silent_after, finish_after, heartbeat): set up that fixture"
    )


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
