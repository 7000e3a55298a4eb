"""What a viewer's page carries in its head: its streams' first snapshots, and the words of a link's preview.

The page draws these with the code that draws the socket's, which take their place a moment later. So a
selection here need only include the one that the page's script asks for.
"""

import html
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import msgspec
from starlette.datastructures import QueryParams

from scorewire import limits
from scorewire.broadcast.frames import split_frames
from scorewire.broadcast.selection import Selection, search_words
from scorewire.match.teams import team_key
from scorewire.messages import Snapshot
from scorewire.node.node import Node
from scorewire.web.sockets import SelectionSocket

# The `around` that each page's script asks for.
BOARD_AROUND, COMPETITION_AROUND, TEAM_AROUND, COURT_AROUND = 13, 65, 51, 30


@dataclass(frozen=True)
class PageRequest:
    path: Mapping[str, str]
    query: QueryParams

    @property
    def delay(self) -> int:
        """A form such as "1:30" counts as the longest delay. The page then finds no snapshot for its own."""
        text = self.query.get("delay", "0")
        seconds = int(text) if re.fullmatch("[0-9]{1,3}", text) else limits.REWIND_SECONDS
        return min(seconds, limits.REWIND_SECONDS)


@dataclass(frozen=True)
class Opening:
    title: str
    """The title of a link's preview, which names no score: that would go stale, and may spoil the match."""
    delay: int
    match: Snapshot | None = None
    matches: msgspec.Raw | None = None

    def as_html(self) -> bytes:
        data = msgspec.json.encode({"delay": self.delay, "match": self.match, "matches": self.matches})
        # With no "<", no name can end the element. A browser does not run a script of this type.
        return b'  <meta property="og:title" content="%b">\n  %b%b</script>\n' % (
            html.escape(self.title).encode(),
            b'<script id="opening" type="application/json">',
            data.replace(b"<", rb"\u003c"),
        )


class Openings:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._selections = SelectionSocket(node)
        self._by_page: dict[str, Callable[[PageRequest], Awaitable[Opening]]] = {
            "board.html": self._board,
            "match.html": self._match,
            "overlay.html": self._overlay,
            "court.html": self._court,
            "competition.html": self._competition,
            "team.html": self._team,
        }

    async def read(self, page: str, request: PageRequest) -> Opening:
        await self._node.journal.sync_if_available()
        return await self._by_page[page](request)

    async def _board(self, request: PageRequest) -> Opening:
        words = search_words(request.query.get("q", "")[:100])
        day = None if words else _day(request.query.get("day", ""))
        # A day is the same date in any zone, from 14 hours ahead of UTC to 12 behind.
        period = (day - timedelta(hours=14), day + timedelta(hours=36)) if day else _today_anywhere()
        selection = Selection(search=words, period=period, around=BOARD_AROUND)
        return Opening("Live scores", request.delay, matches=await self._selected(selection, request))

    async def _match(self, request: PageRequest) -> Opening:
        replica, court = self._node.replica, request.path.get("court")
        ledger = await (replica.court_ledger(court) if court else replica.ledger(request.path["id"]))
        delay = timedelta(seconds=request.delay)
        held_back = ledger.updates.steps_since(datetime.now(UTC) - delay) if delay else []
        snapshot = ledger.updates.snapshot_before(held_back)
        title = " v ".join(snapshot.match.teams) if snapshot.match else "Live score"
        return Opening(title, request.delay, snapshot)

    async def _court(self, request: PageRequest) -> Opening:
        fixtures = await self._selected(Selection(court=request.path["court"], around=COURT_AROUND), request)
        on_court = await self._match(request)
        return Opening(on_court.title, request.delay, on_court.match, fixtures)

    async def _overlay(self, request: PageRequest) -> Opening:
        return await (self._court if "court" in request.path else self._match)(request)

    async def _competition(self, request: PageRequest) -> Opening:
        competition = request.path["competition"]
        selection = Selection(competition, period=_today_anywhere(), around=COMPETITION_AROUND)
        season = (await self._node.streams.selections.open(selection)).season
        title = season.competition().name if season else competition
        return Opening(title, request.delay, matches=await self._selected(selection, request))

    async def _team(self, request: PageRequest) -> Opening:
        name = request.path["team"][:100]
        selection = Selection(team=team_key(name), around=TEAM_AROUND)
        return Opening(name, request.delay, matches=await self._selected(selection, request))

    async def _selected(self, selection: Selection, request: PageRequest) -> msgspec.Raw:
        _, frames = await self._selections.open(selection, request.delay)
        _, snapshot = next(split_frames(frames))
        return msgspec.Raw(snapshot)


def _today_anywhere() -> tuple[datetime, datetime]:
    """A period that covers today in every zone. It is in whole hours, so that requests share a channel."""
    hour = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    return hour - timedelta(hours=25), hour + timedelta(hours=26)


def _day(text: str) -> datetime | None:
    try:
        day = datetime.strptime(text, "%Y-%m-%d").replace(tzinfo=UTC)
    except ValueError:
        return None
    return day if 1000 <= day.year < 9000 else None
