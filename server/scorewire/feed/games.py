"""Telling one game's items from the next one's, where a device sends game after game."""

from collections.abc import Sequence

from scorewire.feed.item import Item
from scorewire.timeline import Timeline


def is_late(item: Item, previous: Timeline, current: Timeline) -> bool:
    """Whether an item belongs to the game before the current one."""
    score = sum(item.score)
    return score - sum(current.score) > 40 and abs(score - sum(previous.score)) < 30


def opening(held: Sequence[tuple[int, Item]], played: Timeline) -> list[int]:
    """Of the items that came after a game's finish, the numbers of those with which a new game has begun."""
    return [n for n, item in held if sum(item.score) < 10 and item.elapsed < 200 and item.points]
