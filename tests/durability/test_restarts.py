"""What a store remembers from one server to the next. Each test runs on SQLite and on Redis."""

from msgspec.structs import replace

from scorewire.journal import journal_at
from scorewire.journal.replica import Replica
from scorewire.model import Sport
from tests.support.calls import (
    call,
    events,
    finish,
    get,
    make_token,
    metric,
    ok,
    refused,
    schedule,
    send,
    send_to_court,
    start,
    steady_items,
)
from tests.support.records import Story, joined, store_all
from tests.support.stores import everything, everything_else, play_an_evening, status
from tests.support.viewer import Viewer, receive, websocket

TOKEN = "a-long-enough-token-for-tests"


def crash(server):
    server.kill()
    server.start()


async def prepare(store, *appends):
    async with journal_at(store) as journal:
        await journal.follow(Replica(journal))
        await store_all(journal, *appends)


def kinds(server):
    return [(anomaly["match"], anomaly["kind"]) for anomaly in get(server, "/api/anomalies")["anomalies"]]


def test_every_answer_and_rule_is_the_same_after_a_crash(store, serve):
    server = serve(store=store)
    play_an_evening(server)
    before = everything(server)
    crash(server)
    assert everything(server) == before
    again = {"sport": "football", "teams": ["côte d'ivoire", "Peru"]}
    assert refused(server.http.post("/api/matches", json=again)) == (409, "already_live")
    again = {"sport": "football", "teams": ["Chile", "Peru"], "id": "late"}
    assert refused(server.http.post("/api/matches", json=again)) == (409, "id_taken")
    assert start(server, "Chile", "Peru")["start_order"] == len(before["matches"]) + 1


async def test_items_after_the_finish_are_kept_and_count_at_a_reopening(store, serve):
    server, viewer, items = serve(store=store), Viewer("a"), steady_items(8)
    send(server, "a", *items[:4])
    finish(server, "a")
    send(server, "a", items[4], "junk")
    crash(server)
    send(server, "a", items[5])
    audit = get(server, "/api/matches/a/items", after=4)["items"]
    assert [result["reason"] for result in audit] == ["after_finish", "malformed", "after_finish"]
    async with viewer.connected(server):
        assert (viewer.match["status"], viewer.match["score"]) == ("finished", [2, 2])
    crash(server)
    assert ok(server.http.post("/api/matches/a/reopen"))["score"] == [3, 3]
    crash(server)
    audit = get(server, "/api/matches/a/items", after=4)["items"]
    assert [result["verdict"] for result in audit] == ["accepted", "invalid", "accepted"]
    assert [result["verdict"] for result in send(server, "a", *items[5:7])] == ["duplicate", "accepted"]
    async with viewer.connected(server):
        await viewer.reach(7)
    assert [(event["id"], event["origin"]) for event in viewer.events] == [(n, "feed") for n in range(1, 8)]


async def test_history_is_read_as_published_where_the_engine_would_now_decide_otherwise(store, serve):
    """Another release took the first item for junk, and the second for three points with the id 40."""
    story, items = Story("a", sport=Sport.BASKETBALL), steady_items(6)
    story.timeline.next_id = 40
    appends = [story.start(), story.junk(items[0]), story.junk(items[1])]
    published = story.score(3, 0).records[0]
    odd = replace(appends[2].records[0], match=published.match, change=published.change)
    await prepare(store, *appends[:2], replace(appends[2], records=[odd]))

    server = serve(store=store)
    async with Viewer("a").connected(server) as viewer:
        assert [(event["id"], event["points"]) for event in viewer.events] == [(40, 3)]
        assert {result["verdict"] for result in get(server, "/api/matches/a/items")["items"]} == {"invalid"}
        await viewer.reach(send(server, "a", *items[2:])[-1]["seq"])
    assert viewer.match["score"] == [3, 3]
    assert min(event["id"] for event in viewer.events) >= 40
    crash(server)
    assert events(server, "a") == viewer.events


async def test_a_start_loads_the_live_matches_and_not_the_history(store, serve):
    stories = [Story(f"m{n}", n) for n in range(1, 1001)]
    appends = [joined(story.start(), story.score(1, 0), story.finish()) for story in stories]
    await prepare(store, *appends, Story("live", 1001).start())
    server = serve(store=store)
    assert metric(server, "scorewire_loaded_matches") == 1
    assert [event["score"] for event in events(server, "m1")] == [[1, 0]]


async def test_an_idle_feed_is_finished_only_after_its_first_item_and_its_next_counts(store, serve):
    server = serve("--silent-after", "0.1", store=store)
    start(server, "Sweden", "Norway", id="football")
    start(server, "Lakers", "Celtics", "basketball", id="before-tip-off")
    async with Viewer("a").connected(server) as viewer:
        send(server, "a", *steady_items(2))
        while await viewer.next() != status(silent=["a"]):
            pass
    assert get(server, "/api/matches/a")["status"] == "live"
    server.kill()

    server = serve("--finish-after", "0.2", store=store)
    async with viewer.connected(server):
        await viewer.reach(3)
    assert (viewer.match["status"], viewer.match["score"]) == ("finished", [1, 1])
    assert [match["id"] for match in get(server, "/api/board")["matches"]] == ["before-tip-off", "football"]
    assert send(server, "a", steady_items(3)[2])[0]["score"] == [2, 1]


async def test_a_silence_is_raised_once_across_a_restart_and_ends_with_an_item(store, serve):
    server, items = serve("--silent-after", "0.2", store=store), steady_items(2)
    async with websocket(server, "/ws/anomalies") as anomalies:
        await receive(anomalies)
        send(server, "a", items[0])
        assert (await receive(anomalies))["anomaly"]["kind"] == "silent"
    crash(server)
    async with Viewer("a").connected(server) as viewer, Viewer("clock").connected(server) as clock:
        assert await viewer.next() == status(silent=["a"])
        # A second silence of "a" would be due no later than that of a feed that starts now.
        send(server, "clock", items[0])
        while await clock.next() != status(silent=["clock"]):
            pass
        assert kinds(server) == [("a", "silent"), ("clock", "silent")]
        send(server, "a", items[1])
        assert (await viewer.next())["type"] == "update"
        assert await viewer.next() == status()


def test_alerts_tokens_courts_corrections_and_keys_outlive_their_node(store, serve):
    """On Redis the second node runs all along, and on SQLite it starts after the first one's crash."""
    first, items = serve(store=store, token=TOKEN), steady_items(12)
    second = serve(store=store, token=TOKEN) if store.startswith("redis") else None
    scorer, revoked = (make_token(first, name, "scorer", court="c1") for name in ("desk", "lost"))
    ok(call(first, "DELETE", "/api/tokens/lost"))
    schedule(first, "a", "Otters", "Herons", court="c1")
    schedule(first, "b", "Owls", "Foxes", court="c1")
    send_to_court(first, "c1", *items[:10])
    strike = ("DELETE", "a/events/3", None, "tap-1", scorer)
    struck = ok(call(first, *strike))
    send(first, "noisy", items[0], *["junk"] * 10)
    (alert,) = get(first, "/api/alerts")["alerts"]
    ok(call(first, "POST", f"/api/alerts/{alert['id']}/ack", {"note": "The supplier knows."}))
    told = everything(first) | everything_else(first)
    first.kill()

    for turn, node in enumerate([second or serve(store=store, token=TOKEN), first]):
        if turn:
            node.start()
        assert everything(node) | everything_else(node) == told
        assert ok(call(node, *strike)) == struck
        assert refused(call(node, "POST", "a/events", {"team": 1}, "tap-1", scorer)) == (409, "key_reused")
        assert refused(call(node, "POST", "a/undo", token=revoked)) == (401, "unauthorized")
        assert refused(call(node, "POST", "noisy/finish", token=scorer)) == (403, "forbidden")
        send(node, "noisy", "junk")
        assert [(a["id"], a["ack"]["by"]) for a in get(node, "/api/alerts")["alerts"]] == [
            (alert["id"], "admin")
        ]
        if not turn:
            last = send_to_court(node, "c1", *items)[-1]
            assert (last["match"], last["score"]) == ("a", [5, 6])
            told = everything(node) | everything_else(node)
            node.kill()
    assert ok(call(first, "POST", "a/undo", token=scorer))["score"] == [6, 6]
