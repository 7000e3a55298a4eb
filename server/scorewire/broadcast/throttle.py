"""Work that anybody may ask for and that cannot be cut into slices, such as a rewound first message."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from time import thread_time

REST_AFTER_SECONDS = 0.002


class Throttle:
    """Admits one caller at a time, and pauses between them for as long as their work took."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._taken = 0.0

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._lock:
            if self._taken > REST_AFTER_SECONDS:
                await asyncio.sleep(self._taken)
                self._taken = 0
            started = thread_time()
            yield
            self._taken += thread_time() - started
