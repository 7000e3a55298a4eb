"""The WebSocket paths: for each, who may open it, its query, and what it joins or does with a message."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from scorewire import messages
from scorewire.broadcast.channel import Write
from scorewire.broadcast.throttle import Throttle
from scorewire.calls import BoardStreamQuery, MatchStreamQuery
from scorewire.model import Result
from scorewire.node.node import Node
from scorewire.web.rights import Right

Leave = Callable[[], object]


@dataclass(slots=True)
class Visit:
    """What a socket was opened with: all of it checked, and `query` of the type that its path names."""

    match_id: str
    query: Any


class Socket:
    """One path. Its docstring and class attributes go into the OpenAPI document."""

    path: ClassVar[str]
    sends: ClassVar[object]
    right: ClassVar[Right | None] = None
    query: ClassVar[type | None] = None

    def __init__(self, node: Node, *_: object) -> None:
        self._node = node
        self._rewinds = Throttle()


class Subscription(Socket, ABC):
    @abstractmethod
    async def join(self, write: Write, visit: Visit) -> Leave:
        """Join a stream, and return the way to leave it."""


class Ingest(Socket, ABC):
    sends = messages.IngestMessage
    right = Right.FEED

    @abstractmethod
    async def ingest(self, items: list[str], visit: Visit) -> list[Result]: ...


class MatchSocket(Subscription):
    """A match: a snapshot, or `resumed` and the missed updates, and then every update."""

    path = "/ws/matches/{id}"
    sends = messages.MatchMessage
    query = MatchStreamQuery

    async def join(self, write: Write, visit: Visit) -> Leave:
        streams, replica = self._node.streams, self._node.replica
        ledger = await replica.ledger(visit.match_id)
        if visit.query.rewind:
            async with self._rewinds.turn():
                # Asked for again, since the replica may have started afresh during the wait.
                streams.join_match(write, await replica.ledger(visit.match_id), None, visit.query.rewind)
        else:
            streams.join_match(write, ledger, visit.query.after, 0)
        return partial(streams.leave_match, write, ledger.id)


class BoardSocket(Subscription):
    """The board: a snapshot, and then each match's latest state."""

    path = "/ws/board"
    sends = messages.BoardMessage
    query = BoardStreamQuery

    async def join(self, write: Write, visit: Visit) -> Leave:
        streams, replica = self._node.streams, self._node.replica
        if rewind := visit.query.rewind:
            # Read before the turn, so that a slow store holds up nobody's.
            _held = await replica.ledgers(streams.board_ids)
            async with self._rewinds.turn():
                streams.join_rewound_board(write, await replica.ledgers(streams.board_ids), rewind)
        else:
            streams.join_board(write)
        return partial(streams.board.leave, write)


class AnomalySocket(Subscription):
    """The recent anomalies, and then each new one."""

    path = "/ws/anomalies"
    sends = messages.AnomalyMessage
    right = Right.OPERATE

    async def join(self, write: Write, visit: Visit) -> Leave:
        self._node.streams.join_anomalies(write)
        return partial(self._node.streams.anomalies.leave, write)


class IngestSocket(Ingest):
    """Each frame of items, as text or JSON, is answered by its results or by an error."""

    path = "/ws/ingest/{id}"

    async def ingest(self, items: list[str], visit: Visit) -> list[Result]:
        return await self._node.writer.ingest(visit.match_id, items)


SOCKETS: list[type[Socket]] = [MatchSocket, BoardSocket, AnomalySocket, IngestSocket]
