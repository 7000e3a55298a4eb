"""A live scoreboard: repair a basketball supplier's feed, and keep a football board.

PYTEST_DONT_REWRITE: pytest would otherwise warn a program that imports this package before running it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scorewire.errors import ScorewireError
    from scorewire.feed.item import Item, decode
    from scorewire.match.basketball import BasketballMatch
    from scorewire.match.scoreboard import Scoreboard
    from scorewire.model import Event, Origin, Reason, Result, Verdict

__all__ = [
    "BasketballMatch",
    "Event",
    "Item",
    "Origin",
    "Reason",
    "Result",
    "Scoreboard",
    "ScorewireError",
    "Verdict",
    "decode",
]

_HOMES = {
    "BasketballMatch": "scorewire.match.basketball",
    "Item": "scorewire.feed.item",
    "Scoreboard": "scorewire.match.scoreboard",
    "ScorewireError": "scorewire.errors",
    "decode": "scorewire.feed.item",
    **dict.fromkeys(["Event", "Origin", "Reason", "Result", "Verdict"], "scorewire.model"),
}

if not TYPE_CHECKING:
    # Loaded on first use: pytest imports this package, for its plugin, in every project that has it.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'scorewire' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
