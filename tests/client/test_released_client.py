"""The first release's client, taken from this repository's history, against today's server."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from scorewire.client import Format
from tests.support.needs import ROOT, program
from tests.support.process import clean_environment
from tests.support.timing import PATIENCE

RELEASE = "e00068c"


@pytest.fixture
def released(tmp_path, scorewire_server):
    """Gives the old program a step, and returns its answer."""
    command = [program("git", package="git"), "-C", ROOT, "archive", RELEASE, "server/scorewire"]
    archive = subprocess.run(command, capture_output=True)
    if archive.returncode:
        pytest.skip(f"Needs the commit {RELEASE}, which this copy of the repository lacks.")
    subprocess.run(["tar", "-x", "-C", tmp_path], input=archive.stdout, check=True)
    script = Path(__file__).with_name("released_program.py")
    with subprocess.Popen(
        [sys.executable, script, scorewire_server.url, str(PATIENCE)],
        env=clean_environment(PYTHONPATH=str(tmp_path / "server")),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def step(name, wanted=None):
            print(json.dumps([name, wanted]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        try:
            assert json.loads(process.stdout.readline()) == "ready"
            yield step
        finally:
            process.kill()


async def test_it_stays_right_among_fixtures_and_deleted_matches(scorewire_server, released):
    client = scorewire_server

    def board_becomes(*standings):
        assert released("board", standings) == list(standings)

    for match_id in ("waiting", "played", "called-off", "withdrawn"):
        await client.schedule(f"{match_id} 1", f"{match_id} 2", match_id=match_id, format=Format(2, 2700))
    await client.send("doomed", "0x781002", source="main")
    board_becomes(["doomed", 2, 0])
    assert released("doomed", [2, 0]) == "live"

    await client.edit("waiting", court="p1")
    await client.finish("called-off", ending="cancelled")
    await client.delete("withdrawn")
    await client.add_play("played", 2, elapsed=2700, added=60)
    await client.set_clock("played", running=True)
    board_becomes(["doomed", 2, 0], ["played", 0, 1])

    await client.delete("doomed")
    board_becomes(["played", 0, 1])
    assert released("doomed", [0, 0]) is None

    await client.restart()
    await client.finish("played", score=(1, 1), shootout=(4, 3))
    await client.add_play("played", 1, amend=True)
    await client.confirm("played")
    await client.start("Spain", "Brazil", match_id="last")
    board_becomes(["last", 0, 0])

    assert released("calls") == {
        "anomaly": "malformed",
        "reopened": [2, 1],
        "events": [[2, 0], [2, 3]],
        "items": ["accepted", "invalid", "accepted"],
        "feeds": True,
        "statuses": ["finished", "live"],
        "fixture": "scheduled",
        "deleted": ["not_found", "id_taken"],
        "signed_in": True,
    }
