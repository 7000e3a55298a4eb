"""The mirror of docs/clients.md, as it is written there."""

import contextlib
import re
import sqlite3
import sys
import time

import pytest

from scorewire.simulator import simulate
from tests.support.calls import events, get, ok, send, start
from tests.support.needs import ROOT
from tests.support.samples import SAMPLE_2
from tests.support.timing import PATIENCE

WITNESS = """
CREATE TABLE applied (match, seq);
CREATE TRIGGER note AFTER INSERT ON matches BEGIN INSERT INTO applied VALUES (new.id, new.seq); END;
"""
HANG_BEFORE_THE_20TH_POSITION = """
CREATE TRIGGER hang BEFORE INSERT ON place WHEN (SELECT count(*) FROM applied) = 20 BEGIN
    SELECT max(n) FROM (WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT n FROM t);
END;
"""


@pytest.fixture
def db(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "mirror.db", timeout=PATIENCE)) as db:
        yield db


def until(condition):
    """Another program's database announces nothing, so this has to ask."""
    deadline = time.monotonic() + 2 * PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_manuals_mirror_takes_every_update_once_through_kills_and_deletions(serve, launch, db, tmp_path):
    (source,) = re.findall(r"(?ms)^```python\n(# mirror.py\n.*?)^```", (ROOT / "docs/clients.md").read_text())
    (tmp_path / "mirror.py").write_text(source)
    server = serve(store=tmp_path / "store.db", token="the-servers-own")
    token = ok(server.http.post("/api/tokens", json={"name": "mirror", "role": "reader"}))["token"]

    def mirror():
        return launch("mirror.py", program=[sys.executable], SCOREWIRE_URL=server.url, SCOREWIRE_TOKEN=token)

    def rows(query, *values):
        return db.execute(query, values).fetchall()

    running = mirror()
    until(lambda: rows("SELECT 1 FROM sqlite_master WHERE name = 'place'"))
    db.executescript(WITNESS + HANG_BEFORE_THE_20TH_POSITION)
    send(server, "sample", *SAMPLE_2)
    # SQLite's journal exists only while a transaction is half done.
    until(
        lambda: rows("SELECT count(*) FROM applied") == [(19,)] and (tmp_path / "mirror.db-journal").exists()
    )
    running.kill()
    db.executescript("DROP TRIGGER hang")
    assert rows("SELECT seq FROM matches") == [(19,)]

    running = mirror()
    start(server, "Côte d'Ivoire", "Bosnia & Herzegovina", id="cup")
    start(server, "Spain", "Brazil", id="later", status="scheduled")
    send(server, "mistake", *SAMPLE_2[:3])
    until(lambda: rows("SELECT 1 FROM matches WHERE id = 'mistake' AND seq = 2"))
    send(server, "rough", *simulate(3, 0.5).items)
    server.kill()
    server.start()
    running.kill()
    ok(server.http.delete("/api/matches/mistake"))
    ok(server.http.delete(f"/api/matches/sample/events/{events(server, 'sample')[9]['id']}"))
    mirror()
    until(
        lambda: get(server, "/api/updates", after=rows("SELECT position FROM place")[0][0])["updates"] == []
    )

    matches = [get(server, f"/api/matches/{name}") for name in ("cup", "later", "rough", "sample")]
    assert rows("SELECT * FROM matches ORDER BY id") == [
        (m["id"], m["seq"], m["status"], *m["teams"], *m["score"]) for m in matches
    ]
    assert rows("SELECT * FROM events ORDER BY match, total") == [
        (m["id"], e["id"], e["elapsed"], e["team"], e["points"], sum(e["score"]))
        for m in matches
        for e in events(server, m["id"])
    ]
    assert rows("SELECT * FROM applied WHERE match != 'mistake' ORDER BY match, seq") == [
        (m["id"], seq) for m in matches for seq in range(1, m["seq"] + 1)
    ]
