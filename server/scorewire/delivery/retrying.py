"""Outlasting a server or a receiver that fails for a while."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import NoReturn, TypeVar

from scorewire.client.backoff import SERVER_BACKOFF, Backoff, is_outage
from scorewire.errors import ScorewireError

Stream = TypeVar("Stream")
Say = Callable[[str], None]
"""Writes a line for the person who runs the command."""

RECEIVER_BACKOFF = Backoff(first=0.5, growth=2, longest=60, jitter=0.2)
LOOK_UP_SECONDS = 0.25
"""How often a reader with nothing to read looks whether its connection is down."""


async def stay_subscribed(
    subscribe: Callable[[], AbstractAsyncContextManager[Stream]],
    read: Callable[[Stream], Awaitable[NoReturn]],
    on_outage: Callable[[ScorewireError], None],
) -> NoReturn:
    """Read a stream until the server refuses it. A subscription mends most outages; this covers the rest."""
    waits = iter(SERVER_BACKOFF)
    was_reached = False
    while True:
        try:
            async with subscribe() as stream:
                was_reached = True
                await read(stream)
        except ScorewireError as error:
            if not is_outage(error, was_reached=was_reached):
                raise
            on_outage(error)
        await asyncio.sleep(next(waits))
