"""Fills places as results come in.

It only ever compares what a match says with what the results say, and mends the difference. So it needs no
memory: after a crash it looks again, and of several nodes only the first finds anything to do.
"""

import asyncio
import logging
from collections.abc import Container

from scorewire.competition.decider import Decider
from scorewire.competition.filling import fill, filling_for
from scorewire.errors import Unavailable
from scorewire.journal.base import RETRY_SECONDS
from scorewire.journal.seasons import Seasons
from scorewire.model import AlertKind, Question
from scorewire.node.transactions import Transaction, Transactions

log = logging.getLogger("scorewire")


class PlaceFiller:
    def __init__(self, transactions: Transactions, seasons: Seasons) -> None:
        self._transactions = transactions
        self._replica = transactions.replica
        self._seasons = seasons
        self._due: dict[str, asyncio.Event] = {}
        """The competitions to look at, each with an event that is set after the look."""
        self._under_way: dict[str, asyncio.Event] = {}
        self._work = asyncio.Event()
        seasons.on_results_changed = self._review_soon

    async def keep_filling(self) -> None:
        while True:
            await self._work.wait()
            self._work.clear()
            self._under_way, self._due = self._due, {}
            for competition, done in self._under_way.items():
                try:
                    await self._review(competition)
                except Unavailable:
                    asyncio.get_running_loop().call_later(RETRY_SECONDS, self._review_soon, competition)
                except Exception:
                    log.exception("The places of %s could not be filled", competition)
                finally:
                    done.set()
            self._under_way = {}

    async def caught_up(self, competition: str) -> None:
        """Return once the places follow from every result so far, unless the store has failed."""
        if done := self._due.get(competition) or self._under_way.get(competition):
            await done.wait()

    async def questions(self) -> list[Question]:
        seasons = [await self._seasons.get(competition) for competition in self._seasons.recent()]
        in_doubt = self._in_doubt()
        return [question for season in seasons for question in Decider(season, in_doubt).questions()]

    def _review_soon(self, competition: str) -> None:
        self._due.setdefault(competition, asyncio.Event())
        self._work.set()

    def _in_doubt(self) -> Container[str]:
        return {alert.match for alert in self._replica.alerts.open()}

    async def _review(self, competition: str) -> None:
        season = await self._seasons.get(competition)
        decider = Decider(season, self._in_doubt())
        # A warning about a match's places may have to be cleared.
        alerted = {alert.match for alert in self._replica.alerts.open() if alert.kind is AlertKind.FIXTURE}
        out_of_line = [
            match.id
            for match in season.with_places.values()
            if filling_for(match, decider.sides(match)) != (match.teams, None)
        ]
        for match_id in dict.fromkeys([*out_of_line, *(alerted & season.matches.keys())]):
            await self._fill(competition, match_id)

    async def _fill(self, competition: str, match_id: str) -> None:
        async def decide(transaction: Transaction) -> None:
            ledger = await transaction.ledger(match_id)
            season = await self._seasons.get(competition)
            await transaction.claim_roster()
            if (match := season.matches.get(match_id)) and match == ledger.match:
                sides = Decider(season, self._in_doubt()).sides(match)
                fill(transaction.draft(ledger), filling_for(match, sides))

        async with self._transactions.lock(match_id):
            await self._transactions.run(decide)
