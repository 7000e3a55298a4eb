"""The calls that move a score: a supplier's items, and a person's plays and corrections.

A correction of a finished match raises `Finished`, unless it has `amend=True`.
"""

from collections.abc import Iterable
from typing import Unpack

from scorewire import calls
from scorewire.client.call_group import CallGroup, CommandOptions, court_path, given, match_path
from scorewire.model import Match, Result, Score, Teams


class ScoringCalls(CallGroup):
    async def send(
        self,
        match_id: str,
        items: str | Iterable[str],
        *,
        source: str | None = None,
        idempotency_key: str | None = None,
    ) -> list[Result]:
        """Send text that holds items, or a list of items. On an unknown id they start a basketball match."""
        return await self._send(match_path(match_id, "/items"), items, source, idempotency_key)

    async def send_to_court(
        self, court: str, items: str | Iterable[str], *, source: str | None = None
    ) -> list[Result]:
        """As `send`, game after game. Each result names the `match` that its item went to."""
        return await self._send(court_path(court, "/items"), items, source)

    async def set_score(
        self,
        match_id: str,
        score: Score,
        *,
        elapsed: int | None = None,
        awaited: bool | None = None,
        amend: bool = False,
        **options: Unpack[CommandOptions],
    ) -> Match:
        """Set the absolute score, up or down. `awaited` is as in `add_play`, for points that it adds."""
        fields = given(score=score, elapsed=elapsed, awaited=awaited)
        return await self._command("PUT", match_path(match_id, "/score"), fields, amend, **options)

    async def add_play(
        self,
        match_id: str,
        team: int,
        points: int = 1,
        *,
        elapsed: int | None = None,
        added: int | None = None,
        awaited: bool | None = None,
        amend: bool = False,
        **options: Unpack[CommandOptions],
    ) -> Match:
        """Add a play for team 1 or 2. The answer's `event` is its id.

        Without `elapsed`, it takes its time from the match's clock. `awaited` says whether the match's feed
        will still send these points, or has missed them.
        """
        fields = given(team=team, points=points, elapsed=elapsed, added=added, awaited=awaited)
        return await self._command("POST", match_path(match_id, "/events"), fields, amend, **options)

    async def change_play(
        self,
        match_id: str,
        event_id: int,
        *,
        team: int | None = None,
        points: int | None = None,
        elapsed: int | None = None,
        added: int | None = None,
        amend: bool = False,
        **options: Unpack[CommandOptions],
    ) -> Match:
        """Change what is given. The play keeps its id."""
        fields = given(team=team, points=points, elapsed=elapsed, added=added)
        return await self._command("PATCH", _play_path(match_id, event_id), fields, amend, **options)

    async def strike_play(
        self, match_id: str, event_id: int, *, amend: bool = False, **options: Unpack[CommandOptions]
    ) -> Match:
        return await self._command("DELETE", _play_path(match_id, event_id), None, amend, **options)

    async def undo(
        self, match_id: str, *, of: int | None = None, amend: bool = False, **options: Unpack[CommandOptions]
    ) -> Match:
        """Take back the correction with this id in the history, or the latest; for a scorer, their own."""
        return await self._command("POST", match_path(match_id, "/undo"), given(of=of), amend, **options)

    async def split(
        self,
        match_id: str,
        *,
        new_id: str | None = None,
        teams: Teams | None = None,
        amend: bool = False,
        **options: Unpack[CommandOptions],
    ) -> Match:
        """Start a match from the items that are held as `other_match`, and return that new match."""
        fields = given(id=new_id, teams=teams)
        return await self._command("POST", match_path(match_id, "/split"), fields, amend, **options)

    async def _send(
        self, path: str, items: str | Iterable[str], source: str | None, key: str | None = None
    ) -> list[Result]:
        body = items if isinstance(items, str) else {"items": list(items)}
        return (await self._call(calls.Results, "POST", path, {"source": source}, body, key)).results


def _play_path(match_id: str, event_id: int) -> str:
    return match_path(match_id, f"/events/{event_id:d}")
