from datetime import UTC, datetime

import pytest

from scorewire.client import Client, Format

HEADINGS = "date,time,court,home,away"
SEMI, OTHER, FINAL = (
    "2027-03-06,10:00,c1,Otters,Herons",
    "2027-03-06,10:00,Court 2,Lynxes,Bears",
    "2027-03-06,16:00,C1,Winner A,Winner B",
)


@pytest.fixture
def enter(shell):
    def run(*lines, options=()):
        arguments = "fixtures", "-", "--timezone", "Europe/Oslo", *options
        return shell.finish(shell.start(*arguments), "\n".join(lines).encode())

    return run


async def fixtures(client):
    listed = [match async for match in client.matches(status="scheduled")]
    return {m.id: (*m.teams, m.scheduled_at and m.scheduled_at.astimezone(UTC).hour, m.court) for m in listed}


async def test_a_list_is_entered_and_an_edit_updates_it_and_doubles_nothing(enter, scorewire_server):
    client = scorewire_server
    code, output, remarks = enter(HEADINGS, SEMI, OTHER, FINAL, options=["--format", "4x10"])
    assert (code, output.splitlines()[-1], remarks) == (0, "3 rows: 3 entered.", "")
    first = await client.match("otters-herons")
    assert (first.sport, first.format) == ("basketball", Format(4, 600))
    assert first.scheduled_at == datetime(2027, 3, 6, 9, tzinfo=UTC)

    position = (await client.updates(after="now")).position
    assert enter(HEADINGS, FINAL, OTHER, SEMI) == (0, "3 rows: 3 unchanged.\n", "")
    assert (await client.updates(after=position)).updates == []

    played = await client.finish("otters-herons", ending="forfeit")
    final, moved = "2027-03-06,16:00,c1,Otters,Herons", "2027-03-06,11:00,c3,Lynxes,Bears"
    _, output, _ = enter(HEADINGS, final, ",,,Owls,Foxes", moved, SEMI)
    assert output.splitlines()[-1] == "4 rows: 1 entered, 1 played or playing, 2 updated."
    assert await fixtures(client) == {
        "winner-a-winner-b": ("Otters", "Herons", 15, "c1"),
        "owls-foxes": ("Owls", "Foxes", None, None),
        "lynxes-bears": ("Lynxes", "Bears", 10, "c3"),
    }
    assert await client.match("otters-herons") == played
    assert (await client.match("lynxes-bears")).format == Format(4, 600)


async def test_with_ids_anything_may_change_and_a_missing_column_or_row_changes_nothing(
    enter, scorewire_server
):
    enter(f"id,{HEADINGS}", f"g1,{SEMI}", f"g2,{OTHER}")
    assert (
        enter("home;away;id", "Owls;Foxes;g1")[2]
        == "Fixtures that are not in this file stay as they are: g2.\n"
    )
    assert await fixtures(scorewire_server) == {
        "g1": ("Owls", "Foxes", 9, "c1"),
        "g2": ("Lynxes", "Bears", 9, "court-2"),
    }


async def test_every_bad_row_is_named_and_then_nothing_is_entered(enter, scorewire_server):
    client = scorewire_server
    await client.schedule("A", "B", match_id="deleted")
    await client.delete("deleted")
    await client.schedule("C", "D", match_id="football")
    await client.start("E", "F", match_id="playing", sport="basketball")
    before = await fixtures(client)
    rows = [
        "good,G,H,2027-03-06",
        "deleted,A,B,",
        "football,C,D,",
        "playing,I,J,2027-03-06",
        ",K,L,06/03/2027",
    ]
    code, output, errors = enter("Cup", "id,home,away,date", *rows, options=["--sport", "basketball"])
    assert (code, output) == (2, "")
    causes = ["line 4: Match deleted", "line 5: It is match football", "line 6: The id", "line 7: The date"]
    assert all(cause in line for cause, line in zip([*causes, "4 rows"], errors.splitlines(), strict=True))
    assert await fixtures(client) == before


async def test_a_deleted_fixture_comes_back_under_another_id(enter, scorewire_server):
    enter(HEADINGS, SEMI)
    await scorewire_server.delete("otters-herons")
    enter(HEADINGS, SEMI)
    assert list(await fixtures(scorewire_server)) == ["otters-herons-2"]


async def test_a_row_that_may_be_another_game_is_refused_with_the_choice(enter, scorewire_server):
    enter(HEADINGS, SEMI)
    next_week = SEMI.replace("03-06", "03-13")
    code, _, errors = enter(HEADINGS, next_week)
    assert (code, "otters-herons" in errors, "--if-unsure" in errors) == (2, True, True)
    enter(HEADINGS, next_week, options=["--if-unsure", "add"])
    assert set(await fixtures(scorewire_server)) == {"otters-herons", "otters-herons-2"}


async def test_times_are_this_machines_and_a_date_is_printed_as_it_is_written(shell, scorewire_server):
    shell.environment["TZ"] = "America/Los_Angeles"
    file = b"date,time,home,away\n2027-03-06,10:00,A,B\n2027-03-06,TBD,C,D\n2027-03-06,10:00,A,E"
    code, _, errors = shell.finish(shell.start("fixtures", "-"), file)
    assert (code, "--sport" in errors) == (2, True)
    _, output, remarks = shell.finish(shell.start("fixtures", "-", "--sport", "football"), file)
    assert "C - D, Sat 2027-03-06\n" in output
    assert remarks.startswith("Warning: Line 4 clashes with line 2")
    assert (await fixtures(scorewire_server))["a-b"] == ("A", "B", 18, None)


def test_a_file_past_the_limit_is_not_sent(shell):
    code, _, errors = shell.finish(shell.start("fixtures", "-"), b"," * 5_000_000)
    assert (code, "4,194,304 bytes" in errors) == (2, True)


def test_one_format_for_two_sports_is_pointed_out(enter):
    rows = "home,away,sport", "Otters,Herons,basketball", "Spain,Brazil,football"
    assert "both sports" in enter(*rows, options=["--format", "4x10"])[2]


async def test_a_dry_run_enters_nothing(enter, scorewire_server):
    assert "1 entered. This was a dry run." in enter(HEADINGS, SEMI, options=["--dry-run"])[1]
    assert await fixtures(scorewire_server) == {}


async def test_two_people_who_enter_one_list_at_once_double_nothing(shell, scorewire_server):
    (shell.folder / "list.csv").write_text(
        "home,away,sport\n" + "".join(f"H{n},A{n},football\n" for n in range(40))
    )
    runs = [shell.start("fixtures", "list.csv") for _ in range(2)]
    assert [shell.finish(run)[0] for run in runs] == [0, 0]
    assert len(await fixtures(scorewire_server)) == 40


@pytest.mark.scorewire_server(token="a-token-for-this-test")
async def test_a_token_without_the_right_enters_nothing(shell, enter, scorewire_server):
    shell.environment["SCOREWIRE_TOKEN"] = (await scorewire_server.add_token("table", "scorer")).token
    assert enter(HEADINGS, SEMI)[:2] == (4, "")
    async with Client(scorewire_server.url) as viewer:
        assert await fixtures(viewer) == {}
