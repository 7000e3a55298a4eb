"""The calls on competitions, and the calendar."""

from collections.abc import Mapping, Sequence

from msgspec import UNSET, UnsetType

from scorewire import calls
from scorewire.client.address import checked_id
from scorewire.client.call_group import CallGroup, changes
from scorewire.model import Competition, CompetitionEntry, Question


class CompetitionCalls(CallGroup):
    async def competitions(self) -> list[CompetitionEntry]:
        return (await self._call(calls.Competitions, "GET", "/api/competitions")).competitions

    async def competition(self, competition: str) -> Competition:
        """Its tables, in which live matches count as they stand."""
        return await self._call(Competition, "GET", _path(competition))

    async def edit_competition(
        self,
        competition: str,
        *,
        name: str | UnsetType | None = UNSET,
        points: tuple[int, int, int] | UnsetType | None = UNSET,
        tiebreaks: Sequence[str] | UnsetType | None = UNSET,
        order: Mapping[str, Sequence[str] | None] | UnsetType | None = UNSET,
    ) -> Competition:
        """Change what is given. `None` goes back to the default. `order` settles teams that are level."""
        settings = changes(name=name, points=points, tiebreaks=tiebreaks, order=order)
        return await self._call(Competition, "PATCH", _path(competition), body=settings)

    async def questions(self) -> list[Question]:
        """What keeps places from being filled, until a person has dealt with it."""
        return (await self._call(calls.Questions, "GET", "/api/questions")).questions

    async def calendar(self, *, team: str | None = None, competition: str | None = None) -> str:
        """A team's or a competition's matches, as iCalendar text."""
        return await self._text("/api/calendar.ics", {"team": team, "competition": competition})


def _path(competition: str) -> str:
    return f"/api/competitions/{checked_id(competition, 'a competition id')}"
