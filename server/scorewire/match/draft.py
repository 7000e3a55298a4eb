"""Deciding a match's next records. Nothing here is seen by anybody until the journal has committed it."""

import random
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from scorewire import limits
from scorewire.errors import (
    AlreadyLive,
    BadRequest,
    Finished,
    IdTaken,
    NotFound,
    Stale,
    TooLarge,
    WrongSport,
)
from scorewire.feed.feed import Feed
from scorewire.feed.item import MAX_TOTAL, decode
from scorewire.feed.outcome import Fault, Outcome, Ruling
from scorewire.match.alarms import Alarms
from scorewire.match.inputs import Command, Edit, FallSilent, Finish, Receive, Reopen, SetScore, Start
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record
from scorewire.match.roster import Roster
from scorewire.match.teams import UNNAMED
from scorewire.model import Anomaly, Match, Reason, Result, Sport, Status, Teams, Verdict
from scorewire.timeline import Change, Timeline, difference

_tags = random.Random()


def no_such_match(match_id: str) -> NotFound:
    return NotFound(f"There is no match {match_id!r}. Start it, or send its first item.")


class Draft:
    """Records that would follow a ledger. A refusal leaves `records` as it was."""

    def __init__(self, ledger: Ledger, feed: Feed) -> None:
        self.records: list[Record] = []
        self.follows = ledger.tag
        self.match = ledger.match
        self.inputs_fed = 0
        """How many inputs the feed has been given, and so is ahead of the ledger by."""
        self._ledger = ledger
        self._feed = feed
        self._index = ledger.index
        self._items = len(ledger.results)
        self._new_texts: dict[int, str] = {}
        self._alarms: Alarms | None = None
        self._held = ledger.held
        self._recounted: list[Outcome] = []

    def admit_items(self, count: int) -> None:
        if self.match is not None and self.match.sport is not Sport.BASKETBALL:
            raise WrongSport(
                f"{self.match.id} is a {self.match.sport} match, which takes no items. Set its score."
            )
        if self._items + count > limits.ITEMS_PER_MATCH:
            raise TooLarge(
                f"A match takes at most {limits.ITEMS_PER_MATCH:,} items, and {self._ledger.id} has "
                f"{self._items:,}. Use one id for each match."
            )

    def receive(self, text: str, at: datetime, roster: Roster) -> None:
        self._items += 1
        self._new_texts[self._items] = text
        before = match = self.match
        if before is not None and before.status is Status.FINISHED:
            outcome = _held_outcome(self._items, text)
        else:
            outcome = self._feed_item(text)
            if before is None and outcome.ruling.verdict is not Verdict.INVALID:
                match = self._unpublished(Sport.BASKETBALL, UNNAMED, at, roster)
            if match is not None and (outcome.change or before is None):
                self._advance(match, self._feed.timeline)
        ruling, match = outcome.ruling, self.match
        score, seq = (match.score, match.seq) if match else ((0, 0), 0)
        result = Result(self._items, text, ruling.verdict, ruling.reason, ruling.message, score, seq)
        self._add(
            Receive(text), at, match is not before, outcome.change, result, outcome.revised, outcome.faults
        )

    def recount(self) -> Iterator[None]:
        """Before a reopening: feed the items that came after the finish, one at each step."""
        for held in self._ledger.results[self._items - self._held : self._items]:
            self._recounted.append(self._feed_item(held.item))
            yield

    def command(self, command: Command, at: datetime, roster: Roster) -> None:
        if isinstance(command, Start):
            self._start(command, at, roster)
            return
        if self.match is None:
            raise no_such_match(self._ledger.id)
        match command:
            case Edit():
                self._rename(self.match, command, at, roster)
            case SetScore():
                self._set_score(self.match, command, at)
            case Finish():
                self._finish(self.match, command, at)
            case Reopen():
                self._reopen(self.match, command, at, roster)
            case FallSilent():
                self._fall_silent(command, at)

    def _feed_item(self, text: str) -> Outcome:
        self.inputs_fed += 1
        return self._feed.receive(text)

    def _start(self, command: Start, at: datetime, roster: Roster) -> None:
        if self.match is not None:
            raise IdTaken(f"The id {self.match.id!r} names another match, for ever. Choose a new one.")
        self.match = replace(self._unpublished(command.sport, command.teams, at, roster), seq=1)
        self._add(command, at, True)

    def _rename(self, match: Match, command: Edit, at: datetime, roster: Roster) -> None:
        if match.status is Status.LIVE:
            roster.admit(match.id, match.sport, command.teams)
        self.match = replace(match, teams=command.teams, seq=match.seq + 1)
        self._add(command, at, True)

    def _set_score(self, match: Match, command: SetScore, at: datetime) -> None:
        if match.status is not Status.LIVE:
            raise Finished(f"{match.id} has finished. Reopen it first.")
        if command.if_seq not in (None, match.seq):
            raise Stale(
                f"The match has moved on: it is {match.score[0]}-{match.score[1]} at seq {match.seq}, "
                f"not seq {command.if_seq}. Check the score, then set it again."
            )
        if match.sport is Sport.FOOTBALL:
            timeline = self._ledger.timeline.copy()
            change = timeline.set_score(command.score, command.elapsed)
        elif max(command.score) > MAX_TOTAL:
            raise BadRequest(f"A basketball total is at most {MAX_TOTAL}, as in the feed.")
        else:
            self.inputs_fed += 1
            change = self._feed.set_score(command.score, command.elapsed)
            timeline = self._feed.timeline
        if change:
            self._advance(match, timeline)
        # Stored even if it changes nothing: from now on, earlier items cannot undo this score.
        self._add(command, at, bool(change), change)

    def _finish(self, match: Match, command: Finish, at: datetime) -> None:
        if match.status is not Status.LIVE:
            raise Finished(f"{match.id} has finished already.")
        if command.idle_since in (None, self._ledger.idle_since):
            self.match = replace(match, status=Status.FINISHED, seq=match.seq + 1)
            self._add(command, at, True)

    def _reopen(self, match: Match, command: Reopen, at: datetime, roster: Roster) -> None:
        if match.status is Status.LIVE:
            raise AlreadyLive(f"{match.id} is live already. Only a finished match can be reopened.")
        roster.admit(match.id, match.sport, match.teams)
        timeline = self._feed.timeline if self._recounted else self._ledger.timeline
        rulings = {r.n: r for outcome in self._recounted for r in (outcome.ruling, *outcome.revised)}
        faults = [f for outcome in self._recounted for f in outcome.faults if f.kind is not Reason.MALFORMED]
        change = difference(self._ledger.timeline.events, timeline.events)
        self._advance(replace(match, status=Status.LIVE), timeline)
        self._add(command, at, True, change, None, tuple(rulings.values()), faults)

    def _fall_silent(self, command: FallSilent, at: datetime) -> None:
        if self._ledger.silent or command.idle_since != self._ledger.idle_since:
            return
        tag = _new_tag()
        quiet = round((at - command.idle_since).total_seconds())
        message = f"No item has come for {quiet} s, so viewers are told that the feed is silent."
        anomaly = Anomaly(f"{tag}-0", self._ledger.id, Reason.SILENT, None, None, message, at)
        self.records.append(Record(self._ledger.id, self._index + 1, tag, at, command, anomalies=(anomaly,)))

    def _unpublished(self, sport: Sport, teams: Teams, at: datetime, roster: Roster) -> Match:
        roster.admit(self._ledger.id, sport, teams)
        order = roster.last_start_order + 1
        return Match(
            self._ledger.id, sport, teams, Status.LIVE, (0, 0), 0, 0, order, at.replace(microsecond=0)
        )

    def _advance(self, match: Match, timeline: Timeline) -> None:
        self.match = replace(match, score=timeline.score, elapsed=timeline.elapsed, seq=match.seq + 1)

    def _add(
        self,
        given: Receive | Command,
        at: datetime,
        is_update: bool,
        change: Change | None = None,
        result: Result | None = None,
        revised: tuple[Ruling, ...] = (),
        faults: Sequence[Fault] = (),
    ) -> None:
        self._index += 1
        tag = _new_tag()
        anomalies: tuple[Anomaly, ...] = ()
        withheld: tuple[Reason, ...] = ()
        if faults:
            self._alarms = self._alarms or Alarms(self._ledger, self._new_texts, at)
            anomalies = self._alarms.anomalies(faults, tag, at)
            withheld = tuple(fault.kind for fault in faults[len(anomalies) :])
        match = self.match if is_update else None
        self.records.append(
            Record(
                self._ledger.id,
                self._index,
                tag,
                at,
                given,
                match,
                change or None,
                result,
                revised,
                anomalies,
                withheld,
            )
        )


def _new_tag() -> str:
    return f"{_tags.getrandbits(48):012x}"


def _held_outcome(n: int, text: str) -> Outcome:
    verdict, reason = Verdict.REJECTED, Reason.AFTER_FINISH
    try:
        message = (
            f"{decode(text).word:#x} came after the finish. It is kept, and counts if the match is reopened."
        )
    except BadRequest as error:
        verdict, reason, message = Verdict.INVALID, Reason.MALFORMED, error.message
    return Outcome(Ruling(n, verdict, reason, message), Change(), faults=(Fault(n, reason, message),))
