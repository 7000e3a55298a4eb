"""The node's streams: one for each watched match, the board's, and the anomalies'.

A subscriber joins in one step with no await in it, between two records. That is why no update after its
first message is missed or repeated.
"""

import asyncio
from collections.abc import Callable
from datetime import datetime

from scorewire.broadcast.board import board_snapshot, rewound_board
from scorewire.broadcast.channel import Channel, Flusher, Write
from scorewire.broadcast.frames import HEARTBEAT, frame
from scorewire.broadcast.match_channel import MatchChannel
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record
from scorewire.messages import ALL_WELL, AnomalyRaised, AnomalySnapshot, BoardUpdate, FeedStatus
from scorewire.node.replica import Replica

BOARD_GATHER_SECONDS = 0.015
"""The board carries every match's updates, so on a busy night it would otherwise never stop flushing."""


class Streams:
    def __init__(self, replica: Replica, on_delivered: Callable[[datetime], None]) -> None:
        self._replica = replica
        self._flusher = Flusher(on_delivered)
        self.matches: dict[str, MatchChannel] = {}
        self.board = Channel(self._flusher, shortest_gather=BOARD_GATHER_SECONDS)
        self.anomalies = Channel(self._flusher)
        self._board_snapshot: bytes | None = None
        self._status = ALL_WELL
        replica.observers.append(self)

    def join_match(self, write: Write, ledger: Ledger, after: str | None, rewind: float) -> None:
        channel = self.matches.get(ledger.id)
        if channel is None:
            channel = self.matches[ledger.id] = MatchChannel(self._flusher, ledger)
            channel.status = self._status_of(ledger)
        channel.join(write, channel.opening(after, rewind) + _if_unwell(channel.status))

    def leave_match(self, write: Write, match_id: str) -> None:
        channel = self.matches[match_id]
        channel.leave(write)
        if not channel:
            del self.matches[match_id]

    def board_ids(self) -> list[str]:
        """The matches whose ledgers a rewound board is made from."""
        return [*self._replica.finished, *self._replica.roster.live]

    def join_board(self, write: Write) -> None:
        self.board.join(write, self._board_frame() + _if_unwell(self._status))

    def join_rewound_board(self, write: Write, ledgers: list[Ledger], rewind: float) -> None:
        self.board.join(write, rewound_board(ledgers, rewind) + _if_unwell(self._status))

    def join_anomalies(self, write: Write) -> None:
        self.anomalies.join(write, self._anomalies_frame() + _if_unwell(self._status))

    async def beat(self, longest_quiet: float) -> None:
        """For ever: one timer gives a heartbeat to every channel that has been quiet."""
        while True:
            await asyncio.sleep(longest_quiet / 2)
            for channel in (self.board, self.anomalies, *self.matches.values()):
                if channel.quiet and channel:
                    channel.publish(HEARTBEAT)
                else:
                    channel.quiet = True

    def applied(self, record: Record, ledger: Ledger | None) -> None:
        if record.match is not None:
            self._board_snapshot = None
            if channel := self.matches.get(record.subject):
                channel.publish_update()
            else:
                self._flusher.on_delivered(record.at)
            if self.board:
                self.board.publish(frame(BoardUpdate(record.match)), supersedes=record.subject)
        if record.anomalies and self.anomalies:
            for anomaly in record.anomalies:
                self.anomalies.publish(frame(AnomalyRaised(anomaly)))
        if ledger is not None and ledger.silent != (ledger.id in self._status.silent):
            self._tell_status()

    def restarted(self) -> None:
        self._board_snapshot = None
        for match_id, channel in self.matches.items():
            channel.start_afresh(self._replica.loaded(match_id))
            channel.publish(_if_unwell(channel.status))
        if self.board:
            self.board.publish(self._board_frame() + _if_unwell(self._status))
        if self.anomalies:
            self.anomalies.publish(self._anomalies_frame() + _if_unwell(self._status))
        self._tell_status()

    def store_changed(self) -> None:
        self._tell_status()

    def _tell_status(self) -> None:
        silent = sorted(match_id for match_id, ledger in self._replica.live.items() if ledger.silent)
        status = FeedStatus(not self._replica.journal.available, tuple(silent))
        if status != self._status:
            self._status = status
            self.board.publish(frame(status))
            self.anomalies.publish(frame(status))
        for channel in self.matches.values():
            if (own := self._status_of(channel.ledger)) != channel.status:
                channel.status = own
                channel.publish(frame(own))

    def _status_of(self, ledger: Ledger) -> FeedStatus:
        return FeedStatus(self._status.stale, (ledger.id,) if ledger.silent else ())

    def _board_frame(self) -> bytes:
        if self._board_snapshot is None:
            finished = list(self._replica.finished.values())
            self._board_snapshot = board_snapshot(self._replica.roster.live.values(), finished)
        return self._board_snapshot

    def _anomalies_frame(self) -> bytes:
        return frame(AnomalySnapshot(tuple(self._replica.anomalies)))


def _if_unwell(status: FeedStatus) -> bytes:
    return b"" if status == ALL_WELL else frame(status)
