"""One thread that does jobs in order. An executor's futures and locks would cost more than a commit does."""

import asyncio
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Worker:
    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], asyncio.Future[Any]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        """Queue a job. If it is cancelled before its turn, it is skipped."""
        if not self._thread.is_alive():
            raise RuntimeError("The store is not open.")
        done = asyncio.get_running_loop().create_future()
        self._jobs.put((job, done))
        return done

    def stop(self) -> None:
        """End the thread, once the queued jobs are done."""
        self._jobs.put(None)
        self._thread.join()

    def _work(self) -> None:
        for job, done in iter(self._jobs.get, None):
            if not done.cancelled():
                done.get_loop().call_soon_threadsafe(_settle, done, *_outcome(job))


def _outcome(job: Callable[[], T]) -> tuple[T | None, Exception | None]:
    try:
        return job(), None
    except Exception as error:
        return None, error


def _settle(done: asyncio.Future[Any], result: object, error: Exception | None) -> None:
    if done.cancelled():
        return
    if error is None:
        done.set_result(result)
    else:
        done.set_exception(error)
