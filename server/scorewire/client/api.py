"""The client's calls."""

from collections.abc import AsyncIterator, Iterable
from typing import Self

import httpx
import msgspec

from scorewire import calls
from scorewire.client.address import Address, checked_id
from scorewire.client.answers import Body, read_body, read_refusal
from scorewire.client.ingest import Ingest
from scorewire.client.streams import AnomalySubscription, BoardSubscription, MatchSubscription
from scorewire.errors import Unavailable
from scorewire.model import Anomaly, Event, Match, Result, Score

Query = dict[str, str | int | None]


class Client:
    """A scorewire server, as an async context manager.

    A refusal raises the `ScorewireError` that is named after its code, and a server that is out of
    reach for `timeout` seconds raises `Unavailable`. No call is retried.
    """

    _keep_alive = True

    def __init__(
        self, url: str = "http://127.0.0.1:8000", *, token: str | None = None, timeout: float = 10
    ) -> None:
        self._address = Address(url, token, timeout)
        self._http = self._address.http_client(self._keep_alive)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    @property
    def url(self) -> str:
        """Such as `http://127.0.0.1:8000`, with no slash at the end."""
        return self._address.url

    @property
    def ws_url(self) -> str:
        """Such as `ws://127.0.0.1:8000`."""
        return self._address.ws_url

    def subscribe(self, match_id: str, *, rewind: float = 0) -> MatchSubscription:
        """Follow a match, which need not have started. `rewind` starts from so many seconds ago."""
        return MatchSubscription(self._address, f"/ws/matches/{checked_id(match_id)}", rewind)

    def subscribe_board(self, *, rewind: float = 0) -> BoardSubscription:
        """Follow all live matches."""
        return BoardSubscription(self._address, "/ws/board", rewind)

    def subscribe_anomalies(self) -> AnomalySubscription:
        """Follow the faults of all feeds."""
        return AnomalySubscription(self._address, "/ws/anomalies")

    def ingest(self, match_id: str) -> Ingest:
        """Send a match's items over one WebSocket."""
        return Ingest(self._address, f"/ws/ingest/{checked_id(match_id)}")

    async def send(self, match_id: str, items: str | Iterable[str]) -> list[Result]:
        """Send text that holds items, or a list of items. On an unknown id they start a basketball match."""
        body = items if isinstance(items, str) else {"items": list(items)}
        return (await self._call(calls.Results, "POST", _path(match_id, "/items"), body=body)).results

    async def start(
        self, home: str, away: str, *, sport: str = "football", match_id: str | None = None
    ) -> Match:
        """Start a match at 0-0. Without `match_id`, the server makes one."""
        body = _given(sport=sport, teams=(home, away), id=match_id)
        return await self._call(Match, "POST", "/api/matches", body=body)

    async def rename(self, match_id: str, home: str, away: str) -> Match:
        return await self._call(Match, "PATCH", _path(match_id), body={"teams": (home, away)})

    async def set_score(
        self, match_id: str, score: Score, *, elapsed: int | None = None, if_seq: int | None = None
    ) -> Match:
        """Set the absolute score, up or down. Raises `Stale` if `if_seq` is not the match's `seq`."""
        body = _given(score=score, elapsed=elapsed, if_seq=if_seq)
        return await self._call(Match, "PUT", _path(match_id, "/score"), body=body)

    async def finish(self, match_id: str) -> Match:
        return await self._call(Match, "POST", _path(match_id, "/finish"))

    async def reopen(self, match_id: str) -> Match:
        return await self._call(Match, "POST", _path(match_id, "/reopen"))

    async def match(self, match_id: str) -> Match:
        return await self._call(Match, "GET", _path(match_id))

    async def matches(self, *, status: str | None = None, sport: str | None = None) -> AsyncIterator[Match]:
        """Every match, the latest started first. Pages are fetched as they are needed."""
        page = await self._call(calls.MatchPage, "GET", "/api/matches", {"status": status, "sport": sport})
        while True:
            for match in page.matches:
                yield match
            if page.next is None:
                return
            # Only its query: whether its path has a proxy's prefix depends on the proxy.
            query: Query = dict(httpx.URL(page.next).params)
            page = await self._call(calls.MatchPage, "GET", "/api/matches", query)

    async def events(self, match_id: str, *, last: int | None = None) -> list[Event]:
        """The timeline, or its last so many events, oldest first."""
        return (await self._call(calls.Events, "GET", _path(match_id, "/events"), {"last": last})).events

    async def last_event(self, match_id: str) -> Event | None:
        return (await self._call(calls.LastEvent, "GET", _path(match_id, "/events/last"))).event

    async def events_csv(self, match_id: str) -> str:
        return await self._text(_path(match_id, "/events.csv"))

    async def items(self, match_id: str, *, after: int = 0, limit: int | None = None) -> list[Result]:
        """What the match has received after its `after`th item, with today's verdicts."""
        query: Query = {"after": after, "limit": limit}
        return (await self._call(calls.Items, "GET", _path(match_id, "/items"), query)).items

    async def items_text(self, match_id: str) -> str:
        """The raw items, one a line."""
        return await self._text(_path(match_id, "/items.txt"))

    async def board(self, *, sport: str | None = None) -> list[Match]:
        """The live matches, by total score and then the later started first."""
        return (await self._call(calls.Board, "GET", "/api/board", {"sport": sport})).matches

    async def board_text(self, *, sport: str | None = None) -> str:
        """The board as lines such as `1. Uruguay 6 - Italy 6`."""
        return await self._text("/api/board.txt", {"sport": sport})

    async def anomalies(self, *, match_id: str | None = None) -> list[Anomaly]:
        """The recent anomalies, oldest first."""
        return (await self._call(calls.Anomalies, "GET", "/api/anomalies", {"match": match_id})).anomalies

    async def feeds(self) -> list[calls.FeedHealth]:
        """How the feed of each live match is doing."""
        return (await self._call(calls.Feeds, "GET", "/api/feeds")).feeds

    async def session(self) -> calls.Session:
        """Whether the server wants a token, and whether this client may use the protected calls."""
        return await self._call(calls.Session, "GET", "/api/session")

    async def metrics(self) -> str:
        """In Prometheus's text format."""
        return await self._text("/metrics")

    async def healthy(self) -> bool:
        """Whether the server answers."""
        return await self._passes("/healthz")

    async def ready(self) -> bool:
        """Whether the server answers and can reach its store."""
        return await self._passes("/readyz")

    async def _passes(self, path: str) -> bool:
        try:
            await self._call(calls.Health, "GET", path)
        except Unavailable:
            return False
        return True

    async def _text(self, path: str, query: Query | None = None) -> str:
        return (await self._request("GET", path, query)).decode("utf-8-sig", errors="replace")

    async def _call(
        self, shape: type[Body], method: str, path: str, query: Query | None = None, body: object = None
    ) -> Body:
        return read_body(await self._request(method, path, query, body), shape)

    async def _request(self, method: str, path: str, query: Query | None, body: object = None) -> bytes:
        content, headers = None, {}
        if isinstance(body, str):
            content, headers = body.encode(errors="replace"), {"Content-Type": "text/plain; charset=utf-8"}
        elif body is not None:
            content, headers = msgspec.json.encode(body), {"Content-Type": "application/json"}
        params = {name: value for name, value in (query or {}).items() if value is not None}
        try:
            answer = await self._http.request(
                method, self.url + path, params=params, content=content, headers=headers
            )
        except httpx.RequestError as error:
            raise self._address.unreachable(error) from error
        if not answer.is_success:
            raise read_refusal(self.url, answer.status_code, answer.content)
        return answer.content


def _path(match_id: str, part: str = "") -> str:
    return f"/api/matches/{checked_id(match_id)}{part}"


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}
