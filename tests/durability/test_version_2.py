"""Every release opens a store of format 2 whole. The files in version_2/ must never be made again.

They have every kind of record that format 2 had: stored_versions.py says what each file is.
"""

from pathlib import Path

from tests.durability.stored_versions import (
    TOKEN,
    answers_since_format_2,
    assert_cursors_hold,
    assert_positions_hold,
    stored_answers,
)
from tests.support.calls import call, events, ok, refused, send, steady_items
from tests.support.stores import as_known_to

FILES = Path(__file__).with_name("version_2")
TAP = ("POST", "cup/events", {"team": 1, "elapsed": 2700, "added": 180}, "tap-1")
ITEMS = steady_items(11)


def assert_counted_anew(old, new):
    """Format 2 counted resends as faults, and the 4 items that were split off in both of their matches."""
    assert [(s["items"], s["repeats"]) for s in new] == [(76 - 4, 10), (5, 0), (26, 16), (24, 22)]
    worst = [(w["match"], w["items"], w["faults"]) for source in new for w in source["worst"]]
    assert worst == [("sample", 31, 11 - 1), ("held", 15, 4 - 1)]
    for then, now in zip(old, new, strict=True):
        kept = ("source", "matches", "silences", "silent_seconds")
        assert [now[name] for name in kept] == [then[name] for name in kept]
        faults = {kind: n for kind, n in then["faults"].items() if kind not in ("duplicate", "other_match")}
        assert now["faults"] == faults | ({"after_finish": 12 - 9} if "after_finish" in faults else {})


async def test_the_store_opens_whole_and_its_matches_go_on(stored, serve):
    server, answers = serve(store=stored, token=TOKEN), stored_answers(FILES)
    cursors, secrets, tap = (answers.pop(name) for name in ("cursors", "secrets", "tap"))
    report, today = answers.pop("/api/report"), answers_since_format_2(server)
    assert as_known_to(answers, today) == answers
    assert_counted_anew(report["sources"], today["/api/report"]["sources"])
    await assert_cursors_hold(server, cursors)
    assert_positions_hold(server, answers["updates"]["updates"])

    assert as_known_to(tap, ok(call(server, *TAP, token=secrets["desk"]))) == tap
    assert refused(call(server, *TAP, token=secrets["lost"])) == (401, "unauthorized")
    assert refused(call(server, "POST", "removed/items", ITEMS)) == (409, "id_taken")
    assert refused(call(server, "POST", "off/reopen")) == (409, "confirmed")
    published = events(server, "sample")
    assert send(server, "sample", "0x1280d8ea")[0]["score"] == [27, 29]
    assert events(server, "sample")[:-1] == published
    assert ok(call(server, "POST", "held/reopen"))["score"] == [3, 3]
    assert ok(call(server, "POST", "corrected/items?source=north", ITEMS))["results"][-1]["score"] == [5, 5]
    (result,) = ok(call(server, "POST", "/api/courts/c1/items", ITEMS[5:6], token=secrets["acme"]))["results"]
    assert (result["match"], result["score"]) == ("first", [3, 3])
