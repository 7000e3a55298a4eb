"""Which matches a page shows: those of a competition, a team, a court, a day or a search."""

import heapq
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from scorewire.journal.listing import MatchFilter, time_of
from scorewire.match.teams import team_key
from scorewire.model import Match, Status

LATEST_RESULTS = 250
"""How many are looked through for what no index finds."""
_ZONES_BEHIND, _ZONES_AHEAD = timedelta(hours=12), timedelta(hours=14)


class Selection(NamedTuple):
    """Of the matches that it admits, it takes the live ones, those of its period, and `around` on each side.

    With no period, that is so many of the latest results and of the next fixtures.
    """

    competition: str | None = None
    team: str | None = None
    """A `team_key`."""
    court: str | None = None
    search: tuple[str, ...] = ()
    period: tuple[datetime, datetime] | None = None
    around: int = 0

    def admits(self, match: Match) -> bool:
        if self.competition not in (None, match.competition) or self.court not in (None, match.court):
            return False
        if self.team is not None and (match.replay or self.team not in map(team_key, match.teams)):
            return False
        return not self.search or _is_found(match, self.search)

    def always_takes(self, match: Match) -> bool:
        """Whether a match that it admits is taken, whichever others there are."""
        if match.status is Status.LIVE or (self.competition is not None and match.knockout):
            return True
        if self.period is None or (match.status is Status.SCHEDULED and match.scheduled_at is None):
            return False
        since, until = self.period
        if match.finished_at and since <= match.finished_at < until:
            return True
        if match.date_only:
            # A date is the same in every zone, and only the viewer knows theirs: so err on the wide side.
            return since - _ZONES_BEHIND <= time_of(match) <= until - timedelta(days=1) + _ZONES_AHEAD
        return since <= time_of(match) < until

    def choose(self, matches: Iterable[Match]) -> dict[str, Match]:
        chosen: list[Match] = []
        others: dict[str, list[tuple[float, int, str, Match]]] = defaultdict(list)
        now = self.period[0] if self.period else datetime.now(UTC)
        for match in filter(self.admits, matches):
            if self.always_takes(match):
                chosen.append(match)
            elif self.around:
                side, distance = _side_of(match, now)
                others[side].append((*distance, match.id, match))
        for side_of_period in others.values():
            chosen += (entry[-1] for entry in heapq.nsmallest(self.around, side_of_period))
        return {match.id: match for match in chosen}

    def finds_team(self, key: str) -> bool:
        return all(_plain(word) in _plain(key) for word in self.search)

    def results_to_read(self, found_teams: Iterable[str]) -> list[tuple[MatchFilter, int | None]]:
        """For `current_results`, where no season holds them. `found_teams` are those that a search finds."""
        if self.team is not None:
            return [(MatchFilter(team=self.team), None)]
        if self.search:
            teams = {" ".join(self.search), *found_teams}
            return [(MatchFilter(), 2 * LATEST_RESULTS), *((MatchFilter(team=t), self.around) for t in teams)]
        reads: list[tuple[MatchFilter, int | None]] = []
        if self.period:
            since, until = self.period
            reads.append((MatchFilter(since=since - _ZONES_BEHIND, until=until), None))
            # Those that were played on another day than planned.
            reads.append((MatchFilter(), LATEST_RESULTS))
        if self.around:
            # Twice as many, to have some in hand when one is deleted.
            reads.append((MatchFilter(until=self.period[0] if self.period else None), 2 * self.around))
        return reads


def _side_of(match: Match, now: datetime) -> tuple[str, tuple[float, int]]:
    """Which of the matches outside the period it is counted among, and its rank among those."""
    time = time_of(match).timestamp()
    if match.status is Status.FINISHED:
        return "results" if time_of(match) < now else "played early", (-time, -match.start_order)
    if match.scheduled_at is None:
        return "undated", (0, match.start_order)
    if match.scheduled_at < now:
        return "overdue", (-time, match.start_order)
    return "later", (time, match.start_order)


def search_words(text: str) -> tuple[str, ...]:
    return tuple(team_key(text).split())


def _is_found(match: Match, words: tuple[str, ...]) -> bool:
    labels = (match.group or "", (match.court or "").replace("-", " "), *(match.short_names or ()))
    text = " ".join(map(_plain, (*match.teams, *labels)))
    return all(_plain(word) in text for word in words)


@lru_cache(maxsize=16_384)
def _plain(name: str) -> str:
    """Without accents, which few people type into a search."""
    return "".join(character for character in team_key(name) if not unicodedata.combining(character))
