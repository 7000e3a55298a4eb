"""Which match on the server each row of a fixture list is, if any.

A row with a known id is that match. The other rows have nothing fixed about them: an edit may have changed
a time, a court or a name. So they are paired by a list of likenesses, from the surest to the loosest, and
each match is taken once. A row that is left over is a new fixture.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from difflib import SequenceMatcher
from itertools import count

from scorewire.cli.fixture_list.rows import Row, without_accents
from scorewire.match.teams import team_key
from scorewire.model import Match, Status, Teams

MISSPELT = 0.75
"""Two names that are this alike, from 0 to 1, may be one."""


@dataclass(frozen=True)
class Game:
    """What rows and matches are compared by."""

    names: tuple[str, ...]
    at: datetime | None
    court: str | None

    @classmethod
    def of(cls, teams: Teams, at: datetime | None, court: str | None) -> "Game":
        return cls(tuple(map(team_key, teams)), at, court and court.lower())


@dataclass(frozen=True)
class Likeness:
    shared: Callable[[Game], Hashable]
    """What the two must have in common."""
    holds: Callable[[Row, Match], bool]
    """What else must be so."""


def ids_for(teams: Teams) -> Iterator[str]:
    """The ids that a row without one may get: `otters-herons`, `otters-herons-2` and so on."""
    names = (
        "-".join(re.findall(r"[a-z0-9]+", without_accents(name).lower()))[:28].strip("-") for name in teams
    )
    stem = "-".join(name or "team" for name in names)
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


class Pairing:
    def __init__(self, zone: tzinfo) -> None:
        self._zone = zone
        self._likenesses = [
            Likeness(lambda g: g, self._was_entered),
            Likeness(lambda g: (frozenset(g.names), g.at), self._was_entered),
            # Moved within its day.
            Likeness(lambda g: frozenset(g.names), lambda r, m: _is_fixture(m) and self._same_day(r, m)),
            # Renamed on the server, and not in the file.
            Likeness(lambda g: g.at, lambda r, m: r.at is not None and _has_its_id(r, m)),
            # Moved to another day. With home and away changed round, it would be the return match.
            Likeness(lambda g: g.names, lambda r, m: r.id is None and _is_fixture(m)),
            # One name was mended, or both were filled in, as when "Winner A" is known.
            Likeness(lambda g: (g.at, g.names[0]), lambda r, m: _is_renamed(r, m, 1)),
            Likeness(lambda g: (g.at, g.names[1]), lambda r, m: _is_renamed(r, m, 0)),
            Likeness(lambda g: (g.at, g.court), lambda r, m: bool(r.court) and _holds_slot(r, m)),
            # Played at another time of its day. This comes last, since the two may meet again in a kept slot.
            Likeness(lambda g: frozenset(g.names), self._was_played_then),
        ]

    def pair(self, rows: list[Row], matches: list[Match]) -> dict[Row, Match]:
        free = {match.id: match for match in sorted(matches, key=lambda match: match.start_order)}
        pairs = {row: free.pop(row.id) for row in rows if row.id in free}
        games = {match.id: Game.of(match.teams, match.scheduled_at, match.court) for match in free.values()}
        for likeness in self._likenesses:
            if not (unpaired := [row for row in rows if row not in pairs]):
                break
            alike = defaultdict(list)
            for match in free.values():
                alike[likeness.shared(games[match.id])].append(match)
            possible = [
                (row, match)
                for row in unpaired
                for match in alike[likeness.shared(Game.of(row.teams, row.at, row.court))]
                if _may_be(row, match) and likeness.holds(row, match)
            ]
            for row, match in _nearest_first(possible):
                if row not in pairs and match.id in free:
                    pairs[row] = free.pop(match.id)
        return pairs

    def _day(self, moment: datetime | None) -> date | None:
        return moment and moment.astimezone(self._zone).date()

    def _same_day(self, row: Row, match: Match) -> bool:
        return self._day(row.at) == self._day(match.scheduled_at)

    def _was_entered(self, row: Row, match: Match) -> bool:
        """Without a date, an old result of the same teams is this row only if it came from a list."""
        return row.at is not None or _is_fixture(match) or _has_its_id(row, match)

    def _was_played_then(self, row: Row, match: Match) -> bool:
        if _is_fixture(match) or row.id is not None:
            return False
        if row.at is None or (match.scheduled_at is None and _has_its_id(row, match)):
            return _has_its_id(row, match)
        return self._same_day(row, match) or self._day(row.at) == self._day(match.started_at)


def _is_fixture(match: Match) -> bool:
    return match.status == Status.SCHEDULED


def _has_its_id(row: Row, match: Match) -> bool:
    stem = next(ids_for(row.teams))
    # Names in another alphabet all give one stem, which says nothing about them.
    telling = stem != "team-team" or set(map(team_key, row.teams)) == set(map(team_key, match.teams))
    return telling and re.fullmatch(rf"{stem}(-\d+)?", match.id) is not None


def _may_be(row: Row, match: Match) -> bool:
    if row.sport_is_given and row.sport != match.sport and not _has_its_id(row, match):
        return False
    # A new id means a new match, unless the column of ids was added after the list was first entered.
    return row.id is None or _has_its_id(row, match)


def _holds_slot(row: Row, match: Match) -> bool:
    """A match that was called off has given its time and court up."""
    return row.has_time and match.ending is None


def _is_renamed(row: Row, match: Match, side: int) -> bool:
    names = team_key(row.teams[side]), team_key(match.teams[side])
    same_court = (row.court or "").lower() == (match.court or "").lower()
    if _holds_slot(row, match):
        return same_court or not row.court
    # "Otters 1" and "Otters 2" are alike, and two teams.
    same_numbers = re.findall(r"\d+|\b\w\b", names[0]) == re.findall(r"\d+|\b\w\b", names[1])
    return _is_fixture(match) and same_numbers and SequenceMatcher(None, *names).ratio() >= MISSPELT


def _nearest_first(possible: Iterable[tuple[Row, Match]]) -> list[tuple[Row, Match]]:
    def distance(pair: tuple[Row, Match]) -> tuple[bool, float]:
        row, match = pair
        apart = abs((row.at - match.scheduled_at).total_seconds()) if row.at and match.scheduled_at else 0
        return row.sport != match.sport, apart

    return sorted(possible, key=distance)
