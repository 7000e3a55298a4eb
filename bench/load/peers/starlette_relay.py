"""A relay as Starlette's users write one: `await send_text` in a loop."""

import sys

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

viewers: set[WebSocket] = set()


async def view(viewer: WebSocket) -> None:
    await viewer.accept()
    viewers.add(viewer)
    await viewer.receive()
    viewers.remove(viewer)


async def publish(request: Request) -> Response:
    text = (await request.body()).decode()
    for viewer in list(viewers):
        await viewer.send_text(text)
    return Response(status_code=204)


if __name__ == "__main__":
    uvicorn.run(
        Starlette(routes=[WebSocketRoute("/view", view), Route("/publish", publish, methods=["POST"])]),
        host="127.0.0.1",
        port=int(sys.argv[1]),
        loop="uvloop",
        http="httptools",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        ws_ping_interval=None,
        backlog=4096,
        log_level="warning",
    )
