import json
from contextlib import AsyncExitStack

import pytest
from websockets.asyncio.server import serve

from scorewire.client import Client
from tests.support.timing import PATIENCE


@pytest.fixture
async def scripted():
    """A client of a server that says what no real one does yet: a list of messages for each connection.

    The paths that were asked for are in the client's `paths`.
    """
    async with AsyncExitStack() as stack:

        async def start(*scripts, process_request=None):
            remaining, paths = list(scripts), []

            async def say(socket):
                paths.append(socket.request.path)
                for message in remaining.pop(0):
                    await socket.send(json.dumps(message))
                if not remaining:
                    await socket.wait_closed()

            server = await stack.enter_async_context(
                serve(say, "127.0.0.1", 0, process_request=process_request)
            )
            port = server.sockets[0].getsockname()[1]
            client = await stack.enter_async_context(Client(f"http://127.0.0.1:{port}", timeout=PATIENCE))
            client.paths = paths
            return client

        yield start
