"""Long work in short slices, so that it holds up nothing else on the event loop."""

import asyncio
from collections.abc import Iterable, Iterator
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")

SLICE_SECONDS = 0.002
"""A slice's length. A request takes about ten turns of the loop, each with a slice and a fan-out's."""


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

    async def finish(self, steps: Iterator[None]) -> None:
        """Exhaust steps that are nearly always short: their first slice waits for no turn."""
        deadline = perf_counter() + SLICE_SECONDS
        if not all(perf_counter() < deadline for _ in steps):
            await asyncio.sleep(0)
            await self.run(steps)

    async def collect(self, values: Iterable[T]) -> list[T]:
        collected: list[T] = []
        await self.finish(collected.append(value) for value in values)  # type: ignore[func-returns-value]
        return collected
