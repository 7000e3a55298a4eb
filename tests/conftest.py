import signal

import pytest
from hypothesis import settings

from tests.support.process import ServerProcess

pytest_plugins = ["tests.support.tiers"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell starts a background job with SIGINT ignored, which would make the commands under test miss Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def serve():
    """Starts real server processes. A traceback in the log of any of them fails the test."""
    servers = []

    def start(*options, **named):
        servers.append(ServerProcess(*options, **named))
        return servers[-1]

    yield start
    for server in servers:
        server.http.close()
        server.kill()
    for server in servers:
        assert "Traceback" not in server.log, server.log


@pytest.fixture
def server(serve):
    return serve()
