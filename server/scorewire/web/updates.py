"""`GET /api/updates`: all updates in pages, or as server-sent events."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator
from typing import Any

import msgspec
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from scorewire.broadcast.update_log import NOW, EncodedUpdate
from scorewire.calls import UpdatesQuery
from scorewire.errors import Gone, Unavailable
from scorewire.messages import UpdatePage
from scorewire.web.inputs import TRANSPORT
from scorewire.web.outlet import disable_tcp_user_timeout
from scorewire.web.rights import Right
from scorewire.web.routing import Call, Request

EVENT_STREAM = "text/event-stream"
KEEP_ALIVE = b": keep-alive\n\n"
TRY_AGAIN = b"retry: 1000\n"
"""With no blank line, which would make an EventSource forget its last id."""


async def get_updates(request: Request) -> UpdatePage | Response:
    """All updates in the store's order: a page or, with `Accept: text/event-stream`, without end."""
    log = request.node.updates
    if EVENT_STREAM.encode() not in request.headers.get(b"accept", b"").lower():
        entries, end = await log.page(await log.find(request.query.after), request.query.limit)
        encoded: list[Any] = [msgspec.Raw(entry.json) for entry in entries]
        return UpdatePage(encoded, end.bookmark)
    # An EventSource reconnects to its first URL, so the header is the later of the two.
    after = request.headers.get(b"last-event-id", b"").decode("latin-1") or request.query.after
    try:
        place = await log.find(after)
        request.node.connections.require_room(protected=True)
    except Unavailable:
        # An EventSource gives up for good at a 503, but comes back after a stream that ends.
        return Response(TRY_AGAIN, media_type=EVENT_STREAM, headers={"retry-after": "1"})
    # An id with no data is no event, but a client that reconnects before the first one starts from it.
    opening = b"id: %b\n\n" % place.bookmark.encode() if after == NOW else KEEP_ALIVE
    return EventStream(request, _events(opening, log.follow(place, request.node.settings.heartbeat)))


async def _events(opening: bytes, batches: AsyncGenerator[list[EncodedUpdate]]) -> AsyncGenerator[bytes]:
    yield opening
    # The stream just ends then, and the client is told why when it reconnects.
    with contextlib.suppress(Gone, Unavailable):
        async with contextlib.aclosing(batches):
            async for entries in batches:
                events = [b"id: %b\ndata: %b\n\n" % (e.place.bookmark.encode(), e.json) for e in entries]
                yield b"".join(events) or KEEP_ALIVE


class EventStream(Response):
    """An answer that lasts, and so is counted, stopped and revoked as a WebSocket is."""

    def __init__(self, request: Request, events: AsyncGenerator[bytes]) -> None:
        self._request = request
        self._events = events
        self._ended = asyncio.Event()
        self.status_code = 200
        # nginx would otherwise hold events back until its buffer is full.
        self.raw_headers = [(b"content-type", EVENT_STREAM.encode()), (b"x-accel-buffering", b"no")]

    def close(self, code: int = 0, reason: str = "") -> None:
        self._ended.set()

    def abort(self) -> None:
        self._transport.abort()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = self._request
        self._transport: asyncio.Transport = scope[TRANSPORT]
        disable_tcp_user_timeout(self._transport)
        request.node.connections.add(self)
        unwatch = request.access.watch(request.caller, self.close)
        try:
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            if scope["method"] == "GET":
                async with asyncio.TaskGroup() as group:
                    tasks = group.create_task(self._send_all(send)), group.create_task(self._listen(receive))
                    await self._ended.wait()
                    for task in tasks:
                        task.cancel()
            if self._transport.get_write_buffer_size():
                # Its reader is behind, and may never take the rest.
                self.abort()
                await self._listen(receive)
            await send({"type": "http.response.body"})
        finally:
            unwatch()
            request.node.connections.discard(self)

    async def _send_all(self, send: Send) -> None:
        async with contextlib.aclosing(self._events):
            async for events in self._events:
                if self._ended.is_set():
                    break
                await send({"type": "http.response.body", "body": events, "more_body": True})
        self.close()

    async def _listen(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self.close()


CALLS = [
    Call(
        "GET",
        "/api/updates",
        get_updates,
        UpdatePage,
        Right.READ_UPDATES,
        query=UpdatesQuery,
        streams=True,
        refusals=[410],
    )
]
