"""A subscriber that shares no code with the server, and checks the contract on every message."""

import asyncio
import contextlib
import json
import socket

from websockets.asyncio.client import connect

from tests.support.timing import PATIENCE

HANDSHAKE = (
    "GET {} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def assert_consistent(events, score):
    totals, clock = [0, 0], 0
    for event in events:
        totals[event["team"] - 1] += event["points"]
        assert event["points"] >= 1 and event["elapsed"] >= clock and event["score"] == totals, event
        clock = event["elapsed"]
    assert totals == list(score)


@contextlib.asynccontextmanager
async def websocket(server, path, **options):
    if server.token and "additional_headers" not in options:
        options["additional_headers"] = {"Authorization": f"Bearer {server.token}"}
    defaults = {
        "proxy": None,
        "open_timeout": PATIENCE,
        "ping_interval": None,
        "max_size": None,
        "max_queue": None,
    }
    async with connect(server.ws_url + path, **defaults | options) as connection:
        yield connection


async def receive(connection, *, skip=("heartbeat",)):
    async with asyncio.timeout(PATIENCE):
        while (message := json.loads(await connection.recv()))["type"] in skip:
            pass
    return message


def bare_subscriber(server, path):
    """A socket that has subscribed, and reads no further."""
    connection = socket.socket()
    connection.settimeout(PATIENCE)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.connect(("127.0.0.1", server.port))
    connection.sendall(HANDSHAKE.format(path).encode())
    assert connection.recv(12) == b"HTTP/1.1 101"
    return connection


class Viewer:
    """One match as a client holds it. It keeps its place from one connection, or server, to the next."""

    def __init__(self, match_id):
        self.match_id = match_id
        self.match = self.cursor = self.first = self.socket = None
        self.seq = 0
        self.updates = []
        self._events = {}

    @property
    def events(self):
        return sorted(self._events.values(), key=lambda event: sum(event["score"]))

    @contextlib.asynccontextmanager
    async def connected(self, server, query=None):
        """Entered once the first message, kept in `first`, has come."""
        if query is None:
            query = f"?after={self.cursor}" if self.cursor else ""
        async with websocket(server, f"/ws/matches/{self.match_id}{query}") as self.socket:
            self.first = await self.next(skip=())
            assert self.first["type"] in ("snapshot", "resumed")
            yield self

    async def next(self, *, skip=("heartbeat",)):
        message = await receive(self.socket, skip=skip)
        if message["type"] == "resumed":
            assert (message["seq"], message["cursor"]) == (self.seq, self.cursor)
        elif message["type"] == "snapshot":
            self._events = {}
            self._take(message)
        elif message["type"] == "update":
            assert message["seq"] == self.seq + 1
            for event_id in message["retracted"]:
                del self._events[event_id]
            self.updates.append(message)
            self._take(message)
        return message

    async def reach(self, seq):
        while self.seq < seq:
            await self.next()

    def _take(self, message):
        self._events.update((event["id"], event) for event in message["events"])
        self.match, self.seq, self.cursor = message["match"], message["seq"], message["cursor"]
        assert self.match is None or self.seq == self.match["seq"]
        assert_consistent(self.events, self.match["score"] if self.match else (0, 0))
