"""Stores with a long history. Playing each game would take minutes, so one game's records are cloned."""

import asyncio
import shutil
from pathlib import Path

from msgspec.structs import replace

from bench.load.feeds import game, match_id
from bench.load.node import node
from bench.load.process import Failure
from bench.load.rig import Rig
from scorewire.journal import journal_at
from scorewire.journal.base import Append
from scorewire.journal.replica import Replica
from scorewire.match.record import Record

LIVE_MATCHES = 5
CLONES_AT_ONCE = 50


def stores_with_history(rig: Rig) -> dict[int, Path]:
    """A store for each number of finished matches, none included. All have the same live ones."""
    records = asyncio.run(_read(_one_finished_game(rig)))
    stores, held = {0: _live_matches(rig)}, 0
    for count in sorted(set(rig.plan.history)):
        stores[count] = shutil.copyfile(stores[held], rig.new_path("store.db"))
        asyncio.run(_add_clones(stores[count], records, range(LIVE_MATCHES + held, LIVE_MATCHES + count)))
        held = count
    return stores


def _live_matches(rig: Rig) -> Path:
    store = rig.new_path("store.db")
    with node(rig, store, measured=False) as server:
        for match in range(LIVE_MATCHES):
            server.feed(match, game(match)[:60])
    return store


def _one_finished_game(rig: Rig) -> Path:
    store = rig.new_path("store.db")
    with node(rig, store, measured=False) as server:
        server.feed(0, game(0))
        server.http.post(f"/api/matches/{match_id(0)}/finish").raise_for_status()
    return store


async def _read(store: Path) -> list[Record]:
    records: list[Record] = []
    async with journal_at(str(store), read_only=True) as journal:
        while page := await journal.scan(records[-1].position if records else 0):
            records += page
    return [record for record in records if not record.is_key_value]


async def _add_clones(store: Path, records: list[Record], matches: range) -> None:
    async with journal_at(str(store)) as journal:
        await journal.follow(Replica(journal))
        for start in range(0, len(matches), CLONES_AT_ONCE):
            clones = [[_clone(each, match) for each in records] for match in matches[start:][:CLONES_AT_ONCE]]
            if not all(
                await asyncio.gather(
                    *(journal.append(Append(clone, {clone[0].subject: ""})) for clone in clones)
                )
            ):
                raise Failure("The journal refused a cloned match.")


def _clone(record: Record, match: int) -> Record:
    name, tag = match_id(match), f"{match:08x}{record.index:04x}"
    return replace(
        record,
        subject=name,
        tag=tag,
        match=record.match and replace(record.match, id=name, start_order=match + 1),
        alerts=tuple(
            replace(each, id=each.id.replace(each.match, name, 1), match=name) for each in record.alerts
        ),
        anomalies=tuple(
            replace(each, id=f"{tag}-{n}", match=name) for n, each in enumerate(record.anomalies)
        ),
    )
