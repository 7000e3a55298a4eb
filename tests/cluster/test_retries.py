"""One call, with one Idempotency-Key, that reaches two real nodes at once, as after a proxy's retry."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.calls import call, get, ok, start, steady_items

GOALS = 100


def test_a_call_that_goes_to_two_nodes_at_once_counts_once_and_has_one_answer(redis, serve):
    nodes = [serve(store=redis.url) for _ in range(2)]
    with ThreadPoolExecutor(8) as pool, ThreadPoolExecutor(4) as callers:

        def twice(method, path, body, key):
            first, second = pool.map(lambda node: ok(call(node, method, path, body, key)), nodes)
            assert first == second

        start(nodes[0], "Sweden", "Norway", id="cup")
        # Several at a time, so that each node's scoresheet is often behind, and has to be waited for.
        list(callers.map(lambda n: twice("POST", "cup/events", {"team": 1}, f"goal-{n}"), range(GOALS)))
        items = steady_items(GOALS)
        twice("POST", "fed/items", items[:1], "first")
        list(callers.map(lambda item: twice("POST", "fed/items", [item], item), items[1:]))
        for number in range(10):
            twice("POST", "cup/finish", None, f"finish-{number}")
            twice("POST", "cup/reopen", None, f"reopen-{number}")
    assert get(nodes[0], "/api/matches/cup")["score"] == [GOALS, 0]
    assert len(get(nodes[1], "/api/matches/fed/items")["items"]) == GOALS
