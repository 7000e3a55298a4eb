import asyncio

import pytest

from scorewire.broadcast.channel import WRITES_PER_TURN, Channel, Flusher
from tests.support.timing import PATIENCE


class Reader(list):
    __hash__ = object.__hash__

    def __init__(self, channel, opening=b"<"):
        self._written = asyncio.Event()
        channel.join(self.write, opening)

    def write(self, frames):
        self.append(frames)
        self._written.set()

    async def until(self, ending):
        async with asyncio.timeout(PATIENCE):
            while not self[-1].endswith(ending):
                self._written.clear()
                await self._written.wait()
        return b"".join(self)


@pytest.fixture
async def flusher():
    return Flusher(on_delivered=lambda at: None)


async def test_frames_published_together_share_one_write(flusher):
    reader = Reader(channel := Channel(flusher))
    for frame in (b"1", b"2", b"3"):
        channel.publish(frame)
    await reader.until(b"3")
    assert reader == [b"<", b"123"]


async def test_a_newcomer_gets_no_frame_that_was_published_before_it_joined(flusher):
    channel = Channel(flusher)
    crowd = [Reader(channel) for _ in range(3 * WRITES_PER_TURN)]
    channel.publish(b"1")
    before_the_flush = Reader(channel)
    channel.publish(b"2")
    await crowd[0].until(b"2")
    assert crowd[-1] == [b"<"]
    during_the_flush = Reader(channel)
    channel.publish(b"3")
    assert await before_the_flush.until(b"3") == b"<23"
    assert await during_the_flush.until(b"3") == b"<3"
    assert {await reader.until(b"3") for reader in crowd} == {b"<123"}


async def test_a_later_state_takes_the_place_of_an_unsent_one(flusher):
    reader = Reader(channel := Channel(flusher))
    for frame, key in [(b"a", "x"), (b"b", "y"), (b"-", None), (b"-", None), (b"A", "x")]:
        channel.publish(frame, supersedes=key)
    assert await reader.until(b"A") == b"<b--A"


async def test_a_small_match_does_not_wait_for_a_full_arena(flusher):
    arena, small = Channel(flusher), Channel(flusher)
    crowd, reader = [Reader(arena) for _ in range(10 * WRITES_PER_TURN)], Reader(small)
    arena.publish(b"1")
    small.publish(b"1")
    await reader.until(b"1")
    assert crowd[-1] == [b"<"]
    assert await crowd[-1].until(b"1") == b"<1"
