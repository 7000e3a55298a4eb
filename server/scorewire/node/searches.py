"""Each match's repair search, rebuilt from the stored inputs when it is missing or behind."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from scorewire.feed.feed import Feed
from scorewire.feed.outcome import Ruling
from scorewire.match.inputs import Receive
from scorewire.match.ledger import Ledger
from scorewire.model import Sport
from scorewire.node.slicer import Slicer


class Search:
    def __init__(self) -> None:
        self.feed = Feed()
        self.inputs_seen = 0


class Searches:
    """A search is taken out to decide with, and put back only if what it decided was committed."""

    def __init__(self, slicer: Slicer) -> None:
        self._slicer = slicer
        self._kept: WeakKeyDictionary[Ledger, Search] = WeakKeyDictionary()

    async def take(self, ledger: Ledger) -> Search:
        """The search as of the ledger's last record, at the moment of return."""
        search = self._kept.pop(ledger, None) or Search()
        is_football = ledger.match is not None and ledger.match.sport is Sport.FOOTBALL
        if not is_football and search.inputs_seen < _counted(ledger):
            while search.inputs_seen < _counted(ledger):
                await self._slicer.run(_replay(ledger, search))
            published = ledger.results[: len(ledger.results) - ledger.held]
            rulings = [
                Ruling(result.n, result.verdict, result.reason, result.message) for result in published
            ]
            search.feed.adopt(ledger.timeline.copy(), rulings)
        return search

    def put_back(self, ledger: Ledger, search: Search) -> None:
        self._kept[ledger] = search


def _counted(ledger: Ledger) -> int:
    return len(ledger.inputs) - ledger.held


def _replay(ledger: Ledger, search: Search) -> Iterator[None]:
    while search.inputs_seen < _counted(ledger):
        given = ledger.inputs[search.inputs_seen]
        if isinstance(given, Receive):
            search.feed.receive(given.text)
        else:
            search.feed.set_score(given.score, given.elapsed)
        search.inputs_seen += 1
        yield
