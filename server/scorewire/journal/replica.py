"""A node's copy of the committed state. Every read, snapshot and decision starts from here."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar
from weakref import WeakValueDictionary

from scorewire import limits
from scorewire.journal.alert_list import AlertList
from scorewire.journal.base import PAGE, Journal, Overview
from scorewire.match.inputs import Delete
from scorewire.match.key_values import CourtState, KeyValue, court_key
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record
from scorewire.match.roster import Roster
from scorewire.model import Anomaly, Match, Status

_Value = TypeVar("_Value", bound=KeyValue)

CACHED_LEDGERS = 2 * limits.RECENTLY_FINISHED


class Observer(Protocol):
    def restarted(self) -> None:
        """The replica's state was replaced. Each ledger that was in use has been loaded anew."""

    def applied(self, record: Record, ledger: Ledger | None) -> None: ...

    def store_changed(self) -> None: ...


class _Load:
    """A ledger being read, and the records that are committed meanwhile."""

    def __init__(self, task: asyncio.Task[Ledger | None]) -> None:
        self.task = task
        self.newer: list[Record] = []


class Replica:
    """Holds the ledgers of live matches, and reads any other when it is asked for.

    A ledger is kept up to date for as long as anybody holds it, and forgotten when nobody does.
    """

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.roster = Roster()
        self.finished: dict[str, Match] = {}
        """The recently finished matches, the latest last."""
        self.anomalies: deque[Anomaly] = deque(maxlen=limits.RECENT_ANOMALIES)
        self.alerts = AlertList()
        self.key_values: dict[str, Record] = {}
        self.has_own_epoch = False
        """Whether this node has begun an epoch since it last started from an overview."""
        self.observers: list[Observer] = []
        self.live: dict[str, Ledger] = {}
        self._ledgers: WeakValueDictionary[str, Ledger] = WeakValueDictionary()
        self._cached: dict[str, Ledger] = {}
        self._loads: dict[str, _Load] = {}

    def __len__(self) -> int:
        """How many ledgers are in memory."""
        return len(self._ledgers)

    def loaded(self, match_id: str) -> Ledger | None:
        return self._ledgers.get(match_id)

    def values(self, kind: type[_Value]) -> list[_Value]:
        """The key-value records' values that are of one kind."""
        return [record.input for record in self.key_values.values() if isinstance(record.input, kind)]

    async def load_live(self) -> None:
        """Read into `live` any match that another node has started or reopened, and this one lacks."""
        if len(self.live) < len(self.roster.live):
            await self.ledgers(self.roster.live.keys)

    def value(self, name: str) -> KeyValue | None:
        record = self.key_values.get(name)
        return record.input if record and isinstance(record.input, KeyValue) else None

    def court(self, court: str) -> CourtState | None:
        state = self.value(court_key(court))
        return state if isinstance(state, CourtState) else None

    def match_on(self, court: str) -> str:
        """The id of the match that is on a court or was on last. Empty if there is none."""
        state = self.court(court)
        return (state and state.match) or ""

    async def court_ledger(self, court: str) -> Ledger:
        return (await self.ledgers(lambda: [self.match_on(court)]))[0]

    async def ledger(self, match_id: str) -> Ledger:
        """The ledger of any id: an unknown one has no records."""
        while (ledger := self.live.get(match_id) or self._ledgers.get(match_id)) is None:
            # The result is held only so that the ledger is still there for the next look.
            _held = await asyncio.shield(self._load(match_id))
        return ledger

    async def ledgers(self, match_ids: Callable[[], Iterable[str]]) -> list[Ledger]:
        """The ledgers of `match_ids()`, which is asked again after each wait since its answer may change."""
        held = []
        while missing := [match_id for match_id in match_ids() if match_id not in self._ledgers]:
            held += [await self.ledger(match_id) for match_id in missing]
        return [self._ledgers[match_id] for match_id in match_ids()]

    async def start_from(self, overview: Overview) -> None:
        roster = Roster([*overview.live, *overview.scheduled], overview.last_start_order)
        fresh: dict[str, Ledger] = {}
        while missing := (roster.live.keys() | self._ledgers.keys()) - fresh.keys():
            for match_id in missing:
                fresh[match_id] = await self._read(match_id, overview.position)
        self.roster = roster
        self.has_own_epoch = False
        self.finished = {match.id: match for match in overview.finished}
        self.anomalies = deque(overview.anomalies, maxlen=limits.RECENT_ANOMALIES)
        self.key_values = {record.subject: record for record in overview.key_values}
        still_open = (
            alert for ledger in fresh.values() for alert in ledger.alerts.values() if not alert.cleared_at
        )
        self.alerts = AlertList([*overview.alerts, *still_open])
        self.live = {match_id: fresh[match_id] for match_id in roster.live}
        self._ledgers = WeakValueDictionary(fresh)
        self._cached.clear()
        self._loads.clear()
        for observer in self.observers:
            observer.restarted()

    def apply(self, record: Record) -> None:
        ledger = None
        if record.match is None and record.is_key_value:
            self.key_values[record.subject] = record
        else:
            ledger = self._apply_to_match(record)
        for observer in self.observers:
            observer.applied(record, ledger)

    def store_changed(self) -> None:
        for observer in self.observers:
            observer.store_changed()

    def _apply_to_match(self, record: Record) -> Ledger | None:
        match_id = record.subject
        ledger = self.live.get(match_id) or self._ledgers.get(match_id)
        if ledger is None and record.index == 1 and match_id not in self._loads:
            ledger = self._ledgers[match_id] = Ledger(match_id)
        if ledger is not None:
            _follow(ledger, record)
        elif load := self._loads.get(match_id):
            load.newer.append(record)
        if record.match is not None:
            self._relist(record.match)
        elif isinstance(record.input, Delete):
            self._unlist(match_id)
        if ledger is not None and (record.index == 1 or record.changes_roster):
            self._keep(ledger)
        self.anomalies += record.anomalies
        for alert in record.alerts:
            self.alerts.put(alert)
        return ledger

    def _relist(self, match: Match) -> None:
        was_unfinished = match.seq == 1 or match.id in self.roster.live or match.id in self.roster.scheduled
        self.roster.put(match)
        if match.status is not Status.FINISHED:
            self.finished.pop(match.id, None)
        elif was_unfinished or match.id in self.finished:
            self.finished[match.id] = match
            if len(self.finished) > limits.RECENTLY_FINISHED:
                del self.finished[next(iter(self.finished))]

    def _unlist(self, match_id: str) -> None:
        self.roster.remove(match_id)
        self.finished.pop(match_id, None)
        self.alerts.remove_match(match_id)
        others = (anomaly for anomaly in self.anomalies if anomaly.match != match_id)
        self.anomalies = deque(others, maxlen=limits.RECENT_ANOMALIES)

    def _keep(self, ledger: Ledger) -> None:
        if ledger.id in self.roster.live:
            self.live[ledger.id] = ledger
            return
        self.live.pop(ledger.id, None)
        if ledger.index:
            self._cached[ledger.id] = ledger
            if len(self._cached) > CACHED_LEDGERS:
                del self._cached[next(iter(self._cached))]

    def _load(self, match_id: str) -> asyncio.Task[Ledger | None]:
        if match_id not in self._loads:
            task = asyncio.create_task(self._load_until(match_id, self.journal.position))
            self._loads[match_id] = _Load(task)
        return self._loads[match_id].task

    async def _load_until(self, match_id: str, position: int) -> Ledger | None:
        """Load a ledger. None if the replica restarted meanwhile: what was read may be of a lost history."""
        try:
            ledger = await self._read(match_id, position)
        finally:
            load = self._loads.get(match_id)
            if load is not None and load.task is asyncio.current_task():
                del self._loads[match_id]
            else:
                load = None
        if load is None:
            return None
        for record in load.newer:
            _follow(ledger, record)
        self._ledgers[match_id] = ledger
        self._keep(ledger)
        return ledger

    async def _read(self, match_id: str, position: int) -> Ledger:
        ledger = Ledger(match_id)
        while True:
            records = await self.journal.history(match_id, ledger.index, position)
            for record in records:
                _follow(ledger, record)
            if len(records) < PAGE or records[-1].index != ledger.index:
                return ledger


def _follow(ledger: Ledger, record: Record) -> None:
    """Apply a record, unless earlier ones are missing: then the match's deletion is on its way."""
    if record.index == ledger.index + 1 or record.erases:
        ledger.apply(record)
