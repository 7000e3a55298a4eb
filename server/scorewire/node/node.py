"""One server's parts, put together: journal, replica, writer and streams."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import timedelta
from functools import partial

from scorewire.broadcast.connections import Connections
from scorewire.broadcast.disturbances import Disturbances
from scorewire.broadcast.streams import Streams
from scorewire.broadcast.update_log import UpdateLog
from scorewire.journal import journal_at
from scorewire.journal.base import Journal
from scorewire.journal.replica import Replica
from scorewire.journal.seasons import Seasons
from scorewire.match.overdue import Patience
from scorewire.node.courts import CourtService
from scorewire.node.expiry import expire_matches
from scorewire.node.fixture_lists import FixtureLists
from scorewire.node.places import PlaceFiller
from scorewire.node.settings import Settings
from scorewire.node.telemetry import Telemetry
from scorewire.node.transactions import Transactions
from scorewire.node.watchdog import Watchdog
from scorewire.node.writer import Writer

log = logging.getLogger("scorewire")

RESTART_SECONDS = 1


class Node:
    def __init__(self, settings: Settings, journal: Journal) -> None:
        self.settings = settings
        self.journal = journal
        self.telemetry = Telemetry()
        self.replica = Replica(journal)
        # Before the streams, so that a table has taken each record by the time that they send it.
        self.seasons = Seasons(self.replica)
        self.streams = Streams(self.replica, self.seasons, self.telemetry.delivered)
        self.updates = UpdateLog(self.replica)
        self.transactions = Transactions(self.replica, self.telemetry.stored)
        self.slicer = self.transactions.slicer
        self.writer = Writer(self.transactions)
        self.courts = CourtService(self.transactions)
        self.places = PlaceFiller(self.transactions, self.seasons)
        self.fixture_lists = FixtureLists(self.transactions)
        self.connections = Connections(settings.max_connections)
        self.disturbances = Disturbances(self.replica) if settings.testing else None
        self._add_gauges()

    def _add_gauges(self) -> None:
        streams, replica, gauge = self.streams, self.replica, self.telemetry.gauge
        gauge("subscribers", "Open subscriptions.", lambda: sum(map(len, streams.channels())))
        gauge("watched_matches", "Matches that have a subscriber.", lambda: len(streams.matches))
        gauge("live_matches", "Live matches in the store.", lambda: len(replica.roster.live))
        gauge("loaded_matches", "Matches held in memory.", lambda: len(replica))
        gauge("store_available", "1 while the store takes writes.", lambda: self.journal.available)
        gauge("tasks", "Tasks on the event loop.", lambda: len(asyncio.all_tasks()))
        self.telemetry.alert_gauges(lambda kind: replica.alerts.count_open(kind))


Chore = Callable[[Node], Awaitable[None]]


@contextlib.asynccontextmanager
async def running_node(settings: Settings, *more_chores: Chore) -> AsyncIterator[Node]:
    async with journal_at(":memory:" if settings.demo else settings.store) as journal:
        node = Node(settings, journal)
        await journal.follow(node.replica)
        watchdog = Watchdog(node.replica, node.writer, node.slicer)
        chores: list[Callable[[], Awaitable[None]]] = [
            partial(watchdog.watch_feeds, Patience(settings.silent_after, settings.finish_after)),
            partial(node.streams.beat, settings.heartbeat),
            node.streams.selections.keep_choosing,
            node.places.keep_filling,
            *(partial(chore, node) for chore in more_chores),
        ]
        if settings.keep_days is not None:
            kept_for = timedelta(days=settings.keep_days)
            chores.append(partial(expire_matches, journal, node.seasons, node.writer, kept_for))
        tasks = [asyncio.create_task(_keep_running(chore)) for chore in chores]
        try:
            yield node
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _keep_running(chore: Callable[[], Awaitable[None]]) -> None:
    """Start a chore again if it fails. With a dead one, a node would look well and never raise an alert."""
    while True:
        try:
            return await chore()
        except Exception:
            log.exception("A background task failed, and will start again")
            await asyncio.sleep(RESTART_SECONDS)
