"""What differs from one sport to another. A sport that is scored by hand needs only a row here."""

from typing import NamedTuple

from scorewire.model import Format, Sport


class SportRules(NamedTuple):
    has_feed: bool
    overtime_seconds: int
    has_shootouts: bool
    stoppage_time: Format | None
    """Where the clock runs on past a period's end: the format that tells that end, if a match has none."""


SPORTS = {
    Sport.BASKETBALL: SportRules(True, 300, has_shootouts=False, stoppage_time=None),
    Sport.FOOTBALL: SportRules(False, 900, has_shootouts=True, stoppage_time=Format(2, 45 * 60)),
}

FED_SPORT = Sport.BASKETBALL
"""That of a match which an item starts."""
