"""Records made without the write path, for tests of what lies beneath it."""

import secrets
from datetime import UTC, datetime

from msgspec.structs import replace

from scorewire.feed.timeline import Change, Timeline
from scorewire.journal.base import Append
from scorewire.match.inputs import Delete, Edit, Finish, Receive, Reopen, SetScore, Start
from scorewire.match.record import Record
from scorewire.model import Anomaly, Event, Match, Origin, Reason, Result, Sport, Status, Verdict


class Story:
    """One match. Each step returns the append that follows the step before."""

    def __init__(self, match_id, start_order=1, sport=Sport.FOOTBALL):
        teams = (f"{match_id} home", f"{match_id} away")
        self.match = Match(match_id, sport, teams, Status.LIVE, (0, 0), 0, 0, start_order, datetime.now(UTC))
        self.timeline = Timeline()
        self.records = []

    def start(self):
        return self._update(Start(self.match.sport, self.match.teams))

    def rename(self, *teams):
        return self._update(Edit(teams), teams=teams)

    def score(self, *score):
        """Raise the score, with one event for each team that gains."""
        timeline, first = self.timeline, len(self.timeline.events)
        for team, after in (1, (score[0], timeline.score[1])), (2, score):
            if points := sum(after) - sum(timeline.score):
                timeline.apply(Change((Event(timeline.next_id, 0, team, points, after, Origin.MANUAL),)))
        return self._update(SetScore(score), Change(tuple(timeline.events[first:])), score=score)

    def finish(self):
        return self._update(Finish(), status=Status.FINISHED)

    def reopen(self):
        return self._update(Reopen(), status=Status.LIVE)

    def relist(self, **changed):
        """By an input whose kind says nothing of that."""
        self.match = replace(self.match, seq=self.match.seq + 1, **changed)
        return self._add(Receive("0x0"), match=self.match, relisted=True)

    def alert(self, *alerts):
        return self._add(Receive("0x0"), alerts=alerts)

    def delete(self):
        return self._add(Delete(seq=self.match.seq, start_order=self.match.start_order))

    def junk(self, text="junk"):
        n = 1 + sum(record.result is not None for record in self.records)
        match, kind = self.match, Reason.MALFORMED
        result = Result(n, text, Verdict.INVALID, kind, "Not hex.", match.score, match.seq)
        anomaly = Anomaly(secrets.token_hex(6), match.id, kind, n, text, "Not hex.", datetime.now(UTC))
        return self._add(Receive(text), result=result, anomalies=(anomaly,))

    def _update(self, given, change=None, **changed):
        self.match = replace(self.match, seq=self.match.seq + 1, **changed)
        return self._add(given, match=self.match, change=change)

    def _add(self, given, **outcome):
        follows = self.records[-1].tag if self.records else ""
        index, tag = len(self.records) + 1, secrets.token_hex(6)
        self.records.append(Record(self.match.id, index, tag, datetime.now(UTC), given, **outcome))
        return Append(self.records[-1:], {self.match.id: follows})


def unplaced(records):
    """As they were before the journal gave them their positions."""
    return [replace(record, position=0) for record in records]


def joined(*appends):
    return Append([record for append in appends for record in append.records], appends[0].follows)


async def store_all(journal, *appends):
    for stored in [journal.append(append) for append in appends]:
        assert await stored
