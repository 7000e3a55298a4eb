"""`serve --demo`: invented matches that never end, played through the real write path."""

import asyncio
import contextlib
import itertools
import random
from collections.abc import Awaitable, Callable, Iterator

from scorewire.errors import ScorewireError
from scorewire.match.inputs import Finish, SetScore, Start
from scorewire.model import Sport
from scorewire.node.writer import Writer
from scorewire.simulator import simulate

FAULT_RATES = (0.05, 0.15, 0.3)
"""One basketball court for each."""
FOOTBALL_PITCHES = 3
SECONDS_PER_ITEM = 2
SECONDS_PER_FOOTBALL_MINUTE = 2
GOALS_PER_MINUTE = 0.04


async def play_demo(writer: Writer) -> None:
    seeds = itertools.count(1)
    async with asyncio.TaskGroup() as venues:
        for rate in FAULT_RATES:
            venues.create_task(_keep_playing(_basketball, writer, seeds, rate))
        for _ in range(FOOTBALL_PITCHES):
            venues.create_task(_keep_playing(_football, writer, seeds, GOALS_PER_MINUTE))


async def _keep_playing(
    play: Callable[[Writer, int, float], Awaitable[None]], writer: Writer, seeds: Iterator[int], rate: float
) -> None:
    while True:
        # Its teams may be playing elsewhere, or a visitor may finish it from the console.
        with contextlib.suppress(ScorewireError):
            await play(writer, next(seeds), rate)
        await asyncio.sleep(1)


async def _basketball(writer: Writer, seed: int, faults: float) -> None:
    game, chance, match_id = simulate(seed, faults), random.Random(seed), f"demo-{seed}"
    await writer.command(match_id, Start(Sport.BASKETBALL, game.teams))
    # The first games are joined in progress, so that there is something to see at once.
    played = chance.randint(20, 60) if seed <= len(FAULT_RATES) else 0
    await writer.ingest(match_id, game.items[:played])
    for item in game.items[played:]:
        await asyncio.sleep(chance.uniform(0.25, 1.75) * SECONDS_PER_ITEM)
        await writer.ingest(match_id, [item])
    await writer.command(match_id, Finish())


async def _football(writer: Writer, seed: int, goals_per_minute: float) -> None:
    chance, match_id = random.Random(seed), f"demo-{seed}"
    match = await writer.command(match_id, Start(Sport.FOOTBALL, simulate(seed).teams))
    played = chance.randint(20, 60) if seed <= len(FAULT_RATES) + FOOTBALL_PITCHES else 0
    for minute in range(1, 91):
        if minute > played:
            await asyncio.sleep(SECONDS_PER_FOOTBALL_MINUTE)
        if chance.random() < goals_per_minute:
            home, away = match.score
            score = chance.choice([(home + 1, away), (home, away + 1)])
            match = await writer.command(match_id, SetScore(score, minute * 60))
    await writer.command(match_id, Finish())
