import asyncio
import contextlib

import pytest

from scorewire.journal import journal_at
from tests.support.records import unplaced
from tests.support.stores import redis, store  # noqa: F401
from tests.support.timing import PATIENCE


class Listener:
    """A follower that notes what it is told, without the records' positions."""

    def __init__(self):
        self.overviews = []
        self.records = []
        self._news = asyncio.Event()

    async def start_from(self, overview):
        self.overviews.append(overview)
        self._news.set()

    def apply(self, record):
        self.records += unplaced([record])
        self._news.set()

    def store_changed(self):
        self._news.set()

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                self._news.clear()
                await self._news.wait()


@pytest.fixture
def following():
    """Opens a store, and gives its journal with a listener that follows it."""

    @contextlib.asynccontextmanager
    async def opened(store):  # noqa: F811
        async with journal_at(store) as journal:
            listener = Listener()
            await journal.follow(listener)
            yield journal, listener

    return opened
