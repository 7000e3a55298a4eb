"""What was shown when, and the lists that prove it."""

import shutil
from pathlib import Path

import pytest

from scorewire.simulator import simulate
from tests.support.calls import call, events, finish, get, ok, refused, send, start, steady_items
from tests.support.samples import SAMPLE_2


def now(server):
    return get(server, "/api/time")["now"]


def shown(server, match_id, **query):
    return get(server, f"/api/matches/{match_id}", **query), get(
        server, f"/api/matches/{match_id}/events", **query
    )


def test_a_match_at_any_moment_is_what_was_read_then_also_after_a_restart(serve, tmp_path):
    server, seen = serve(store=tmp_path / "store.db"), []
    for item in SAMPLE_2:
        send(server, "m", item)
        seen.append((now(server), shown(server, "m")))
    for step in [("DELETE", "m/events/3"), ("PATCH", "m", {"teams": ["A", "B"]}), ("POST", "m/finish")]:
        ok(call(server, *step))
        seen.append((now(server), shown(server, "m")))
    server.kill()
    server = serve(store=tmp_path / "store.db")
    assert [(at, shown(server, "m", at=at)) for at, _ in seen] == seen
    assert (
        get(server, "/api/matches/m/events", at=seen[9][0], last=1)["events"] == seen[9][1][1]["events"][-1:]
    )


def test_a_time_before_the_match_began_or_without_a_zone_is_refused_with_the_cause(shared, match_id):
    before = now(shared)
    start(shared, match_id, f"not {match_id}", id=match_id)
    early = shared.http.get(f"/api/matches/{match_id}/events", params={"at": before})
    assert refused(early) == (404, "not_found") and "had not begun" in early.text
    assert refused(shared.http.get(f"/api/matches/{match_id}?at=2027-03-06T21:14:05")) == (400, "bad_request")
    assert get(shared, f"/api/matches/{match_id}", at="9999-12-31T23:59:59-12:00")["seq"] == 1


@pytest.mark.parametrize(("version", "token"), [(1, None), (2, "the-token-of-the-fixtures")])
def test_the_past_of_an_older_store_is_what_its_updates_said(serve, tmp_path, version, token):
    stored = Path(__file__).parents[1] / "durability" / f"version_{version}" / "store.db"
    server = serve(store=shutil.copy(stored, tmp_path), token=token)
    timelines, states = {}, {}
    for update in get(server, "/api/updates", limit=1000)["updates"]:
        if update["type"] == "update":
            plays = timelines.setdefault(update["match"]["id"], {})
            plays |= {event["id"]: event for event in update["events"]} | dict.fromkeys(update["retracted"])
            in_order = sorted(filter(None, plays.values()), key=lambda event: event["score"])
            states[update["match"]["id"], update["at"]] = update["match"], {"events": in_order}
    assert len(states) > 8
    assert {(match_id, at): shown(server, match_id, at=at) for match_id, at in states} == states


def test_the_log_has_items_as_then_judged_corrections_and_updates_in_time_order(shared, match_id):
    items = simulate(3, 0.5).items[:30]
    answers = [send(shared, match_id, item)[0] for item in items]
    send(shared, match_id, *items[:10])
    ok(call(shared, "DELETE", f"{match_id}/events/3?note=No%20basket"))
    finish(shared, match_id)
    log = get(shared, f"/api/matches/{match_id}/log")["log"]
    assert all(entry["item"] == answers[entry["item"]["n"] - 1] for entry in log[:25] if "item" in entry)
    assert sum(entry.get("resent", 0) + ("item" in entry) for entry in log) == 40
    assert [(e["command"]["note"], e.get("retracted")) for e in log[-2:]] == [
        ("No basket", [3]),
        (None, None),
    ]
    assert [e["match"]["seq"] for e in log if "match" in e] == list(range(1, log[-1]["match"]["seq"] + 1))
    assert get(shared, f"/api/matches/{match_id}/log", after=log[4]["index"], limit=2)["log"] == log[5:7]
    assert get(shared, f"/api/matches/{match_id}/log", since=log[-2]["at"])["log"] == log[-2:]

    audit = get(shared, f"/api/matches/{match_id}/items")["items"]
    changed = {ruling["n"] for entry in log for ruling in entry.get("revised", ())}
    assert changed and {item["n"] for item in audit if "first" in item} == changed
    for n in changed:
        assert audit[n - 1]["first"] == {key: answers[n - 1][key] for key in audit[n - 1]["first"]}


def test_a_long_audit_is_sent_in_pieces_as_of_its_start(shared, match_id):
    for _ in range(3):
        send(shared, match_id, *steady_items(100) * 100)
    with shared.http.stream("GET", f"/api/matches/{match_id}/items") as answer:
        assert "content-length" not in answer.headers
        send(shared, match_id, steady_items(101)[-1])
        answer.read()
    assert [item["n"] for item in answer.json()["items"]] == list(range(1, 30_001))
    assert len(events(shared, match_id)) == 101
