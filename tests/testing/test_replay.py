"""Recording and replaying on a real server."""

import shutil
import time
from datetime import timedelta
from pathlib import Path

import httpx
import pytest

from scorewire.client import BadRequest, Client, Forbidden, IdTaken, NotFound, Unavailable
from scorewire.match import inputs
from scorewire.model import Sport
from tests.support.league import League
from tests.support.needs import ROOT
from tests.support.recorded import ORIGINAL, comparable, eventful, recording_of, updates_of
from tests.support.samples import SAMPLE_2

KEPT = Path(__file__).with_name("recordings")


async def updates(server, match_id):
    found, position = [], None
    while (page := await server.updates(after=position)).updates:
        found += [comparable(update) for update in page.updates if update.match.id == match_id]
        position = page.position
    return found


def two_goals(seconds_between=0, scheduled_before=0):
    league = League()
    league.do(ORIGINAL, inputs.Start(Sport.FOOTBALL, ("Sweden", "Norway"), scheduled=True))
    league.now += timedelta(seconds=scheduled_before)
    league.do(ORIGINAL, inputs.AddPlay(1))
    league.now += timedelta(seconds=seconds_between)
    league.do(ORIGINAL, inputs.AddPlay(2))
    return recording_of(league)


@pytest.mark.parametrize(("sport", "seed"), [("basketball", 0), ("football", 1)])
async def test_a_replay_and_a_replay_of_that_give_the_same_updates(scorewire_server, sport, seed):
    league = eventful(Sport(sport), seed)
    async with Client(scorewire_server.url) as client:
        await client.replay("first", recording_of(league))
        await client.replay("second", await client.recording("first"))
        assert await updates(client, "first") == await updates(client, "second") == updates_of(league)
        assert [match.id async for match in client.matches()] == ["second", "first"]
        assert await client.courts() == []


async def test_a_replay_adds_nothing_to_the_supplier_report(scorewire_server):
    server = scorewire_server
    await server.send("final", SAMPLE_2, source="acme")
    await server.replay("live", await server.recording("final"))
    await server.replay("finished-by-hand", await server.recording("final"))
    await server.finish("finished-by-hand")
    await server.replay("fed-after-the-finish", await server.recording("finished-by-hand"))
    await server.send("fed-after-the-finish", "0x1310c8a1 0x7781002", source="acme")
    await server.finish("final")
    await server.replay("finished", await server.recording("final"))
    [acme] = (await server.report()).sources
    assert (acme.matches, acme.items) == (1, 30)


async def test_it_goes_one_update_at_a_time_and_on_after_an_outage(scorewire_server):
    results = await scorewire_server.send("final", SAMPLE_2)
    replay = scorewire_server.load_replay("again", await scorewire_server.recording("final"))
    assert (await replay.step()).seq == (await scorewire_server.match("again")).seq == 1
    async with scorewire_server.outage():
        with pytest.raises(Unavailable):
            await replay.step()
    assert [match.seq async for match in replay] == list(range(2, results[-1].seq + 1))
    assert (await replay.step(), replay.left) == (None, 0)
    assert await updates(scorewire_server, "again") == await updates(scorewire_server, "final")


def test_it_steps_without_await(scorewire_server):
    replay = scorewire_server.blocking.load_replay("again", two_goals())
    assert [replay.step().score, replay.step().score, replay.play().score] == [(0, 0), (1, 0), (1, 1)]


async def test_an_input_whose_answer_was_lost_counts_once(scorewire_server):
    replay = scorewire_server.load_replay("again", two_goals())
    await replay.play()
    replay._sent -= 1
    assert (await replay.play()).score == (1, 1)


async def test_it_keeps_its_pace_but_does_not_wait_a_week_for_a_fixture(scorewire_server):
    started = time.monotonic()
    await scorewire_server.replay("again", two_goals(30, scheduled_before=7 * 86_400), speed=100)
    assert time.monotonic() - started > 0.39


async def test_its_teams_can_be_renamed(scorewire_server):
    assert (await scorewire_server.replay("third", two_goals(), teams=("A", "B"))).teams == ("A", "B")
    await scorewire_server.send("fed", SAMPLE_2)
    fed = await scorewire_server.replay("fourth", await scorewire_server.recording("fed"), teams=("C", "D"))
    assert (fed.teams, fed.score) == (("C", "D"), (25, 29))


async def test_replays_and_real_matches_of_the_same_teams_are_live_side_by_side(scorewire_server):
    server = scorewire_server
    assert (await server.replay("before", two_goals())).replay
    await server.restart()
    assert not (await server.start("Sweden", "Norway", match_id="real")).replay
    await server.replay("during", two_goals())
    await server.finish("real")
    await server.reopen("real")
    assert {match.id for match in await server.board()} == {"before", "real", "during"}


async def test_a_court_starts_its_fixture_while_the_teams_last_game_is_replayed(scorewire_server):
    server = scorewire_server
    await server.start("Otters", "Herons", sport="basketball", match_id="last")
    await server.send("last", SAMPLE_2)
    recording = await server.recording("last")
    await server.finish("last")
    await server.replay("again", recording)
    await server.schedule("Otters", "Foxes", sport="basketball", match_id="today", court="c1")
    assert (await server.send_to_court("c1", "0x781002"))[0].match == "today"
    assert [alert for alert in await server.alerts() if alert.at_stake] == []


async def test_a_replay_is_in_no_result_or_calendar_and_no_fixture_list_pairs_with_it(scorewire_server):
    server = scorewire_server
    await server.replay("played-again", two_goals())
    await server.finish("played-again")
    assert "played-again" not in await server.results_csv() + await server.calendar(team="Sweden")
    await server.load_replay("waiting", two_goals()).step()
    await server.enter_fixtures(b"Home,Away,Court\nSweden,Norway,c1\n", sport="football")
    assert {(m.replay, m.court) async for m in server.matches(status="scheduled")} == {
        (True, None),
        (False, "c1"),
    }


async def test_the_server_takes_no_line_of_a_recording_for_a_real_match(scorewire_server):
    match = await scorewire_server.start("Peru", "Chile", match_id="real")
    line = {"input": {"type": "add", "team": 1}}
    answer = httpx.post(f"{scorewire_server.url}/api/matches/real/replay", json=line, trust_env=False)
    assert answer.json()["error"]["code"] == "id_taken"
    assert await scorewire_server.match("real") == match


async def test_nothing_is_sent_to_a_match_that_exists_or_from_a_cut_file(scorewire_server, tmp_path):
    match = await scorewire_server.start("Peru", "Chile", match_id="real")
    with pytest.raises(IdTaken, match="a replay makes a new match"):
        await scorewire_server.replay("real", two_goals())
    (tmp_path / "cut.jsonl").write_bytes(two_goals()[:-5])
    for name, cause in [("cut.jsonl", "cut short"), ("missing.jsonl", "Cannot read")]:
        with pytest.raises(BadRequest, match=cause):
            await scorewire_server.replay("again", tmp_path / name)
    assert [each async for each in scorewire_server.matches()] == [match]
    with pytest.raises(NotFound):
        await scorewire_server.recording("again")


@pytest.mark.scorewire_server(token="a-token-for-this-test")
async def test_an_operator_cannot_lift_a_confirmation_by_a_replay(scorewire_server):
    token = await scorewire_server.add_token("desk", "operator")
    async with Client(scorewire_server.url, token=token.token) as operator:
        with pytest.raises(Forbidden):
            await operator.replay("again", recording_of(eventful(Sport.FOOTBALL, 1)))
    assert (await scorewire_server.match("again")).confirmed


async def test_the_recordings_of_version_1_are_still_read(scorewire_server):
    """These files never change. Another release's repair may score the basketball game otherwise."""
    match = await scorewire_server.replay("football", KEPT / "football.jsonl")
    assert (match.score, match.seq, match.confirmed) == ((11, 14), 59, True)
    assert scorewire_server.load_replay("basketball", KEPT / "basketball.jsonl").left == 141


@pytest.mark.parametrize("version", [1, 2])
async def test_the_matches_of_an_older_store_are_recorded_and_replayed(
    serve, scorewire_server, tmp_path, version
):
    store = shutil.copy(ROOT / f"tests/durability/version_{version}/store.db", tmp_path)
    async with Client(serve(store=store).url) as old:
        matches = [match async for match in old.matches()]
        assert matches
        for match in matches:
            again = await scorewire_server.replay(match.id, await old.recording(match.id))
            assert (again.teams, again.score, again.confirmed) == (match.teams, match.score, match.confirmed)
