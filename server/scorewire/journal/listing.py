"""Finding matches in a store: the filter, and the values of a match that both stores index.

The indexes hold `team_key` of each name, so a change to that function needs a migration.
"""

from datetime import UTC, datetime

from msgspec import Struct

from scorewire.match.teams import team_key
from scorewire.model import Alert, Match, Status

SHORT_PERIOD = 2_000
"""A period with no more matches is read whole. A longer one's page is found sooner by start order."""


class MatchFilter(Struct, frozen=True, kw_only=True):
    """A match passes if it meets all that is given."""

    statuses: tuple[str, ...] = tuple(Status)
    sport: str | None = None
    competition: str | None = None
    team: str | None = None
    """A name, compared by `team_key`."""
    since: datetime | None = None
    """The earliest `time_of` a match."""
    until: datetime | None = None
    """The first `time_of` that is too late."""

    @property
    def period(self) -> tuple[str, str] | None:
        """`since` and `until` as `sortable` text, with open ends filled in. None if neither is given."""
        if self.since is None and self.until is None:
            return None
        return sortable(self.since) if self.since else "", sortable(self.until) if self.until else "~~"

    def admits(self, match: Match) -> bool:
        return (
            match.status in self.statuses
            and self.sport in (None, match.sport)
            and self.competition in (None, match.competition)
            and (self.team is None or team_key(self.team) in map(team_key, match.teams))
            and (self.since is None or self.since <= time_of(match))
            and (self.until is None or time_of(match) < self.until)
        )


def time_of(match: Match) -> datetime:
    return match.scheduled_at or match.started_at


def sortable(moment: datetime) -> str:
    """Text that sorts as the times do. It is before "~" but for a time beyond the calendar's end."""
    try:
        return moment.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="microseconds")
    except OverflowError:
        return "" if moment.year == 1 else "~"


def is_open_doubt(alert: Alert) -> bool:
    """Whether a store indexes the alert: it may be open on a match that no node reads at its start."""
    return alert.at_stake and alert.cleared_at is None
