"""Async calls without `await`.

They run on an event loop on another thread, because the test's own thread may be running one already:
Playwright's sync API does, and `asyncio.run` then refuses.
"""

import inspect
from collections.abc import Iterator
from functools import wraps
from typing import Any, Self

from scorewire.client.loop_thread import LoopThread


class Blocking:
    """Stands for an async object: call it with no `await`, enter it by `with`, and iterate it by `for`."""

    def __init__(self, target: Any, loop: LoopThread) -> None:
        self._target, self._loop = target, loop

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._target, name)
        if not inspect.ismethod(member):
            return member

        @wraps(member)
        def call(*arguments: object, **keywords: object) -> Any:
            __tracebackhide__ = True
            result = member(*arguments, **keywords)
            return self._wrapped(self._loop.run(result) if inspect.iscoroutine(result) else result)

        return call

    def __dir__(self) -> list[str]:
        return dir(self._target)

    def __enter__(self) -> Self:
        self._loop.run(self._target.__aenter__())
        return self

    def __exit__(self, *exception: object) -> Any:
        return self._loop.run(self._target.__aexit__(*exception))

    def __iter__(self) -> Iterator[Any]:
        values = aiter(self._target)
        while True:
            try:
                yield self._loop.run(anext(values))
            except StopAsyncIteration:
                return

    def _wrapped(self, result: object) -> Any:
        is_async = hasattr(result, "__aenter__") or hasattr(result, "__aiter__")
        return Blocking(result, self._loop) if is_async else result
