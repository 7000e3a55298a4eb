"""Real games, from a CSV file with one row for each scoring play."""

import csv
from collections import defaultdict
from pathlib import Path

from scorewire.feed.item import Item


def read_games(path: Path) -> dict[str, list[Item]]:
    """The plays of each game. The columns are game, elapsed, scorer (1 or 2), points, total1 and total2."""
    games: dict[str, list[Item]] = defaultdict(list)
    with path.open(newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            score = int(row["total1"]), int(row["total2"])
            games[row["game"]].append(
                Item(int(row["elapsed"]), int(row["scorer"]), int(row["points"]), score)
            )
    return dict(games)
