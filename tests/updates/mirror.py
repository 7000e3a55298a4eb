"""A consumer of all updates that shares no code with the server, and checks the contract on every message."""

import asyncio
import contextlib
import json

import httpx

from tests.support.calls import events, get, ok
from tests.support.timing import PATIENCE
from tests.support.viewer import assert_consistent, receive, websocket

EVENT_STREAM = {"Accept": "text/event-stream"}


def http_client(server, token=None):
    headers = {"Authorization": f"Bearer {token}"} if (token := token or server.token) else {}
    return httpx.AsyncClient(base_url=server.url, headers=headers, timeout=PATIENCE, verify=False)


async def by_pages(server, after):
    async with http_client(server) as http:
        while True:
            page = ok(await http.get("/api/updates", params={"after": after or "", "limit": 70}))
            after = page["position"]
            for message in page["updates"]:
                yield message


async def by_events(server, after):
    headers = EVENT_STREAM | ({"Last-Event-ID": after} if after else {})
    async with http_client(server) as http, http.stream("GET", "/api/updates", headers=headers) as stream:
        fields = {}
        async for line in stream.raise_for_status().aiter_lines():
            name, _, value = line.partition(": ")
            fields[name] = value
            if not line and "data" in fields:
                message = json.loads(fields.pop("data"))
                assert message["position"] == fields.pop("id") and "event" not in fields
                yield message


async def by_socket(server, after):
    async with websocket(server, f"/ws/updates?after={after or ''}") as socket:
        first = await receive(socket)
        assert first == {"type": "resumed", "position": after or first["position"]}
        while True:
            yield await receive(socket, skip=("heartbeat", "status"))


WAYS = [by_pages, by_events, by_socket]


class Mirror:
    """It keeps its place from one connection, or server, to the next."""

    def __init__(self, way):
        self.way = way
        self.position = None
        self.messages = []
        self.matches = {}
        self._events = {}

    def has(self, match_id, seq):
        return self.matches.get(match_id, {"seq": 0})["seq"] >= seq

    async def read(self, server, until):
        """On a connection of its own, which is dropped with whatever else is on its way."""
        async with (
            asyncio.timeout(3 * PATIENCE),
            contextlib.aclosing(self.way(server, self.position)) as stream,
        ):
            while not until():
                self.take(await anext(stream))

    async def catch_up(self, server):
        """Read to the end, and require that the copy equals the server."""
        listed = [
            match
            for query in ({}, {"status": "scheduled"})
            for match in get(server, "/api/matches", limit=500, **query)["matches"]
        ]
        await self.read(server, until=lambda: self.matches == {match["id"]: match for match in listed})
        for match_id in self.matches:
            assert self._timeline(match_id) == events(server, match_id)

    def take(self, message):
        self.messages.append(message)
        self.position = message["position"]
        if message["type"] == "deleted":
            self.matches.pop(message["id"], None)
            return
        match = message["match"]
        assert message["seq"] == self.matches.get(match["id"], {"seq": 0})["seq"] + 1
        self.matches[match["id"]] = match
        held = self._events.setdefault(match["id"], {})
        for event_id in message["retracted"]:
            del held[event_id]
        held.update((event["id"], event) for event in message["events"])
        assert_consistent(self._timeline(match["id"]), match["score"])

    def _timeline(self, match_id):
        return sorted(self._events[match_id].values(), key=lambda event: sum(event["score"]))
