from scorewire.broadcast import match_channel
from scorewire.broadcast.frames import frame
from scorewire.node.node import running_node
from scorewire.node.settings import Settings
from tests.support.samples import SAMPLE_1


async def test_a_returning_crowd_shares_one_encoding_of_the_snapshot_and_of_each_update(monkeypatch):
    encoded = []
    monkeypatch.setattr(match_channel, "frame", lambda message: encoded.append(message) or frame(message))
    async with running_node(Settings(store=":memory:")) as node:
        await node.writer.ingest("final", SAMPLE_1[:25])
        ledger = await node.replica.ledger("final")
        cursor = ledger.updates.cursor
        await node.writer.ingest("final", SAMPLE_1[25:])
        for after in [None, cursor] * 100:
            node.streams.join_match(lambda frames: None, ledger, after, rewind=0)
    kinds = [type(message).__name__ for message in encoded]
    assert (kinds.count("Snapshot"), kinds.count("Update")) == (1, 3)
