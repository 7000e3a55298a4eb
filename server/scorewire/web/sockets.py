"""The WebSocket paths: for each, who may open it, its query, and what it joins or does with a message."""

import asyncio
import contextlib
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from websockets.frames import CloseCode

from scorewire import limits, messages
from scorewire.broadcast.channel import Write
from scorewire.broadcast.frames import HEARTBEAT, frame, text_frame
from scorewire.broadcast.selection import Selection, search_words
from scorewire.broadcast.selection_channel import SelectionChannel
from scorewire.broadcast.throttle import Throttle
from scorewire.broadcast.update_log import EncodedUpdate
from scorewire.calls import (
    BoardStreamQuery,
    IngestQuery,
    MatchStreamQuery,
    SelectionQuery,
    UpdatesStreamQuery,
)
from scorewire.errors import BadRequest, Gone, Unavailable
from scorewire.match.ledger import Ledger
from scorewire.match.teams import team_key
from scorewire.model import Result
from scorewire.node.node import Node
from scorewire.web.outlet import disable_tcp_user_timeout
from scorewire.web.protocol import WebSocket
from scorewire.web.rights import Principal, Right
from scorewire.web.testing import DisturbedSubscriber

Leave = Callable[[], object]


@dataclass(slots=True)
class Visit:
    """What a socket was opened with: all of it checked, and `query` of the type that its path names."""

    match_id: str
    court: str
    caller: Principal
    query: Any


class Socket:
    """One path. Its docstring and class attributes go into the OpenAPI document."""

    path: ClassVar[str]
    sends: ClassVar[object]
    right: ClassVar[Right | None] = None
    query: ClassVar[type | None] = None

    def __init__(self, node: Node) -> None:
        self._node = node
        self._rewinds = Throttle()


class StreamSocket(Socket, ABC):
    """A path on which the client only listens."""

    @abstractmethod
    async def join(self, connection: WebSocket, visit: Visit) -> Leave:
        """Join a stream, and return the way to leave it."""


class ItemsSocket(Socket, ABC):
    """A path on which the client sends items."""

    sends = messages.IngestMessage
    right = Right.FEED
    query = IngestQuery

    @abstractmethod
    async def ingest(self, items: list[str], source: str | None, visit: Visit) -> list[Result]: ...


class MatchSocket(StreamSocket):
    """A match: a snapshot, or `resumed` and the missed updates, and then every update."""

    path = "/ws/matches/{id}"
    sends = messages.MatchMessage
    query = MatchStreamQuery

    async def join(self, connection: WebSocket, visit: Visit) -> Leave:
        write = connection.line.deliver if isinstance(connection, DisturbedSubscriber) else connection.write
        ledger = await self._ledger(visit)
        if not visit.query.rewind:
            return self._welcome(write, ledger, visit)
        async with self._rewinds.turn():
            # Asked for again, since the replica may have started afresh during the wait.
            return self._welcome(write, await self._ledger(visit), visit)

    def _ledger(self, visit: Visit) -> Awaitable[Ledger]:
        return self._node.replica.ledger(visit.match_id)

    def _welcome(self, write: Write, ledger: Ledger, visit: Visit) -> Leave:
        self._node.streams.join_match(write, ledger, visit.query.after, visit.query.rewind)
        return partial(self._node.streams.leave_match, write, ledger.id)


class CourtSocket(MatchSocket):
    """As the stream of the court's match, with a new snapshot when the court moves on."""

    path = "/ws/courts/{court}"

    def _ledger(self, visit: Visit) -> Awaitable[Ledger]:
        return self._node.replica.court_ledger(visit.court)

    def _welcome(self, write: Write, ledger: Ledger, visit: Visit) -> Leave:
        self._node.streams.join_court(write, visit.court, ledger, visit.query.after, visit.query.rewind)
        return partial(self._node.streams.leave_court, write, visit.court)


class BoardSocket(StreamSocket):
    """The board: a snapshot, and then each match's latest state."""

    path = "/ws/board"
    sends = messages.BoardMessage
    query = BoardStreamQuery

    async def join(self, connection: WebSocket, visit: Visit) -> Leave:
        streams, replica, write = self._node.streams, self._node.replica, connection.write
        board = streams.board_with_left if visit.query.left else streams.board
        if rewind := visit.query.rewind:
            # Read before the turn, so that a slow store holds up nobody's.
            _held = await replica.ledgers(streams.board_ids)
            async with self._rewinds.turn():
                streams.join_rewound_board(write, board, await replica.ledgers(streams.board_ids), rewind)
        else:
            streams.join_board(write, board)
        return partial(board.leave, write)


class SelectionSocket(StreamSocket):
    """The matches of a competition, a team, a court, a period or a search, and a competition's tables."""

    path = "/ws/matches"
    sends = messages.SelectionMessage
    query = SelectionQuery

    async def join(self, connection: WebSocket, visit: Visit) -> Leave:
        streams, write = self._node.streams, connection.write
        channel, opening = await self.open(_selection(visit.query), visit.query.rewind)
        streams.join_selection(write, channel, opening)
        return partial(streams.selections.leave, write, channel)

    async def open(self, selection: Selection, rewind: float) -> tuple[SelectionChannel, bytes]:
        """A selection's channel and its first frames, to be joined with no await in between."""
        selections, replica = self._node.streams.selections, self._node.replica
        channel = await selections.open(selection)
        if not rewind:
            return channel, channel.snapshot()
        # Read before the turn, so that a slow store holds up nobody's.
        _held = await replica.ledgers(channel.changed_lately)
        async with self._rewinds.turn():
            ledgers = await replica.ledgers(channel.changed_lately)
            while channel is not (latest := await selections.open(selection)):
                channel, ledgers = latest, await replica.ledgers(latest.changed_lately)
            return channel, channel.rewound(ledgers, rewind)


def _selection(query: SelectionQuery) -> Selection:
    period = None
    if query.since or query.until:
        if not (query.since and query.until and 1 < query.since.year <= query.until.year < 9999):
            raise BadRequest("A period needs both `since` and a later `until`.")
        if (query.until - query.since).total_seconds() > limits.SELECTED_DAYS * 86_400:
            raise BadRequest(f"A period has at most {limits.SELECTED_DAYS} days. For more, use /api/matches.")
        period = query.since, query.until
    team = None if query.team is None else team_key(query.team)
    return Selection(
        query.competition, team, query.court, search_words(query.search or ""), period, query.around
    )


class AnomalySocket(StreamSocket):
    """The recent anomalies, and then each new one."""

    path = "/ws/anomalies"
    sends = messages.AnomalyMessage
    right = Right.OPERATE

    async def join(self, connection: WebSocket, visit: Visit) -> Leave:
        self._node.streams.join_anomalies(connection.write)
        return partial(self._node.streams.anomalies.leave, connection.write)


class UpdatesSocket(StreamSocket):
    """`resumed`, and then every match's updates in the store's order, at the consumer's pace."""

    path = "/ws/updates"
    sends = messages.UpdatesMessage
    right = Right.READ_UPDATES
    query = UpdatesStreamQuery

    async def join(self, connection: WebSocket, visit: Visit) -> Leave:
        log = self._node.updates
        place = await log.find(visit.query.after)
        disable_tcp_user_timeout(connection.transport)
        connection.write(frame(messages.UpdatesResumed(place.bookmark)))
        batches = log.follow(place, self._node.settings.heartbeat)
        return asyncio.create_task(self._send_all(batches, connection)).cancel

    async def _send_all(self, batches: AsyncGenerator[list[EncodedUpdate]], connection: WebSocket) -> None:
        told_stale = False
        try:
            async with contextlib.aclosing(batches):
                async for entries in batches:
                    frames = [text_frame(entry.json) for entry in entries]
                    if told_stale != (stale := not self._node.journal.available):
                        told_stale = stale
                        frames.append(frame(messages.FeedStatus(stale, ())))
                    connection.write(b"".join(frames) or HEARTBEAT)
                    await connection.room()
        except (Gone, Unavailable):
            pass  # The consumer is told which when it asks again.
        finally:
            connection.close(CloseCode.TRY_AGAIN_LATER, "The store has failed. Ask again from your position.")


class IngestSocket(ItemsSocket):
    """Each frame of items, as text or JSON, is answered by its results or by an error."""

    path = "/ws/ingest/{id}"

    async def ingest(self, items: list[str], source: str | None, visit: Visit) -> list[Result]:
        return await self._node.writer.ingest(visit.match_id, items, source=source, by=visit.caller.name)


class CourtIngestSocket(ItemsSocket):
    """As a match's ingest socket, game after game. Each result names its match."""

    path = "/ws/courts/{court}/ingest"

    async def ingest(self, items: list[str], source: str | None, visit: Visit) -> list[Result]:
        return await self._node.courts.ingest(visit.court, items, source=source, by=visit.caller.name)


SOCKETS: list[type[Socket]] = [
    MatchSocket,
    BoardSocket,
    SelectionSocket,
    CourtSocket,
    AnomalySocket,
    UpdatesSocket,
    IngestSocket,
    CourtIngestSocket,
]
