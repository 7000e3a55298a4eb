"""Each match's scoresheet: a cache, rebuilt from the stored inputs when it is missing or behind."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from scorewire.match.ledger import Ledger
from scorewire.match.scoresheet import Scoresheet
from scorewire.node.slicer import Slicer


class _CachedSheet(NamedTuple):
    sheet: Scoresheet
    has_feed: bool
    number: int
    """The `Ledger.number` of the last record that the sheet has been given."""


class Sheets:
    """The cached scoresheets. One is taken out to decide with, and put back if it agrees with the store."""

    def __init__(self, slicer: Slicer) -> None:
        self._slicer = slicer
        self._kept: WeakKeyDictionary[Ledger, _CachedSheet] = WeakKeyDictionary()

    async def take(self, ledger: Ledger) -> Scoresheet:
        """The sheet as of the ledger's last record, at the moment of return."""
        kept, log_was_replayed = self._kept.pop(ledger, None), False
        while True:
            if kept is None or _is_void(kept, ledger):
                kept = _CachedSheet(Scoresheet(fed=ledger.has_feed), ledger.has_feed, 0)
            if not ledger.replay_log.has_news_after(kept.number):
                break
            steps = ledger.replay_log.replay(kept.sheet, kept.number, ledger.number)
            kept, log_was_replayed = kept._replace(number=ledger.number), True
            await self._slicer.run(steps)
        if log_was_replayed:
            kept.sheet.resume(ledger.updates.timeline, ledger.audit.rulings())
        return kept.sheet

    def put_back(self, ledger: Ledger, sheet: Scoresheet, fed: bool, number: int) -> None:
        self._kept[ledger] = _CachedSheet(sheet, fed, number)

    def forget(self, ledger: Ledger) -> None:
        self._kept.pop(ledger, None)


def _is_void(kept: _CachedSheet, ledger: Ledger) -> bool:
    """Whether a sheet must be made anew, since it cannot be brought up to date."""
    if ledger.deleted or kept.has_feed != ledger.has_feed:
        return True
    return kept.number < ledger.replay_log.void_before
