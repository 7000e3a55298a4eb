import subprocess
import sys

import pytest

from scorewire import Scoreboard, ScorewireError
from tests.support.football import SCENARIOS, play_world_cups


@pytest.fixture
def board():
    board = Scoreboard()
    board.start("Côte d'Ivoire", "Bosnia & Herzegovina")
    return board


@pytest.mark.parametrize(("calls", "refused", "summary"), SCENARIOS, ids=range(1, 11))
def test_scenario(calls, refused, summary):
    board = Scoreboard()
    for name, *arguments in calls:
        getattr(board, name)(*arguments)
    if refused:
        with pytest.raises(ScorewireError):
            getattr(board, refused[0])(*refused[1:])
    assert board.get() == summary


def test_two_world_cups_give_the_right_summaries():
    play_world_cups(Scoreboard())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (("start", " ", "Peru"), "blank"),
        (("start", "\u200b", "Peru"), "blank"),
        (("start", None, "Peru"), "is text"),
        (("start", "Peru", " PERU "), "cannot play itself"),
        (("start", "Pe\nru", "Chile"), "unprintable"),
        (("start", "Peru\u202e", "Chile"), "unprintable"),
        (("start", "P" * 101, "Chile"), "at most 100"),
        (("start", "Peru", "CO\u0302TE D'IVOIRE"), "Côte d'Ivoire is already playing Bosnia"),
        (("start", "Bosnia & Herzegovina", "Côte d'Ivoire"), "already playing"),
        (("update", "Bosnia & Herzegovina", "Côte d'Ivoire", 1, 0), "Côte d'Ivoire - Bosnia & Herzegovina"),
        (("finish", "Bosnia & Herzegovina", "Côte d'Ivoire"), "Côte d'Ivoire - Bosnia & Herzegovina"),
        (("update", "Côte d'Ivoire", "Peru", 1, 0), "is live"),
        *[
            (("update", "Côte d'Ivoire", "Bosnia & Herzegovina", 1, total), "whole number")
            for total in (True, 1.5, "1", None, 1000)
        ],
    ],
)
def test_a_refused_call_names_its_cause_and_changes_nothing(board, call, cause):
    with pytest.raises(ScorewireError, match=cause):
        getattr(board, call[0])(*call[1:])
    assert board.get() == "1. Côte d'Ivoire 0 - Bosnia & Herzegovina 0"


def test_a_correction_may_lower_the_score_and_names_match_loosely(board):
    board.update("Côte d'Ivoire", "Bosnia & Herzegovina", 3, 1)
    board.update(" co\u0302te d'ivoire", "BOSNIA & HERZEGOVINA ", 2, 1)
    assert board.get() == "1. Côte d'Ivoire 2 - Bosnia & Herzegovina 1"


def test_a_finished_pair_may_start_again_at_nil_nil(board):
    board.update("Côte d'Ivoire", "Bosnia & Herzegovina", 3, 1)
    board.finish("Côte d'Ivoire", "Bosnia & Herzegovina")
    board.start("Bosnia & Herzegovina", "Côte d'Ivoire")
    assert board.get() == "1. Bosnia & Herzegovina 0 - Côte d'Ivoire 0"


def test_joiners_and_flags_are_printable():
    board = Scoreboard()
    board.start("می\u200cروم", "\U0001f3f4\U000e0067\U000e0062\U000e007f England")
    assert "England 0" in board.get()


@pytest.mark.slow
def test_the_python_interface_loads_no_web_framework():
    program = """
import sys
from scorewire import BasketballMatch, Scoreboard, ScorewireError, decode
print(sorted({"starlette", "uvicorn", "websockets", "httpx", "asyncio", "sqlite3"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
