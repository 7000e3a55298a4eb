"""Outlasting a server or a receiver that fails for a while."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager
from typing import NoReturn, TypeVar

from scorewire.errors import ScorewireError, Unavailable

Stream = TypeVar("Stream")
Say = Callable[[str], None]
"""Writes a line for the person who runs the command."""

FIRST_PAUSE = 0.5
LONGEST_PAUSE_FOR_A_RECEIVER = 60
LONGEST_PAUSE_FOR_THE_SERVER = 5
LOOK_UP_SECONDS = 0.25
"""How often a reader with nothing to read looks whether its connection is down."""


def pauses(longest: float) -> Iterator[float]:
    """Seconds between tries. They double, and vary so that many senders do not all come back at once."""
    pause = FIRST_PAUSE
    while True:
        yield pause * random.uniform(0.8, 1)
        pause = min(2 * pause, longest)


async def stay_subscribed(
    subscribe: Callable[[], AbstractAsyncContextManager[Stream]],
    read: Callable[[Stream], Awaitable[NoReturn]],
    on_outage: Callable[[ScorewireError], None],
) -> NoReturn:
    """Read a stream until the server refuses it. A subscription mends most outages; this covers the rest."""
    waits = pauses(LONGEST_PAUSE_FOR_THE_SERVER)
    was_reached = False
    while True:
        try:
            async with subscribe() as stream:
                was_reached = True
                await read(stream)
        except ScorewireError as error:
            # An answer that is not scorewire's means a wrong URL at first, and a proxy's trouble later.
            is_foreign = type(error) is ScorewireError
            if not (isinstance(error, Unavailable) or (is_foreign and was_reached)):
                raise
            on_outage(error)
        await asyncio.sleep(next(waits))
