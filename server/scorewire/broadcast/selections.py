"""The streams of all selections that somebody is watching. Viewers of the same one share its channel."""

import asyncio
import contextlib

from scorewire.broadcast.channel import Flusher, Write
from scorewire.broadcast.selection import Selection
from scorewire.broadcast.selection_channel import SelectionChannel
from scorewire.errors import Unavailable
from scorewire.journal.replica import Replica
from scorewire.journal.results import current_results
from scorewire.journal.seasons import Seasons
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record

BUSY_GATHER_SECONDS = 0.015
"""For a selection that has every live match, and so on a busy night would never stop flushing."""
CHOOSING_REST_SECONDS = 0.1
"""Choosing goes through every fixture, so a burst of changes shares one."""
SEARCHED_TEAMS = 8
"""Of the teams whose names a search fits, so many have their results read, however old those are."""
TEAMS_PER_READ = 500
IDLE_SECONDS = 10
"""How long a channel waits for its first viewer, who may have gone while it was opened."""


class Selections:
    def __init__(self, replica: Replica, seasons: Seasons, flusher: Flusher) -> None:
        self._replica = replica
        self._seasons = seasons
        self._flusher = flusher
        self.channels: dict[Selection, SelectionChannel] = {}
        self._openings: dict[Selection, asyncio.Task[None]] = {}
        self._to_choose: set[SelectionChannel] = set()
        self._to_read: set[SelectionChannel] = set()
        """The channels that were opened while the store was away, or whose history it has lost."""
        self._work = asyncio.Event()
        replica.observers.append(self)

    async def open(self, selection: Selection) -> SelectionChannel:
        """A selection's channel, to be joined with no await in between."""
        while (channel := self.channels.get(selection)) is None:
            if selection not in self._openings:
                self._openings[selection] = asyncio.create_task(self._open(selection))
            await asyncio.shield(self._openings[selection])
        if channel in self._to_choose:
            self._to_choose.discard(channel)
            channel.choose_again()
        return channel

    def leave(self, write: Write, channel: SelectionChannel) -> None:
        channel.leave(write)
        self._close_if_idle(channel)

    async def keep_choosing(self) -> None:
        while True:
            await self._work.wait()
            self._work.clear()
            for channel in list(self._to_read) if self._replica.journal.available else ():
                with contextlib.suppress(Unavailable):
                    await self._read(channel)
                    self._to_read.discard(channel)
            if self._to_read and self._replica.journal.available:
                self._work.set()
            for channel in list(self._to_choose):
                self._to_choose.discard(channel)
                channel.choose_again()
                await asyncio.sleep(0)
            await asyncio.sleep(CHOOSING_REST_SECONDS)

    def applied(self, record: Record, ledger: Ledger | None) -> None:
        match = record.match
        if not self.channels or not (match or record.erases):
            return
        may_move = record.changes_roster
        for channel in self.channels.values():
            if match and not may_move and channel.selection.admits(match):
                channel.take(match.id, match)
                channel.tell_tables()
            elif (may_move and channel.take(record.subject, match)) or channel.has_old_tables:
                # Its tables wait too, since a fixture list brings thousands of such records at once.
                self._choose_soon(channel)

    def restarted(self) -> None:
        self._to_read.update(self.channels.values())
        self._work.set()

    def store_changed(self) -> None:
        self._work.set()

    def _choose_soon(self, channel: SelectionChannel) -> None:
        self._to_choose.add(channel)
        self._work.set()

    async def _open(self, selection: Selection) -> None:
        is_narrow = selection.competition or selection.team or selection.court
        gather = 0.001 if is_narrow else BUSY_GATHER_SECONDS
        channel = SelectionChannel(self._flusher, self._replica, selection, gather)
        try:
            if self._replica.journal.available or selection.competition:
                await self._read(channel)
            else:
                channel.results = self._replica.finished.copy()
                channel.choose_again()
                self._to_read.add(channel)
        finally:
            del self._openings[selection]
        self.channels[selection] = channel
        self._flusher.loop.call_later(IDLE_SECONDS, self._close_if_idle, channel)

    async def _read(self, channel: SelectionChannel) -> None:
        if competition := channel.selection.competition:
            channel.season = await self._seasons.get(competition)
        else:
            reads = channel.selection.results_to_read(await self._teams_found_by(channel.selection))
            channel.results = await current_results(self._replica, *reads)
        channel.choose_again()

    async def _teams_found_by(self, selection: Selection) -> list[str]:
        found: list[str] = []
        after = ""
        while selection.search and len(found) < SEARCHED_TEAMS:
            if not (page := await self._replica.journal.team_keys(after, TEAMS_PER_READ)):
                break
            found += filter(selection.finds_team, page)
            after = page[-1]
        return found[:SEARCHED_TEAMS]

    def _close_if_idle(self, channel: SelectionChannel) -> None:
        if not channel and self.channels.get(channel.selection) is channel:
            del self.channels[channel.selection]
            self._to_read.discard(channel)
            self._to_choose.discard(channel)
