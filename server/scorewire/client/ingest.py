"""A match's or a court's items over one WebSocket."""

import asyncio
from collections.abc import Iterable
from typing import Self

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed
from websockets.protocol import State

from scorewire import limits
from scorewire.calls import ItemsBody
from scorewire.client.address import Address
from scorewire.client.answers import as_error, read_message
from scorewire.errors import TooLarge
from scorewire.messages import IngestError, IngestMessage, IngestResults
from scorewire.model import Result


class Ingest:
    """An async context manager. If the connection is lost, the next `send` opens another."""

    _socket: ClientConnection
    _entered = False

    def __init__(self, address: Address, path: str, source: str | None = None) -> None:
        self._address, self._path = address, path
        self._query = {} if source is None else {"source": source}
        self._turn = asyncio.Lock()

    async def __aenter__(self) -> Self:
        self._socket = await self._address.open_socket(self._path, self._query)
        self._entered = True
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._entered = False
        await self._socket.close()

    async def send(self, items: str | Iterable[str]) -> list[Result]:
        """As `Client.send`. After `Unavailable` a part may be stored; sending it all again is safe."""
        if isinstance(items, str):
            frame = items.encode(errors="replace")
        else:
            frame = msgspec.json.encode(ItemsBody(list(items)))
        if len(frame) > limits.BODY_BYTES:
            raise TooLarge(f"A frame holds at most {limits.BODY_BYTES:,} bytes. Send the items in parts.")
        async with self._turn:
            if not self._entered:
                raise RuntimeError("Use it inside `async with client.ingest(...)`.")
            if self._socket.state is not State.OPEN or self._socket.transport.is_closing():
                self._socket = await self._address.open_socket(self._path, self._query)
            answer = await self._exchange(frame)
        if isinstance(answer, IngestError):
            raise as_error(answer.error)
        return list(answer.results)

    async def _exchange(self, frame: bytes) -> IngestMessage:
        try:
            async with asyncio.timeout(self._address.timeout):
                await self._socket.send(frame, text=True)
                while True:
                    answer = read_message(await self._socket.recv(), IngestMessage)
                    if isinstance(answer, IngestResults | IngestError):
                        return answer
        except BaseException as error:
            # On a cancellation too: this frame's answer must not be taken for the next one's.
            self._socket.transport.abort()
            if isinstance(error, ConnectionClosed | TimeoutError):
                raise self._address.unreachable(error) from error
            raise
