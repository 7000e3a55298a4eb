"""Work on one subject, one piece at a time and in the order of its arrival."""

import asyncio

from scorewire.errors import Unavailable


class Lane:
    """It exists only while it is used."""

    __slots__ = ("failure", "lock", "users")

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.users = 0
        self.failure: Unavailable | None = None


class Turn:
    """A class, since every item takes one, and `asynccontextmanager` costs several times as much."""

    __slots__ = ("_lane", "_lanes", "_subject")

    def __init__(self, lanes: dict[str, Lane], subject: str) -> None:
        self._lanes, self._subject = lanes, subject

    async def __aenter__(self) -> None:
        lane = self._lane = self._lanes.get(self._subject) or self._lanes.setdefault(self._subject, Lane())
        lane.users += 1
        failure_before = lane.failure
        try:
            await lane.lock.acquire()
            if lane.failure is not failure_before:
                # What waited behind a write that failed must not overtake it.
                lane.lock.release()
                raise Unavailable(str(lane.failure))
        except BaseException:
            self._leave()
            raise

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Unavailable):
            self._lane.failure = error
        self._lane.lock.release()
        self._leave()

    def _leave(self) -> None:
        self._lane.users -= 1
        if not self._lane.users:
            del self._lanes[self._subject]
