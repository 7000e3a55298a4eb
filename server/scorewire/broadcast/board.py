"""The board's messages, and its first one: as it is, or as it was a while ago."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

from scorewire import limits
from scorewire.broadcast.frames import frame
from scorewire.match.ledger import Ledger
from scorewire.match.roster import board_order, fixture_order
from scorewire.messages import BoardFixture, BoardSnapshot, BoardUpdate
from scorewire.model import Match, Status


def board_change(match: Match, at: datetime | None = None) -> BoardUpdate | BoardFixture:
    """A fixture has a type of its own, so that a client which knows of none does not take it for live."""
    return BoardFixture(match) if match.status is Status.SCHEDULED else BoardUpdate(match, at)


def board_snapshot(matches: Iterable[Match], now: datetime | None = None) -> bytes:
    """Of the finished matches, the latest comes last."""
    by_status: dict[Status, list[Match]] = {status: [] for status in Status}
    for match in matches:
        by_status[match.status].append(match)
    lately = by_status[Status.FINISHED][::-1][: limits.FINISHED_ON_BOARD]
    fixtures = sorted(by_status[Status.SCHEDULED], key=fixture_order)
    return frame(
        BoardSnapshot(tuple(board_order(by_status[Status.LIVE])), tuple(lately), now, tuple(fixtures))
    )


def rewound_board(ledgers: Sequence[Ledger], fixtures: Iterable[Match], seconds: float) -> bytes:
    """The snapshot of so long ago, and the updates since."""
    now = datetime.now(UTC)
    moment = now - timedelta(seconds=seconds)
    histories = [(ledger, ledger.updates.steps_since(moment)) for ledger in ledgers]
    then = [steps[0].match_before if steps else ledger.match for ledger, steps in histories]
    snapshot = board_snapshot([*filter(None, then), *fixtures], now)
    stride = 1 + sum(len(steps) for _, steps in histories) // limits.REWOUND_BOARD_UPDATES
    # Counted from the end, so that each match's latest state is among them.
    shown = [step for _, steps in histories for step in steps[::-stride][::-1]]
    shown.sort(key=lambda step: step.record.at)
    return snapshot + b"".join(frame(board_change(step.match, step.record.at)) for step in shown)
