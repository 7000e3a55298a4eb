"""What one append will hold: the drafts of some matches, and the key-value records that change too."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Mapping
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from scorewire import limits
from scorewire.errors import TooLarge
from scorewire.match.court_state import court_after, exchanged
from scorewire.match.draft import Draft, new_tag
from scorewire.match.key_values import CompetitionSettings, CourtState, KeyValue, competition_key, court_key
from scorewire.match.ledger import Ledger
from scorewire.match.record import Key, Record
from scorewire.match.roster import Roster
from scorewire.match.scoresheet import Scoresheet
from scorewire.model import Match


class Proposal(ABC):
    """The records of one append. Rules wait only in its abstract methods, so tests need no event loop."""

    def __init__(
        self, roster: Roster, key_values: Mapping[str, Record], now: datetime, by: str | None
    ) -> None:
        self.roster, self.now, self.by = roster, now, by
        self.drafts: list[Draft] = []
        self.follows: dict[str, str] = {}
        """The last tag of each subject that it rests on."""
        self._key_values = key_values
        self._changed: dict[str, Record] = {}

    @abstractmethod
    async def ledger(self, match_id: str) -> Ledger:
        """The ledger of any id: an unknown one has no records."""

    @abstractmethod
    async def open(self, ledger: Ledger, *, with_sheet: bool) -> Draft: ...

    @abstractmethod
    async def claim_roster(self) -> None:
        """Take the roster's lock. A decision must do so before it reads or changes the roster."""

    @abstractmethod
    async def work(self, steps: Iterator[None], *, is_long: bool = False) -> None:
        """Exhaust the steps."""

    def draft(self, ledger: Ledger, sheet: Scoresheet | None = None) -> Draft:
        draft = Draft(ledger, sheet, self.roster, self.now, self.by)
        self.drafts.append(draft)
        self.follows[ledger.id] = ledger.tag
        return draft

    def value(self, name: str) -> KeyValue | None:
        """A key's value. The proposal then stands only if that has not changed."""
        stored = self._key_values.get(name)
        self.follows.setdefault(name, stored.tag if stored else "")
        record = self._changed.get(name, stored)
        return record.input if record and isinstance(record.input, KeyValue) else None

    def count(self, kind: type[KeyValue]) -> int:
        return sum(isinstance(record.input, kind) for record in self._key_values.values())

    def put(self, name: str, value: KeyValue) -> None:
        if value != self.value(name):
            index = self._key_values[name].index + 1 if name in self._key_values else 1
            self._changed[name] = Record(name, index, new_tag(), self.now, value, by=self.by)

    def court(self, court: str) -> CourtState:
        """A court's state. The court is made, if this is the first time that it is named."""
        state = self.value(court_key(court))
        if not isinstance(state, CourtState):
            if self.count(CourtState) >= limits.COURTS:
                raise TooLarge(f"There are {limits.COURTS:,} courts, which is the limit. Use one of them.")
            self.put(court_key(court), state := CourtState(court))
        return state

    def exchange_on_courts(self, giver: Match, taker: str | None, swapped: Match | None = None) -> None:
        """Make the courts follow a game that moves to the `taker`, whose own game is `swapped` for it."""
        ids = {giver.id: taker} | ({taker: giver.id if swapped else None} if taker else {})
        for court in {match.court for match in (giver, swapped) if match and match.court}:
            self.put(court_key(court), exchanged(self.court(court), ids))

    def competition(self, competition: str) -> CompetitionSettings:
        """A competition's settings. It is made, if this is the first time that it is named."""
        settings = self.value(competition_key(competition))
        if not isinstance(settings, CompetitionSettings):
            if self.count(CompetitionSettings) >= limits.COMPETITIONS:
                raise TooLarge(f"There are {limits.COMPETITIONS:,} competitions, which is the limit.")
            self.put(competition_key(competition), settings := CompetitionSettings(competition))
        return settings

    def attach_key(self, key: Key | None) -> None:
        """Put a call's key on the first draft's last record, so that both are stored or neither."""
        if key is not None and (records := self.drafts[0].records):
            records[-1] = replace(records[-1], key=key)

    def records(self) -> list[Record]:
        records: list[Record] = []
        for draft in self.drafts:
            records += draft.records
            before, after = draft.match_before, draft.match
            if after and after.competition and after.competition != (before and before.competition):
                self.competition(after.competition)
            is_on_a_court = (before and before.court) or (after and after.court)
            if is_on_a_court and any(record.changes_roster for record in draft.records):
                self._move_courts(before, after)
        return [*records, *self._changed.values()]

    def _move_courts(self, before: Match | None, after: Match | None) -> None:
        for court in sorted({match.court for match in (before, after) if match and match.court}):
            self.put(court_key(court), court_after(self.court(court), before, after, self.roster, self.now))


Transact = Callable[[Callable[[Proposal], Awaitable[Any]]], Awaitable[Any]]
"""Makes a decision, stores what it proposes, and gives its answer."""
