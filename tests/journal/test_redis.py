"""What only a shared journal has to face: other writers, a network, and a store that forgets."""

import asyncio
import traceback

import pytest
from msgspec.structs import replace

from scorewire.errors import BadRequest, Unavailable
from scorewire.journal import journal_at
from scorewire.journal.base import PAGE
from scorewire.journal.replica import Replica
from tests.support.proxy import Proxy
from tests.support.records import Story, store_all
from tests.support.redis import RedisServer
from tests.support.timing import PATIENCE

PASSWORD = "s3cr3t"


async def test_anothers_records_arrive_unasked_once_and_in_order(redis, following):
    story = Story("a")
    async with following(redis.url) as (writer, _), following(redis.url) as (_, listener):
        await store_all(writer, *(story.junk() for _ in range(PAGE + 5)))
        await listener.until(lambda: len(listener.records) >= len(story.records))
        assert listener.records == story.records


async def test_a_node_that_is_pages_behind_catches_up_before_it_appends(redis, following):
    story, own = Story("a"), Story("b")
    with Proxy(redis.port) as proxy:
        through_proxy = f"redis://127.0.0.1:{proxy.port}"
        async with following(redis.url) as (writer, _), following(through_proxy) as (behind, listener):
            proxy.drop()
            await store_all(writer, *(story.junk() for _ in range(2 * PAGE + 5)))
            proxy.recover()
            proxy.cut()
            assert await behind.append(own.start())
            assert listener.records == story.records + own.records


async def test_an_append_is_one_call(redis, following):
    story = Story("a")
    async with following(redis.url) as (journal, _):
        redis.client.config_resetstat()
        for _ in range(100):
            await store_all(journal, story.junk())
            await asyncio.to_thread(redis.client.ping)
    # The few more are the checks of a quiet log, one a second.
    assert redis.client.info("commandstats")["cmdstat_evalsha"]["calls"] < 120


async def test_the_loser_of_a_race_has_the_winners_record(redis, following):
    rivals = [Story("a"), Story("a")]
    async with following(redis.url) as (one, heard_1), following(redis.url) as (two, heard_2):
        stored = await asyncio.gather(one.append(rivals[0].start()), two.append(rivals[1].start()))
        assert sorted(stored) == [False, True]
        assert heard_1.records == heard_2.records == rivals[stored.index(True)].records


async def test_a_start_decided_on_a_lost_roster_is_not_stored(redis):
    """The node is still reading the new history, so its roster lacks the match with start order 2."""
    late = []

    class Hasty(Replica):
        async def start_from(self, overview):
            if self.roster.live:
                start = Story("c", self.roster.last_start_order + 1).start()
                late.append(self.journal.append(replace(start, roster_tag=self.journal.roster_tag)))
            await super().start_from(overview)

    async with journal_at(f"{redis.url}/1") as other:
        await other.follow(Replica(other))
        await store_all(other, Story("x", 1).start(), Story("y", 2).start())
    async with journal_at(redis.url) as journal:
        await journal.follow(Hasty(journal))
        await store_all(journal, Story("a", 1).start())
        redis.client.swapdb(0, 1)
        await journal.sync()
        assert await asyncio.gather(*late) == [False]


async def test_a_page_of_another_history_is_never_read_into_this_one(redis, following):
    async with following(redis.url) as (writer, _), journal_at(redis.url) as unaware:
        await store_all(writer, Story("a").start())
        unaware.position, unaware.tag = 1, "of a lost record"
        with pytest.raises(Unavailable, match="lost history"):
            await unaware.history("a", 0, 1)


@pytest.mark.parametrize("turns", range(12))
async def test_closing_ends_whatever_call_it_interrupts(redis, following, turns):
    async with asyncio.timeout(PATIENCE), following(redis.url) as (journal, _):
        await store_all(journal, Story("a").start())
        abandoned = journal.append(Story("b", 2).start())
        for _ in range(turns):
            await asyncio.sleep(0)
    abandoned.cancel()
    assert asyncio.all_tasks() == {asyncio.current_task()}


async def test_every_key_has_the_prefix_and_two_prefixes_are_two_stores(redis, following):
    story = Story("a")
    async with following(f"{redis.url}?prefix=east") as (east, _):
        await store_all(east, story.start(), story.junk(), story.finish())
    assert {key.partition(b":")[0] for key in redis.client.scan_iter()} == {b"east"}
    assert redis.client.hget("east:meta", "format") == b"3"
    async with following(redis.url) as (default, _):
        assert default.position == 0
        await store_all(default, Story("a").start())
    assert {key.partition(b":")[0] for key in redis.client.scan_iter()} == {b"east", b"scorewire"}


@pytest.mark.parametrize(
    "url",
    [
        f"redis://:{PASSWORD}/x@127.0.0.1:{{}}",
        f"redis://:{PASSWORD}#x@127.0.0.1:{{}}",
        f"redis://:{PASSWORD}?x@127.0.0.1:{{}}",
        f"redis://:{PASSWORD}",
        f"redis://:[{PASSWORD}]@127.0.0.1:{{}}",
        f"redis://:{PASSWORD}@127.0.0.1:{{}}/scores",
        f"redis://:{PASSWORD}@127.0.0.1:{{}}?prefx=east",
        f"redis://:{PASSWORD}@127.0.0.1:{{}}?socket_timeout=soon",
        f"redis://:{PASSWORD}@127.0.0.1:{{}}?decode_responses=true",
        f"redis:/:{PASSWORD}@127.0.0.1",
        f":{PASSWORD}@127.0.0.1:{{}}/0",
        "localhost:{}",
        f"http://:{PASSWORD}@127.0.0.1:{{}}",
    ],
)
def test_a_mistyped_url_is_refused_without_being_quoted(redis, url):
    with pytest.raises(BadRequest, match="redis://") as refusal:
        journal_at(url.format(redis.port))
    assert PASSWORD not in "".join(traceback.format_exception(refusal.value))


async def test_a_redis_without_hello_does_not_get_to_echo_the_password(tmp_path, following):
    with RedisServer(tmp_path, requirepass=PASSWORD, rename_command="HELLO other") as redis:
        async with following(f"redis://:{PASSWORD}@127.0.0.1:{redis.port}") as (journal, _):
            assert await journal.append(Story("a").start())
