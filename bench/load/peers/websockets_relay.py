"""A relay on websockets' `broadcast()`. That library takes no POST, so those come on a port of their own."""

import asyncio
import contextlib
import re
import sys

import uvloop
from websockets.asyncio.server import ServerConnection, broadcast, serve

viewers: set[ServerConnection] = set()


async def view(viewer: ServerConnection) -> None:
    viewers.add(viewer)
    await viewer.wait_closed()
    viewers.remove(viewer)


async def publish(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(EOFError, ConnectionError):
        while length := re.search(rb"Content-Length: (\d+)", await reader.readuntil(b"\r\n\r\n")):
            broadcast(viewers, (await reader.readexactly(int(length[1]))).decode())
            writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")


async def main(viewer_port: int, post_port: int) -> None:
    async with (
        await asyncio.start_server(publish, "127.0.0.1", post_port),
        serve(view, "127.0.0.1", viewer_port, compression=None, ping_interval=None, backlog=4096),
    ):
        await asyncio.Future()


if __name__ == "__main__":
    uvloop.run(main(*map(int, sys.argv[1:])))
