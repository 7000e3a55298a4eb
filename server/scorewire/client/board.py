"""The subscription to the board: the live matches and the fixtures."""

from collections.abc import Iterator

from scorewire import messages
from scorewire.client.address import Address
from scorewire.client.subscription import Subscription, Unannounced
from scorewire.match.roster import board_order
from scorewire.messages import BoardFixture, BoardSnapshot, BoardUpdate, Message
from scorewire.model import Match, Status, fixture_order, score_text

BoardChange = BoardUpdate | BoardSnapshot | BoardFixture


class _BoardState:
    def __init__(self, snapshot: BoardSnapshot) -> None:
        self.move(snapshot)

    def move(self, change: BoardChange) -> None:
        if isinstance(change, BoardSnapshot):
            self.live = {match.id: match for match in change.matches}
            self.fixtures = {match.id: match for match in change.fixtures}
            return
        match = change.match
        self.live.pop(match.id, None)
        self.fixtures.pop(match.id, None)
        if isinstance(change, BoardFixture):
            self.fixtures[match.id] = match
        elif match.status != Status.FINISHED:
            self.live[match.id] = match


class BoardSubscription(Subscription[BoardChange]):
    """Hands out each `BoardUpdate`, and a `BoardSnapshot` if a deletion or an outage moved the board.

    What changes only the fixtures is handed out only to a caller who asked for that.
    """

    _known = messages.BoardMessage

    def __init__(self, address: Address, rewind: float, announce_fixtures: bool) -> None:
        super().__init__(address, "/ws/board", rewind)
        self._announce_fixtures = announce_fixtures

    @property
    def matches(self) -> list[Match]:
        """The live matches, in the board's order."""
        return board_order(self._shown.live.values())

    @property
    def fixtures(self) -> list[Match]:
        """The earliest first, and those without a time last."""
        return sorted(self._shown.fixtures.values(), key=fixture_order)

    def _begin(self, first: Message) -> None:
        assert isinstance(first, BoardSnapshot)
        self._shown, self._queued = _BoardState(first), _BoardState(first)

    def _new_changes(self, message: Message) -> Iterator[BoardChange | Unannounced]:
        if not isinstance(message, BoardChange):
            return
        if isinstance(message, BoardSnapshot):
            fresh = _BoardState(message)
            if (fresh.live, fresh.fixtures) == (self._queued.live, self._queued.fixtures):
                return
            only_fixtures = fresh.live == self._queued.live
        else:
            only_fixtures = isinstance(message, BoardFixture)
        self._queued.move(message)
        yield Unannounced(message) if only_fixtures and not self._announce_fixtures else message

    def _apply(self, change: BoardChange) -> None:
        self._shown.move(change)

    def _describe(self) -> str:
        leaders = ", ".join(f"{match.id} {score_text(match.score)}" for match in self.matches[:3])
        return f"{len(self._shown.live)} live ({leaders})" if leaders else "an empty board"
