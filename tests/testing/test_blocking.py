import pytest

from scorewire.client import NotFound, Unavailable
from tests.support.timing import PATIENCE


async def test_calls_need_no_await_while_a_loop_runs_in_this_thread(scorewire_server):
    server = scorewire_server.blocking
    game = server.play("final")
    server.restart()
    assert server.events("final") == game.events
    assert [match.id for match in server.matches()] == ["final"]
    assert server.url == scorewire_server.url
    with pytest.raises(NotFound):
        server.match("other")


def test_streams_and_outages_are_entered_by_with(scorewire_server):
    server = scorewire_server.blocking
    with server.subscribe("final") as match:
        with pytest.raises(Unavailable), server.outage():
            server.send("final", "0x781002")
        with server.ingest("final") as ingest:
            ingest.send("0x781002 0xf0101f")
        assert next(iter(match)).match.score == (2, 0)
        match.wait_for(lambda m: m.score == (2, 3), PATIENCE)
        with pytest.raises(TimeoutError, match="leaving the live match at 2-3"):
            match.next(timeout=0.01)
    assert not match.connected
