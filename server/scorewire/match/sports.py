"""What differs from one sport to another. The pages have the same table, in static/js/sports.js."""

from typing import NamedTuple

from scorewire.model import Format, Sport


class SportRules(NamedTuple):
    has_feed: bool
    overtime_seconds: int
    has_shootouts: bool
    stoppage_time: Format | None
    """Where the clock runs on past a period's end: the format that tells that end, if a match has none."""
    overtime_names: tuple[str, str]
    """The names of the first overtime and of later ones. `#` stands for the number."""


SPORTS = {
    Sport.BASKETBALL: SportRules(
        True, 300, has_shootouts=False, stoppage_time=None, overtime_names=("OT", "#OT")
    ),
    Sport.FOOTBALL: SportRules(
        False, 900, has_shootouts=True, stoppage_time=Format(2, 45 * 60), overtime_names=("ET1", "ET#")
    ),
}

FED_SPORT = Sport.BASKETBALL
"""The sport of a match that an item starts."""
