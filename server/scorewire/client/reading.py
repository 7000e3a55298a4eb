"""The calls that read matches, the board and the courts."""

from collections.abc import AsyncIterator
from datetime import datetime

import httpx

from scorewire import calls
from scorewire.client.call_group import CallGroup, Query, court_path, match_path
from scorewire.messages import UpdatePage
from scorewire.model import Court, Event, HistoryEntry, Match, Result


class ReadingCalls(CallGroup):
    async def match(self, match_id: str, *, at: datetime | None = None) -> Match:
        """As it stands, or as viewers had it `at` a moment."""
        return await self._call(Match, "GET", match_path(match_id), {"at": at})

    async def matches(
        self,
        *,
        status: str | None = None,
        sport: str | None = None,
        competition: str | None = None,
        team: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> AsyncIterator[Match]:
        """Every match, the latest started first, fetched as needed. Fixtures need `status="scheduled"`."""
        query: Query = {"status": status, "sport": sport, "competition": competition, "team": team}
        page = await self._call(
            calls.MatchPage, "GET", "/api/matches", query | {"since": since, "until": until}
        )
        while True:
            for match in page.matches:
                yield match
            if page.next is None:
                return
            # Only its query: whether its path has a proxy's prefix depends on the proxy.
            query = dict(httpx.URL(page.next).params)
            page = await self._call(calls.MatchPage, "GET", "/api/matches", query)

    async def events(
        self, match_id: str, *, last: int | None = None, at: datetime | None = None
    ) -> list[Event]:
        """The timeline, or its last so many events, oldest first. With `at`, as viewers had it then."""
        query: Query = {"last": last, "at": at}
        return (await self._call(calls.Events, "GET", match_path(match_id, "/events"), query)).events

    async def last_event(self, match_id: str) -> Event | None:
        return (await self._call(calls.LastEvent, "GET", match_path(match_id, "/events/last"))).event

    async def events_csv(self, match_id: str) -> str:
        return await self._text(match_path(match_id, "/events.csv"))

    async def items(self, match_id: str, *, after: int = 0, limit: int | None = None) -> list[Result]:
        """What the match has received after its `after`th item, with today's verdicts."""
        query: Query = {"after": after, "limit": limit}
        return (await self._call(calls.Items, "GET", match_path(match_id, "/items"), query)).items

    async def items_text(self, match_id: str) -> str:
        """The raw items, one a line."""
        return await self._text(match_path(match_id, "/items.txt"))

    async def board(self, *, sport: str | None = None) -> list[Match]:
        """The live matches, by total score and then the later started first."""
        return (await self._call(calls.Board, "GET", "/api/board", {"sport": sport})).matches

    async def board_text(self, *, sport: str | None = None) -> str:
        """The board as lines such as `1. Uruguay 6 - Italy 6`."""
        return await self._text("/api/board.txt", {"sport": sport})

    async def history(self, match_id: str) -> list[HistoryEntry]:
        """Every command on the match, oldest first."""
        return (await self._call(calls.History, "GET", match_path(match_id, "/history"))).history

    async def activity(self, match_id: str) -> list[HistoryEntry]:
        """The history without its notes, which a scorer may read too."""
        return (await self._call(calls.History, "GET", match_path(match_id, "/activity"))).history

    async def log(
        self, match_id: str, *, since: datetime | None = None, after: int = 0, limit: int | None = None
    ) -> list[calls.LogEntry]:
        """A page of the match's inputs, with what came of each at the time. `after` is an entry's `index`."""
        query: Query = {"since": since, "after": after, "limit": limit}
        return (await self._call(calls.MatchLog, "GET", match_path(match_id, "/log"), query)).log

    async def results_csv(self, *, since: datetime | None = None, until: datetime | None = None) -> str:
        """The finished matches."""
        return await self._text("/api/results.csv", {"since": since, "until": until})

    async def courts(self) -> list[Court]:
        return (await self._call(calls.Courts, "GET", "/api/courts")).courts

    async def court(self, court: str) -> Court:
        return await self._call(Court, "GET", court_path(court))

    async def updates(self, *, after: str | None = None, limit: int | None = None) -> UpdatePage:
        """A page of all matches' updates, `after` a position or "now". An empty page means caught up."""
        return await self._call(UpdatePage, "GET", "/api/updates", {"after": after, "limit": limit})
