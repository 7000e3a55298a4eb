import asyncio
from time import thread_time

from scorewire.broadcast.throttle import REST_AFTER_SECONDS, Throttle


async def test_others_get_the_event_loop_between_costly_turns():
    throttle, order = Throttle(), []

    async def costly():
        async with throttle.turn():
            until = thread_time() + 2 * REST_AFTER_SECONDS
            while thread_time() < until:
                pass
            order.append("costly")
            asyncio.get_running_loop().call_soon(order.append, "other")

    await asyncio.gather(costly(), costly(), costly())
    assert order == ["costly", "other"] * 3
