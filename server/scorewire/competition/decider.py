"""Which team each place stands for by a competition's results, and what a person must be asked first."""

from collections import defaultdict
from collections.abc import Container
from functools import cached_property
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from scorewire.competition.season import Season
from scorewire.competition.table import counts, has_no_winner_named
from scorewire.match.places import MatchPlace, TablePlace, group_key, is_team, is_undecided, read_place
from scorewire.match.teams import team_key
from scorewire.model import Ending, Match, Question, Status


class Decision(NamedTuple):
    """With both a team and a question, the results give that team, but one of them is in doubt."""

    team: str | None = None
    question: Question | None = None


NOT_YET = Decision()


class Decider:
    """Decides from a season as it is now. `in_doubt` holds the ids of the matches with an open alert."""

    def __init__(self, season: Season, in_doubt: Container[str]) -> None:
        self._season = season
        self._in_doubt = in_doubt
        self._tables = season.tables()

    def sides(self, fixture: Match) -> list[Decision | None]:
        """For each side its place's decision, or None if it has no place."""
        places = [name and read_place(name) for name in fixture.places or (None, None)]
        sides = [self._decide(place, fixture) if place else None for place in places]
        names = [side.team if side else team for side, team in zip(sides, fixture.teams, strict=True)]
        if names[0] and names[1] and team_key(names[0]) == team_key(names[1]):
            message = f"In {_titled(fixture)}, {names[0]} would play itself. Change one of its teams."
            return [side and Decision(None, Question(message, match=fixture.id)) for side in sides]
        return sides

    def questions(self) -> list[Question]:
        """What keeps a result out of its table, or a match waiting for a team, until a person acts."""
        in_tables = (match for table in self._tables.values() for match in table.matches.values())
        asked = [_no_winner(match) for match in in_tables if has_no_winner_named(match)]
        for fixture in sorted(self._season.with_places.values(), key=lambda match: match.start_order):
            for side, decision in enumerate(self.sides(fixture)):
                question = decision and decision.question
                is_waiting = fixture.ending is not Ending.CANCELLED and not is_team(fixture, side)
                if question and is_waiting:
                    asked.append(question)
        return [replace(question, competition=self._season.id) for question in dict.fromkeys(asked)]

    @cached_property
    def _by_number(self) -> dict[str, list[Match]]:
        numbered = defaultdict(list)
        for match in self._season.matches.values():
            if match.number is not None:
                numbered[str(match.number)].append(match)
        return numbered

    def _decide(self, place: TablePlace | MatchPlace, fixture: Match) -> Decision:
        if isinstance(place, TablePlace):
            return self._from_table(self._season.key_of(place, fixture), place.position, fixture)
        numbered = self._by_number.get(place.match.lstrip("0") or "0", [])
        if len(numbered) > 1:
            message = f"{len(numbered)} matches have the number {place.match}. Give each its own."
            return Decision(None, Question(message, match=min(match.id for match in numbered)))
        if source := numbered[0] if numbered else self._season.matches.get(place.match):
            return self._from_match(source, place.winner)
        if place.winner and group_key(place.match) in self._tables:
            return self._from_table(group_key(place.match), 1, fixture)
        return _unknown(fixture, f"no match with the number or id {place.match}")

    def _from_match(self, match: Match, winner: bool) -> Decision:
        if match.status is not Status.FINISHED:
            return NOT_YET
        home, away = match.shootout if match.shootout and len(set(match.score)) == 1 else match.score
        if match.ending in (Ending.ABANDONED, Ending.CANCELLED) or home == away:
            how = f"was {match.ending}" if match.ending and match.ending is not Ending.FORFEIT else "is level"
            message = (
                f"The match {_titled(match)} {how}, so it sends nobody on. "
                "Amend its result, or name the team in the fixture that follows."
            )
            return Decision(None, Question(message, match=match.id))
        side = int((away > home) == winner)
        return (
            Decision(match.teams[side], self._doubt(match)) if is_team(match, side) else _unnamed(match, side)
        )

    def _from_table(self, key: str, position: int, fixture: Match) -> Decision:
        if (table := self._tables.get(key)) is None:
            return _unknown(fixture, f"no group {key!r}" if key else "no single table")
        if table.unfinished:
            return NOT_YET
        group, matches = self._season.group(key), table.matches.values()
        where = group.name or "the table"
        if forfeit := next(filter(has_no_winner_named, matches), None):
            return Decision(None, _no_winner(forfeit))
        for match, side in product(filter(counts, matches), (0, 1)):
            if not is_team(match, side):
                return _unnamed(match, side)
        if position > len(group.rows):
            return _unknown(fixture, f"only {len(group.rows)} teams in {where}")
        doubt = next(filter(None, map(self._doubt, matches)), None)
        level = tuple(row.team for row in group.rows if row.position == group.rows[position - 1].position)
        if len(level) == 1:
            return Decision(level[0], doubt)
        message = (
            f"The rules leave {', '.join(level[:-1])} and {level[-1]} level in {where}. Put them in order."
        )
        return Decision(None, doubt or Question(message, group=group.name, teams=level))

    def _doubt(self, match: Match) -> Question | None:
        if match.id not in self._in_doubt:
            return None
        message = (
            f"The result of {_titled(match)} has an open alert, so it sends nobody on yet. "
            "Check it, and then acknowledge the alert or confirm the result."
        )
        return Question(message, match=match.id)


def _no_winner(forfeit: Match) -> Question:
    message = f"The forfeit of {_titled(forfeit)} has no winner. Amend its score, or cancel it."
    return Question(message, match=forfeit.id)


def _unnamed(match: Match, side: int) -> Decision:
    """The decision where a result is needed, and one of its sides has no team."""
    if is_undecided(match, side) and not match.confirmed:
        return NOT_YET  # The server will fill that side, or ask about it.
    message = f"The result of {_titled(match)} cannot count until {match.teams[side]} is a team. Name it."
    return Decision(None, Question(message, match=match.id))


def _unknown(fixture: Match, what: str) -> Decision:
    message = f"The fixture {_titled(fixture)} cannot be filled, since the competition has {what}."
    return Decision(None, Question(message, match=fixture.id))


def _titled(match: Match) -> str:
    return " v ".join(match.teams)
