"""The kernel refuses the server's writes, by a limit on the size of its files."""

import resource

import pytest

from tests.support.calls import events, get, metric, ok, refused, send, set_score, start, steady_items
from tests.support.samples import SAMPLE_2
from tests.support.stores import everything, post_item, status
from tests.support.viewer import Viewer, receive, websocket

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Needs Linux's prlimit.")

PAGE_BYTES = 4096
UNAVAILABLE = (503, "unavailable")


@pytest.fixture
def server(serve, tmp_path):
    return serve("--heartbeat", "0.3", store=tmp_path / "store.db")


@pytest.fixture
def leave_room(server, tmp_path, hold_back_checkpoints):
    hold_back_checkpoints(tmp_path / "store.db")  # After one, the log's room would be used again.

    def limit(pages):
        size = (tmp_path / "store.db-wal").stat().st_size
        soft = resource.RLIM_INFINITY if pages is None else size + int(pages * PAGE_BYTES)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (soft, resource.RLIM_INFINITY))

    return limit


@pytest.mark.parametrize("room", [0, 1.5], ids=["no room", "room for a part of the write"])
async def test_a_full_disk_refuses_shows_nothing_and_recovers_by_itself(server, serve, leave_room, room):
    undisturbed = serve()
    expected = send(undisturbed, "a", *SAMPLE_2)
    send(server, "a", *SAMPLE_2[:10])
    before = everything(server)
    async with Viewer("a").connected(server) as viewer:
        leave_room(room)
        # Items that the search must forget again, since they are never sent a second time.
        assert refused(post_item(server, "a", *SAMPLE_2[20:])) == UNAVAILABLE
        assert await viewer.next() == status(stale=True)
        assert refused(server.http.get("/readyz")) == UNAVAILABLE
        assert server.http.get("/healthz").is_success
        assert everything(server) == before
        assert metric(server, "scorewire_store_available") == 0

        leave_room(None)
        assert await viewer.next() == status()
        assert server.http.get("/readyz").is_success
        assert send(server, "a", *SAMPLE_2[10:]) == expected[10:]
        await viewer.reach(expected[-1]["seq"])
    assert viewer.events == events(undisturbed, "a")
    after = everything(server)
    server.kill()
    server.start()
    assert everything(server) == after


async def test_a_disk_with_room_for_one_page_is_not_called_ready(server, leave_room):
    send(server, "a", *steady_items(1))
    async with Viewer("a").connected(server) as viewer:
        leave_room(1.5)
        assert refused(post_item(server, "a", *steady_items(2))) == UNAVAILABLE
        assert await viewer.next() == status(stale=True)
        assert [(await viewer.next(skip=()))["type"] for _ in range(4)] == ["heartbeat"] * 4
    assert server.log.count("Writes are refused") == 1


async def test_a_refused_command_leaves_no_trace_in_memory(server, leave_room):
    start(server, "Sweden", "Norway", id="a")
    before = everything(server)
    async with websocket(server, "/ws/board") as board, websocket(server, "/ws/ingest/c") as feed:
        await receive(board)
        leave_room(0)
        for method, path, body in [
            ("POST", "", {"sport": "football", "teams": ["Spain", "Italy"], "id": "b"}),
            ("PUT", "/a/score", {"score": [5, 0]}),
            ("PATCH", "/a", {"teams": ["Spain", "Italy"]}),
            ("POST", "/a/finish", None),
        ]:
            assert refused(server.http.request(method, f"/api/matches{path}", json=body)) == UNAVAILABLE
        await feed.send(SAMPLE_2[0])
        assert (await receive(feed))["error"]["code"] == "unavailable"
        assert everything(server) == before

        leave_room(None)
        assert [await receive(board), await receive(board)] == [status(stale=True), status()]
    assert start(server, "Spain", "Italy", id="b")["start_order"] == 2
    assert set_score(server, "a", [1, 0], if_seq=1)["seq"] == 2


def test_a_batch_that_was_stored_in_part_can_be_sent_again(server, leave_room):
    items = steady_items(500)
    send(server, "a", items[0])
    leave_room(40)
    assert refused(post_item(server, "a", *items[1:])) == UNAVAILABLE
    assert 1 < get(server, "/api/matches/a")["seq"] < 500
    leave_room(None)
    assert ok(post_item(server, "a", *items[1:]))["results"][-1]["seq"] == 500
    assert [event["id"] for event in events(server, "a")] == list(range(1, 501))
