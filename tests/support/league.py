"""The pure core with a dictionary for a store, and a clock that the test moves."""

from datetime import UTC, datetime, timedelta
from functools import partial

from scorewire.match import court, deciding, intake, notices
from scorewire.match.inputs import Acknowledge, Delete, Finish
from scorewire.match.key_values import court_key
from scorewire.match.ledger import Ledger
from scorewire.match.overdue import Patience, due
from scorewire.match.proposal import Proposal
from scorewire.match.record import decode_record, encode_record
from scorewire.match.roster import Roster
from scorewire.match.scoresheet import Scoresheet

START = datetime(2027, 3, 6, 14, tzinfo=UTC)


def exhaust(steps):
    for _ in steps:
        pass


def at_once(decision):
    """The answer of a coroutine that never has to wait."""
    try:
        decision.send(None)
    except StopIteration as end:
        return end.value
    raise AssertionError("The rules waited for something.")


class LeagueProposal(Proposal):
    def __init__(self, league, by):
        super().__init__(league.roster, league.key_values, league.now, by)
        self._league, self.with_sheets, self.has_roster = league, [], False

    async def ledger(self, match_id):
        return self._league[match_id]

    async def open(self, ledger, *, with_sheet):
        draft = self.draft(ledger, self._league.sheet_of(ledger) if with_sheet else None)
        self.with_sheets += [draft] * with_sheet
        return draft

    async def claim_roster(self):
        self.has_roster = True

    async def work(self, steps, *, is_long=False):
        exhaust(steps)


class League:
    """It stores each record as JSON. Unless it keeps sheets, it rebuilds a match's for every call."""

    def __init__(self, *, keeps_sheets=False):
        self.keeps_sheets, self._sheets = keeps_sheets, {}
        self.now = START
        self.roster, self.key_values, self.records = Roster(), {}, []
        self._ledgers = {}

    def __getitem__(self, match_id):
        return self._ledgers.get(match_id) or self._ledgers.setdefault(match_id, Ledger(match_id))

    def events(self, match_id):
        return self[match_id].updates.timeline.events

    def open_alerts(self, match_id):
        return {(source, str(kind)) for source, kind in self[match_id].health.alerts}

    def doubts(self, match_id):
        return list(self[match_id].health.doubts.values())

    def court(self, court):
        state = self.key_values[court_key(court)].input
        return state.match, state.previous

    def do(self, match_id, command, by="admin"):
        return at_once(self.store(lambda proposal: deciding.carry_out(proposal, self[match_id], command), by))

    def send(self, match_id, *texts, source=None):
        return at_once(intake.ingest(partial(self.store, by="admin"), match_id, texts, source))

    def send_to_court(self, name, *texts, source=None):
        return at_once(court.ingest(partial(self.store, by="admin"), name, texts, source))

    def acknowledge(self, alert):
        proposal = LeagueProposal(self, "admin")
        notices.acknowledge(proposal.draft(self[alert.match]), Acknowledge(alert.id))
        self._store(proposal)

    def wait(self, seconds, silent_after=300, finish_after=None):
        self.now += timedelta(seconds=seconds)
        for match_id in list(self.roster.live):
            for noticed in list(due(self[match_id], Patience(silent_after, finish_after), START, self.now)):
                if isinstance(noticed, Finish):
                    self.do(match_id, noticed, by=None)
                else:
                    proposal = LeagueProposal(self, None)
                    notices.notice(proposal.draft(self[match_id]), noticed)
                    self._store(proposal)

    async def store(self, decide, by=None):
        proposal = LeagueProposal(self, by)
        answer = await decide(proposal)
        self._store(proposal)
        return answer

    def sheet_of(self, ledger):
        sheet, number = self._sheets.pop(ledger.id, (None, 0))
        if sheet is None or ledger.replay_log.has_news_after(number):
            sheet = Scoresheet(fed=ledger.has_feed)
            exhaust(ledger.replay_log.replay(sheet, 0, ledger.number))
            sheet.resume(ledger.updates.timeline, ledger.audit.rulings())
        return sheet

    def _store(self, proposal):
        records = proposal.records()
        assert proposal.has_roster or not any(record.changes_roster for record in records)
        for draft in proposal.with_sheets if self.keeps_sheets else ():
            if draft.sheet_moved and not draft.sheet_spoiled:
                self._sheets[draft.ledger.id] = draft.sheet, draft.number
        for record in map(decode_record, map(encode_record, records)):
            self.records.append(record)
            if record.is_key_value:
                self.key_values[record.subject] = record
                continue
            self[record.subject].apply(record)
            if record.match:
                self.roster.put(record.match)
            elif isinstance(record.input, Delete):
                self.roster.remove(record.subject)
