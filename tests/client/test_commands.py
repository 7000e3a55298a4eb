"""The calls that change a match, and those that look after a server."""

from datetime import UTC, datetime, timedelta, timezone

import pytest

from scorewire import client as api
from scorewire.client import Client, Format
from scorewire.simulator import simulate

SATURDAY = datetime(2027, 3, 6, 15, tzinfo=timezone(timedelta(hours=1)))


async def test_a_match_from_fixture_to_deletion(scorewire_server):
    client = scorewire_server
    details = {"court": "p1", "format": Format(2, 2700), "short_names": ("SWE", "NOR")}
    fixture = await client.schedule("Sweden", "Norway", scheduled_at=SATURDAY, match_id="m", **details)
    assert (fixture.status, fixture.scheduled_at, fixture.format) == ("scheduled", SATURDAY, Format(2, 2700))
    assert await client.courts() == [await client.court("p1")] == [api.Court("p1", None, fixture)]
    edited = await client.edit("m", teams=(None, "Denmark"), court=None)
    assert (edited.teams, edited.court, edited.short_names) == (("Sweden", "Denmark"), None, ("SWE", "NOR"))
    assert (await client.start_fixture("m")).status == "live"
    assert (await client.set_clock("m", running=False, period=2)).clock == api.Clock(2, 2700)
    finished = await client.finish("m", score=(1, 1), shootout=(4, 3))
    assert (finished.score, finished.shootout) == ((1, 1), (4, 3))
    assert (await client.finish("m", shootout=(5, 3), amend=True)).shootout == (5, 3)
    assert "Denmark" in await client.results_csv(since=await client.time() - timedelta(hours=1))
    assert "Denmark" not in await client.results_csv(until=datetime(2000, 1, 1, tzinfo=UTC))
    assert (await client.confirm("m")).confirmed
    with pytest.raises(api.Confirmed):
        await client.reopen("m")
    lifted = await client.unconfirm("m", note="An appeal & more")
    assert (await client.history("m"))[-1].note == "An appeal & more"
    with pytest.raises(api.Stale):
        await client.delete("m", if_seq=lifted.seq - 1)
    assert (await client.delete("m", if_seq=lifted.seq)).reason == "removed"
    with pytest.raises(api.NotFound):
        await client.match("m")


async def test_a_play_is_added_changed_struck_and_brought_back(scorewire_server):
    client = scorewire_server
    await client.start("Sweden", "Norway", match_id="m")
    assert (await client.add_play("m", 1, elapsed=2700, added=180)).score == (1, 0)
    [goal] = await client.events("m")
    assert (goal.elapsed, goal.added) == (2700, 180)
    assert (await client.change_play("m", goal.id, team=2)).score == (0, 1)
    await client.finish("m")
    with pytest.raises(api.Finished):
        await client.strike_play("m", goal.id)
    assert (await client.strike_play("m", goal.id, amend=True, note="Offside")).score == (0, 0)
    undone = await client.undo("m", amend=True)
    assert (undone.score, undone.status) == ((0, 1), "finished")
    assert [entry.note for entry in await client.history("m")].count("Offside") == 1


async def test_a_call_with_a_key_counts_once(scorewire_server):
    client = scorewire_server
    started = await client.start("Sweden", "Norway", idempotency_key="start")
    assert await client.start("Sweden", "Norway", idempotency_key="start") == started
    for _ in range(2):
        assert (await client.add_play(started.id, 1, idempotency_key="tap")).score == (1, 0)
    with pytest.raises(api.KeyReused):
        await client.add_play(started.id, 2, idempotency_key="tap")
    with pytest.raises(api.BadRequest, match="ASCII"):
        await client.add_play(started.id, 2, idempotency_key="a\r\nb")


async def test_a_misspelt_option_is_not_passed_over(scorewire_server):
    with pytest.raises(TypeError, match="ifseq"):
        await scorewire_server.finish("m", ifseq=1)


async def test_another_game_raises_an_alert_and_is_split_off(scorewire_server):
    client, second = scorewire_server, simulate(2)
    await client.send("first", simulate(1).items, source="main")
    await client.send("first", second.items, source="main")
    [alert] = [alert for alert in await client.alerts() if alert.kind == "other_match"]
    assert (await client.acknowledge(alert.id, note="Seen")).ack.note == "Seen"
    made = await client.split("first", new_id="second", teams=("Lynxes", "Bears"))
    assert (made.id, made.teams, made.score) == ("second", ("Lynxes", "Bears"), second.score)
    report = await client.report(since=SATURDAY.replace(year=2000))
    assert [source.source for source in report.sources] == ["main"]


@pytest.mark.scorewire_server(token="a-token-for-this-test")
async def test_a_named_token_works_until_it_is_revoked(scorewire_server):
    made = await scorewire_server.add_token("device", "feed", court="c1")
    assert [(token.name, token.token) for token in await scorewire_server.tokens()] == [("device", None)]
    async with Client(scorewire_server.url, token=made.token) as device:
        assert ((session := await device.session()).role, session.court) == ("feed", "c1")
        assert (await device.send_to_court("c1", "0x781002"))[0].source == "device"
        with pytest.raises(api.Forbidden):
            await device.send_to_court("c2", "0x781002")
        await scorewire_server.revoke_token("device")
        with pytest.raises(api.Unauthorized):
            await device.send_to_court("c1", "0x781002")


async def test_a_qr_code_is_a_square_of_modules(scorewire_server):
    rows = await scorewire_server.qr_code("scorewire")
    assert {len(row) for row in rows} == {len(rows)}
    assert rows[0].startswith("11111110")


@pytest.mark.parametrize(
    "call",
    [
        lambda client: client.court("../board"),
        lambda client: client.revoke_token("../matches/m"),
        lambda client: client.acknowledge(".."),
    ],
)
async def test_a_name_cannot_lead_to_another_call(scorewire_server, call):
    with pytest.raises(api.BadRequest, match="is not"):
        await call(scorewire_server)
