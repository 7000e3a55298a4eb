"""What every journal guarantees, and the group commit that both stores share."""

import asyncio
import contextlib
import logging
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from datetime import datetime
from typing import Protocol, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from scorewire.errors import Unavailable
from scorewire.journal.epochs import Bookmark, Epochs, gone, parse_bookmark
from scorewire.journal.listing import MatchFilter, sortable
from scorewire.match.record import FORMAT_VERSION, Record, encode_record
from scorewire.model import Alert, Anomaly, Match

log = logging.getLogger("scorewire")
T = TypeVar("T")

PAGE = 256
"""Records in one read or one commit: few enough to handle without holding up the event loop."""
LONG_COMMIT = 2 * PAGE
"""More records than this come only from one append, such as a fixture list's, and are handled in slices."""
SLICE = 32
RETRY_SECONDS = 0.2


class Append(Struct, frozen=True, gc=False):
    """Records that are stored all or not at all, and only if what they were decided on still holds."""

    records: Sequence[Record]
    follows: Mapping[str, str]
    """For each subject that they rest on, the tag of its last record; empty if it has none."""
    roster_tag: str | None = None
    """The tag of the last record that changed the roster (empty if none), or None if that does not matter."""


class Overview(Struct, frozen=True):
    """What a node needs to start. Its size follows the live matches, not the history."""

    position: int
    """The position of the log's last record."""
    tag: str
    roster_tag: str
    last_start_order: int
    live: list[Match]
    finished: list[Match]
    """The recently finished matches, the latest last."""
    anomalies: list[Anomaly]
    scheduled: list[Match]
    key_values: list[Record]
    alerts: list[Alert]
    """The recent changes of alerts, oldest first, and then every open alert that puts a result at stake."""


class Follower(Protocol):
    async def start_from(self, overview: Overview) -> None:
        """Replace all state. Called first, and when the store loses history. No record comes meanwhile."""

    def apply(self, record: Record) -> None:
        """Called for each committed record, whoever wrote it, exactly once and in the log's order.

        A record that is erased before a node has seen it is left out.
        """

    def store_changed(self) -> None: ...


class Journal(ABC):
    """A log, indexed by subject. Records leave it only when a later record `erases` them.

    Any call raises `Unavailable` when the store fails it.
    """

    def __init__(self) -> None:
        self.position = 0
        """The position of the last record that the follower has been given."""
        self.tag = ""
        """The tag of the last record that the follower has been given."""
        self.epochs = Epochs()
        self.roster_tag = ""
        """The tag of the last delivered record that changed the roster."""
        self.available = True
        """False from a failed commit until the store takes a write again."""
        self._follower: Follower
        self._waiting: deque[tuple[Append | None, asyncio.Future[bool]]] = deque()
        self._work = asyncio.Event()
        self._idle = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        """Open the store. One that is not ours, is newer or is in use is refused and left untouched."""
        try:
            await self._open()
        except BaseException:
            await self._close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        # Again and again: in Python 3.11, the `wait_for` that redis-py sends with can swallow a cancellation.
        while running := [task for task in self._tasks if task.cancel()]:
            await asyncio.wait(running, timeout=0.05)
        await self._close()

    async def follow(self, follower: Follower) -> None:
        """Start the follower, and keep it up to date from now on. Needed before `append` and `sync`."""
        await self.require_whole()
        self._follower = follower
        await self._start_follower()
        self._tasks += [asyncio.create_task(self._commit_groups()), asyncio.create_task(self._keep_watch())]

    def append(self, append: Append) -> asyncio.Future[bool]:
        """True once the records are durable and the follower has them. Appends are tried in calling order.

        False if another append won, and then the follower has the winner. After `Unavailable` the records
        may or may not be stored; if they are, they reach the follower like any others.
        """
        return self._enqueue(append)

    async def sync(self) -> None:
        """Return once the follower has every record that was committed, by any node, before this call."""
        await self._enqueue(None)

    async def sync_if_available(self) -> bool:
        """Sync unless the store is failing, for a caller that can use stale state. True if it works."""
        if self.available:
            with contextlib.suppress(Unavailable):
                await self.sync()
        return self.available

    async def require_whole(self) -> None:
        if await self.is_importing():
            raise Unavailable(
                "An import into this store was interrupted, or is still running, so it lacks matches. "
                "Run the same `scorewire import` again to finish it."
            )

    async def scan(self, after: int) -> list[Record]:
        """Up to a page of the whole log, after a position. A shorter page ends with the log's last record."""
        records = await self._scan(after, PAGE)
        for record in records:
            self.epochs.note(record)
        return records

    def bookmark(self, position: int, tag: str) -> str:
        """URL-safe text that names a delivered or scanned record, or (0, ""), in any copy of the log."""
        return Bookmark(position, tag, self.epochs.at(position)).text()

    async def resolve(self, bookmark: str) -> int:
        """The bookmark's position. Raises `Gone` if the bookmark is from another history."""
        place = parse_bookmark(bookmark)
        await self.sync()
        if not await self.has(place):
            raise gone()
        return place.position

    async def has(self, place: Bookmark) -> bool:
        if not place.position:
            return place == (0, "", "")
        found = await self._scan(place.position - 1, 1)
        is_erased = bool(found) and found[0].position != place.position
        return (
            bool(found)
            and (is_erased or found[0].tag == place.tag)
            and self.epochs.at(place.position) == place.epoch
        )

    async def finished(
        self, since: datetime | None, until: datetime | None
    ) -> AsyncIterator[list[tuple[datetime, Match]]]:
        """Pages of the matches that are finished, by when they finished, the earliest first."""
        after, before = (sortable(since) if since else "", ""), sortable(until) if until else "~"
        while page := await self._finished_page(after, before):
            yield [(datetime.fromisoformat(f"{at}Z"), match) for at, match in page]
            after = page[-1][0], page[-1][1].id

    async def all_matches(self, wanted: MatchFilter) -> list[Match]:
        """Every match that passes the filter, in the order of `matches`."""
        found = page = await self.matches(wanted, None, PAGE)
        while len(page) == PAGE:
            page = await self.matches(wanted, page[-1].start_order, PAGE)
            found = found + page
        return found

    @abstractmethod
    async def overview(self) -> Overview: ...

    @abstractmethod
    async def history(self, subject: str, after: int, until: int) -> list[Record]:
        """A page of the subject's records: after its own index `after`, up to the log's position `until`."""

    @abstractmethod
    async def last_records(self, subjects: Sequence[str]) -> list[Record]: ...

    @abstractmethod
    async def matches(self, wanted: MatchFilter, before: int | None, limit: int) -> list[Match]:
        """A page of matches whose start order is below `before`, the latest started or entered first."""

    @abstractmethod
    async def team_keys(self, after: str, count: int) -> list[str]:
        """A page of the `team_key` of every match's teams, each once and in order. The first is after ""."""

    @abstractmethod
    async def restore(self, records: Sequence[Record], after: int) -> bool:
        """For an import: store records at their own positions, if the log ends at `after`.

        No server starts on the store from then until `end_import`.
        """

    @abstractmethod
    async def end_import(self) -> None: ...

    @abstractmethod
    async def is_importing(self) -> bool: ...

    @abstractmethod
    async def _scan(self, after: int, count: int) -> list[Record]: ...

    @abstractmethod
    async def _finished_page(self, after: tuple[str, str], before: str) -> list[tuple[str, Match]]:
        """A page of (sortable time, match) for the finishes after a (time, id) and before a time."""

    @abstractmethod
    async def _open(self) -> None: ...

    @abstractmethod
    async def _close(self) -> None: ...

    @abstractmethod
    async def _commit(self, group: Sequence[Append]) -> list[bool]:
        """Try the appends in order, deliver all that is new, and say which were stored."""

    @abstractmethod
    async def _watch(self) -> None:
        """One round of background work, such as waiting a moment for other nodes' records."""

    @abstractmethod
    async def _probe(self) -> None:
        """Raise unless the store would take an ordinary write. One that is full still answers reads."""

    async def _start_follower(self) -> None:
        overview = await self.overview()
        self.position, self.tag = overview.position, overview.tag
        self.epochs = Epochs()
        for record in overview.key_values:
            self.epochs.note(record)
        await self._follower.start_from(overview)
        # Only now, or what is decided meanwhile on the old roster would name the new one, and be stored.
        self.roster_tag = overview.roster_tag

    def _deliver(self, record: Record) -> None:
        self.position, self.tag = record.position, record.tag
        self.epochs.note(record)
        if record.changes_roster:
            self.roster_tag = record.tag
        self._follower.apply(record)

    async def _deliver_all(self, records: Sequence[Record]) -> None:
        """What is decided between two slices rests on old tags, and so is decided again."""
        for count, record in enumerate(records, 1):
            self._deliver(record)
            if len(records) > LONG_COMMIT and not count % SLICE:
                await asyncio.sleep(0)

    def _enqueue(self, append: Append | None) -> asyncio.Future[bool]:
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((append, stored))
        self._work.set()
        return stored

    async def _commit_groups(self) -> None:
        """One commit at a time: what arrives during it shares the next, so a slow disk costs little."""
        while True:
            self._idle.set()
            await self._work.wait()
            self._work.clear()
            self._idle.clear()
            while self._waiting:
                await self._commit_group(self._next_group())

    def _next_group(self) -> list[tuple[Append | None, asyncio.Future[bool]]]:
        group, size = [], 0
        while self._waiting and size < PAGE:
            append, _ = entry = self._waiting.popleft()
            group.append(entry)
            size += len(append.records) if append else 0
        return group

    async def _commit_group(self, group: list[tuple[Append | None, asyncio.Future[bool]]]) -> None:
        try:
            outcomes = iter(await self._commit([append for append, _ in group if append]))
        except Exception as error:
            self._failed(error)
            # Those that wait fail too, or each group would sit out a timeout of its own.
            while self._waiting:
                group.append(self._waiting.popleft())
            for _, stored in group:
                if not stored.done():
                    stored.set_exception(Unavailable(str(error)))
        else:
            for append, stored in group:
                outcome = next(outcomes) if append else True
                if append and outcome:
                    self._set_available(True)
                if not stored.done():
                    stored.set_result(outcome)

    async def _keep_watch(self) -> None:
        while True:
            try:
                if self.available:
                    await self._watch()
                else:
                    await asyncio.sleep(RETRY_SECONDS)
                    await self.sync()
                    await self._probe()
                    self._set_available(True)
            except Exception as error:
                self._failed(error)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, Unavailable):
            log.error("The journal failed unexpectedly", exc_info=error)
        self._set_available(False, str(error))

    def _set_available(self, available: bool, why: str = "") -> None:
        if available != self.available:
            self.available = available
            if available:
                log.info("The store works again")
            else:
                log.error("Writes are refused: %s", why)
            self._follower.store_changed()


async def prepared(records: Sequence[Record], prepare: Callable[[], T]) -> T:
    """What `prepare` makes of a commit's records: on a thread, if they are many."""
    return await asyncio.to_thread(prepare) if len(records) > LONG_COMMIT else prepare()


def body_of(record: Record) -> bytes:
    """A record's stored JSON, which lacks its position: the store keeps that beside it."""
    return encode_record(replace(record, position=0))


def check_format(version: int, store: str) -> None:
    if version > FORMAT_VERSION:
        raise Unavailable(
            f"{store} is from a newer release of scorewire (format {version}; this one reads "
            f"{FORMAT_VERSION}). Upgrade scorewire to open it."
        )
