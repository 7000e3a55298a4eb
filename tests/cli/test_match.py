"""`match …` and `play …`."""

import json
import os
import pty
from datetime import UTC, datetime

import pytest

from scorewire.client import Format
from scorewire.simulator import simulate


async def test_a_fixture_is_edited_played_amended_and_deleted(shell, scorewire_server):
    zone = "--timezone", "Europe/Oslo"
    shell.output("match", "schedule", "Sweden", "Norway", "--at", "6 Mar 2027 2pm", *zone, "--match", "m")
    shell.output("match", "edit", "m", "--away", "Denmark", "--format", "2x45", "--colors", "#00f", "#c00")
    fixture = await scorewire_server.match("m")
    assert (fixture.teams, fixture.format) == (("Sweden", "Denmark"), Format(2, 2700))
    assert fixture.scheduled_at == datetime(2027, 3, 6, 13, tzinfo=UTC)
    assert "still a fixture" in shell.refusal("update", "Sweden", "Denmark", "1", "0")[1]
    assert shell.output("start", "sweden", "denmark") == "Started Sweden 0 - Denmark 0 (match m)\n"
    assert "period 2, 45:00, clock stopped" in shell.output("match", "clock", "m", "stop", "--period", "2")
    await scorewire_server.finish("m", shootout=(4, 3))
    assert shell.refusal("update", "--match", "m", "2", "2")[0] == 1
    amended = shell.output("update", "--match", "m", "2", "2", "--amend")
    assert amended == "Sweden 2 - Denmark 2 (4-3 on penalties)\n"
    await scorewire_server.confirm("m")
    assert "confirmed" not in shell.output("match", "unconfirm", "m")
    assert ": live" in shell.output("match", "reopen", "m")
    assert shell.output("match", "delete", "m") == "Deleted match m.\n"
    assert await scorewire_server.board() == []


async def test_a_play_with_a_key_counts_once_and_can_be_changed(shell, scorewire_server):
    await scorewire_server.start("Otters", "1", sport="basketball", match_id="m")
    for _ in range(2):
        assert shell.output("play", "add", "m", "1", "3", "--idempotency-key", "k") == "Otters 0 - 1 3\n"
    assert shell.output("play", "change", "m", "1", "--team", "otters", "--points", "2") == "Otters 2 - 1 0\n"
    assert len(json.loads(shell.output("match", "show", "m", "--json"))["events"]) == 1


async def test_another_games_items_are_split_off(shell, scorewire_server):
    await scorewire_server.send("first", simulate(1).items + simulate(2).items)
    assert "(match second)" in shell.output(
        "match", "split", "first", "--into", "second", "--teams", "A", "B"
    )
    assert (await scorewire_server.match("second")).score == simulate(2).score


async def test_a_note_stays_text_on_its_row_of_the_history(shell, scorewire_server):
    await scorewire_server.start("Sweden", "Norway", match_id="m")
    await scorewire_server.add_play("m", 1, note="[red]one\ntwo\x1b[2J")
    assert shell.output("match", "history", "m").splitlines()[-1].endswith(r"[red]one\ntwo\x1b[2J")


@pytest.mark.parametrize(("answer", "code", "left"), [(b"\n", 1, 1), (b"y\n", 0, 0)])
async def test_a_person_is_asked_before_a_deletion(shell, scorewire_server, answer, code, left):
    await scorewire_server.start("Sweden", "Norway", match_id="m")
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "wb", buffering=0) as keyboard:
        process = shell.start("match", "delete", "m", stdin=theirs)
        os.close(theirs)
        keyboard.write(answer)
        exit_code, _, asked = shell.finish(process, None)
    assert "Sweden 0 - Norway 0" in asked
    assert (exit_code, len(await scorewire_server.board())) == (code, left)


async def test_a_wrong_use_names_its_mend_and_changes_nothing(shell, scorewire_server):
    match = await scorewire_server.start("Sweden", "Norway", match_id="m")
    for arguments, cause in [
        ("play add m Denmark", "not playing in Sweden - Norway"),
        ("play add m home --time soon", "as 67, 12:30 or 45+3"),
        ("match edit m", "Say what to change"),
        ("match edit m --format 4", "as 4x10"),
        ("finish Sweden Norway --shootout 43", "written as 4-3"),
        ("finish Sweden Norway --amend", "--amend needs --match"),
        ("finish Spain Brazil --match m", "Match m is Sweden - Norway"),
        ("start Real Madrid Sevilla", "Quote a name with a space"),
    ]:
        assert cause in shell.refusal(*arguments.split())[1]
    assert await scorewire_server.match("m") == match
