import asyncio
import itertools

from scorewire.node import slicer


async def test_a_turn_of_the_loop_holds_one_slice_however_many_callers_there_are(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(slicer, "perf_counter", lambda: next(ticks))
    monkeypatch.setattr(slicer, "SLICE_SECONDS", 4)
    done, shared = [], slicer.Slicer()
    work = asyncio.gather(*(shared.run(map(done.append, name * 10)) for name in "abc"))
    per_turn = []
    while not work.done():
        before = len(done)
        await asyncio.sleep(0)
        per_turn.append(len(done) - before)
    assert max(per_turn) == 4
    assert "".join(done) == "aaaabbbbcccc" * 2 + "aabbcc"
