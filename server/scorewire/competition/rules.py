"""What a result is worth, and what separates teams that are level on points."""

from typing import NamedTuple

from scorewire.match.key_values import CompetitionSettings
from scorewire.model import Sport, Tiebreak


class TableRules(NamedTuple):
    points: tuple[int, int, int]
    """For a win, a draw and a loss."""
    tiebreaks: tuple[Tiebreak, ...]
    forfeit_earns_nothing: bool = False
    begins_again: bool = False
    """Whenever a tie-break parts some teams, those that are still level go back to the first one."""


_OVERALL = Tiebreak.DIFFERENCE, Tiebreak.SCORED
_HEAD_TO_HEAD = Tiebreak.HEAD_TO_HEAD_POINTS, Tiebreak.HEAD_TO_HEAD_DIFFERENCE, Tiebreak.HEAD_TO_HEAD_SCORED

DEFAULTS = {
    # As at the World Cups from 1994 to 2022.
    Sport.FOOTBALL: TableRules((3, 1, 0), _OVERALL + _HEAD_TO_HEAD),
    # As in FIBA's rules.
    Sport.BASKETBALL: TableRules(
        (2, 1, 1), _HEAD_TO_HEAD + _OVERALL, forfeit_earns_nothing=True, begins_again=True
    ),
}


def rules_for(sport: Sport, settings: CompetitionSettings) -> TableRules:
    default = DEFAULTS[sport]
    tiebreaks = default.tiebreaks if settings.tiebreaks is None else settings.tiebreaks
    return default._replace(points=settings.points or default.points, tiebreaks=tiebreaks)
