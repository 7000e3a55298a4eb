import asyncio

import pytest

from scorewire.client import TooLarge, Unavailable, WrongSport
from tests.support.samples import SAMPLE_1, SAMPLE_2


async def test_the_socket_gives_the_same_results_as_the_call(scorewire_server):
    async with scorewire_server.ingest("by-socket") as feed:
        results = await feed.send(SAMPLE_2[:10]) + await feed.send(" ".join(SAMPLE_2[10:]))
    assert results == await scorewire_server.send("by-call", SAMPLE_2)


async def test_tasks_that_share_it_get_their_own_answers(scorewire_server):
    async with scorewire_server.ingest("final") as feed:
        answers = await asyncio.gather(*map(feed.send, SAMPLE_1))
    assert [result.item for (result,) in answers] == SAMPLE_1


async def test_the_answer_to_a_cancelled_send_goes_to_nobody(scorewire_server):
    async with scorewire_server.ingest("final") as feed:
        sending = asyncio.create_task(feed.send("0x781002"))
        await asyncio.sleep(0)
        sending.cancel()
        assert [result.item for result in await feed.send("0xf0101f")] == ["0xf0101f"]


async def test_a_refusal_is_raised_and_the_next_frame_goes_on(scorewire_server):
    await scorewire_server.start("Sweden", "Norway", match_id="derby")
    async with scorewire_server.ingest("derby") as feed:
        with pytest.raises(TooLarge):
            await feed.send("0x781002\n" * 200_000)
        with pytest.raises(WrongSport):
            await feed.send("0x781002")


async def test_it_works_again_after_an_outage(scorewire_server):
    async with scorewire_server.ingest("final") as feed:
        async with scorewire_server.outage():
            with pytest.raises(Unavailable):
                await feed.send("0x781002")
        assert (await feed.send("0x781002"))[0].verdict == "accepted"
