"""Every release opens a store of format 1 whole. The files in version_1/ must never be made again.

They have every kind of input, verdict and anomaly of release 1.0: stored_versions.py says what each file is.
"""

from pathlib import Path

from tests.durability.stored_versions import assert_cursors_hold, stored_answers
from tests.support.calls import events, ok, send, set_score, start
from tests.support.stores import as_known_to, everything

FILES = Path(__file__).with_name("version_1")


async def test_the_store_opens_whole_and_its_matches_go_on(stored, serve):
    server, answers = serve(store=stored), stored_answers(FILES)
    cursors = answers.pop("cursors")
    assert as_known_to(answers, everything(server)) == answers
    await assert_cursors_hold(server, cursors)

    published = events(server, "sample")
    assert send(server, "sample", "0x1280d8ea")[0]["score"] == [27, 29]
    assert events(server, "sample")[:-1] == published
    assert ok(server.http.post("/api/matches/reopened/reopen"))["score"] == [3, 3]
    assert set_score(server, "cup", [1, 2], if_seq=3)["seq"] == 4
    assert start(server, "Sweden", "Norway")["start_order"] == len(cursors) + 1
