"""`serve --demo`: an invented match day that never ends, played through the real write path."""

import asyncio
import contextlib
import itertools
import random
from collections.abc import Awaitable, Callable, Iterator
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from scorewire.errors import ScorewireError
from scorewire.match.inputs import AddPlay, Begin, Delete, Finish, SetClock, Start
from scorewire.match.key_values import CompetitionSettings, competition_key
from scorewire.model import Format, Match, Sport, Teams
from scorewire.node.node import Node
from scorewire.node.transactions import Transaction
from scorewire.simulator import simulate

FAULT_RATES = (0.05, 0.15, 0.3)
"""The fault rate of each basketball court's feed."""
FOOTBALL_PITCHES = 3
SECONDS_PER_ITEM = 2
GAME_SECONDS = 240
HALF_SECONDS = 180
"""Short halves, since the clock runs in real time."""
BREAK_SECONDS = 15
SECONDS_PER_GOAL = 70
COLORS = ("#1d4ed8", "#b91c1c", "#047857", "#f59e0b", "#7e22ce", "#0e7490", "#f8fafc", "#111827")
CUP_GROUPS: dict[str, tuple[str, ...]] = {
    "Group A": ("Harbour Rovers", "Millbrook United", "Northgate Athletic"),
    "Group B": ("Eastfield Wanderers", "Riverside Town", "Westmoor City"),
}
CUP_ROUNDS = {
    "Semi-finals": (("Winner Group A", "Runner-up Group B"), ("Winner Group B", "Runner-up Group A")),
    "Final": (("Winner 7", "Winner 8"),),
}

PlayGame = Callable[[Match, int, bool], Awaitable[None]]
"""Plays a fixture from a seed. The first is joined in progress, so that there is something to see at once."""


async def play_demo(node: Node) -> None:
    demo = _Demo(node)
    async with asyncio.TaskGroup() as venues:
        for number, rate in enumerate(FAULT_RATES, 1):
            venues.create_task(demo.keep_playing(f"court-{number}", Sport.BASKETBALL, demo.basketball(rate)))
        for number in range(1, FOOTBALL_PITCHES + 1):
            venues.create_task(demo.keep_playing(f"pitch-{number}", Sport.FOOTBALL, demo.football))
        venues.create_task(demo.keep_playing_cups())


class _Demo:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._command = node.writer.command
        self._seeds: Iterator[int] = itertools.count(1)
        self._booked: dict[str, Match] = {}

    async def keep_playing(self, court: str, sport: Sport, play: PlayGame) -> None:
        seed, fixture = await self._schedule(court, sport, 0)
        for turn in itertools.count():
            following = await self._schedule(court, sport, GAME_SECONDS if turn else GAME_SECONDS // 3)
            # A visitor may finish or delete it from the console.
            with contextlib.suppress(ScorewireError):
                await play(fixture, seed, not turn)
            del self._booked[fixture.id]
            if fixture.id in self._node.replica.roster.scheduled:
                await self._node.writer.delete(fixture.id, Delete())
            seed, fixture = following
            await asyncio.sleep(BREAK_SECONDS)

    async def keep_playing_cups(self) -> None:
        for edition in itertools.count(1):
            # A visitor may finish or delete any of its matches from the console.
            with contextlib.suppress(ScorewireError):
                for turn, fixtures in enumerate(await self._enter_cup(edition)):
                    games = (self.football(match, next(self._seeds), not turn) for match in fixtures)
                    await asyncio.gather(*games, return_exceptions=True)
                    await asyncio.sleep(BREAK_SECONDS)
            await asyncio.sleep(BREAK_SECONDS)

    async def _enter_cup(self, edition: int) -> list[list[Match]]:
        """The fixtures of each round that is left. Each group has only its last match to play."""
        cup, chance, numbers = f"cup-{edition}", random.Random(edition), itertools.count(1)
        now = datetime.now(UTC).replace(microsecond=0)

        async def name_it(transaction: Transaction) -> None:
            # With an order, so that teams that end level wait for no operator.
            settings = CompetitionSettings(cup, f"Demo Cup {edition}", order=CUP_GROUPS)
            transaction.put(competition_key(cup), settings)

        async def enter(teams: Teams, turn: int, group: str | None = None, round: str | None = None) -> Match:
            number, at = next(numbers), now + timedelta(seconds=turn * 2 * (HALF_SECONDS + BREAK_SECONDS))
            start = Start(Sport.FOOTBALL, teams, True, at, format=Format(2, HALF_SECONDS))
            start = replace(start, competition=cup, group=group, round=round, number=number)
            return await self._command(f"{cup}-{number}", start)

        await self._node.transactions.run(name_it)
        rounds: list[list[Match]] = [[]]
        for group, teams in CUP_GROUPS.items():
            *played, last = itertools.combinations(teams, 2)
            for turn, pair in enumerate(played, -len(played)):
                match_id = (await enter(pair, turn, group)).id
                await self._command(match_id, Begin())
                await self._command(match_id, Finish(score=(chance.randint(0, 3), chance.randint(0, 3))))
            rounds[0].append(await enter(last, 0, group))
        for turn, (name, pairs) in enumerate(CUP_ROUNDS.items(), 1):
            rounds.append([await enter(pair, turn, round=name) for pair in pairs])
        return rounds

    def basketball(self, faults: float) -> PlayGame:
        async def play(fixture: Match, seed: int, in_progress: bool) -> None:
            """Send a game's items. The court finishes it, when the next game's come."""
            assert fixture.court
            items, chance = simulate(seed, faults).items, random.Random(seed)
            played = max(1, len(items) - chance.randint(25, 60)) if in_progress else 0
            await self._node.courts.ingest(fixture.court, items[:played])
            for item in items[played:]:
                await asyncio.sleep(chance.uniform(0.25, 1.75) * SECONDS_PER_ITEM)
                await self._node.courts.ingest(fixture.court, [item])

        return play

    async def football(self, fixture: Match, seed: int, in_progress: bool) -> None:
        chance, match_id = random.Random(seed), fixture.id
        await self._command(match_id, Begin())
        played = chance.randint(HALF_SECONDS // 3, HALF_SECONDS - 20) if in_progress else 0
        for at in sorted(chance.sample(range(played), chance.randint(1, 3))) if played else ():
            await self._command(match_id, AddPlay(chance.choice((1, 2)), elapsed=at + 1))
        for half in (1, 2):
            await self._command(match_id, SetClock(True, half, played or None))
            left, played = HALF_SECONDS - played + chance.randint(5, 20), 0
            while (wait := chance.expovariate(1 / SECONDS_PER_GOAL)) < left:
                await asyncio.sleep(wait)
                await self._command(match_id, AddPlay(chance.choice((1, 2))))
                left -= int(wait)
            await asyncio.sleep(left)
            match = await self._command(match_id, SetClock(False))
            if half == 1:
                await asyncio.sleep(BREAK_SECONDS)
        needs_a_winner = match.score[0] == match.score[1] and not match.group
        shootout = chance.choice([(4, 3), (2, 4)]) if needs_a_winner else None
        await self._command(match_id, Finish(shootout=shootout))

    async def _schedule(self, court: str, sport: Sport, in_seconds: int) -> tuple[int, Match]:
        while True:
            seed = next(self._seeds)
            teams = simulate(seed).teams
            others = (*self._booked.values(), *self._node.replica.roster.live.values())
            if not any(set(teams) & set(other.teams) for other in others if other.sport is sport):
                break
        now, match_id = datetime.now(UTC).replace(microsecond=0), f"demo-{seed}"
        format = Format(4, 720) if sport is Sport.BASKETBALL else Format(2, HALF_SECONDS)
        home, away = random.Random(seed).sample(COLORS, 2)
        start = Start(
            sport, teams, True, now + timedelta(seconds=in_seconds), court, format, None, (home, away)
        )
        self._booked[match_id] = await self._command(match_id, start)
        return seed, self._booked[match_id]
