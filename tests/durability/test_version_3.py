"""Every release opens a store of format 3 whole. The files in version_3/ must never be made again.

They have every kind of record that format 3 has: see stored_versions.py for what each file is.
"""

import json
from pathlib import Path
from typing import get_args

from scorewire.match.inputs import MatchInput
from scorewire.match.key_values import KeyValue
from scorewire.match.record import Record
from scorewire.match.scoresheet.edits import PlayEdit
from tests.durability.stored_versions import (
    TOKEN,
    answers_since_format_2,
    assert_cursors_hold,
    assert_positions_hold,
    lines_of,
    stored_answers,
)
from tests.feed.watched_feed import trading_twos
from tests.support.calls import call, events, finish, get, ok, refused, send
from tests.support.stores import as_known_to

FILES = Path(__file__).with_name("version_3")
TAP = ("POST", "cup/events", {"team": 1, "elapsed": 2700, "added": 180}, "tap-1")
MOVE = ("POST", "wrong/move", {"to": "right"}, "move-1")
GAME = trading_twos(14)


def answers_of(server):
    paths = ["/api/competitions", "/api/competitions/league", "/api/competitions/trophy", "/api/questions"]
    return answers_since_format_2(server) | {path: get(server, path) for path in paths}


async def test_the_store_opens_whole_and_its_matches_go_on(stored, serve):
    server, answers = serve(store=stored, token=TOKEN), stored_answers(FILES)
    cursors, secrets, tap, move = (answers.pop(name) for name in ("cursors", "secrets", "tap", "move"))
    assert as_known_to(answers, answers_of(server)) == answers
    await assert_cursors_hold(server, cursors)
    assert_positions_hold(server, answers["updates"]["updates"])

    assert as_known_to(tap, ok(call(server, *TAP, token=secrets["desk"]))) == tap
    assert as_known_to(move, ok(call(server, *MOVE))) == move
    assert refused(call(server, *TAP, token=secrets["lost"])) == (401, "unauthorized")
    assert refused(call(server, "POST", "removed/items", GAME)) == (409, "id_taken")
    assert refused(call(server, "POST", "cup/reopen")) == (409, "confirmed")
    assert ok(call(server, "POST", "held/reopen"))["score"] == [4, 2]
    check_corrections(server)
    check_sources(server)
    check_moves_and_courts(server, secrets)
    check_places(server)


def check_corrections(server):
    """The feed is at 8-8. A three was added, a two made a one, a two struck, and a two given to team 2."""
    published = events(server, "corrected")
    assert send(server, "corrected", GAME[8])[0]["score"] == [6, 12]
    assert events(server, "corrected")[:-1] == published
    undone = [ok(call(server, "POST", "corrected/undo"))["score"] for _ in range(4)]
    assert undone == [[8, 10], [10, 10], [10, 11], [10, 8]]


def check_sources(server):
    """South is preferred, and has a point more for team 1 than north has. West is muted."""
    for source, score in ("west", [13, 12]), ("north", [15, 12]):
        answer = ok(call(server, "POST", f"disputed/items?source={source}", GAME[:13]))
        assert answer["results"][-1]["score"] == score
    assert ok(call(server, "PUT", "disputed/sources/south", {"use": "mute"}))["score"] == [14, 12]


def check_moves_and_courts(server, secrets):
    assert send(server, "right", GAME[3])[0]["score"] == [4, 5]
    assert ok(call(server, "POST", "right/undo"))["score"] == [4, 4]
    send(server, "stray", GAME[2])
    assert get(server, "/api/matches/found")["score"] == [4, 2]
    on_court = get(server, "/api/courts/c1")["match"]["id"]
    (result,) = ok(call(server, "POST", "/api/courts/c1/items", GAME[4:5], token=secrets["acme"]))["results"]
    assert (result["match"], result["score"]) == (on_court, [6, 4])


def check_places(server):
    assert get(server, "/api/matches/final")["teams"] == ["Herons", "Winner 2"]
    finish(server, "semi-2")
    assert get(server, "/api/matches/final")["teams"] == ["Herons", "Foxes"]


def test_the_files_have_every_kind_of_record_and_every_field_of_one():
    """A new kind is one that older releases cannot read, and so needs a new format with files of its own."""
    records = list(map(json.loads, lines_of(FILES)))
    found = {part["type"] for record in records for part in [record["input"], *record.get("edits", ())]}
    assert found == {kind.__struct_config__.tag for kind in get_args(MatchInput | KeyValue | PlayEdit)}
    assert {name for record in records for name in record} == set(Record.__struct_encode_fields__)
