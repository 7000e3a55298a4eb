import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

from tests.support.calls import call, finish, get, metric, ok, refused, send, start, steady_items
from tests.support.samples import SAMPLE_1, SAMPLE_2
from tests.support.stores import redis, store  # noqa: F401
from tests.support.viewer import receive, websocket


def send_as(server, source, match_id, *items):
    return ok(call(server, "POST", f"{match_id}/items?source={source}", list(items)))["results"]


async def next_alert(console):
    return (await receive(console, skip=("heartbeat", "status", "anomaly")))["alert"]


async def test_an_alert_and_its_note_outlive_a_restart_and_it_clears_once(store, serve):  # noqa: F811
    server, items = serve("--silent-after", "0.2", store=store), steady_items(2)
    async with websocket(server, "/ws/anomalies") as console:
        await receive(console)
        send_as(server, "main", "m", items[0])
        alert = await next_alert(console)
        assert (alert["match"], alert["source"], alert["kind"], alert["ack"]) == ("m", "main", "silent", None)
        acked = ok(call(server, "POST", f"/api/alerts/{alert['id']}/ack", {"note": "Rang them"}))
        assert await next_alert(console) == acked and acked["ack"]["note"] == "Rang them"
    await asyncio.to_thread(server.restart)
    assert get(server, "/api/alerts")["alerts"] == [acked]
    assert metric(server, "scorewire_open_alerts", kind="silent") == 1
    async with websocket(server, "/ws/anomalies") as console:
        assert (await receive(console))["alerts"] == [acked]
        send_as(server, "main", "m", items[1])
        cleared = await next_alert(console)
    assert cleared == acked | {"cleared_at": cleared["cleared_at"]} and cleared["cleared_at"]
    assert refused(call(server, "POST", "/api/alerts/m.none/ack")) == (404, "not_found")


def test_two_clean_sources_are_both_healthy(server):
    for item in SAMPLE_1:
        send_as(server, "main", "m", item)
        send_as(server, "backup", "m", item)
    (feed,) = get(server, "/api/feeds")["feeds"]
    assert (feed["faulty"], feed["kinds"], feed["match"]["score"]) == (0, {}, [27, 29])
    assert [(s["source"], s["items"], s["faulty"]) for s in feed["sources"]] == [
        ("main", 28, 0),
        ("backup", 28, 0),
    ]
    last = get(server, "/api/matches/m/items")["items"][-1]
    assert last["source"] == "backup" and last["at"]


def test_the_report_counts_each_sources_items_in_the_period(store, serve):  # noqa: F811
    server = serve(store=store)
    for match_id in ("done", "late", "live"):
        send_as(server, "rough", match_id, *SAMPLE_2)
    send_as(server, "clean", "other", *SAMPLE_1[:20])
    finish(server, "done"), finish(server, "late")
    between = get(server, "/api/time")["now"]
    send_as(server, "clean", "other", *SAMPLE_1[20:])
    finish(server, "other")
    send_as(server, "rough", "late", "junk")
    server.restart()

    def counts(**period):
        return [
            (s["source"], s["matches"], s["items"]) for s in get(server, "/api/report", **period)["sources"]
        ]

    assert counts() == [("clean", 1, 28), ("rough", 3, 91)]
    assert counts(until=between) == [("clean", 1, 20), ("rough", 3, 90)]
    assert counts(since=between)[0] == ("clean", 1, 8)
    clean, rough = get(server, "/api/report")["sources"]
    assert (clean["faults"], clean["worst"]) == ({}, [])
    assert (rough["faults"]["wrong_total"], rough["faults"]["malformed"]) == (3, 1)
    assert rough["worst"][0]["match"] == "late" and rough["worst"][0]["examples"][0]["item"] == SAMPLE_2[2]


async def test_many_feeds_that_fall_silent_together_cost_a_board_viewer_little(serve):
    server, count = serve("--silent-after", "1"), 400
    async with websocket(server, "/ws/board") as board:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda n: send(server, f"a-match-with-a-long-id-{n}", "0x781002"), range(count)))
        told, silent = 0, []
        while len(silent) < count:
            if (message := await receive(board))["type"] == "status":
                told, silent = told + len(json.dumps(message)), message["silent"]
    # One list for each change would make 2 MB.
    assert told < 400_000


def test_the_next_page_keeps_the_prefix_that_a_proxy_names(server):
    start(server, "A", "B"), start(server, "C", "D")
    for prefix, kept in [("/scores/", "/scores"), ("//elsewhere.example", "")]:
        page = server.http.get("/api/matches?limit=1", headers={"X-Forwarded-Prefix": prefix}).json()
        assert page["next"] == f"{kept}/api/matches?limit=1&before=2"
