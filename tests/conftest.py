import gc
import signal

import pytest
from hypothesis import settings

from tests.support.process import ServerProcess

pytest_plugins = ["tests.support.tiers"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell starts a background job with SIGINT ignored, which would make the commands under test miss Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """More workers than cores, since many tests wait for a heartbeat, a back-off or a page."""
    return (yield) + 2


def pytest_collection_finish():
    # The modules and the collected tests last for the whole run, so the collector need not go through them.
    gc.freeze()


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
