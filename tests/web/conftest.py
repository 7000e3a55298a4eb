import pytest

from tests.support.process import ServerProcess


@pytest.fixture(scope="module")
def shared():
    """One server for a module's tests that keep to a match of their own, or change nothing."""
    server = ServerProcess()
    yield server
    server.http.close()
    server.kill()
    assert "Traceback" not in server.log, server.log


@pytest.fixture
def match_id(request):
    return f"m{hash(request.node.nodeid) % 10**12}"
