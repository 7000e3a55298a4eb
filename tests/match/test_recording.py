import json
from typing import get_args

import pytest

from scorewire.errors import BadRequest
from scorewire.match import inputs, recording
from scorewire.match.recording import read_input, read_recording
from scorewire.model import Sport
from tests.support.days import enter, game, play
from tests.support.league import League
from tests.support.recorded import AGAIN, NOTE, ORIGINAL, PERSON, eventful, recording_of, replayed, updates_of

SEEDS = range(6)


@pytest.fixture(scope="module")
def leagues():
    return {(sport, seed): eventful(sport, seed) for sport in Sport for seed in SEEDS}


@pytest.fixture(scope="module")
def file(leagues):
    return recording_of(leagues[Sport.FOOTBALL, 1])


def test_every_kind_of_input_is_replayed_or_left_out_on_purpose():
    replayed = set(get_args(recording.Replayed)) - {recording.ResentItems}
    assert replayed | recording.LEFT_OUT.keys() == set(get_args(inputs.MatchInput))
    assert replayed.isdisjoint(recording.LEFT_OUT)


def test_every_field_of_an_input_is_checked_or_left_out_on_purpose():
    fields = {field for kind in get_args(recording.Replayed) for field in kind.__struct_fields__}
    checked, left_out = (
        set(recording.Fields.__struct_fields__),
        set().union(*recording.FIELDS_LEFT_OUT.values()),
    )
    assert checked | left_out == fields | {"type"}
    assert checked.isdisjoint(left_out)


def test_the_seeded_matches_have_every_kind_of_input_that_is_replayed(leagues):
    kinds = {
        type(line.input) for league in leagues.values() for line in read_recording(recording_of(league), "")
    }
    assert kinds == set(get_args(recording.Replayed))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("sport", Sport)
def test_a_replay_with_no_waiting_gives_the_same_updates(leagues, sport, seed):
    original = leagues[sport, seed]
    league = replayed(recording_of(original))
    assert len(updates_of(original)) > 20
    assert updates_of(league, AGAIN) == updates_of(original)
    assert items_of(league[AGAIN]) == items_of(original[ORIGINAL])
    assert league[AGAIN].departure is None


def items_of(ledger):
    return [(result.item, result.source) for result in ledger.audit.results()]


def test_the_servers_own_finishes_are_replayed_and_it_adds_none(leagues):
    lines = map(json.loads, b"".join(map(recording_of, leagues.values())).splitlines())
    assert {line["type"] for line in lines if line.get("automatic")} >= {"finish", "reopen"}
    original = League()
    original.send(ORIGINAL, *game(1)[:5])
    league = replayed(recording_of(original))
    for each in (original, league):
        each.wait(86_400)
    assert (original[ORIGINAL].match.status, league[AGAIN].match.status) == ("finished", "live")


def test_each_match_of_a_courts_day_gives_the_same_updates():
    day = League(keeps_sheets=True)
    for match_id, minutes in [("first", 0), ("second", 120), ("third", 240)]:
        enter(day, match_id, minutes)
    for items in (game(9)[:30], game(1), game(2)[:60], game(3)[:30]):
        play(day, items)
        day.wait(0 if items == game(9)[:30] else 7_200)
    played = {record.subject for record in day.records if record.match}
    assert len(played) == 4  # The warm-up is kept too.
    for match_id in played:
        assert updates_of(replayed(recording_of(day, match_id)), AGAIN) == updates_of(day, match_id)


@pytest.mark.parametrize(
    ("sport", "seed"), [(Sport.BASKETBALL, 2), (Sport.BASKETBALL, 3), (Sport.FOOTBALL, 1)]
)
def test_a_game_that_has_moved_is_recorded_with_the_match_that_has_it(sport, seed):
    league = eventful(sport, seed)
    if league[ORIGINAL].match.confirmed:
        league.do(ORIGINAL, inputs.Unconfirm())
    format = league[ORIGINAL].match.format
    league.do("right", inputs.Start(sport, ("Lynxes", "Bears"), scheduled=True, format=format))
    league.do(ORIGINAL, inputs.Move("right"))
    standing = [entry.id for entry in league["right"].history if entry.undoable]
    league.do("right", inputs.Undo(of=standing[-2], amend=True))

    again = replayed(recording_of(league, "right"))

    assert again.events(AGAIN) == league.events("right")
    assert (again[AGAIN].match.teams, again[AGAIN].match.status) == (("Lynxes", "Bears"), "finished")
    assert replayed(recording_of(league))[AGAIN].match.status == "scheduled"


def test_a_recording_has_each_time_and_source_and_no_note_name_court_or_competition(leagues):
    text = b"".join(map(recording_of, leagues.values())).decode()
    lines = list(map(json.loads, text.splitlines()))
    assert all("at" in line for line in lines)
    assert {line["source"] for line in lines if line.get("type") in ("item", "resend")} == {"main", "backup"}
    assert [word for word in (NOTE, PERSON, "admin", '"court"', '"competition"') if word in text] == []


def test_a_file_that_is_cut_anywhere_is_refused(file):
    for length in range(0, len(file) - 1, 7):
        with pytest.raises(BadRequest, match=r"cut short|not a scorewire recording"):
            read_recording(file[:length], "it")


def test_a_file_as_an_editor_saves_it_reads_the_same(file):
    saved = b"\xef\xbb\xbf" + file.replace(b"\n", b"\r\n").replace(b"\n", b"\n \n", 2) + b"\r\n"
    assert read_recording(saved, "it") == read_recording(file, "it")


@pytest.mark.parametrize(
    "foreign",
    [
        b"0x781002\n",
        b'{"scorewire": 3}\n',
        b"\xff\xfe{\0",
        b"\x1f\x8b\x08",
        b"[" * 100_000,
        b'{"match": "\xff"}',
    ],
)
def test_a_foreign_file_is_named(foreign):
    with pytest.raises(BadRequest, match=r"^game\.txt is not a scorewire recording"):
        read_recording(foreign, "game.txt")


def test_a_later_releases_file_asks_for_an_upgrade(file):
    with pytest.raises(BadRequest, match="later release"):
        read_recording(file.replace(b'"recording":1', b'"recording":2'), "it")
    with pytest.raises(BadRequest, match=r"Line \d+ of it .*later release.*'foul'"):
        read_recording(file.replace(b'"type":"confirm"', b'"type":"foul"'), "it")


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "delete"},
        {"type": "add", "team": 3},
        {"type": "add", "team": 1, "points": -1},
        {"type": "score", "score": [10**9, 0]},
        {"type": "item", "text": "0x781002", "source": "a b"},
        {"type": "start", "sport": "chess", "teams": ["A", "B"]},
        {"type": "start", "sport": "football", "teams": ["A\n1", "B"]},
        {"type": "rename", "colors": ["red;", "#000"]},
        {"type": "rename", "format": {"periods": 0, "seconds": 0}},
        {"type": "rename", "scheduled_at": "0001-01-01T00:00:00+23:00"},
        {"type": "split", "into": "next"},
    ],
)
def test_what_no_call_would_take_is_refused(fields):
    with pytest.raises(BadRequest):
        read_input(fields)


def test_a_line_cannot_bring_a_court_or_a_competition():
    line = {"type": "start", "sport": "football", "teams": ["A", "B"], "court": "c1", "competition": "cup"}
    assert read_input(line) == inputs.Start(Sport.FOOTBALL, ("A", "B"))
