"""The football board, for use in Python without a server."""

from datetime import UTC, datetime

from msgspec.structs import replace

from scorewire import limits
from scorewire.errors import BadRequest
from scorewire.match.roster import Roster, summary
from scorewire.match.teams import checked_teams
from scorewire.model import Match, Sport, Status

# The engine reads no clock, and the board needs none: ties go by start order.
_NO_TIME = datetime.fromtimestamp(0, UTC)


class Scoreboard:
    """Live football matches, each known by its pair of names.

    A refused call raises `ScorewireError` and changes nothing.
    """

    def __init__(self) -> None:
        self._roster = Roster()

    def start(self, home: str, away: str) -> None:
        """Start a match at 0-0. Neither team may be playing."""
        teams = checked_teams(home, away)
        order = self._roster.last_start_order + 1
        self._roster.admit(str(order), Sport.FOOTBALL, teams)
        self._roster.put(Match(str(order), Sport.FOOTBALL, teams, Status.LIVE, (0, 0), 0, 1, order, _NO_TIME))

    def update(self, home: str, away: str, home_score: int, away_score: int) -> None:
        """Set the absolute score. A correction may lower it."""
        for total in (home_score, away_score):
            if type(total) is not int or not 0 <= total <= limits.SCORE:
                raise BadRequest(f"A score is a whole number from 0 to {limits.SCORE}, not {total!r}.")
        self._roster.put(replace(self._find(home, away), score=(home_score, away_score)))

    def finish(self, home: str, away: str) -> None:
        """Take the match off the board. Its teams may start again."""
        self._roster.put(replace(self._find(home, away), status=Status.FINISHED))

    def get(self) -> str:
        """One line a match, by total score and then the later started first: `1. Sweden 1 - Norway 0`."""
        return summary(self._roster.board())

    def _find(self, home: str, away: str) -> Match:
        return self._roster.find(Sport.FOOTBALL, checked_teams(home, away))
