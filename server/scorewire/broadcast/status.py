"""Which feeds are silent and whether the store is stale, for the streams that carry all matches."""

import asyncio
from collections.abc import Callable, Iterable

from scorewire.broadcast.frames import frame
from scorewire.messages import ALL_WELL, FeedStatus

BYTES_PER_SECOND = 8_000
"""Limits how often the status is sent: each change resends the whole list, which can be long."""


def if_unwell(status: FeedStatus) -> bytes:
    return b"" if status == ALL_WELL else frame(status)


class SharedStatus:
    def __init__(self, publish: Callable[[bytes], None]) -> None:
        self.stale = False
        self.silent: set[str] = set()
        self._publish = publish
        self._frame: bytes | None = None
        self._is_untold = False
        self._rest: asyncio.TimerHandle | None = None

    def opening(self) -> bytes:
        """The status frame to send after a subscriber's first message, if anything is wrong."""
        return self._current() if self.stale or self.silent else b""

    def set_silent(self, match_id: str, silent: bool) -> None:
        if silent != (match_id in self.silent):
            self.silent ^= {match_id}
            self._frame, self._is_untold = None, True
            if self._rest is None:
                self._tell()

    def replace(self, stale: bool, silent: Iterable[str]) -> None:
        """Set the whole status, and publish a change at once."""
        if (stale, silent := set(silent)) != (self.stale, self.silent):
            self.stale, self.silent, self._frame, self._is_untold = stale, silent, None, True
            self._tell()

    def _tell(self) -> None:
        if self._rest is not None:
            self._rest.cancel()
            self._rest = None
        if self._is_untold:
            self._is_untold = False
            self._publish(told := self._current())
            self._rest = asyncio.get_running_loop().call_later(len(told) / BYTES_PER_SECOND, self._tell)

    def _current(self) -> bytes:
        if self._frame is None:
            self._frame = frame(FeedStatus(self.stale, tuple(sorted(self.silent))))
        return self._frame
