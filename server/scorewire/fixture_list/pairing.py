"""Which match on the server each row of a fixture list is, if any.

A row with a known id is that match. The other rows have nothing fixed about them: an edit may have changed
a time, a court or a name. So they are paired by a list of likenesses, from the surest to the loosest, and
each match is taken once. A row that is left over is a new fixture.

The loosest likenesses would also fit another game in another list. They count only where the file is plainly
the list that the fixture came from, or where the person has said so.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from datetime import date, datetime, tzinfo
from difflib import SequenceMatcher
from itertools import count, product
from typing import NamedTuple

from scorewire.fixture_list.names import id_words, is_stand_in
from scorewire.fixture_list.rows import ListedFixture, day_of
from scorewire.match.places import group_key
from scorewire.match.teams import team_key
from scorewire.model import Match, Status, Teams

MISSPELT = 0.75
"""Two names that are this alike, from 0 to 1, may be one."""
NEIGHBOURS = 20
"""Of very many matches that are alike, a row is compared with so many on each side of its rank in time."""


class Traits(NamedTuple):
    """What rows and matches are compared by."""

    names: tuple[str, ...]
    at: datetime | None
    day: date | None
    court: str | None
    number: int | None


class Likeness(NamedTuple):
    shared: Callable[[Traits], Hashable]
    """What a row and a match must have in common. None is nothing to go by."""
    holds: Callable[[ListedFixture, Match], bool]
    """What else must be true of the row and the match."""


def ids_for(teams: Teams) -> Iterator[str]:
    """The ids that a row without one may get: `otters-herons`, `otters-herons-2` and so on."""
    names = ("-".join(re.findall(r"[a-z0-9]+", " ".join(id_words(name))))[:28].strip("-") for name in teams)
    stem = "-".join(name or "team" for name in names)
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


class Pairing:
    """Pairs rows with matches. `pairs` are sure, and each row in `doubts` may be that match or a new one."""

    def __init__(
        self,
        rows: list[ListedFixture],
        matches: Iterable[Match],
        zone: tzinfo,
        competition: str | None = None,
        if_unsure: str | None = None,
    ) -> None:
        self._zone, self._competition = zone, competition
        by_id = {match.id: match for match in sorted(matches, key=lambda match: match.start_order)}
        self.pairs = {row: by_id.pop(row.id) for row in rows if row.id in by_id}
        self.doubts: dict[ListedFixture, Match] = {}
        self._free = {
            m.id: m for m in by_id.values() if not competition or m.competition in (None, competition)
        }
        self._waiting = {row: self._traits_of(row, row.teams) for row in rows if row not in self.pairs}
        self._traits = {
            m.id: [self._traits_of(m, names) for names in _spellings(m)] for m in self._free.values()
        }
        self._pair_the_sure()
        self._pair_the_loose(if_unsure)

    def _pair_the_sure(self) -> None:
        self.pairs |= self._take(
            Likeness(lambda t: t.number, lambda r, m: self._in_competition(m) and _may_be_its_teams(r, m)),
            Likeness(lambda t: (t.names, t.at, t.court), _was_entered),
            Likeness(lambda t: (frozenset(t.names), t.at), _was_entered),
            # Moved within its day.
            Likeness(lambda t: (frozenset(t.names), t.day), lambda r, m: _is_fixture(m) and _in_group(r, m)),
            # Renamed on the server, and not in the file.
            Likeness(lambda t: t.at, lambda r, m: _in_group(r, m) and _has_its_id(r, m)),
            # A name was mended, or filled in, as when "Winner A" is known.
            Likeness(lambda t: (t.at, t.names[0]), lambda r, m: _is_renamed(r, m, 1)),
            Likeness(lambda t: (t.at, t.names[1]), lambda r, m: _is_renamed(r, m, 0)),
            Likeness(lambda t: t.names, self._is_undated_result),
            # It has got its date or lost it, or the file has no dates.
            Likeness(lambda t: t.names, lambda r, m: _may_move(r, m) and _has_no_day_to_keep(r, m)),
        )

    def _pair_the_loose(self, if_unsure: str | None) -> None:
        sure = len(self.pairs)
        moved = self._take(
            # To another group.
            Likeness(lambda t: (t.names, t.at, t.court), lambda r, m: not _in_group(r, m)),
            # To another day. With home and away changed round, it would be the return match.
            Likeness(lambda t: t.names, _may_move),
        )
        self.pairs |= self._take(
            Likeness(lambda t: t.at and (t.at, t.court), lambda r, m: m.ending is None and _fills_slot(r, m)),
            # Played at another time of its day. This comes second, since the two may meet again in a final.
            Likeness(lambda t: frozenset(t.names), self._was_played_then),
        )
        # Unless the file is plainly the same list, these are new games, and nobody is asked.
        edited = self._take(
            # A team was replaced, or both were.
            Likeness(lambda t: t.at and (t.at, t.names[0]), _is_on_its_court),
            Likeness(lambda t: t.at and (t.at, t.names[1]), _is_on_its_court),
            Likeness(lambda t: t.court and (t.at, t.court), _holds_slot),
            # A result whose date was mended.
            Likeness(lambda t: t.names, lambda r, m: _in_round(r, m) and r.has_result_of(m)),
        )
        # The file is plainly a fixture's own list if its sure pairs outweigh both the loose ones and that
        # list's fixtures that it lacks. A list's fixtures were entered together, so they share `started_at`.
        missing = Counter(match.started_at for match in self._free.values() if _is_fixture(match))
        for row, match in (loose := moved | edited).items():
            if if_unsure == "move" or sure >= len(loose) + 2 * missing[match.started_at]:
                self.pairs[row] = match
            elif row in moved:
                self.doubts[row] = match
        # Last, a fixture that waited for its teams, and whose row has got both them and a new time.
        lists = {match.started_at for match in self.pairs.values()}
        self._free = {
            match.id: match
            for match in self._free.values()
            if _is_fixture(match) and any(map(is_stand_in, [*match.teams, *filter(None, match.places or ())]))
        }
        named_and_moved = self._take(
            Likeness(lambda t: None if is_stand_in(t.names[0]) else t.names[0], _is_filled_in),
            Likeness(lambda t: None if is_stand_in(t.names[1]) else t.names[1], _is_filled_in),
            Likeness(lambda t: t.day and (t.day, t.court), _is_filled_in),
            Likeness(lambda t: True, lambda r, m: m.started_at in lists and _is_filled_in(r, m)),
        )
        (self.pairs if if_unsure == "move" else self.doubts).update(named_and_moved)
        if if_unsure == "add":
            self.doubts.clear()

    def _take(self, *likenesses: Likeness) -> dict[ListedFixture, Match]:
        """Pair the rows and matches that are left by each likeness in turn, and take them out."""
        taken: dict[ListedFixture, Match] = {}
        for likeness in likenesses:
            if not (self._waiting and self._free):
                break
            alike: dict[Hashable, tuple[list[ListedFixture], list[Match]]] = defaultdict(lambda: ([], []))
            for row, traits in self._waiting.items():
                alike[likeness.shared(traits)][0].append(row)
            alike.pop(None, None)
            for match in self._free.values():
                for shared in set(map(likeness.shared, self._traits[match.id])) & alike.keys():
                    alike[shared][1].append(match)
            possible = [
                (row, match)
                for rows, matches in alike.values()
                for row, match in _near_in_time(rows, matches)
                if _may_be(row, match) and likeness.holds(row, match)
            ]
            for row, match in sorted(possible, key=_distance):
                if row in self._waiting and match.id in self._free:
                    taken[row] = self._free.pop(match.id)
                    del self._waiting[row]
        return taken

    def _traits_of(self, game: ListedFixture | Match, names: Iterable[str]) -> Traits:
        at = game.scheduled_at if isinstance(game, Match) else game.at
        court = game.court and game.court.lower()
        return Traits(tuple(map(team_key, names)), at, day_of(game, self._zone), court, game.number)

    def _in_competition(self, match: Match) -> bool:
        return self._competition is not None and match.competition == self._competition

    def _was_played_then(self, row: ListedFixture, match: Match) -> bool:
        if _is_fixture(match) or row.id is not None or not _in_group(row, match):
            return False
        if row.at is None or (match.scheduled_at is None and _has_its_id(row, match)):
            return _has_its_id(row, match)
        # A result from a list starts at its `scheduled_at`, which for a date alone is no real time.
        is_listed = match.started_at == match.scheduled_at
        started_on = None if is_listed else match.started_at.astimezone(self._zone).date()
        return day_of(row, self._zone) in (day_of(match, self._zone), started_on)

    def _is_undated_result(self, row: ListedFixture, match: Match) -> bool:
        """Whether a result with no date is of a played match, and so not of its teams' next meeting."""
        if row.at or row.id or row.result is None or _is_fixture(match) or not _in_round(row, match):
            return False
        return self._in_competition(match) or row.has_result_of(match)


def _spellings(match: Match) -> Iterator[tuple[str, ...]]:
    """A list may name each side by its team, or by the place that the team has filled."""
    sides = zip(match.teams, match.places or (None, None), strict=True)
    return product(*({team, place or team} for team, place in sides))


def _near_in_time(rows: list[ListedFixture], matches: list[Match]) -> Iterable[tuple[ListedFixture, Match]]:
    if len(matches) <= 2 * NEIGHBOURS or len(rows) <= 2 * NEIGHBOURS:
        return product(rows, matches)
    rows = sorted(rows, key=lambda row: row.at.timestamp() if row.at else 0)
    matches = sorted(matches, key=lambda match: match.scheduled_at.timestamp() if match.scheduled_at else 0)
    return (
        (row, match)
        for rank, row in enumerate(rows)
        for match in matches[max(0, rank - NEIGHBOURS) : rank + NEIGHBOURS]
    )


def _distance(pair: tuple[ListedFixture, Match]) -> tuple[float, ...]:
    """A sort key that puts the likeliest of several possible pairs first."""
    row, match = pair
    return (
        row.sport not in (None, match.sport),
        (row.group, row.round) != (match.group, match.round),
        abs((row.at - match.scheduled_at).total_seconds()) if row.at and match.scheduled_at else 0,
        not row.has_result_of(match),
    )


def _is_fixture(match: Match) -> bool:
    return match.status == Status.SCHEDULED


def _has_its_id(row: ListedFixture, match: Match) -> bool:
    stem = next(ids_for(row.teams))
    # Names in another alphabet all give one stem, which says nothing about them.
    telling = stem != "team-team" or set(map(team_key, row.teams)) == set(map(team_key, match.teams))
    return (
        telling and match.id.startswith(stem) and re.fullmatch(r"(-\d+)?", match.id[len(stem) :]) is not None
    )


def _may_be(row: ListedFixture, match: Match) -> bool:
    if row.sport_is_given and row.sport != match.sport and not _has_its_id(row, match):
        return False
    # A new id means a new match, unless the column of ids was added after the list was first entered.
    return row.id is None or _has_its_id(row, match)


def _in_group(row: ListedFixture, match: Match) -> bool:
    """Whether the groups agree, since two clubs may meet in several age groups under the same names."""
    return not (row.group and match.group) or group_key(row.group) == group_key(match.group)


def _in_round(row: ListedFixture, match: Match) -> bool:
    return _in_group(row, match) and (not (row.round and match.round) or row.round == match.round)


def _was_entered(row: ListedFixture, match: Match) -> bool:
    """Without a date, an old result of the same teams is this row only if it came from a list."""
    return _in_group(row, match) and (row.at is not None or _is_fixture(match) or _has_its_id(row, match))


def _may_move(row: ListedFixture, match: Match) -> bool:
    return row.id is None and _is_fixture(match) and _in_group(row, match)


def _has_no_day_to_keep(row: ListedFixture, match: Match) -> bool:
    return match.postponed or match.scheduled_at is None or row.at is None


def _holds_slot(row: ListedFixture, match: Match) -> bool:
    """Whether the row has a time, and the match has not given its own up by being called off."""
    return row.has_time and match.ending is None


def _is_on_its_court(row: ListedFixture, match: Match) -> bool:
    has_court = not row.court or row.court.lower() == (match.court or "").lower()
    return has_court and (_holds_slot(row, match) or row.has_result_of(match))


def _may_be_its_teams(row: ListedFixture, match: Match) -> bool:
    """Whether the two name no different teams, in one order or the other."""
    return any(
        all(
            team_key(ours) == team_key(theirs) or is_stand_in(ours) or is_stand_in(theirs)
            for ours, theirs in zip(row.teams, teams, strict=True)
        )
        for names in _spellings(match)
        for teams in (names, names[::-1])
    )


def _is_filled_in(row: ListedFixture, match: Match) -> bool:
    """Whether the row has the fixture's teams, but for those that the fixture was waiting for."""
    return _in_round(row, match) and any(
        any(map(is_stand_in, names))
        and all(
            is_stand_in(old) or team_key(old) == team_key(new)
            for old, new in zip(names, row.teams, strict=True)
        )
        for names in _spellings(match)
    )


def _fills_slot(row: ListedFixture, match: Match) -> bool:
    """A date alone makes a slot only together with a round."""
    has_slot = row.has_time or (row.round is not None and row.round == match.round)
    return has_slot and _is_filled_in(row, match)


def _is_renamed(row: ListedFixture, match: Match, side: int) -> bool:
    new, old = team_key(row.teams[side]), team_key(match.teams[side])
    if not _in_group(row, match):
        return False
    if is_stand_in(match.teams[side]) and row.at is not None and not is_stand_in(row.teams[1 - side]):
        return True
    # "Otters 1" and "Otters 2" are alike, and two teams.
    same_numbers = re.findall(r"\d+|\b\w\b", new) == re.findall(r"\d+|\b\w\b", old)
    is_alike = same_numbers and SequenceMatcher(None, new, old).ratio() >= MISSPELT
    return is_alike and (_is_fixture(match) or row.has_result_of(match))
