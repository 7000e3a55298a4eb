"""The report reads a finished match's stored tallies where it can, and its records where it must."""

from datetime import UTC, datetime

import pytest

from scorewire.journal.base import PAGE
from scorewire.match.inputs import Confirm, Delete, Finish
from scorewire.node.node import running_node
from scorewire.node.report import supplier_report
from scorewire.node.settings import Settings
from scorewire.simulator import simulate

ITEMS = [*simulate(3, 0.3).items, *["junk"] * PAGE]


@pytest.fixture
async def node(store):
    async with running_node(Settings(store=store)) as node:
        yield node


async def sources(node, since=None, until=None):
    return (await supplier_report(node.replica, node.slicer, since, until)).sources


@pytest.mark.parametrize("late", [1, 20, PAGE + 1])
async def test_a_match_counts_the_same_live_finished_and_with_items_after_its_finish(node, late):
    for source in ("north", "south", "north"):
        await node.writer.ingest("m", ITEMS, source=source)
    live = await sources(node)
    await node.writer.command("m", Finish())
    assert await sources(node) == live
    await node.writer.ingest("m", [*ITEMS[:3], *["junk"] * late], source="south")
    north, south = recounted = await sources(node)
    assert (north, south.items, south.repeats) == (live[0], len(ITEMS) + 3 + late, live[1].repeats + 3)
    assert south.faults == live[1].faults | {"malformed": live[1].faults["malformed"] + late}
    await node.writer.command("m", Confirm())
    assert await sources(node) == recounted


async def test_a_match_across_the_end_of_a_period_counts_the_items_on_each_side(node):
    await node.writer.ingest("m", ITEMS[:10])
    midnight = datetime.now(UTC)
    await node.writer.ingest("m", ITEMS[10:])
    await node.writer.command("m", Finish())
    (before,), (after,) = await sources(node, until=midnight), await sources(node, since=midnight)
    assert (before.items, after.items) == (10, len(ITEMS) - 10)


@pytest.mark.parametrize("read", ["last_records", "history"])
async def test_a_match_that_is_deleted_during_a_report_is_left_out(node, monkeypatch, read):
    await node.writer.ingest("m", ITEMS)
    await node.writer.command("m", Finish())
    await node.writer.ingest("m", ITEMS[:1])
    original = getattr(node.journal, read)

    async def delete_first(*arguments):
        monkeypatch.undo()
        await node.writer.delete("m", Delete())
        return await original(*arguments)

    monkeypatch.setattr(node.journal, read, delete_first)
    assert await sources(node) == []
