"""What `serve --testing` adds: the calls that make the server misbehave, and the sockets that obey them."""

import asyncio
from collections.abc import Callable

from scorewire.broadcast.connections import Connections
from scorewire.broadcast.disturbances import Disturbances, DisturbedLine
from scorewire.calls import DisturbBody, Disturbed, Dropped
from scorewire.errors import NotFound
from scorewire.web.protocol import Subscriber
from scorewire.web.rights import Right
from scorewire.web.routing import Call, Request


class DisturbedSubscriber(Subscriber):
    """A viewer of a match or a court, whose stream passes through `line`."""

    __slots__ = ("line",)

    def __init__(
        self,
        transport: asyncio.Transport,
        connections: Connections,
        on_evicted: Callable[[str, str], None],
        disturbances: Disturbances,
    ) -> None:
        super().__init__(transport, connections, on_evicted)
        self.line = DisturbedLine(disturbances, self.write, self.stalled)
        self.at_end(self.line.close)

    def write_urgently(self, frame: bytes) -> None:
        # A pong is held too, or a client that pings would never notice a stall.
        self.line.hold(frame)


async def drop_connections(request: Request) -> Dropped:
    """With `serve --testing`: cut every socket and event stream, as a failing network would."""
    _disturbances(request)
    return Dropped(request.node.connections.drop())


async def disturb(request: Request) -> Disturbed:
    """With `serve --testing`: make the streams of matches and courts skip, repeat, lag or stall."""
    disturbances = _disturbances(request)
    disturbances.change(request.body)
    return Disturbed(len(disturbances.lines))


def _disturbances(request: Request) -> Disturbances:
    if request.node.disturbances is None:
        raise NotFound("This call is only for a server that was started with --testing.")
    return request.node.disturbances


CALLS = [
    Call("POST", "/api/testing/drop", drop_connections, Dropped, Right.ADMINISTER, refusals=[404]),
    Call("POST", "/api/testing/disturb", disturb, Disturbed, Right.ADMINISTER, body=DisturbBody,
         example='{"skip": 1}', refusals=[404]),
]  # fmt: skip
