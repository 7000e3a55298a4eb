"""Invented teams, and a game played possession by possession at about the pace of the NBA."""

from random import Random

from scorewire.feed.item import Item
from scorewire.model import Teams

_TOWN_STARTS = (
    "Alder", "Amber", "Briar", "Cinder", "Copper", "Dun", "Elder", "Fen", "Gale", "Hazel", "Iron", "Juniper",
    "Kestrel", "Lark", "Marl", "Nettle", "Otter", "Pine", "Quill", "Rook", "Slate", "Thorn", "Vesper", "Wren",
)  # fmt: skip
_TOWN_ENDS = ("bay", "brook", "cliff", "ford", "gate", "haven", "mere", "moor", "port", "wick")
_NICKNAMES = (
    "Anchors", "Badgers", "Beacons", "Comets", "Drifters", "Embers", "Foxes", "Glaciers", "Herons", "Ibises",
    "Jackals", "Lanterns", "Lynxes", "Meteors", "Millers", "Narwhals", "Orcas", "Owls", "Pilots", "Puffins",
    "Sparks", "Stags", "Tides", "Voyagers",
)  # fmt: skip

_REGULATION_SECONDS = 48 * 60
_OVERTIME_SECONDS = 5 * 60
_POSSESSION_SECONDS = (5, 24)
# What one possession scores, and how often. Free throws share a second, as the clock is stopped.
_POSSESSIONS = {(): 51, (2,): 28, (3,): 9, (1, 1): 6, (1,): 4, (2, 1): 2}


def invent_teams(rng: Random) -> Teams:
    home, away = (
        f"{start}{rng.choice(_TOWN_ENDS)} {nickname}"
        for start, nickname in zip(rng.sample(_TOWN_STARTS, 2), rng.sample(_NICKNAMES, 2), strict=True)
    )
    return home, away


def invent_plays(rng: Random) -> list[Item]:
    """The scoring plays of one game, with overtime until a team has won."""
    plays: list[Item] = []
    totals = [0, 0]
    side, elapsed, end = rng.randrange(2), 0, _REGULATION_SECONDS
    while True:
        elapsed += rng.randint(*_POSSESSION_SECONDS)
        if elapsed > end:
            if totals[0] != totals[1]:
                return plays
            end += _OVERTIME_SECONDS
        for points in rng.choices(list(_POSSESSIONS), list(_POSSESSIONS.values()))[0]:
            totals[side] += points
            plays.append(Item(elapsed, side + 1, points, (totals[0], totals[1])))
        side = 1 - side
