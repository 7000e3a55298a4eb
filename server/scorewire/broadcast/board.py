"""The board's first message: as it is, or as it was a while ago."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import islice

from scorewire import limits
from scorewire.broadcast.frames import frame
from scorewire.match.ledger import Ledger
from scorewire.match.roster import board_order
from scorewire.messages import BoardSnapshot, BoardUpdate
from scorewire.model import Match, Status


def board_snapshot(live: Iterable[Match], finished: Sequence[Match], now: datetime | None = None) -> bytes:
    """`finished` has the latest last."""
    lately = tuple(islice(reversed(finished), limits.FINISHED_ON_BOARD))
    return frame(BoardSnapshot(tuple(board_order(live)), lately, now))


def rewound_board(ledgers: Sequence[Ledger], seconds: float) -> bytes:
    """The snapshot of so long ago, and the updates since."""
    now = datetime.now(UTC)
    moment = now - timedelta(seconds=seconds)
    histories = [(ledger, ledger.steps_since(moment)) for ledger in ledgers]
    then = [steps[0].match_before if steps else ledger.match for ledger, steps in histories]
    snapshot = board_snapshot(
        [match for match in then if match and match.status is Status.LIVE],
        [match for match in then if match and match.status is Status.FINISHED],
        now,
    )
    stride = 1 + sum(len(steps) for _, steps in histories) // limits.REWOUND_BOARD_UPDATES
    # Counted from the end, so that each match's latest state is among them.
    updates = [step.update for _, steps in histories for step in steps[::-stride][::-1]]
    updates.sort(key=lambda update: update.at)
    return snapshot + b"".join(frame(BoardUpdate(update.match, update.at)) for update in updates)
