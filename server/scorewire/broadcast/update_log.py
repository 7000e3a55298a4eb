"""Every match's updates in the store's order, for consumers that each go at a pace of their own.

A consumer is only a position in the log, and asks for what follows it, so nothing is held for a slow one and
no update can be missed or repeated. What follows comes from the journal or, near the end, from memory.
"""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import AsyncGenerator
from itertools import takewhile

import msgspec
from msgspec.structs import replace

from scorewire import limits
from scorewire.errors import Unavailable
from scorewire.journal.replica import Replica
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record, message_of

NOW = "now"
TAIL_BYTES = 1 << 20
REST_SHARE = 0.5
"""The pause after a read of the journal, as a share of its time. It is left to live matches."""

_encode = msgspec.json.Encoder().encode


class LogPosition(msgspec.Struct, frozen=True, gc=False):
    position: int
    bookmark: str
    """What consumers know as the position. Unlike the number, it cannot be honoured in another history."""


class EncodedUpdate(msgspec.Struct, frozen=True, gc=False):
    place: LogPosition
    match_id: str
    json: bytes


class UpdateLog:
    def __init__(self, replica: Replica) -> None:
        self._journal = replica.journal
        self._reading = asyncio.Lock()
        self._rested_at = 0.0
        self._restarts = 0
        self._followers: set[asyncio.Event] = set()
        self._tail: deque[EncodedUpdate] = deque()
        """While anybody follows: every entry after the position `_tail_follows`."""
        self._tail_follows = self._tail_bytes = 0
        replica.observers.append(self)

    async def find(self, after: str | None) -> LogPosition:
        """Where a consumer's `after` points. Raises `Gone` if that is not in this history."""
        journal = self._journal
        if after == NOW:
            await journal.sync()
            return LogPosition(journal.position, journal.bookmark(journal.position, journal.tag))
        return (
            LogPosition(await journal.resolve(after), after)
            if after
            else LogPosition(0, journal.bookmark(0, ""))
        )

    async def page(self, place: LogPosition, limit: int) -> tuple[list[EncodedUpdate], LogPosition]:
        """The next updates, and the position after them. There are none only at the log's end."""
        page: list[EncodedUpdate] = []
        size = 0
        while True:
            entries, reached = await self._read(place)
            if reached == place:
                return page, place
            for entry in entries:
                page.append(entry)
                size += len(entry.json)
                if len(page) == min(limit, limits.UPDATES_PER_PAGE) or size >= limits.UPDATE_PAGE_BYTES:
                    return page, entry.place
            place = reached

    def follow(self, place: LogPosition, longest_quiet: float) -> AsyncGenerator[list[EncodedUpdate]]:
        """Batches of updates, without end. An empty one marks a quiet spell, or a change in the store.

        `place` is from `find`, with no await since. Raises `Gone` or `Unavailable` when it cannot go on.
        """
        return self._follow(place, longest_quiet, self._restarts)

    async def _follow(
        self, place: LogPosition, longest_quiet: float, restarts: int
    ) -> AsyncGenerator[list[EncodedUpdate]]:
        news = asyncio.Event()
        if not self._followers:
            self._tail_follows = self._journal.position
        self._followers.add(news)
        try:
            told_at, told_available = time.monotonic(), True
            while restarts == self._restarts:
                news.clear()
                entries, reached = await self._next(place)
                quiet_left = told_at + longest_quiet - time.monotonic()
                if entries or quiet_left <= 0 or told_available != self._journal.available:
                    told_at, told_available = time.monotonic(), self._journal.available
                    yield entries
                elif reached == place:
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(quiet_left):
                            await news.wait()
                place = reached
            raise Unavailable("The store has lost history. Ask again from your position.")
        finally:
            self._followers.remove(news)
            if not self._followers:
                self._keep_in_tail([])

    def applied(self, record: Record, ledger: Ledger | None) -> None:
        if not self._followers or (entry := self._entry(record)) is None:
            return
        if record.erases:
            self._keep_in_tail([kept for kept in self._tail if kept.match_id != record.subject])
        self._tail.append(entry)
        self._tail_bytes += len(entry.json)
        while self._tail_bytes > TAIL_BYTES:
            oldest = self._tail.popleft()
            self._tail_follows = oldest.place.position
            self._tail_bytes -= len(oldest.json)
        self._wake_followers()

    def restarted(self) -> None:
        self._restarts += 1
        self._keep_in_tail([])
        self._tail_follows = self._journal.position
        self._wake_followers()

    def store_changed(self) -> None:
        self._wake_followers()

    async def _next(self, place: LogPosition) -> tuple[list[EncodedUpdate], LogPosition]:
        if place.position < self._tail_follows:
            return await self._read(place)
        newer = list(takewhile(lambda entry: entry.place.position > place.position, reversed(self._tail)))
        return newer[::-1], newer[0].place if newer else place

    async def _read(self, place: LogPosition) -> tuple[list[EncodedUpdate], LogPosition]:
        """Read a page of the journal. Consumers take turns and pause, to leave time for live matches."""
        async with self._reading:
            if (rest := self._rested_at - time.monotonic()) > 0:
                await asyncio.sleep(rest)
            started = time.monotonic()
            records = await self._journal.scan(place.position)
            # Afterwards, since the records are of no use if the store lost this place before giving them.
            await self._journal.resolve(place.bookmark)
            entries = [entry for record in records if (entry := self._entry(record))]
            self._rested_at = time.monotonic() + REST_SHARE * (time.monotonic() - started)
        return entries, self._place_of(records[-1]) if records else place

    def _entry(self, record: Record) -> EncodedUpdate | None:
        if (message := message_of(record)) is None:
            return None
        place = self._place_of(record)
        return EncodedUpdate(place, record.subject, _encode(replace(message, position=place.bookmark)))

    def _place_of(self, record: Record) -> LogPosition:
        return LogPosition(record.position, self._journal.bookmark(record.position, record.tag))

    def _keep_in_tail(self, entries: list[EncodedUpdate]) -> None:
        self._tail = deque(entries)
        self._tail_bytes = sum(len(entry.json) for entry in entries)

    def _wake_followers(self) -> None:
        for news in self._followers:
            news.set()
