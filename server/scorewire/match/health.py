"""How a match's sources are doing, and which alerts that opens and clears."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from scorewire.match.inputs import (
    Correction,
    FallSilent,
    Overdue,
    Receive,
    Reopen,
    Repeat,
    SetClock,
    Split,
    UseSource,
)
from scorewire.match.item_log import tells_of_a_play
from scorewire.match.record import Record
from scorewire.match.sports import SPORTS
from scorewire.model import Alert, AlertKind, Match, Reason, Score, Status, Use

RECENT_ITEMS = 20
FAULTY_FROM, SOUND_FROM = 10, 4
"""How many faults among the recent items open and clear an alert. Far apart, so that it does not flap."""

_ITEMS = (Receive, Repeat)
_RECENT = (1 << RECENT_ITEMS) - 1
_NO_FAULT = (None, Reason.OTHER_MATCH, Reason.AFTER_FINISH)
"""Items of another game, or after the finish, are not wrong in themselves."""

AlertState = tuple[str | None, AlertKind, str | None]
"""A source, a kind, and the message with which that alert is open: None if it is to be clear."""


class SourceState(Struct, frozen=True, gc=False):
    last_at: datetime
    last_new_at: datetime
    items: int = 0
    judged: int = 0
    """How many of the source's items were no resends."""
    faults: int = 0
    """A bit for each recent item that was no resend, set if it had a fault."""
    strays: int = 0
    """A bit for each recent item that was no resend, set if it was of another game."""
    score: Score = (0, 0)
    """The score by this source's items alone."""
    use: Use = Use.NORMAL
    clean_run: int = 0
    """How many of its latest new items in a row had no fault, and changed no earlier verdict."""

    @property
    def faulty(self) -> float:
        return self.faults.bit_count() / max(1, min(self.judged, RECENT_ITEMS))


class MatchHealth(Struct, gc=False):
    """A match's sources and open alerts. It is kept small, since each draft takes a copy."""

    sources: dict[str | None, SourceState] = {}
    alerts: dict[tuple[str | None, AlertKind], Alert] = {}
    """The open alerts about the sources' health, which the finish clears."""
    doubts: dict[str, Alert] = {}
    """The open alerts that put the result at stake, by id."""
    idle_since: datetime | None = None
    """Since when an item has been awaited. None unless the match is live, has a feed and is in play."""
    awaited_from: datetime | None = None
    """The start, or the end of the last time in which no item was awaited."""
    silent: bool = False

    def copy(self) -> "MatchHealth":
        return replace(
            self, sources=self.sources.copy(), alerts=self.alerts.copy(), doubts=self.doubts.copy()
        )

    def doubts_of(self, kind: AlertKind) -> list[Alert]:
        return [alert for alert in self.doubts.values() if alert.kind is kind]

    def apply(self, record: Record, match: Match | None) -> None:
        """`match` is the state after the record."""
        given, heard = record.input, None
        if isinstance(given, _ITEMS):
            heard = self.sources[given.source] = self._after(given, record)
        elif isinstance(given, UseSource):
            self._put_to_use(given)
        if match is None or match.status is not Status.LIVE or not SPORTS[match.sport].has_feed:
            self._await_item(None)
        elif heard is not None:
            if heard.use is not Use.MUTE:
                self._await_item(record.at)
        elif isinstance(given, FallSilent):
            self.silent = True
        elif isinstance(given, Correction | SetClock | Reopen) and not self.sources:
            self._await_item(None)  # A match that is kept by hand has no feed to fall silent.
        elif isinstance(given, SetClock):
            self._await_item(record.at if given.running else None)
        elif record.game is not None:
            pass  # A game that has moved here brings its own state.
        elif isinstance(given, Reopen) or record.starts or (record.match and match.seq == 1):
            self._await_item(record.at)
        if record.alerts:
            self.note(record.alerts)

    def note(self, alerts: tuple[Alert, ...]) -> None:
        for alert in alerts:
            key = alert.source, alert.kind
            if key in self.alerts and self.alerts[key].id == alert.id:
                del self.alerts[key]
            if alert.cleared_at is not None:
                self.doubts.pop(alert.id, None)
            elif alert.at_stake:
                self.doubts[alert.id] = alert
            else:
                self.alerts[key] = alert

    def review(self, record: Record, match: Match | None, *, expect_other_games: bool) -> tuple[Alert, ...]:
        """The alerts that open or clear with a record that has just been applied."""
        if record.result and not (record.result.reason or record.anomalies or record.withheld or self.alerts):
            return ()  # A clean item opens no alert, and there is none to clear.
        if match is None or match.status is not Status.LIVE:
            return tuple(replace(alert, cleared_at=record.at) for alert in self.alerts.values())
        changed = []
        for source, kind, message in self._alerts_after(record, expect_other_games):
            alert = self.alerts.get((source, kind))
            if alert and message is None:
                changed.append(replace(alert, cleared_at=record.at))
            elif message and not alert:
                alert_id = f"{match.id}.{record.tag}-{len(changed)}"
                changed.append(Alert(alert_id, match.id, source, kind, message, record.at))
        return tuple(changed)

    def _alerts_after(self, record: Record, expect_other_games: bool) -> Iterator[AlertState]:
        given = record.input
        if isinstance(given, _ITEMS):
            yield from self._alerts_after_item(given.source, record, expect_other_games)
        elif isinstance(given, UseSource) and given.use is Use.MUTE:
            yield from ((source, kind, None) for source, kind in self.alerts if source == given.source)
        elif isinstance(given, Overdue):
            what = "no item" if given.kind is AlertKind.SILENT else "items, but nothing new,"
            seconds = round((record.at - given.since).total_seconds())
            yield given.source, given.kind, f"{feed_or_source(given.source)} has sent {what} for {seconds} s."
        else:
            ended = {
                AlertKind.SILENT: self.idle_since is None,
                AlertKind.STUCK: self.idle_since is None,
                AlertKind.OTHER_MATCH: isinstance(given, Split),
            }
            yield from ((source, kind, None) for source, kind in self.alerts if ended.get(kind))
        if isinstance(given, Reopen):
            kinds = (*(anomaly.kind for anomaly in record.anomalies), *record.withheld)
            if Reason.OTHER_MATCH in kinds:
                yield _other_game(next(iter(self.sources), None))

    def _alerts_after_item(
        self, name: str | None, record: Record, expect_other_games: bool
    ) -> Iterator[AlertState]:
        source = self.sources[name]
        if source.use is Use.MUTE:
            return
        faults = source.faults.bit_count()
        if faults >= FAULTY_FROM:
            recent = min(source.judged, RECENT_ITEMS)
            yield (
                name,
                AlertKind.FAULTY,
                f"{feed_or_source(name)} has faults in {faults} of its last {recent} items.",
            )
        if source.strays & 1 and record.result and not expect_other_games:
            yield _other_game(name)
        if self.alerts:
            yield name, AlertKind.SILENT, None
            if None not in self.sources:
                yield None, AlertKind.SILENT, None  # Opened before any source had been heard.
            if source.last_new_at == record.at:
                yield name, AlertKind.STUCK, None
            if faults <= SOUND_FROM:
                yield name, AlertKind.FAULTY, None
            if not source.strays:
                yield name, AlertKind.OTHER_MATCH, None

    def _after(self, given: Receive | Repeat, record: Record) -> SourceState:
        """The state of the source that has sent these items."""
        at, result = record.at, record.result
        old = self.sources.get(given.source) or SourceState(at, at)
        if result is None or result.reason is Reason.DUPLICATE:
            count = given.count if isinstance(given, Repeat) else 1
            return replace(old, last_at=at, items=old.items + count, clean_run=0 if result else old.clean_run)
        return SourceState(
            at,
            at if result.reason is None or tells_of_a_play(result) else old.last_new_at,
            old.items + 1,
            old.judged + 1,
            (old.faults << 1 | (result.reason not in _NO_FAULT)) & _RECENT,
            (old.strays << 1 | (result.reason is Reason.OTHER_MATCH)) & _RECENT,
            result.source_score or (old.score if result.reason and len(self.sources) > 1 else result.score),
            old.use,
            0 if result.reason or record.revised else old.clean_run + 1,
        )

    def _put_to_use(self, given: UseSource) -> None:
        for name, source in self.sources.items():
            if name == given.source or source.use is given.use is Use.PREFER:
                self.sources[name] = replace(source, use=given.use if name == given.source else Use.NORMAL)

    def _await_item(self, since: datetime | None) -> None:
        if self.idle_since is None:
            self.awaited_from = since
        self.idle_since = since
        self.silent = False


def feed_or_source(source: str | None) -> str:
    return "The feed" if source is None else f"The source {source}"


def _other_game(source: str | None) -> AlertState:
    message = (
        f"{feed_or_source(source)} is sending another game, which is kept apart. Split it off, or stop it."
    )
    return source, AlertKind.OTHER_MATCH, message
