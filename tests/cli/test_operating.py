"""`token …`, `alert …`, `report` and `results`."""

import csv
import json
from collections import Counter

import pytest

from bench.sources import with_false_basket
from scorewire.client import Client
from scorewire.feed.item import decode, encode
from scorewire.simulator import simulate
from tests.support.calls import steady_items
from tests.support.samples import SAMPLE_2
from tests.support.timing import PATIENCE


@pytest.mark.scorewire_server(token="a-token-for-this-test")
async def test_a_token_is_printed_alone_and_only_once(shell, scorewire_server):
    shell.environment["SCOREWIRE_TOKEN"] = "a-token-for-this-test"
    secret = shell.output("token", "add", "table", "--role", "Scorer", "--court", "c1", "--expires", "2d")
    async with Client(scorewire_server.url, token=secret) as volunteer:
        assert (await volunteer.session()).name == "table"
        listing = shell.output("token", "list")
        assert listing.splitlines()[1].split()[:4] == ["table", "scorer", "court", "c1"]
        assert secret.strip() not in listing
        assert shell.refusal("token", "list", "--token", secret)[0] == 4
        assert shell.output("token", "revoke", "table") == "Revoked table.\n"
        assert not (await volunteer.session()).signed_in


@pytest.mark.scorewire_server(silent_after=0.1)
async def test_an_alert_is_listed_and_acknowledged(shell, scorewire_server):
    async with scorewire_server.subscribe_alerts() as alerts:
        await scorewire_server.send("m", "0x781002", source="main")
        alert = await alerts.next(PATIENCE)
    assert shell.output("alert", "ack", alert.id, "--note", "Rang\x07").endswith("(Rang\\x07)\n")
    row = shell.output("alert", "list").splitlines()[1]
    assert row.startswith(alert.id)
    assert "open, seen by local (Rang\\x07)" in row
    await scorewire_server.finish("m")
    assert json.loads(shell.output("alert", "list", "--json")) == {"alerts": []}
    assert "cleared" in shell.output("alert", "list", "--all")


async def test_the_report_counts_each_sources_faults_for_its_period(shell, scorewire_server):
    await scorewire_server.send("m", [*SAMPLE_2, "\x1b[2J"], source="-A1")
    await scorewire_server.send("n", "0x781002")
    faults = Counter(result.reason for result in await scorewire_server.items("m") if result.reason)
    del faults["duplicate"]
    rows = {row["source"]: row for row in csv.DictReader(shell.output("report", "--csv").splitlines())}
    assert {source: row["items"] for source, row in rows.items()} == {"'-A1": "31", "": "1"}
    assert {kind: int(rows["'-A1"][kind]) for kind in faults} == faults
    text = shell.output("report", "--since", "7d")
    assert "-A1: 1 match, 31 items" in text
    assert "Team 1 - Team 2 (match m)" in text
    assert "\x1b" not in text
    assert json.loads(shell.output("report", "--until", "2020-01-01", "--json"))["sources"] == []
    assert "such as 7d" in shell.refusal("report", "--since", "lately")[1]


async def test_the_report_tells_a_resent_game_from_a_faulty_one(shell, scorewire_server):
    await scorewire_server.send("m", steady_items(10) * 20, source="main")
    (row,) = csv.DictReader(shell.output("report", "--csv").splitlines())
    assert [row[name] for name in ("repeats", "faults", "duplicate", "missed", "lag_p95")] == [
        "190",
        *"000",
        "",
    ]
    assert f"200 items ({row['repeats']} harmless repeats), 0 silences" in shell.output("report")


async def test_a_source_is_preferred_and_the_match_is_shown_as_it_was_before(shell, scorewire_server):
    true = [decode(item) for item in simulate(1).items[:40]]
    await scorewire_server.send("m", list(map(encode, with_false_basket(true, 20, 1))), source="main")
    await scorewire_server.send("m", list(map(encode, true)), source="backup")
    (home, away), before = true[-1].score, await scorewire_server.time()
    listed = [line.split()[:3] for line in shell.output("source", "list", "m").splitlines()[1:]]
    assert listed == [["main", f"{home + 2}-{away}", "normal"], ["backup", f"{home}-{away}", "normal"]]
    assert f"Team 1 {home} - Team 2 {away}" in shell.output("source", "prefer", "m", "backup")
    assert "Its sources are main, backup" in shell.refusal("source", "mute", "m", "spare")[1]
    assert f"Team 1 {home + 2} - Team 2 {away}" in shell.output(
        "match", "show", "m", "--at", before.isoformat()
    )
    assert "had not begun" in shell.refusal("match", "show", "m", "--at", "2020-01-01 21:14:05")[1]


async def test_results_are_the_servers_csv_as_a_spreadsheet_reads_it(shell, scorewire_server):
    match = await scorewire_server.start("=1+1", "Côte d'Ivoire")
    await scorewire_server.finish(match.id)
    assert shell.output("results", "--since", "1h") == "\ufeff" + await scorewire_server.results_csv()
