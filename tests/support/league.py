"""The pure core with a dictionary for a store, and a clock that the test moves."""

from datetime import UTC, datetime, timedelta

from scorewire.match import commands, games, items, notices
from scorewire.match.commands import Needs
from scorewire.match.inputs import Delete, Finish, Split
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


class League:
    """It stores each record as JSON. Unless it keeps sheets, it rebuilds a match's for every call."""

    def __init__(self, *, keeps_sheets=False):
        self.keeps_sheets, self._sheets = keeps_sheets, {}
        self.now = START
        self.roster, self.key_values, self.records = Roster(), {}, []
        self._ledgers = {}

    def __getitem__(self, match_id):
        return self._ledgers.setdefault(match_id, Ledger(match_id))

    def events(self, match_id):
        return self[match_id].updates.timeline.events

    def open_alerts(self, match_id):
        return {(source, str(kind)) for source, kind in self[match_id].health.alerts}

    def court(self, court):
        state = self.key_values[court_key(court)].input
        return state.match, state.previous

    def do(self, match_id, command, by="admin"):
        proposal = Proposal(self.roster, self.key_values, self.now, by)
        needs = commands.needs_of(command, self[match_id].phase, match_id)
        draft = self._draft(proposal, match_id)
        if Needs.HELD_ITEMS in needs:
            exhaust(items.recount(draft))
        if isinstance(command, Split) and not command.items:
            exhaust(games.split(draft, draft := self._draft(proposal, command.into), command))
        else:
            exhaust(commands.decide(draft, command))
        self._store(proposal, draft)
        return draft.answer or draft.match

    def send(self, match_id, *texts, source=None):
        proposal = Proposal(self.roster, self.key_values, self.now, "admin")
        draft = self._draft(proposal, match_id)
        items.admit(draft, texts, source)
        results = [items.receive(draft, text, source) for text in texts]
        self._store(proposal, draft)
        return results

    def wait(self, seconds, silent_after=300, finish_after=None):
        self.now += timedelta(seconds=seconds)
        for match_id in list(self.roster.live):
            for noticed in list(due(self[match_id], Patience(silent_after, finish_after), START, self.now)):
                if isinstance(noticed, Finish):
                    self.do(match_id, noticed, by=None)
                else:
                    proposal = Proposal(self.roster, self.key_values, self.now, None)
                    notices.notice(proposal.draft(self[match_id]), noticed)
                    self._store(proposal)

    def _draft(self, proposal, match_id):
        ledger = self[match_id]
        sheet = self._sheets.pop(match_id, None)
        if sheet is None:
            sheet = Scoresheet(fed=ledger.has_feed)
            exhaust(ledger.replay_log.replay(sheet, 0, ledger.index))
            sheet.resume(ledger.updates.timeline, ledger.audit.rulings())
        return proposal.draft(ledger, sheet)

    def _store(self, proposal, draft=None):
        if self.keeps_sheets and draft and draft.sheet_moved and not draft.sheet_spoiled:
            self._sheets[draft.ledger.id] = draft.sheet
        for record in map(decode_record, map(encode_record, proposal.records())):
            self.records.append(record)
            if record.is_key_value:
                self.key_values[record.subject] = record
                continue
            self[record.subject].apply(record)
            if record.match:
                self.roster.put(record.match)
            elif isinstance(record.input, Delete):
                self.roster.remove(record.subject)
