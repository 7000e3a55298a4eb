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


async def test_a_backup_source_adds_no_play_and_no_anomaly(scorewire_server):
    game = await scorewire_server.play_with_backup("final", seed=5, lag=3)
    assert await scorewire_server.events("final") == game.events
    assert await scorewire_server.anomalies() == []
    assert [result.source for result in await scorewire_server.items("final")] == game.sources


async def test_a_courts_day_starts_its_fixture_and_then_unnamed_matches(scorewire_server):
    await scorewire_server.schedule("Otters", "Herons", sport="basketball", match_id="first", court="c1")
    day = await scorewire_server.play_court("c1", games=3)
    assert next(iter(day)) == "first"
    assert [(await scorewire_server.match(each)).status for each in day] == ["finished", "finished", "live"]
    for match_id, game in day.items():
        assert await scorewire_server.events(match_id) == game.events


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
