"""The calls that take a match from a fixture to a confirmed result."""

from datetime import datetime
from typing import Unpack

from msgspec import UNSET, UnsetType

from scorewire.calls import Board
from scorewire.client.call_group import (
    CallGroup,
    CommandOptions,
    Query,
    changes,
    court_path,
    given,
    match_path,
)
from scorewire.messages import Deleted
from scorewire.model import Format, Match, Score, Teams


class LifecycleCalls(CallGroup):
    async def start(
        self,
        home: str,
        away: str,
        *,
        sport: str = "football",
        match_id: str | None = None,
        court: str | None = None,
        format: Format | None = None,
        short_names: Teams | None = None,
        colors: tuple[str, str] | None = None,
        competition: str | None = None,
        group: str | None = None,
        round: str | None = None,
        number: int | None = None,
        knockout: bool | None = None,
        idempotency_key: str | None = None,
    ) -> Match:
        """Start a match at 0-0. Without `match_id`, the server makes one."""
        body = given(sport=sport, teams=(home, away), id=match_id)
        body |= given(court=court, format=format, short_names=short_names, colors=colors)
        body |= given(competition=competition, group=group, round=round, number=number, knockout=knockout)
        return await self._call(Match, "POST", "/api/matches", body=body, key=idempotency_key)

    async def schedule(
        self,
        home: str,
        away: str,
        *,
        scheduled_at: datetime | None = None,
        date_only: bool | None = None,
        postponed: bool | None = None,
        sport: str = "football",
        match_id: str | None = None,
        court: str | None = None,
        format: Format | None = None,
        short_names: Teams | None = None,
        colors: tuple[str, str] | None = None,
        competition: str | None = None,
        group: str | None = None,
        round: str | None = None,
        number: int | None = None,
        knockout: bool | None = None,
        idempotency_key: str | None = None,
    ) -> Match:
        """Enter a fixture: a match that is still to start. `scheduled_at` needs a time zone."""
        body = given(status="scheduled", scheduled_at=scheduled_at, sport=sport, teams=(home, away))
        body |= given(date_only=date_only, postponed=postponed)
        body |= given(id=match_id, court=court, format=format, short_names=short_names, colors=colors)
        body |= given(competition=competition, group=group, round=round, number=number, knockout=knockout)
        return await self._call(Match, "POST", "/api/matches", body=body, key=idempotency_key)

    async def start_fixture(self, match_id: str, **options: Unpack[CommandOptions]) -> Match:
        """Start a fixture. Its first item or play would do that too."""
        return await self._command("POST", match_path(match_id, "/start"), **options)

    async def edit(
        self,
        match_id: str,
        *,
        teams: tuple[str | None, str | None] | UnsetType = UNSET,
        sport: str | UnsetType = UNSET,
        scheduled_at: datetime | UnsetType | None = UNSET,
        date_only: bool | UnsetType = UNSET,
        postponed: bool | UnsetType = UNSET,
        court: str | UnsetType | None = UNSET,
        format: Format | UnsetType | None = UNSET,
        short_names: Teams | UnsetType | None = UNSET,
        colors: tuple[str, str] | UnsetType | None = UNSET,
        competition: str | UnsetType | None = UNSET,
        group: str | UnsetType | None = UNSET,
        round: str | UnsetType | None = UNSET,
        number: int | UnsetType | None = UNSET,
        knockout: bool | UnsetType = UNSET,
        **options: Unpack[CommandOptions],
    ) -> Match:
        """Change what is given. `None` removes a detail, and within `teams` keeps that team's name."""
        details = changes(sport=sport, teams=teams, short_names=short_names, colors=colors, format=format)
        details |= changes(scheduled_at=scheduled_at, date_only=date_only, postponed=postponed, court=court)
        details |= changes(
            competition=competition, group=group, round=round, number=number, knockout=knockout
        )
        return await self._command("PATCH", match_path(match_id), details, **options)

    async def rename(self, match_id: str, home: str, away: str, **options: Unpack[CommandOptions]) -> Match:
        return await self.edit(match_id, teams=(home, away), **options)

    async def set_clock(
        self,
        match_id: str,
        *,
        running: bool,
        period: int | None = None,
        elapsed: int | None = None,
        **options: Unpack[CommandOptions],
    ) -> Match:
        """Start or stop the clock. A stopped one is a break, in which a feed is not silent."""
        fields = given(running=running, period=period, elapsed=elapsed)
        return await self._command("PUT", match_path(match_id, "/clock"), fields, **options)

    async def finish(
        self,
        match_id: str,
        *,
        ending: str | UnsetType | None = UNSET,
        shootout: Score | UnsetType | None = UNSET,
        score: Score | None = None,
        amend: bool = False,
        **options: Unpack[CommandOptions],
    ) -> Match:
        """With an `ending`, it also takes a fixture. `amend` changes only what is given, and None removes."""
        fields = changes(ending=ending, shootout=shootout) | given(score=score)
        return await self._command("POST", match_path(match_id, "/finish"), fields, amend, **options)

    async def reopen(self, match_id: str, **options: Unpack[CommandOptions]) -> Match:
        """Make a finished match live again. It loses its ending and shoot-out."""
        return await self._command("POST", match_path(match_id, "/reopen"), **options)

    async def move(self, match_id: str, to: str | None = None, **options: Unpack[CommandOptions]) -> Match:
        """Move a match's game to another, and return that one. If it has a game, the two change places.

        Without `to`, the game goes to a new unnamed match, or nowhere if it has no play.
        """
        return await self._command("POST", match_path(match_id, "/move"), given(to=to), **options)

    async def delay_court(
        self, court: str, seconds: int, *, note: str | None = None, idempotency_key: str | None = None
    ) -> list[Match]:
        """Move a court's fixtures that are due, and the rest of their day. Returns those."""
        path, body = f"{court_path(court)}/delay", given(seconds=seconds, note=note)
        return (await self._call(Board, "POST", path, body=body, key=idempotency_key)).matches

    async def confirm(self, match_id: str, **options: Unpack[CommandOptions]) -> Match:
        """Sign a finished match off. From then on nothing changes it."""
        return await self._command("POST", match_path(match_id, "/confirm"), **options)

    async def unconfirm(self, match_id: str, **options: Unpack[CommandOptions]) -> Match:
        return await self._command("DELETE", match_path(match_id, "/confirm"), **options)

    async def delete(
        self,
        match_id: str,
        *,
        note: str | None = None,
        if_seq: int | None = None,
        idempotency_key: str | None = None,
    ) -> Deleted:
        """Remove a match and all its records for good. Its id cannot be used again."""
        query: Query = {"note": note, "if_seq": if_seq}
        return await self._call(Deleted, "DELETE", match_path(match_id), query, key=idempotency_key)
