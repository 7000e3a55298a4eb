"""Matches that the release of format 2 corrected, and that are live across the upgrade."""

import pytest

from tests.feed.watched_feed import trading_twos, word
from tests.support.calls import call, get, ok, send
from tests.support.released import release_of

GAME, LATER = trading_twos(20), trading_twos(14, score=(20, 20), start=500)
"""To 20-20, and on to 34-34, with team 1 scoring first."""
STORIES = {
    # What the old release is given, the item that follows the upgrade, and the score then and after an undo.
    "struck": ([("DELETE", "events/10", None)], LATER[0], [22, 18], [22, 20]),
    "changed": ([("PATCH", "events/10", {"points": 3})], LATER[0], [22, 21], [22, 20]),
    "waiting": ([("POST", "events", {"team": 2, "points": 2}), LATER[0]], LATER[1], [22, 22], [22, 22]),
    "raised": ([("PUT", "score", {"score": [24, 20]})], LATER[0], [24, 20], [22, 20]),
    "overruled": ([("PUT", "score", {"score": [10, 20]}), *LATER[:3]], LATER[3], [24, 24], None),
    "used-up": (
        [("POST", "events", {"team": 1, "points": 2, "elapsed": 60}), *LATER[:10], *LATER[11:]],
        word(900, 1, 3, 37, 34),
        [37, 34],
        [35, 34],
    ),
}


@pytest.mark.extended
def test_a_live_match_goes_on_from_its_published_score(serve, tmp_path):
    store = tmp_path / "store.db"
    old = serve(store=store, env=release_of(2, tmp_path).env)
    for name, (steps, *_) in STORIES.items():
        send(old, name, *GAME)
        for step in steps:
            if isinstance(step, str):
                send(old, name, step)
            else:
                ok(old.http.request(step[0], f"/api/matches/{name}/{step[1]}", json=step[2]))
    assert [alert["kind"] for alert in get(old, "/api/alerts")["alerts"] if not alert["cleared_at"]] == [
        "overruled"
    ]
    published = {name: get(old, f"/api/matches/{name}/events")["events"] for name in STORIES}
    old.stop()

    new = serve(store=store)
    assert all(alert["cleared_at"] for alert in get(new, "/api/alerts")["alerts"])
    for name, (_, item, score, _) in STORIES.items():
        assert send(new, name, item)[0]["score"] == score, name
        assert get(new, f"/api/matches/{name}/events")["events"][:19] == published[name][:19], name
    new.restart()
    for name, (*_, undone) in STORIES.items():
        assert call(new, "POST", f"{name}/undo").json().get("score") == undone, name
