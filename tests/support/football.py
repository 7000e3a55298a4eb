"""The football board's ten scenarios, and two World Cups, for any way of driving a board."""

import csv
from itertools import groupby

from tests.support.needs import data_file

START = ("start", "Sweden", "Norway")
SECOND = ("start", "Denmark", "Belgium")
NIL_NIL = "1. Sweden 0 - Norway 0"
FIVE = [
    ("Mexico", "Canada", 0, 5),
    ("Spain", "Brazil", 10, 2),
    ("Germany", "France", 2, 2),
    ("Uruguay", "Italy", 6, 6),
    ("Argentina", "Australia", 3, 1),
]

# The calls that succeed, a last one that is refused, and the summary.
SCENARIOS = [
    ([START], None, NIL_NIL),
    ([START, ("update", "Sweden", "Norway", 1, 0)], None, "1. Sweden 1 - Norway 0"),
    ([START], START, NIL_NIL),
    (
        [START, SECOND, ("update", "Sweden", "Norway", 1, 0)],
        None,
        "1. Sweden 1 - Norway 0\n2. Denmark 0 - Belgium 0",
    ),
    ([START, SECOND], None, "1. Denmark 0 - Belgium 0\n2. Sweden 0 - Norway 0"),
    ([START, SECOND, ("finish", "Denmark", "Belgium")], None, NIL_NIL),
    ([START], ("finish", "Denmark", "Belgium"), NIL_NIL),
    ([], None, ""),
    ([START], ("update", "Sweden", "Norway", -1, 0), NIL_NIL),
    (
        [("start", *match[:2]) for match in FIVE] + [("update", *match) for match in FIVE],
        None,
        "1. Uruguay 6 - Italy 6\n2. Spain 10 - Brazil 2\n3. Mexico 0 - Canada 5\n"
        "4. Argentina 3 - Australia 1\n5. Germany 2 - France 2",
    ),
]


def play_world_cups(board):
    """Each day's matches are live together, and the summary is checked after every goal."""
    with data_file("world-cup.csv").open(encoding="utf-8", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["date"])
    assert len({row["match"] for row in rows}) == 128
    for _, day in groupby(rows, key=lambda row: row["date"]):
        scores = {}
        for row in day:
            teams, score = (row["home"], row["away"]), (int(row["home_goals"]), int(row["away_goals"]))
            if teams in scores:
                board.update(*teams, *score)
            else:
                board.start(*teams)
            scores[teams] = score
            ranked = sorted(scores.items(), key=lambda entry: sum(entry[1]))[::-1]
            lines = [f"{n}. {home} {h} - {away} {a}" for n, ((home, away), (h, a)) in enumerate(ranked, 1)]
            assert board.get() == "\n".join(lines)
        for teams in scores:
            board.finish(*teams)
        assert board.get() == ""
