import json

import pytest

from scorewire.simulator import simulate


def test_decode_puts_each_item_in_words(shell):
    assert shell.output("decode", "0x29f981a2,", "1310C8A1").splitlines() == [
        "0x29f981a2: at 22:23, team 1 scored 2 points, making it 48-52",
        "1310C8A1: at 10:10, team 1 scored 1 point, making it 25-20",
    ]


def test_decode_goes_on_past_a_bad_item_and_then_fails(shell):
    code, output, errors = shell.finish(shell.start("decode", "0xzz", "0x781002"))
    assert (code, output) == (2, "0x781002: at 0:15, team 1 scored 2 points, making it 2-0\n")
    assert "'0xzz' is not a hexadecimal item" in errors


def test_simulate_prints_the_game_of_its_seed(shell):
    assert shell.output("simulate", "--seed", "7", "--faults", "0.2").splitlines() == simulate(7, 0.2).items


@pytest.mark.parametrize("rate", ["25", "nan"])
def test_simulate_refuses_a_rate_that_is_no_chance(shell, rate):
    assert "from 0 to 1" in shell.refusal("simulate", "--faults", rate)[1]


def test_simulate_gives_the_chosen_faults_and_the_truth_as_json(shell):
    printed = json.loads(shell.output("simulate", "--faults", "0.2", "--kinds", "Swap, drop", "--json"))
    game = simulate(0, 0.2, ["swap", "drop"])
    assert (printed["items"], tuple(printed["score"])) == (game.items, game.score)
    assert [tuple(event["score"]) for event in printed["events"]] == [event.score for event in game.events]
    assert "Choose from" in shell.refusal("simulate", "--kinds", "gremlins")[1]
