"""A node's background work."""

import asyncio

from scorewire.node.node import running_node
from scorewire.node.settings import Settings
from tests.support.timing import PATIENCE


async def test_a_chore_that_fails_is_logged_and_starts_again(caplog):
    failures, worked = [ZeroDivisionError()], asyncio.Event()

    async def chore(node):
        if failures:
            raise failures.pop()
        worked.set()

    async with running_node(Settings(store=":memory:"), chore):
        await asyncio.wait_for(worked.wait(), PATIENCE)
    assert "ZeroDivisionError" in caplog.text
