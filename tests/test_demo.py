from tests.support.calls import get
from tests.support.viewer import receive, websocket


async def test_the_demo_plays_both_sports_with_faults_and_stores_nothing(serve, tmp_path):
    server = serve("--demo", store="scorewire.db", cwd=tmp_path)
    async with websocket(server, "/ws/board") as board:
        matches = {match["id"]: match for match in (await receive(board))["matches"]}
        while {match["sport"] for match in matches.values()} != {"basketball", "football"}:
            match = (await receive(board))["match"]
            matches[match["id"]] = match
        assert (await receive(board))["type"] == "update"
    async with websocket(server, "/ws/anomalies") as anomalies:
        assert (await receive(anomalies))["anomalies"] or await receive(anomalies)
    assert get(server, "/api/matches/demo-1")["status"] == "live"
    assert server.stop() == 0
    assert f"{server.url}/matches/demo-1" in server.log and not list(tmp_path.iterdir())
    assert len(server.log.splitlines()) < 10
