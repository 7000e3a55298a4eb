import asyncio
from types import SimpleNamespace

from scorewire.node import demo
from scorewire.node.settings import Settings
from scorewire.testing.thread import ServerThread
from tests.support.calls import get
from tests.support.timing import PATIENCE
from tests.support.viewer import Viewer, receive, websocket


async def test_demo_shows_both_sports_fixtures_a_clock_and_faults_and_stores_nothing(serve, tmp_path):
    server = serve("--demo", store="scorewire.db", cwd=tmp_path)
    async with websocket(server, "/ws/board") as board, asyncio.timeout(PATIENCE):
        snapshot = await receive(board)
        matches, seen = snapshot["matches"] + snapshot.get("fixtures", []), set()
        while not seen >= {"basketball live", "basketball scheduled", "football scheduled", "running clock"}:
            match = matches.pop() if matches else (await receive(board))["match"]
            seen.add(f"{match['sport']} {match['status']}")
            if (match.get("clock") or {}).get("since"):
                seen.add("running clock")
    async with websocket(server, "/ws/anomalies") as anomalies:
        assert (await receive(anomalies))["anomalies"] or await receive(anomalies)
    async with websocket(server, "/ws/matches?competition=cup-1") as cup:
        while "Winner 7" not in str(await receive(cup)):
            pass
    assert [len(group["rows"]) for group in get(server, "/api/competitions/cup-1")["groups"]] == [3, 3]
    assert get(server, "/api/matches/demo-1")["status"] == "live"
    assert server.stop() == 0
    assert f"{server.url}/matches/demo-1" in server.log and not list(tmp_path.iterdir())
    assert len(server.log.splitlines()) < 10


async def test_demos_courts_move_on_to_their_next_fixtures(monkeypatch, caplog):
    monkeypatch.setattr(demo, "SECONDS_PER_ITEM", 0.01)
    monkeypatch.setattr(demo, "BREAK_SECONDS", 0)
    thread = ServerThread(Settings(port=0, demo=True))
    server = SimpleNamespace(ws_url=thread.url.replace("http", "ws"), token=None)

    async def first_three_on(court):
        shown = {}
        async with websocket(server, f"/ws/courts/{court}") as stream:
            while len(shown) < 3:
                if match := (await receive(stream)).get("match"):
                    shown[match["id"]] = match
        return list(shown)

    try:
        async with asyncio.timeout(3 * PATIENCE):
            days = await asyncio.gather(*(first_three_on(f"court-{number}") for number in (1, 2, 3)))
        for day in days:
            assert all(match_id.startswith("demo-") for match_id in day)
            async with Viewer(day[1]).connected(server) as played:
                assert played.match["status"] == "finished" and min(played.match["score"]) > 40
    finally:
        thread.stop()
    assert "Traceback" not in caplog.text
