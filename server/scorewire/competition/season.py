"""All the matches of one competition, and the tables that they make."""

import re
from collections.abc import Iterable

from scorewire.competition.rules import rules_for
from scorewire.competition.table import LeagueTable
from scorewire.match.key_values import CompetitionSettings
from scorewire.match.places import TablePlace, group_key, read_place
from scorewire.model import Competition, Group, Match, Sport, Status

NO_GROUP = ""
"""The name and the key of the one table of a competition that has no groups."""


class Season:
    def __init__(self, settings: CompetitionSettings, matches: Iterable[Match] = ()) -> None:
        self.id = settings.id
        self.settings = settings
        self.matches: dict[str, Match] = {}
        self.with_places: dict[str, Match] = {}
        self.unfinished = 0
        self.changes = 0
        """Counts the season's changes, so that a reader can tell cheaply whether its copy is old."""
        self._tables: dict[str, LeagueTable] = {}
        self._groups: dict[str, Group] = {}
        """The groups whose matches have not changed since they were last asked for, by key."""
        self._competition: Competition | None = None
        for match in matches:
            self.put(match.id, match)

    def put(self, match_id: str, match: Match | None) -> None:
        """Take a match's new state. It leaves if that is None, or is of another competition."""
        old, new = self.matches.pop(match_id, None), match if match and match.competition == self.id else None
        self._competition, self.changes = None, self.changes + 1
        if old:
            self.unfinished -= old.status is not Status.FINISHED
            self.with_places.pop(match_id, None)
            if (key := _table_key(old)) is not None:
                self._groups.pop(key, None)
                self._tables[key].remove(match_id)
                if not self._tables[key].matches:
                    del self._tables[key]
        if new:
            self.matches[match_id] = new
            self.unfinished += new.status is not Status.FINISHED
            if new.places:
                self.with_places[match_id] = new
            if (key := _table_key(new)) is not None:
                self._groups.pop(key, None)
                if key not in self._tables:
                    self._tables[key] = LeagueTable()
                self._tables[key].add(new)
        if (old and old.places) != (new and new.places):
            self._groups.clear()

    def configure(self, settings: CompetitionSettings) -> None:
        self.settings, self._competition, self.changes = settings, None, self.changes + 1
        self._groups.clear()

    def tables(self) -> dict[str, LeagueTable]:
        """The tables, by key. Where there are groups, a match that has none is in no table."""
        grouped = {key: table for key, table in self._tables.items() if key != NO_GROUP}
        return grouped or self._tables

    def key_of(self, place: TablePlace, fixture: Match) -> str:
        """The key of the table that a fixture's place is in, which may not exist."""
        own = group_key(fixture.group or NO_GROUP)
        return group_key(place.group) if place.group else own if own in self._tables else NO_GROUP

    def group(self, key: str) -> Group:
        if key not in self._groups:
            table = self._tables[key]
            order = next((o for group, o in self.settings.order.items() if group_key(group) == key), ())
            rows, ties = table.standings(rules_for(table.sport, self.settings), order)
            self._groups[key] = Group(table.name, tuple(rows), table.sport, tuple(ties), self._advancing(key))
        return self._groups[key]

    def competition(self) -> Competition:
        self._competition = self._competition or self._described()
        return self._competition

    def _described(self) -> Competition:
        groups = sorted(map(self.group, self.tables()), key=lambda group: _natural(group.name))
        sport = next((some.sport for some in groups or self.matches.values()), Sport.FOOTBALL)
        rules, name = rules_for(sport, self.settings), self.settings.name or self.id
        return Competition(self.id, name, tuple(groups), rules.points, rules.tiebreaks, self.settings.order)

    def _advancing(self, key: str) -> tuple[int, ...]:
        positions = {
            place.position
            for fixture in self.with_places.values()
            for name in fixture.places or ()
            if name
            and isinstance(place := read_place(name), TablePlace)
            and self.key_of(place, fixture) == key
        }
        return tuple(sorted(positions))


def _table_key(match: Match) -> str | None:
    return None if match.knockout else group_key(match.group or NO_GROUP)


def _natural(name: str) -> list[str]:
    """A sort key that puts "U9" before "U10"."""
    return [part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]
