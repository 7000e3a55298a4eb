"""Each match's scoresheet: a cache, rebuilt from the stored inputs when it is missing or behind."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from scorewire.match.ledger import Ledger
from scorewire.match.scoresheet import Scoresheet
from scorewire.node.slicer import Slicer


class _Kept(NamedTuple):
    sheet: Scoresheet
    has_feed: bool
    number_reached: int
    """Of the last record that the sheet has been given."""


class Sheets:
    """A sheet is taken out to decide with, and put back only if it still agrees with the store."""

    def __init__(self, slicer: Slicer) -> None:
        self._slicer = slicer
        self._kept: WeakKeyDictionary[Ledger, _Kept] = WeakKeyDictionary()

    async def take(self, ledger: Ledger) -> Scoresheet:
        """The sheet as of the ledger's last record, at the moment of return."""
        sheet, fed, number = self._kept.pop(ledger, None) or (None, False, 0)
        is_rebuilt = False
        while True:
            if (
                sheet is None
                or fed != ledger.has_feed
                or ledger.deleted
                or number < ledger.replay_log.void_before
            ):
                sheet, fed, number = Scoresheet(fed=ledger.has_feed), ledger.has_feed, 0
            if not ledger.replay_log.has_news_after(number):
                break
            after, number, is_rebuilt = number, ledger.number, True
            await self._slicer.run(ledger.replay_log.replay(sheet, after, number))
        if is_rebuilt:
            sheet.resume(ledger.updates.timeline, ledger.audit.rulings())
        return sheet

    def put_back(self, ledger: Ledger, sheet: Scoresheet, fed: bool, number: int) -> None:
        self._kept[ledger] = _Kept(sheet, fed, number)

    def forget(self, ledger: Ledger) -> None:
        self._kept.pop(ledger, None)
