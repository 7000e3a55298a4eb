from datetime import timedelta
from unittest.mock import AsyncMock

import pytest

from scorewire.cli.finding import find_match
from scorewire.errors import NotFound
from tests.support.timing import PATIENCE


async def test_a_match_from_start_to_finish(shell, scorewire_server):
    await scorewire_server.send("hoops", "0x781002")
    started = shell.output("start", "Côte d'Ivoire", "[bold]Norway", "--match", "derby")
    assert started == "Started Côte d'Ivoire 0 - [bold]Norway 0 (match derby)\n"
    assert shell.output("update", " CÔTE D'IVOIRE", "[bold]norway", "1", "0").endswith("1 - [bold]Norway 0\n")
    assert shell.output("board") == "1. Côte d'Ivoire 1 - [bold]Norway 0\n"
    assert shell.output("board", "--sport", "Basketball") == "1. Team 1 2 - Team 2 0\n"
    assert shell.output("finish", "Côte d'Ivoire", "[bold]Norway").startswith("Finished")
    assert shell.output("board") == ""


async def test_an_unnamed_match_is_found_if_it_is_the_only_one(shell, scorewire_server):
    finish = ["finish", "Team 1", "Team 2", "--sport", "basketball"]
    for match_id in ("first", "second"):
        await scorewire_server.send(match_id, "0x781002")
    assert "2 live matches are still Team 1 - Team 2" in shell.refusal(*finish)[1]
    await scorewire_server.finish("first")
    assert shell.output(*finish) == "Finished Team 1 2 - Team 2 0\n"


@pytest.mark.parametrize(
    ("arguments", "exit_code", "cause"),
    [
        ("start Norway Denmark", 1, "Norway is already playing Sweden"),
        ("start Spain spain", 2, "cannot play itself"),
        ("update Sweden Norway -1 0", 2, "from 0 to 999, not '-1'"),
        ("update Sweden Norway 1.5 0", 2, "from 0 to 999, not '1.5'"),
        ("update Norway Sweden 1 0", 1, "the match is Sweden - Norway"),
        ("finish Sweden Norway --sport basketball", 1, "No basketball match Sweden - Norway is live"),
    ],
)
async def test_a_refused_command_says_why_and_changes_nothing(
    shell, scorewire_server, arguments, exit_code, cause
):
    match = await scorewire_server.start("Sweden", "Norway")
    code, message = shell.refusal(*arguments.split())
    assert code == exit_code
    assert cause in message
    assert await scorewire_server.board() == [match]


@pytest.mark.scorewire_server(token="a-token-for-this-test")
def test_the_token_comes_from_the_option_or_the_environment(shell):
    assert shell.refusal("start", "Sweden", "Norway")[0] == 4
    assert shell.output("start", "Sweden", "Norway", "--token", "a-token-for-this-test")
    shell.environment["SCOREWIRE_TOKEN"] = "a-token-for-this-test\n"
    assert shell.output("finish", "Sweden", "Norway")


async def test_a_server_that_is_down_is_exit_code_3(shell, scorewire_server):
    async with scorewire_server.outage():
        code, message = shell.refusal("board")
    assert code == 3
    assert scorewire_server.url in message


async def test_a_basketball_match_is_found_without_naming_its_sport(shell, scorewire_server):
    await scorewire_server.start("Otters", "Herons", sport="basketball", match_id="hoops")
    shell.in_terminal("board").wait_for("--sport basketball shows 1 live game")
    assert shell.output("update", "Otters", "Herons", "2", "0") == "Otters 2 - Herons 0\n"
    assert shell.output("board", "--match", "hoops") == "Otters 2 - Herons 0\n"
    await scorewire_server.start("Otters", "Herons")
    assert shell.output("finish", "Otters", "Herons") == "Finished Otters 0 - Herons 0\n"
    assert shell.output("finish", "Otters", "Herons") == "Finished Otters 2 - Herons 0\n"


@pytest.mark.scorewire_server(finish_after=0.1)
async def test_teams_find_a_game_that_the_server_finished_but_not_yesterdays(scorewire_server, monkeypatch):
    teams = "Otters", "Herons"
    async with scorewire_server.subscribe("m") as match:
        await scorewire_server.start(*teams, sport="basketball", match_id="m")
        await scorewire_server.send("m", "0x781002")
        await match.wait_for(lambda m: m.match and m.match.auto_finished, PATIENCE)
    assert await find_match(scorewire_server, teams, None, None) == "m"
    tomorrow = await scorewire_server.time() + timedelta(days=1)
    monkeypatch.setattr(scorewire_server, "time", AsyncMock(return_value=tomorrow))
    with pytest.raises(NotFound, match="start it first"):
        await find_match(scorewire_server, teams, None, None)
