"""A consumer's position names one place in one history, even once its record has been erased."""

import contextlib
import shutil

import pytest

from scorewire.errors import Gone
from scorewire.journal.archive import export_store, import_store
from scorewire.match.inputs import Delete
from scorewire.node.node import running_node
from scorewire.node.settings import Settings
from tests.support.calls import steady_items

ITEMS = steady_items(5)


def node_on(store):
    return running_node(Settings(store=str(store)))


async def positions(node):
    """Of every record, by the text that a consumer holds."""
    journal = node.journal
    return {journal.bookmark(r.position, r.tag): r.position for r in await journal.scan(0)}


async def honoured(node, bookmarks):
    found = {}
    for bookmark in bookmarks:
        with contextlib.suppress(Gone):
            found[bookmark] = await node.journal.resolve(bookmark)
    return found


async def copy(origin, target, file):
    await export_store(str(origin), file, lambda *_: None)
    await import_store(str(target), file, lambda *_: None)


async def test_positions_hold_across_restarts_deletions_and_a_copy(store, tmp_path):
    given = {}
    for match_id in ("a", "b", "c"):
        async with node_on(store) as node:
            await node.writer.ingest(match_id, ITEMS)
            given |= await positions(node)
            if match_id != "b":
                await node.writer.delete(match_id, Delete())
            assert await honoured(node, given) == given
    await copy(store, tmp_path / "copy.db", tmp_path / "backup.jsonl")
    for each in (store, tmp_path / "copy.db"):
        async with node_on(each) as node:
            assert await honoured(node, given) == given
            assert len(given.keys() - await positions(node)) == 2 * len(ITEMS)


async def test_a_position_of_another_store_is_refused_even_where_this_one_has_a_hole(store):
    async with node_on(":memory:") as other, node_on(store) as node:
        await other.writer.ingest("a", ITEMS * 2)
        await other.writer.ingest("b", ITEMS)
        foreign = [*await positions(other), "", "1", "0-a-", "-1--", "9" * 30 + "--"]
        assert await honoured(node, foreign) == {}
        await node.writer.ingest("a", ITEMS)
        assert await honoured(node, foreign) == {}
        await node.writer.delete("a", Delete())
        assert await honoured(node, foreign) == {}


@pytest.mark.parametrize("backup", ["an export", "a copy of the file"])
async def test_a_restored_backup_honours_its_own_part_and_not_the_lost_one(tmp_path, backup):
    origin, restored = tmp_path / "origin.db", tmp_path / "restored.db"
    async with node_on(origin) as node:
        await node.writer.ingest("a", ITEMS)
        kept = await positions(node)
        if backup == "an export":
            await copy(origin, restored, tmp_path / "backup.jsonl")
        else:
            for suffix in ("", "-wal"):
                shutil.copy(f"{origin}{suffix}", f"{restored}{suffix}")
        await node.writer.ingest("b", ITEMS)
        everything = await positions(node)
    async with node_on(restored) as node:
        assert await honoured(node, everything) == kept
        await node.writer.ingest("b", ITEMS)
        assert await honoured(node, everything) == kept
        await node.writer.delete("b", Delete())
        assert await honoured(node, everything) == kept


async def test_a_node_that_outlives_a_loss_refuses_the_lost_positions(redis):
    async with node_on(redis.url) as node:
        await node.writer.ingest("a", ITEMS)
        kept, backup = await positions(node), redis.dump()
        await node.writer.ingest("b", ITEMS)
        everything = await positions(node)
        redis.go_back_to(backup)
        await node.journal.sync()
        await node.writer.ingest("c", ITEMS)
        await node.writer.delete("c", Delete())
        assert await honoured(node, everything) == kept
