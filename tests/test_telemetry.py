import re

from tests.support.calls import finish, get, metric, send, set_score, start
from tests.support.samples import SAMPLE_2
from tests.support.viewer import Viewer


async def test_metrics_and_feed_health_count_what_happened(server):
    assert get(server, "/healthz") == get(server, "/readyz") == {"status": "ok"}
    async with Viewer("final").connected(server) as viewer:
        await viewer.reach(send(server, "final", *SAMPLE_2[:9], "oops")[-1]["seq"])
        assert metric(server, "scorewire_subscribers") == 1
        (feed,) = get(server, "/api/feeds")["feeds"]
    # The resend counts as an item, but not towards the faulty share.
    assert (feed["items"], feed["faulty"], feed["viewers"], feed["silent"]) == (10, 2 / 9, 1, False)
    assert feed["kinds"] == {"no_points": 1, "duplicate": 1, "malformed": 1}
    verdicts = ["accepted", "repaired", "duplicate", "rejected", "invalid"]
    assert [metric(server, "scorewire_items_total", verdict=verdict) for verdict in verdicts] == [
        7,
        0,
        1,
        1,
        1,
    ]
    assert metric(server, "scorewire_anomalies_total", kind="duplicate") == 1
    assert metric(server, "scorewire_broadcast_latency_seconds_count") == viewer.seq == 7


def test_the_log_has_one_line_for_each_thing_worth_knowing(server):
    start(server, "Peru %s", "Chile", id="cup")
    set_score(server, "cup", [1, 0])
    server.http.put("/api/matches/cup/clock", json={"running": True})
    finish(server, "cup")
    send(server, "final", "0x781002", "0xf0101f")
    server.http.put("/api/matches/final/sources/(unnamed)", json={"use": "prefer"})
    server.http.post("/api/matches/final/items", json={"items": ["\n\x1b[2Jforged"]})
    server.http.get("/nothing")
    server.stop()
    after_the_start = server.log.partition("INFO Matches are kept in memory")[2]
    assert re.findall(r"^\S+Z (.*)", after_the_start, re.MULTILINE) == [
        "INFO cup: started, football, Peru %s - Chile",
        "INFO cup: score set, at 1-0, by local",
        "INFO cup: clock set, at 1-0, by local",
        "INFO cup: finished, at 1-0, by local",
        "INFO final: started, basketball, Team 1 - Team 2",
        "INFO final: source chosen, at 2-3, by local",
        r"WARNING final: malformed: '\x1b[2Jforged' is not a hexadecimal item, such as 0x781002.",
    ]
