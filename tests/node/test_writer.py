"""Any mix of items and commands gives one result, however it is batched and whenever the server restarts."""

import asyncio
import random

from scorewire.simulator import simulate
from tests.support.calls import events, get
from tests.support.stores import timeless
from tests.support.viewer import Viewer

MATCHES = 5
STEPS = 45


def script(seed):
    """The calls on one match, as (method, path, body), where a body is items or JSON."""
    chance, game = random.Random(seed), simulate(seed, 0.3)
    sent = 0
    for _ in range(STEPS):
        near = game.events[min(sent, len(game.events) - 1)].score
        score = [max(0, total + chance.randint(-4, 3)) for total in near]
        count, old = chance.randint(1, 7), chance.randint(0, sent)
        calls = {
            "next": ("POST", "/items", game.items[sent : sent + count]),
            "again": ("POST", "/items", ["oops", *game.items[old : old + count]]),
            "score": ("PUT", "/score", {"score": score, "elapsed": chance.choice([None, 25 * sent])}),
            "name": ("PATCH", "", {"teams": [f"Home {seed}", f"Away {seed} {count}"]}),
            "finish": ("POST", "/finish", None),
            "reopen": ("POST", "/reopen", None),
        }
        (kind,) = chance.choices(list(calls), [8, 2, 3, 1, 2, 3])
        sent += count if kind == "next" else 0
        yield calls[kind]


def call(server, match_id, method, path, body):
    answer = server.http.request(method, f"/api/matches/{match_id}{path}", json=body)
    assert answer.status_code < 500, answer.text
    return timeless(answer.json())


def call_item_by_item(server, match_id, method, path, body):
    if not isinstance(body, list):
        return call(server, match_id, method, path, body)
    return {"results": [call(server, match_id, method, path, [item])["results"][0] for item in body]}


def state(server, match_id):
    anomalies = get(server, "/api/anomalies", match=match_id)["anomalies"]
    return (
        timeless(get(server, f"/api/matches/{match_id}")),
        events(server, match_id),
        timeless(get(server, f"/api/matches/{match_id}/items")),
        [(anomaly["kind"], anomaly["n"], anomaly["message"]) for anomaly in anomalies],
    )


async def test_restarts_and_batching_change_no_answer_and_no_viewers_timeline(serve, tmp_path):
    calm, shaken = serve(), serve(store=tmp_path / "scores.db")
    scripts = {f"m{seed}": script(seed) for seed in range(MATCHES)}
    viewers = [Viewer(match_id) for match_id in scripts]
    for step in range(1, STEPS + 1):
        for match_id, calls in scripts.items():
            made = next(calls)
            assert call_item_by_item(shaken, match_id, *made) == call(calm, match_id, *made)
        if step % 15:
            continue
        await asyncio.to_thread(shaken.restart)
        for viewer in viewers:
            expected = state(calm, viewer.match_id)
            assert state(shaken, viewer.match_id) == expected
            async with viewer.connected(shaken):
                await viewer.reach(expected[0]["seq"])
            assert (timeless(viewer.match), viewer.events) == expected[:2]
    assert all(viewer.first["type"] == "resumed" for viewer in viewers)
