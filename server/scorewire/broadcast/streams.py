"""The node's streams: one for each watched match and court, the board's, and the anomalies'.

A subscriber joins in one step with no await in it, between two records. That is why no update after its
first message is missed or repeated.
"""

import asyncio
from collections.abc import Callable
from datetime import datetime

from scorewire.broadcast.board import board_change, board_snapshot, may_spoil, rewound_board
from scorewire.broadcast.channel import Channel, Flusher, Write
from scorewire.broadcast.frames import HEARTBEAT, frame
from scorewire.broadcast.match_channel import MatchChannel
from scorewire.broadcast.selections import Selections
from scorewire.broadcast.status import SharedStatus
from scorewire.errors import Unavailable
from scorewire.journal.base import RETRY_SECONDS
from scorewire.journal.replica import Replica
from scorewire.journal.seasons import Seasons
from scorewire.match.inputs import Delete, FallSilent
from scorewire.match.key_values import CourtState
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record
from scorewire.messages import AlertChanged, AnomalyRaised, AnomalySnapshot, MatchLeft

BOARD_GATHER_SECONDS = 0.015
"""The board carries every match's updates, so on a busy night it would otherwise never stop flushing."""
SNAPSHOT = " snapshot"
"""The `supersedes` key of snapshots. No match has this id."""


class Streams:
    def __init__(self, replica: Replica, seasons: Seasons, on_delivered: Callable[[datetime], None]) -> None:
        self._replica = replica
        self._flusher = Flusher(on_delivered)
        self.matches: dict[str, MatchChannel] = {}
        self.courts: dict[str, MatchChannel] = {}
        self.board = Channel(self._flusher, shortest_gather=BOARD_GATHER_SECONDS)
        self.board_with_left = Channel(self._flusher, shortest_gather=BOARD_GATHER_SECONDS)
        """The same, but a deletion is one `left` message, and not a new snapshot of every fixture."""
        self._boards = self.board, self.board_with_left
        self.anomalies = Channel(self._flusher)
        self._board_snapshot: bytes | None = None
        self._status = SharedStatus(self._publish_status)
        self._moves: set[asyncio.Task[None]] = set()
        replica.observers.append(self)
        self.selections = Selections(replica, seasons, self._flusher)

    def channels(self) -> list[Channel]:
        selections = self.selections.channels.values()
        return [*self._boards, self.anomalies, *self.matches.values(), *self.courts.values(), *selections]

    def viewers(self, match_id: str, court: str | None) -> int:
        return sum(len(channel) for channel in self._following(match_id, court))

    def join_match(self, write: Write, ledger: Ledger, after: str | None, rewind: float) -> None:
        self._channel(self.matches, ledger.id, ledger).welcome(write, after, rewind)

    def leave_match(self, write: Write, match_id: str) -> None:
        _leave(self.matches, match_id, write)

    def join_court(self, write: Write, court: str, ledger: Ledger, after: str | None, rewind: float) -> None:
        """Join a court's stream. `ledger` must come from `Replica.court_ledger`, with no await since."""
        self._channel(self.courts, court, ledger).welcome(write, after, rewind)

    def leave_court(self, write: Write, court: str) -> None:
        _leave(self.courts, court, write)

    def board_ids(self) -> list[str]:
        """The matches whose ledgers a rewound board is made from."""
        roster = self._replica.roster
        return [
            *self._replica.finished,
            *roster.live,
            *(f.id for f in roster.scheduled.values() if may_spoil(f)),
        ]

    def join_board(self, write: Write, board: Channel) -> None:
        board.join(write, self._board_frame() + self._status.opening())

    def join_rewound_board(self, write: Write, board: Channel, ledgers: list[Ledger], rewind: float) -> None:
        opening = rewound_board(ledgers, self._replica.roster.scheduled.values(), rewind)
        board.join(write, opening + self._status.opening())

    def join_selection(self, write: Write, channel: Channel, opening: bytes) -> None:
        channel.join(write, opening + self._status.opening())

    def join_anomalies(self, write: Write) -> None:
        self.anomalies.join(write, self._anomalies_frame() + self._status.opening())

    async def beat(self, longest_quiet: float) -> None:
        """Send a heartbeat to every channel that has been quiet, from one timer, until cancelled."""
        try:
            while True:
                await asyncio.sleep(longest_quiet / 2)
                for channel in self.channels():
                    if channel.quiet and channel:
                        channel.publish(HEARTBEAT)
                    else:
                        channel.quiet = True
        finally:
            for move in self._moves:
                move.cancel()

    def applied(self, record: Record, ledger: Ledger | None) -> None:
        if record.match is not None or not record.erases:
            self._changed(record, ledger)
        elif isinstance(record.input, CourtState):
            self._follow_court(record.input.id)
        elif isinstance(record.input, Delete):
            self._deleted(record.subject, record.input)

    def restarted(self) -> None:
        self._board_snapshot = None
        for channel in (*self.matches.values(), *self.courts.values()):
            ledger = self._replica.loaded(channel.ledger.id)
            assert ledger is not None
            channel.start_afresh(ledger)
        for court in self.courts:
            self._follow_court(court)
        self.store_changed()
        for board in self._boards:
            self._send_snapshot(board)
        self._send_anomalies()

    def store_changed(self) -> None:
        silent = (match_id for match_id, ledger in self._replica.live.items() if ledger.health.silent)
        self._status.replace(not self._replica.journal.available, silent)
        for channel in (*self.matches.values(), *self.courts.values()):
            channel.tell_status(self._status.stale)

    def _changed(self, record: Record, ledger: Ledger | None) -> None:
        match = record.match or (ledger.match if ledger else None)
        channels = self._following(record.subject, match.court if match else None)
        if record.match is not None:
            self._board_snapshot = None
            for channel in channels:
                channel.publish_update()
            if not channels:
                self._flusher.on_delivered(record.at)
            if any(self._boards):
                change = frame(board_change(record.match))
                for board in filter(None, self._boards):
                    board.publish(change, supersedes=record.subject)
        if (record.anomalies or record.alerts) and self.anomalies:
            for message in (*map(AnomalyRaised, record.anomalies), *map(AlertChanged, record.alerts)):
                self.anomalies.publish(frame(message))
        if ledger is not None:
            self._status.set_silent(ledger.id, ledger.health.silent)
        elif isinstance(record.input, FallSilent):
            self._status.set_silent(record.subject, True)
        for channel in channels:
            channel.tell_status(self._status.stale)

    def _deleted(self, match_id: str, deletion: Delete) -> None:
        if channel := self.matches.get(match_id):
            channel.start_afresh(channel.ledger)
        self._status.set_silent(match_id, False)
        if self.board_with_left:
            self.board_with_left.publish(frame(MatchLeft(match_id)), supersedes=match_id)
        before, self._board_snapshot = self._board_snapshot, None
        # Thousands of old matches may expire together, so an expiry is sent only where the match showed.
        is_removed = deletion.reason == "removed"
        if is_removed or (self.board and self._board_frame() != before):
            self._send_snapshot(self.board)
        if is_removed or self._replica.alerts.deleted_while_open == match_id:
            self._send_anomalies()

    def _following(self, match_id: str, court: str | None) -> list[MatchChannel]:
        channels = [self.matches[match_id]] if match_id in self.matches else []
        if court in self.courts and self.courts[court].ledger.id == match_id:
            channels.append(self.courts[court])
        return channels

    def _channel(self, channels: dict[str, MatchChannel], name: str, ledger: Ledger) -> MatchChannel:
        if name not in channels:
            channels[name] = MatchChannel(self._flusher, ledger, self._status.stale)
        return channels[name]

    def _follow_court(self, court: str) -> None:
        channel, match_id = self.courts.get(court), self._replica.match_on(court)
        if channel is None or channel.ledger.id == match_id:
            return
        if (ledger := self._replica.loaded(match_id)) is not None:
            channel.start_afresh(ledger)
        else:
            self._moves.add(move := asyncio.create_task(self._load_and_follow(court)))
            move.add_done_callback(self._moves.discard)

    async def _load_and_follow(self, court: str) -> None:
        try:
            _held = await self._replica.court_ledger(court)
        except Unavailable:
            await asyncio.sleep(RETRY_SECONDS)
        self._follow_court(court)

    def _publish_status(self, status: bytes) -> None:
        for channel in (*self._boards, self.anomalies, *self.selections.channels.values()):
            channel.publish(status)

    def _send_snapshot(self, board: Channel) -> None:
        if board:
            board.publish(self._board_frame() + self._status.opening(), supersedes=SNAPSHOT)

    def _send_anomalies(self) -> None:
        if self.anomalies:
            self.anomalies.publish(self._anomalies_frame() + self._status.opening(), supersedes=SNAPSHOT)

    def _board_frame(self) -> bytes:
        if self._board_snapshot is None:
            roster, finished = self._replica.roster, list(self._replica.finished.values())
            self._board_snapshot = board_snapshot(
                [*roster.live.values(), *roster.scheduled.values(), *finished]
            )
        return self._board_snapshot

    def _anomalies_frame(self) -> bytes:
        return frame(AnomalySnapshot(tuple(self._replica.anomalies), tuple(self._replica.alerts.all())))


def _leave(channels: dict[str, MatchChannel], name: str, write: Write) -> None:
    channels[name].leave(write)
    if not channels[name]:
        del channels[name]
