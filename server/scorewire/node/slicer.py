"""Long work in short slices, so that it holds up nothing else on the event loop."""

import asyncio
from collections.abc import Iterator
from time import perf_counter

SLICE_SECONDS = 0.002
"""A request takes about ten turns of the loop, and each may hold one slice of this and one of a fan-out."""


class Slicer:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def run(self, steps: Iterator[None]) -> None:
        """Exhaust `steps`. However many callers there are, a turn of the loop holds one slice."""
        finished = False
        while not finished:
            async with self._turn:
                deadline = perf_counter() + SLICE_SECONDS
                finished = all(perf_counter() < deadline for _ in steps)
                await asyncio.sleep(0)
