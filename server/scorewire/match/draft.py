"""Records that would follow a ledger. Nobody sees them until the journal has committed them."""

import random
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from scorewire import limits
from scorewire.feed.outcome import Fault, Outcome, Ruling
from scorewire.feed.timeline import Change, Timeline
from scorewire.match import guesses
from scorewire.match.inputs import MatchInput
from scorewire.match.ledger import Ledger
from scorewire.match.lifecycle import STATUSES, Phase, phase_of
from scorewire.match.record import Record, listed_by
from scorewire.match.roster import Roster
from scorewire.match.scoresheet import Scoresheet
from scorewire.match.scoresheet.edits import PlayEdit
from scorewire.model import Alert, AlertKind, Anomaly, Match, Reason, Result, Status

FLOOD_NOTICE = (
    f" The match has had {limits.ANOMALIES_PER_MINUTE} anomalies in a minute, so more are only counted."
)

_tags = random.Random()


def new_tag() -> str:
    return _tags.getrandbits(48).to_bytes(6).hex()


class Draft:
    """One caller's inputs to one match, all at one moment. After a refusal it is thrown away."""

    def __init__(
        self, ledger: Ledger, sheet: Scoresheet | None, roster: Roster, now: datetime, by: str | None = None
    ) -> None:
        self.ledger, self.roster, self.now, self.by = ledger, roster, now, by
        self.records: list[Record] = []
        self.follows = ledger.tag
        self.index = ledger.index
        self._carried = ledger.number - ledger.index
        self.has_feed = ledger.has_feed
        self.match = self.match_before = ledger.match
        self.health = ledger.health.copy()
        self.court: str | None = None
        """The court that its items came to, where one game is expected to follow another."""
        self.excused: set[str] = set()
        """Live matches whose teams this one may have too."""
        self.results: list[Result] = []
        """The result of each item in the draft."""
        self.answer: Match | None = None
        """The answer to the call, where that holds more than the match."""
        self.recounted: list[Outcome] = []
        self.sheet_moved = False
        """The sheet has been given an input, and is wrong unless the draft is committed."""
        self.sheet_spoiled = False
        """The sheet has been given inputs only as a trial, and is wrong even if the draft is committed."""
        self.assumed = sheet.sources.assumed if sheet else {}
        """What people have been told is assumed of the sources' devices."""
        self._sheet = sheet
        self._items_before = ledger.audit.count
        self._room_for_anomalies: int | None = None

    @property
    def phase(self) -> Phase:
        return phase_of(self.match, deleted=self.ledger.deleted is not None)

    @property
    def items(self) -> int:
        return self._items_before + len(self.results)

    @property
    def number(self) -> int:
        """The `Ledger.number` that the draft's last record will have."""
        return self.index + self._carried

    @property
    def published(self) -> Timeline:
        """The timeline as viewers will have it after its records."""
        timeline = self.ledger.updates.timeline
        if changes := [record.change for record in self.records if record.change]:
            timeline = timeline.copy()
            for change in changes:
                timeline.apply(change)
        return timeline

    @property
    def sheet(self) -> Scoresheet:
        assert self._sheet is not None, "The command's row does not ask for the scoresheet."
        return self._sheet

    def sheet_to_move(self) -> Scoresheet:
        self.sheet_moved = True
        return self.sheet

    def use_trial_sheet(self, sheet: Scoresheet) -> None:
        """Go on with a sheet that was made for this draft alone."""
        self._sheet, self.sheet_spoiled, sheet.reported = sheet, True, sheet.guesses

    def excuse_rivals(self) -> None:
        """Let the match be live beside those that have one of its teams."""
        self.excused = {rival.id for rival in self.roster.rivals(self.ledger.match)}

    def admit(self, match: Match) -> None:
        """Raise unless the match may be live."""
        self.roster.admit(match.id, match.sport, match.teams, self.excused)

    def item(self, n: int) -> tuple[str, str | None]:
        if n <= self._items_before:
            return self.ledger.audit.item(n)
        result = self.results[n - self._items_before - 1]
        return result.item, result.source

    def moved_to(self, match: Match, phase: Phase) -> Match:
        """The match in the phase that the lifecycle has led to. Raises if its teams are playing elsewhere."""
        status, confirmed = STATUSES[phase], phase is Phase.CONFIRMED
        is_new = not match.seq
        if status is match.status and confirmed == match.confirmed and not is_new:
            return match
        if status is Status.LIVE:
            self.admit(match)
        elif status is Status.SCHEDULED:
            self.roster.admit_fixture()
        if is_new or (status is Status.LIVE and match.status is Status.SCHEDULED):
            started_at = self.now.replace(microsecond=0)
            match = replace(match, start_order=self.roster.last_start_order + 1, started_at=started_at)
        postponed = match.postponed and status is Status.SCHEDULED
        return replace(match, status=status, confirmed=confirmed, postponed=postponed)

    def scored(self, match: Match) -> Match:
        """The match with what its sheet now says."""
        sheet = self.sheet
        events = sheet.timeline.events
        score, elapsed, untimed = (0, 0), 0, False
        if events:
            score, elapsed, untimed = events[-1].score, events[-1].elapsed, events[-1].untimed
        return replace(
            match,
            score=score,
            elapsed=elapsed,
            untimed=untimed,
            provisional=sheet.provisional,
            settled=sheet.settled,
        )

    def add(
        self,
        given: MatchInput,
        match: Match | None = None,
        change: Change | None = None,
        faults: Sequence[Fault] = (),
        *,
        result: Result | None = None,
        revised: tuple[Ruling, ...] = (),
        anomalies: tuple[Anomaly, ...] = (),
        alerts: tuple[Alert, ...] = (),
        edits: tuple[PlayEdit, ...] | None = None,
        game: tuple[Record, ...] | None = None,
        by: str | None = None,
    ) -> None:
        """Add the next record. Given a `match`, that record makes an update."""
        self.index += 1
        tag, starts, relisted = new_tag(), False, False
        withheld: tuple[Reason, ...] = ()
        if match is not None:
            if self.match and listed_by(self.match) != listed_by(match):
                relisted = True
                starts = self.match.status is Status.SCHEDULED and match.status is Status.LIVE
            self.match = match = replace(match, seq=match.seq + 1)
        if faults:
            anomalies = self._anomalies(faults, tag)
            withheld = tuple(fault.kind for fault in faults[len(anomalies) :])
        record = Record(
            self.ledger.id,
            self.index,
            tag,
            self.now,
            given,
            match,
            change or None,
            result,
            revised,
            anomalies,
            withheld,
            alerts,
            starts,
            relisted=relisted,
            edits=edits,
            game=game,
            by=by,
        )
        if match is not None or not record.erases:
            self.health.apply(record, self.match)
            if turned := self.health.review(record, self.match, expect_other_games=self.court is not None):
                self.health.note(turned)
                record = replace(record, alerts=alerts + turned)
        self.records.append(record)
        if self.sheet_moved and self.sheet.guesses is not self.sheet.reported:
            self._report_guesses()

    def raise_doubt(self, kind: AlertKind, message: str, source: str | None = None, **details: Any) -> None:
        """With the last record, open an alert that puts the result at stake."""
        record = self.records[-1]
        alert_id = f"{record.subject}.{record.tag}-{len(record.alerts)}"
        self.change_alerts(
            [Alert(alert_id, record.subject, source, kind, message, self.now, at_stake=True, **details)]
        )

    def clear_alerts(self, alerts: Iterable[Alert]) -> None:
        self.change_alerts(replace(alert, cleared_at=self.now) for alert in alerts)

    def change_alerts(self, alerts: Iterable[Alert]) -> None:
        """Put the new states of some alerts on the last record."""
        if changed := tuple(alerts):
            self.records[-1] = replace(self.records[-1], alerts=self.records[-1].alerts + changed)
            self.health.note(changed)

    def silence(self, message: str, source: str | None) -> tuple[Anomaly, ...]:
        anomaly_id = f"{new_tag()}-0"
        return (
            Anomaly(anomaly_id, self.ledger.id, Reason.SILENT, None, None, message, self.now, (), source),
        )

    def _report_guesses(self) -> None:
        """Open an alert for each new guess about a correction, and clear those of guesses that are gone."""
        assert self.match is not None
        sheet = self.sheet
        standing = {guesses.subject_of(guess): guess for guess in sheet.guesses}
        alerts = (alert for alert in self.health.doubts.values() if alert.remedy)
        self.clear_alerts(alert for alert in alerts if guesses.subject_of(alert) not in standing)
        reported, sheet.reported = set(map(guesses.subject_of, sheet.reported)), sheet.guesses
        for guess in (guess for subject, guess in standing.items() if subject not in reported):
            message = guesses.message_of(guess, self.match)
            self.raise_doubt(AlertKind.DISAGREE, message, event=guess.event, remedy=guess.remedy)

    def _anomalies(self, faults: Sequence[Fault], tag: str) -> tuple[Anomaly, ...]:
        """The first of the faults, as many as the limit for a flood leaves room for."""
        room = self._room_for_anomalies
        if room is None:
            minute_ago = self.now - timedelta(minutes=1)
            recent = takewhile(lambda anomaly: anomaly.at > minute_ago, reversed(self.ledger.anomalies))
            room = max(0, limits.ANOMALIES_PER_MINUTE - sum(1 for _ in recent))
        raised = []
        for number, fault in enumerate(faults[:room]):
            room -= 1
            text, source = self.item(fault.n)
            message = fault.message if room else fault.message + FLOOD_NOTICE
            raised.append(
                Anomaly(
                    f"{tag}-{number}",
                    self.ledger.id,
                    fault.kind,
                    fault.n,
                    text,
                    message,
                    self.now,
                    fault.suspect,
                    source,
                )
            )
        self._room_for_anomalies = room
        return tuple(raised)
