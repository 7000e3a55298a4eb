"""An event loop on a thread of its own, for code that blocks and yet makes async calls."""

import asyncio
import threading
from collections.abc import Awaitable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import TypeVar

T = TypeVar("T")


class LoopThread:
    """An event loop that runs until `stop`, which also cancels whatever is left on it."""

    def __init__(self) -> None:
        started: Future[asyncio.AbstractEventLoop] = Future()
        self._stopping = asyncio.Event()

        async def idle() -> None:
            started.set_result(asyncio.get_running_loop())
            await self._stopping.wait()

        self._thread = threading.Thread(target=asyncio.run, args=[idle()], name="blocking", daemon=True)
        self._thread.start()
        self._loop = started.result()

    def run(self, work: Awaitable[T]) -> T:
        __tracebackhide__ = True
        task: asyncio.Future[T]
        # Not a thread's Future, whose lock Ctrl-C can leave held, with the loop stuck behind it.
        ended: SimpleQueue[asyncio.Future[T]] = SimpleQueue()

        def start() -> None:
            nonlocal task
            task = asyncio.ensure_future(work)
            task.add_done_callback(ended.put)
            asyncio.gather(task, return_exceptions=True)  # Or the error of an abandoned call is logged.

        self._loop.call_soon_threadsafe(start)
        try:
            return ended.get().result()
        finally:
            # For a wait that Ctrl-C or a test's time limit has ended.
            self._loop.call_soon_threadsafe(lambda: task.cancel())

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()
