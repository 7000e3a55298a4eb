"""The board's messages, and its first one: as it is, or as it was a while ago."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime, timedelta

from scorewire import limits
from scorewire.broadcast.frames import frame
from scorewire.match.ledger import Ledger
from scorewire.match.roster import board_order
from scorewire.match.updates import Step
from scorewire.messages import BoardFixture, BoardSnapshot, BoardUpdate
from scorewire.model import Match, Status, fixture_order


def board_change(match: Match, at: datetime | None = None) -> BoardUpdate | BoardFixture:
    """A match's message on the board. A fixture's has its own type, so that no client takes it for live."""
    return BoardFixture(match, at) if match.status is Status.SCHEDULED else BoardUpdate(match, at)


def board_snapshot(matches: Iterable[Match], now: datetime | None = None) -> bytes:
    """The board's first frame. Among `matches`, the finished ones must be in the order of their finishes."""
    by_status: dict[Status, list[Match]] = {status: [] for status in Status}
    for match in matches:
        by_status[match.status].append(match)
    lately = by_status[Status.FINISHED][::-1][: limits.FINISHED_ON_BOARD]
    fixtures = sorted(by_status[Status.SCHEDULED], key=fixture_order)
    return frame(
        BoardSnapshot(tuple(board_order(by_status[Status.LIVE])), tuple(lately), now, tuple(fixtures))
    )


def may_spoil(fixture: Match) -> bool:
    """Whether its places may have been filled, which tells how another match ended."""
    return fixture.places is not None and fixture.seq > 1


def rewound_board(ledgers: Sequence[Ledger], fixtures: Iterable[Match], seconds: float) -> bytes:
    """The board's snapshot of `rewind` seconds ago, and the updates since."""
    now = datetime.now(UTC)
    moment = now - timedelta(seconds=seconds)
    histories = [(ledger, ledger.updates.steps_since(moment)) for ledger in ledgers]
    then = [steps[0].match_before if steps else ledger.match for ledger, steps in histories]
    rewound = {ledger.id for ledger in ledgers}
    snapshot = board_snapshot([*filter(None, then), *(f for f in fixtures if f.id not in rewound)], now)
    shown = steps_to_show([steps for _, steps in histories])
    return snapshot + b"".join(frame(board_change(step.match, step.record.at)) for step in shown)


def steps_to_show(histories: Collection[list[Step]]) -> list[Step]:
    """Several matches' rewound updates in time order, evenly thinned if they are too many."""
    stride = 1 + sum(map(len, histories)) // limits.REWOUND_BOARD_UPDATES
    # Counted from the end, so that each match's latest state is among them.
    shown = [step for steps in histories for step in steps[::-stride][::-1]]
    return sorted(shown, key=lambda step: step.record.at)
