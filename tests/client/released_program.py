"""A program of the first release's time. It runs on that release's client, against today's server.

It takes one step for each line of its input, and answers each with a line of JSON.
"""

import asyncio
import json
import sys

from scorewire.client import BoardSnapshot, BoardUpdate, Client, IdTaken, NotFound, __all__

URL, PATIENCE = sys.argv[1], float(sys.argv[2])
assert "Gone" not in __all__, "This is today's client."


def standings(matches):
    return [[match.id, *match.score] for match in matches]


async def refusal(call):
    try:
        await call
    except (NotFound, IdTaken) as error:
        return error.code


async def every_call(client):
    async with client.subscribe_anomalies() as anomalies, client.ingest("own") as feed:
        await feed.send("0x781002 junk")
        anomaly = await anomalies.next(PATIENCE)
    await client.send("own", "0xf0101f")
    await client.rename("own", "Owls", "Foxes")
    started = await client.start("Mexico", "Canada")
    await client.set_score(started.id, (2, 1), if_seq=started.seq)
    await client.finish(started.id)
    return {
        "anomaly": anomaly.kind,
        "reopened": (await client.reopen(started.id)).score,
        "events": [event.score for event in await client.events("own")],
        "items": [result.verdict for result in await client.items("own")],
        "feeds": "own" in [feed.match.id for feed in await client.feeds()],
        "statuses": sorted({match.status async for match in client.matches()}),
        "fixture": (await client.match("waiting")).status,
        "deleted": [await refusal(client.match("doomed")), await refusal(client.send("doomed", "0x781002"))],
        "signed_in": (await client.session()).signed_in and await client.ready(),
    }


async def main():
    async with Client(URL) as client, client.subscribe_board() as board, client.subscribe("doomed") as doomed:
        print(json.dumps("ready"), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            step, wanted = json.loads(line)
            if step == "board":
                while standings(board.matches) != wanted:
                    change = await board.next(PATIENCE)
                    assert isinstance(change, BoardSnapshot | BoardUpdate)
                    assert all(match.status == "live" for match in board.matches)
                answer = standings(await client.board())
            elif step == "doomed":
                await doomed.wait_for(lambda m, wanted=wanted: list(m.score) == wanted, PATIENCE)
                answer = doomed.match and doomed.match.status
            else:
                answer = await every_call(client)
            print(json.dumps(answer), flush=True)


asyncio.run(main())
