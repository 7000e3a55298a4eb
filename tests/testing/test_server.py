import json
import socket
from urllib.parse import urlsplit

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosedError

from scorewire.client import BadRequest, Unavailable


async def test_a_game_without_faults_gives_its_true_events(scorewire_server):
    game = await scorewire_server.play("final", seed=5)
    assert await scorewire_server.events("final") == game.events
    assert await scorewire_server.anomalies() == []


async def test_a_game_has_only_the_faults_that_were_chosen(scorewire_server):
    game = await scorewire_server.play("final", faults=0.2, kinds=["duplicate"])
    assert {anomaly.kind for anomaly in await scorewire_server.anomalies()} == {"duplicate"}
    assert await scorewire_server.events("final") == game.events
    with pytest.raises(BadRequest, match="Choose from"):
        await scorewire_server.play("other", faults=0.2, kinds=["gremlins"])


@pytest.mark.parametrize(("failure", "close_code"), [("drop_connections", 1006), ("restart", 1012)])
async def test_another_client_sees_the_failure(scorewire_server, failure, close_code):
    async with connect(f"{scorewire_server.ws_url}/ws/board", proxy=None) as theirs:
        assert json.loads(await theirs.recv())["type"] == "snapshot"
        await getattr(scorewire_server, failure)()
        with pytest.raises(ConnectionClosedError):
            await theirs.recv()
    assert theirs.close_code == close_code


async def test_after_an_outage_the_matches_are_there_though_the_block_failed(scorewire_server):
    game = await scorewire_server.play("final")
    with pytest.raises(Unavailable):
        async with scorewire_server.outage():
            await scorewire_server.board()
    assert await scorewire_server.events("final") == game.events


async def test_a_server_that_cannot_come_back_says_why(scorewire_server):
    with (
        socket.socket() as squatter,
        pytest.raises(Unavailable, match=r"\d: Address already in use\. Choose"),
    ):
        squatter.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        async with scorewire_server.outage():
            squatter.bind(("127.0.0.1", urlsplit(scorewire_server.url).port))
            squatter.listen()


@pytest.mark.scorewire_server(token="a-token-for-this-test")
def test_a_blocking_client_is_answered_and_the_marker_sets_the_token(scorewire_server):
    assert httpx.get(f"{scorewire_server.url}/api/anomalies", trust_env=False).status_code == 401
