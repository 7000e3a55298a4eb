"""Work on one subject, one piece at a time and in the order of its arrival."""

import asyncio

from scorewire.errors import Unavailable


class LockState:
    """One subject's lock and its users. It exists only while it is used."""

    __slots__ = ("failure", "lock", "users")

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.users = 0
        self.failure: Unavailable | None = None


class KeyLock:
    """Holds a subject's lock. A class, since every item takes one and `asynccontextmanager` is slower."""

    __slots__ = ("_locks", "_state", "_subject")

    def __init__(self, locks: dict[str, LockState], subject: str) -> None:
        self._locks, self._subject = locks, subject

    async def __aenter__(self) -> None:
        state = self._state = self._locks.get(self._subject) or self._locks.setdefault(
            self._subject, LockState()
        )
        state.users += 1
        failure_before = state.failure
        try:
            await state.lock.acquire()
            if state.failure is not failure_before:
                # What waited behind a write that failed must not overtake it.
                state.lock.release()
                raise Unavailable(str(state.failure))
        except BaseException:
            self._leave()
            raise

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Unavailable):
            self._state.failure = error
        self._state.lock.release()
        self._leave()

    def _leave(self) -> None:
        self._state.users -= 1
        if not self._state.users:
            del self._locks[self._subject]
