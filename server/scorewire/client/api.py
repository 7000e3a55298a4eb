"""The client: its connection, its streams, and the groups of calls."""

from typing import Self

from scorewire.client.address import Address, checked_id
from scorewire.client.board import BoardSubscription
from scorewire.client.competitions import CompetitionCalls
from scorewire.client.faults import AlertSubscription, AnomalySubscription
from scorewire.client.fixture_lists import FixtureListCalls
from scorewire.client.ingest import Ingest
from scorewire.client.lifecycle import LifecycleCalls
from scorewire.client.match import MatchSubscription
from scorewire.client.operating import OperatingCalls
from scorewire.client.reading import ReadingCalls
from scorewire.client.replaying import ReplayCalls
from scorewire.client.scoring import ScoringCalls
from scorewire.client.updates import UpdatesSubscription


class Client(
    LifecycleCalls,
    FixtureListCalls,
    ScoringCalls,
    ReadingCalls,
    CompetitionCalls,
    OperatingCalls,
    ReplayCalls,
):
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

    def subscribe_court(self, court: str, *, rewind: float = 0) -> MatchSubscription:
        """Follow whichever match is on a court. A `Snapshot` comes when the court moves on."""
        return MatchSubscription(self._address, _court_socket(court), rewind)

    def subscribe_board(self, *, rewind: float = 0, fixtures: bool = False) -> BoardSubscription:
        """Follow all live matches. With `fixtures`, changes of those are handed out too."""
        return BoardSubscription(self._address, rewind, fixtures)

    def subscribe_anomalies(self) -> AnomalySubscription:
        """Follow the faults of all feeds."""
        return AnomalySubscription(self._address, "/ws/anomalies")

    def subscribe_alerts(self) -> AlertSubscription:
        """Follow the alerts as they open, clear and are acknowledged."""
        return AlertSubscription(self._address, "/ws/anomalies")

    def subscribe_updates(self, *, after: str | None = None) -> UpdatesSubscription:
        """Follow all matches' updates: from the beginning, `after` a position, or after "now"."""
        return UpdatesSubscription(self._address, after)

    def ingest(self, match_id: str, *, source: str | None = None) -> Ingest:
        """Send a match's items over one WebSocket."""
        return Ingest(self._address, f"/ws/ingest/{checked_id(match_id)}", source)

    def ingest_court(self, court: str, *, source: str | None = None) -> Ingest:
        """Send a court's items over one WebSocket, game after game."""
        return Ingest(self._address, f"{_court_socket(court)}/ingest", source)


def _court_socket(court: str) -> str:
    return f"/ws/courts/{checked_id(court, 'a court id')}"
