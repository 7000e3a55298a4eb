"""The competitions that a node has in memory. Each is read once, and then follows the records."""

import asyncio
from collections.abc import Callable
from weakref import WeakValueDictionary

from scorewire.competition.season import Season
from scorewire.journal.listing import MatchFilter
from scorewire.journal.replica import Replica
from scorewire.journal.results import current_results
from scorewire.match.inputs import Delete
from scorewire.match.key_values import CompetitionSettings, competition_key
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record
from scorewire.model import Status

KEPT_AFTER_THEIR_END = 32
"""How many finished competitions stay in memory. One that is being played or watched always does."""


class Seasons:
    def __init__(self, replica: Replica) -> None:
        self._replica = replica
        self._held: WeakValueDictionary[str, Season] = WeakValueDictionary()
        self._kept: dict[str, Season] = {}
        self._loads: dict[str, asyncio.Task[Season]] = {}
        self.on_results_changed: Callable[[str], None] = lambda competition: None
        """Is given a competition's id when something has happened that may decide a place in it."""
        replica.observers.append(self)

    async def get(self, competition: str) -> Season:
        """The season of any id: an unknown one has no matches."""
        while (season := self._held.get(competition)) is None:
            if competition not in self._loads:
                self._loads[competition] = asyncio.create_task(self._load(competition))
            # The result is held only so that the season is still there for the next look.
            _held = await asyncio.shield(self._loads[competition])
        return season

    def settings(self, competition: str) -> CompetitionSettings:
        stored = self._replica.value(competition_key(competition))
        return stored if isinstance(stored, CompetitionSettings) else CompetitionSettings(competition)

    def being_played(self) -> set[str]:
        """The competitions that have a live match or a fixture."""
        roster = self._replica.roster
        return {m.competition for m in (*roster.live.values(), *roster.scheduled.values()) if m.competition}

    def recent(self) -> list[str]:
        """The competitions that have a fixture, a live match or a recent result."""
        lately = {match.competition for match in self._replica.finished.values() if match.competition}
        return sorted(self.being_played() | lately)

    def applied(self, record: Record, ledger: Ledger | None) -> None:
        match, given = record.match, record.input
        if isinstance(given, CompetitionSettings):
            if season := self._held.get(given.id):
                season.configure(given)
            self.on_results_changed(given.id)
        elif match and not record.changes_roster and not record.alerts and match.status is Status.LIVE:
            # By far the commonest record, which can neither move a match nor decide a place.
            if match.competition and (season := self._held.get(match.competition)):
                season.put(match.id, match)
        elif match or record.alerts or record.changes_roster:
            self._changed(record, ledger)

    def restarted(self) -> None:
        self._held, self._kept = WeakValueDictionary(), {}
        # A crash may have come between a result and its places.
        for competition in self.recent():
            self.on_results_changed(competition)

    def store_changed(self) -> None:
        pass

    def _changed(self, record: Record, ledger: Ledger | None) -> None:
        touched = {season.id for season in self._held.values() if record.subject in season.matches}
        # The node that wrote the record has the ledger, which knows even a deleted match's competition.
        touched |= ledger.competitions if ledger else set()
        touched |= {record.match.competition} if record.match and record.match.competition else set()
        for competition in touched:
            if (record.match or record.erases) and (season := self._held.get(competition)):
                season.put(record.subject, record.match)
            # A competition expires as a whole, so the matches that are left need no warning.
            if not (isinstance(record.input, Delete) and record.input.reason == "expired"):
                self.on_results_changed(competition)

    async def _load(self, competition: str) -> Season:
        try:
            results = await current_results(self._replica, (MatchFilter(competition=competition), None))
        finally:
            del self._loads[competition]
        roster = self._replica.roster
        matches = *reversed(results.values()), *roster.live.values(), *roster.scheduled.values()
        season = Season(self.settings(competition), (m for m in matches if m.competition == competition))
        self._held[competition] = self._kept[competition] = season
        for ended in [kept for kept in self._kept.values() if not kept.unfinished][:-KEPT_AFTER_THEIR_END]:
            del self._kept[ended.id]
        return season
