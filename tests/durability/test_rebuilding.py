"""A restart, a lost race and another node all rebuild a match's search from its stored inputs."""

import contextlib
from random import Random

import pytest

from scorewire.errors import AlreadyLive, Finished
from scorewire.journal import journal_at
from scorewire.journal.replica import Replica
from scorewire.match.inputs import Finish, Reopen, SetScore
from scorewire.node.transactions import Transactions
from scorewire.node.writer import Writer
from scorewire.simulator import simulate


def inputs(seed):
    """A faulty first half, with an operator who corrects, finishes and reopens it."""
    rng, game = Random(seed), simulate(seed, faults=0.3)
    for number, item in enumerate(game.items[:60]):
        yield item
        if number > 5 and rng.random() < 0.15:
            near = tuple(max(0, total + rng.randint(-3, 2)) for total in game.events[number].score)
            yield rng.choice([SetScore(near), SetScore(near), Finish(), Reopen(), Reopen()])
    yield Reopen()


async def outcomes(seed, rebuilds):
    records = []
    async with journal_at(":memory:") as journal:
        await journal.follow(replica := Replica(journal))
        writer = Writer(Transactions(replica, records.append))
        for given in inputs(seed):
            if rebuilds():
                writer = Writer(Transactions(replica, records.append))
            with contextlib.suppress(AlreadyLive, Finished):
                await (writer.ingest("a", [given]) if isinstance(given, str) else writer.command("a", given))
    return [(r.input, r.change, r.result, r.revised, [(a.n, a.kind) for a in r.anomalies]) for r in records]


@pytest.mark.parametrize("seed", range(8))
async def test_a_rebuilt_search_decides_as_one_that_was_kept(seed):
    rng = Random(seed)
    assert await outcomes(seed, lambda: rng.random() < 0.3) == await outcomes(seed, lambda: False)
