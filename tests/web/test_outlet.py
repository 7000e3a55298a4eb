"""Under a server without the direct write, the same application streams by plain ASGI sends."""

import asyncio
import socket
from types import SimpleNamespace

import pytest
import uvicorn

from scorewire.match.inputs import SetScore, Start
from scorewire.model import Sport
from scorewire.node.node import running_node
from scorewire.settings import Settings
from scorewire.web.app import create_app
from tests.support.samples import SAMPLE_2
from tests.support.viewer import Viewer, bare_subscriber


@pytest.fixture
async def stock():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 65536)
        port = listener.getsockname()[1]
        async with running_node(Settings(store=":memory:")) as node:
            config = uvicorn.Config(create_app(node), lifespan="off", ws="websockets-sansio", log_config=None)
            server = uvicorn.Server(config)
            serving = asyncio.create_task(server.serve([listener]))
            yield SimpleNamespace(node=node, port=port, token=None, ws_url=f"ws://127.0.0.1:{port}")
            server.should_exit = True
            await serving


async def test_updates_arrive_whole_and_in_order(stock):
    async with Viewer("final").connected(stock) as viewer:
        results = await stock.node.writer.ingest("final", SAMPLE_2)
        await viewer.reach(results[-1].seq)
    assert (len(viewer.events), viewer.match["score"]) == (27, [25, 29])


async def test_a_reader_that_stalls_is_cut_off(stock, caplog):
    write = stock.node.writer.command
    await write("heavy", Start(Sport.FOOTBALL, ("Peru", "Chile")))
    for away in range(300):
        await write("heavy", SetScore((500, away)))
    with await asyncio.to_thread(bare_subscriber, stock, "/ws/matches/heavy"):
        for home in range(499, 300, -1):
            await write("heavy", SetScore((home, 299)))
        assert not stock.node.streams.matches
    assert caplog.text.count("Cut off the subscriber") == 1 and "Traceback" not in caplog.text
