"""Places: names such as "Winner Group A" or "Loser 49", which stand for a team that results will decide.

A match in a competition keeps each side's place in `places`. Its `teams` has the same text until the place is
decided. `competition/decider.py` does the deciding.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from scorewire.match.teams import checked_teams, is_tbd, team_key
from scorewire.model import Match


class TablePlace(NamedTuple):
    """A position in a group's table. With no `group`, the table is the fixture's own, or the only one."""

    position: int
    group: str | None


class MatchPlace(NamedTuple):
    """The winner or loser of the match that has this number or id."""

    winner: bool
    match: str


_POSITION = r"(?:(?P<winner>winner)|(?P<second>runner[- ]?up)|(?P<nth>[1-9][0-9]{0,2})(?:st|nd|rd|th))"
_OF_TABLE = re.compile(_POSITION + r"(?: (?P<group>(?:group|pool) .+))?", re.IGNORECASE)
_OF_MATCH = re.compile(r"(winner|loser) (?:match )?([A-Za-z0-9_-]{1,64})", re.IGNORECASE)


@lru_cache(maxsize=4096)
def read_place(name: str) -> TablePlace | MatchPlace | None:
    """The place that a name stands for in a competition, or None if it is a team's."""
    name = " ".join(name.split())
    if (found := _OF_TABLE.fullmatch(name)) and (found["group"] or found["nth"]):
        return TablePlace(
            1 if found["winner"] else 2 if found["second"] else int(found["nth"]), found["group"]
        )
    if found := _OF_MATCH.fullmatch(name):
        return MatchPlace(found[1].lower() == "winner", found[2])
    return None


def group_key(label: str) -> str:
    """A key that is equal for "Group A", "group a" and "A"."""
    return re.sub("^(?:group|pool) ", "", team_key(label))


def is_undecided(match: Match, side: int) -> bool:
    """Whether a side, 0 or 1, still shows its place and not a team."""
    return match.places is not None and match.places[side] == match.teams[side]


def is_team(match: Match, side: int) -> bool:
    return not is_undecided(match, side) and not is_tbd(match.teams[side])


def with_places(match: Match, before: Match | None) -> Match:
    """The match as a person has made or edited it, with the places that its names stand for."""
    if match.competition is None:
        return replace(match, places=None)
    had = before.places if before and before.competition == match.competition else None
    # A side keeps its place and its team if either is sent again, also when the two sides are swapped.
    kept = {
        name: (team, place)
        for team, place in zip(before.teams if before else (), had or (), strict=False)
        for name in (team, place)
        if place
    }
    sides = (kept.get(name, (name, name if read_place(name) else None)) for name in match.teams)
    (home, home_place), (away, away_place) = sides
    names, places = checked_teams(home, away), (home_place, away_place)
    if not any(places):
        return replace(match, teams=names, places=None)
    knockout = match.knockout or any(place and _implies_knockout(place, match.group) for place in places)
    return replace(match, teams=names, places=places, knockout=knockout)


def _implies_knockout(name: str, group: str | None) -> bool:
    """Whether a place makes its match a knock-out. All do, but those of a second group stage."""
    place = read_place(name)
    if group and isinstance(place, TablePlace) and place.group:
        return group_key(place.group) == group_key(group)
    return True
