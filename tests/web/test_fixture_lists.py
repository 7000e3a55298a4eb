"""Entering a list through the server: results, all or nothing, limits, and real leagues' files."""

import asyncio
import csv
import io
import zipfile
from collections import Counter
from datetime import UTC, datetime

import httpx
import pytest

from scorewire import limits
from scorewire.client import BadRequest, Client, Stale, TooLarge
from tests.support.lists import workbook
from tests.support.needs import data_file
from tests.support.stores import redis, run, store  # noqa: F401
from tests.support.timing import PATIENCE

PLAYED = b"""date,time,home,away,score
2020-03-06,14:00,Otters,Herons,1-1 (4-3 pens)
2020-03-07,,Otters,Bears,Cancelled
2020-03-08,14:00,Otters,Owls,
"""
FOOTBALL = {"sport": "football", "timezone": "UTC"}


@pytest.fixture
async def client(serve):
    async with Client(serve().url, timeout=PATIENCE) as client:
        yield client


async def everything(client):
    return [match for status in (None, "scheduled") async for match in client.matches(status=status)]


async def test_a_result_is_a_finished_match_of_its_own_day_that_was_never_live(store, serve):  # noqa: F811
    async with Client(serve(store=store).url, timeout=PATIENCE) as client:
        await client.start("Otters", "Foxes", match_id="now")
        position = (await client.updates(after="now")).position
        await client.enter_fixtures(PLAYED, **FOOTBALL)
        entered = await client.enter_fixtures(PLAYED.replace(b"Owls,", b"Owls,0-2"), **FOOTBALL)
        assert [row.action for row in entered.rows] == ["played", "played", "updated"]
        first, cancelled, last = [await client.match(row.match.id) for row in entered.rows]
        assert (first.status, first.score, first.shootout) == ("finished", (1, 1), (4, 3))
        assert first.finished_at == datetime(2020, 3, 6, 14, tzinfo=UTC)
        assert (cancelled.ending, last.status, last.score) == ("cancelled", "finished", (0, 2))
        updates = (await client.updates(after=position)).updates
        assert {update.match.status for update in updates} == {"scheduled", "finished"}
        assert len({match.start_order for match in await everything(client)}) == 4
        assert (await client.set_score(first.id, (2, 1), amend=True)).score == (2, 1)


async def test_a_row_that_a_matchs_own_rules_refuse_keeps_every_row_out(client):
    file = b"home,away,score\nA,B,50-40\nC,D,50-50 (4-3 pens)\n"
    with pytest.raises(BadRequest, match=r"cup.csv, line 3: .* no shoot-out.* Nothing was entered"):
        await client.enter_fixtures(file, name="cup.csv", sport="basketball")
    assert await everything(client) == []


async def test_what_was_checked_is_entered_only_if_it_would_still_do_the_same(client):
    checked = await client.enter_fixtures(PLAYED, dry_run=True, **FOOTBALL)
    assert await everything(client) == []
    await client.schedule("Otters", "Owls")
    with pytest.raises(Stale):
        await client.enter_fixtures(PLAYED, if_plan=checked.plan, **FOOTBALL)
    checked = await client.enter_fixtures(PLAYED, dry_run=True, **FOOTBALL)
    entered = await client.enter_fixtures(PLAYED, if_plan=checked.plan, **FOOTBALL)
    assert [(row.action, row.match.id) for row in entered.rows] == [
        (r.action, r.match.id) for r in checked.rows
    ]


async def test_a_list_that_comes_again_undoes_no_edit_unless_its_row_has_changed_too(client):
    async def enter(*rows):
        file = "\n".join(["date,time,court,home,away,status", *(f"2027-03-06,{row}" for row in rows)])
        entered = await client.enter_fixtures(file.encode(), **FOOTBALL)
        matches = [row.match for row in entered.rows]
        return [(m.scheduled_at.hour, m.court, m.teams[0], m.postponed) for m in matches], entered.notes

    rows = "10:00,c1,Otters,Herons,", "12:00,c1,Owsl,Foxes,", "14:00,c1,Ants,Bees,Postponed"
    await enter(*rows)
    for hour in 11, 13:
        await client.edit("otters-herons", scheduled_at=datetime(2027, 3, 6, hour, tzinfo=UTC), court="c2")
    await client.edit("owsl-foxes", teams=("Owls", "Foxes"), postponed=True)
    await client.edit("ants-bees", postponed=False)
    edited = [(13, "c2", "Otters", False), (12, "c1", "Owls", True), (14, "c1", "Ants", False)]
    fixtures, (note,) = await enter(*rows)
    assert fixtures == edited and "otters-herons, owsl-foxes, ants-bees" in note
    for hour in 9, 10:
        fixtures, _ = await enter(f"{hour}:00,c1,Otters,Herons,", *rows[1:])
        assert fixtures == [(hour, "c2", "Otters", False), *edited[1:]]


async def test_a_result_goes_to_its_teams_where_a_person_has_swapped_them(client):
    await client.enter_fixtures(b"home,away,score\nOtters,Herons,", **FOOTBALL)
    await client.edit("otters-herons", teams=("Herons", "Otters"))
    (row,) = (await client.enter_fixtures(b"home,away,score\nOtters,Herons,2-1", **FOOTBALL)).rows
    assert (row.match.teams, row.match.score) == (("Herons", "Otters"), (1, 2))


async def test_one_list_sent_to_two_nodes_at_once_is_entered_once(redis, serve):  # noqa: F811
    file = ("home,away\n" + "".join(f"H{n},A{n}\n" for n in range(300))).encode()
    one, other = (Client(serve(store=redis.url).url, timeout=PATIENCE) for _ in range(2))
    async with one, other:
        answers = await asyncio.gather(*(client.enter_fixtures(file, **FOOTBALL) for client in (one, other)))
        assert sorted(answer.rows[0].action for answer in answers) == ["entered", "unchanged"]
        assert len(await everything(one)) == 300


async def test_a_file_past_a_limit_is_refused_and_the_server_goes_on(client):
    rows = [["home", "away"], ["A", "B"]]
    padded = io.BytesIO(workbook(List=rows))
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * limits.WORKBOOK_BYTES)
    with pytest.raises(TooLarge, match="unpacks to"):
        await client.enter_fixtures(padded.getvalue(), **FOOTBALL)
    stray = workbook(lambda book: book.worksheets()[0].write("CL1000000", "x"), List=rows)
    with pytest.raises(TooLarge, match="a cell far from the others"):
        await client.enter_fixtures(stray, **FOOTBALL)
    too_long = httpx.post(f"{client.url}/api/fixtures", content=b"," * (limits.LIST_BYTES + 1), verify=False)
    assert too_long.status_code == 413
    assert len((await client.enter_fixtures(workbook(List=rows), **FOOTBALL)).rows) == 1


@pytest.mark.parametrize(
    ("name", "sport", "counts", "courts"),
    [
        ("footballcsv", "football", {"finished": 380}, 0),
        ("fussball-de", "football", {"finished": 1, "scheduled": 10}, 0),
        ("nba-blank", "basketball", {"scheduled": 1214}, 0),
        ("playhq", "basketball", {"finished": 16, "scheduled": 283}, 12),
        ("world-cup-2018-fixtures", "football", {"scheduled": 64}, 0),
        ("world-cup-2022-results", "football", {"finished": 64}, 0),
    ],
)
async def test_a_real_export_is_entered_and_as_a_workbook_changes_nothing(
    client, name, sport, counts, courts
):
    data = data_file(f"fixtures/{name}.csv").read_bytes()
    options = {"sport": sport, "competition": "league", "timezone": "Australia/Melbourne"}
    entered = await client.enter_fixtures(data, **options)
    assert Counter(match.status for match in await everything(client)) == counts
    assert len({row.match.court for row in entered.rows} - {None}) == courts
    cells = [
        [int(c) if c.isdecimal() else c for c in row]
        for row in csv.reader(io.StringIO(data.decode("utf-8-sig")))
    ]
    again = await client.enter_fixtures(workbook(List=cells), **options)
    assert {row.action for row in again.rows} <= {"unchanged", "played"}
    assert again.warnings == [warning.replace("ine ", "ow ") for warning in entered.warnings] == []
