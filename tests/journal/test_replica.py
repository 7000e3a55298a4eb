import asyncio

import pytest

from scorewire.journal import journal_at
from scorewire.journal.base import PAGE
from scorewire.journal.replica import CACHED_LEDGERS, Replica
from tests.support.records import Story, joined, store_all


@pytest.fixture
async def replica(store):
    async with journal_at(store) as journal:
        await journal.follow(replica := Replica(journal))
        yield replica


async def crowd_out(replica):
    """Finish so many other matches that no earlier one is still cached."""
    stories = [Story(f"other-{n}", 100 + n) for n in range(CACHED_LEDGERS)]
    await store_all(replica.journal, *(joined(story.start(), story.finish()) for story in stories))


async def test_a_start_reads_the_live_matches_and_no_others(store, following):
    live, done = Story("live", 1), Story("done", 2)
    async with following(store) as (journal, _):
        await store_all(journal, live.start(), *(live.junk() for _ in range(PAGE)), live.score(2, 1))
        await store_all(journal, done.start(), done.score(0, 1), done.finish())
    async with journal_at(store) as journal:
        await journal.follow(replica := Replica(journal))
        assert len(replica) == 1
        assert replica.live["live"].updates.snapshot().events == tuple(live.timeline.events)
        assert replica.live["live"].audit.count == PAGE
        assert replica.roster.last_start_order == 2
        assert (await replica.ledger("done")).match == replica.finished["done"] == done.match


async def test_finished_matches_leave_memory_unless_somebody_holds_them(replica):
    held, dropped = Story("held", 1), Story("dropped", 2)
    await store_all(replica.journal, held.start(), held.finish(), dropped.start(), dropped.finish())
    ledger = await replica.ledger("held")
    await crowd_out(replica)
    assert len(replica) == CACHED_LEDGERS + 1
    await store_all(replica.journal, held.rename("X", "Y"), dropped.rename("X", "Y"))
    assert ledger.match == held.match
    assert (await replica.ledger("dropped")).match == dropped.match


async def test_asking_for_unknown_matches_leaves_nothing_behind(replica):
    ledgers = await asyncio.gather(*(replica.ledger(f"nobody-{n}") for n in range(200)))
    assert {ledger.index for ledger in ledgers} == {0}
    del ledgers
    await asyncio.sleep(0)
    assert len(replica) == 0


async def test_records_that_come_while_a_ledger_is_read_count_once(replica):
    story = Story("a")
    await store_all(replica.journal, story.start(), *(story.junk() for _ in range(3 * PAGE)), story.finish())
    await crowd_out(replica)
    readers = asyncio.gather(replica.ledger("a"), replica.ledger("a"))
    await store_all(replica.journal, story.reopen(), story.junk())
    first, second = await readers
    assert first is second is replica.live["a"]
    assert first.audit.entries == [record.result for record in story.records if record.result]
    assert (first.match, first.tag) == (story.match, story.records[-1].tag)


async def test_a_reader_that_gives_up_does_not_fail_the_one_beside_it(replica):
    story = Story("a")
    await store_all(replica.journal, story.start(), story.finish())
    await crowd_out(replica)
    quitter, stayer = (asyncio.create_task(replica.ledger("a")) for _ in range(2))
    await asyncio.sleep(0)
    quitter.cancel()
    assert (await stayer).match == story.match


async def test_after_lost_history_every_held_ledger_is_read_again(redis):
    kept, lost = Story("kept", 1), Story("lost", 2)
    async with journal_at(redis.url) as journal:
        await journal.follow(replica := Replica(journal))
        await store_all(journal, kept.start())
        backup = redis.dump()
        await store_all(journal, kept.score(1, 0), kept.finish(), lost.start(), lost.junk())
        redis.go_back_to(backup)
        await journal.sync()
        assert replica.roster.live == {"kept": kept.records[0].match}
        assert replica.live["kept"].updates.snapshot().events == ()
        assert (await replica.ledger("lost")).index == 0
        assert not replica.finished and not replica.anomalies
