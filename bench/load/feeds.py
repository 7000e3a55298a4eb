"""The items that the workloads send. Matches are numbered, which is how the generators tell them apart."""

import functools

from scorewire.feed.item import Item, encode
from scorewire.simulator import simulate

FAULT_RATE = 0.05

ARENA_ITEMS = [encode(Item(8 * n, 2 - n % 2, 1, ((n + 1) // 2, n // 2))) for n in range(1, 501)]
"""The longest clean feed that the item's fields hold: one point at a time, and one update for each."""


@functools.cache
def game(seed: int) -> list[str]:
    return simulate(seed, FAULT_RATE).items


def match_id(match: int) -> str:
    return f"m{match}"


def items_path(match: int) -> str:
    return f"/api/matches/{match_id(match)}/items"


def viewer_path(match: int) -> str:
    return f"/ws/matches/{match_id(match)}"
