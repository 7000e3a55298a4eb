from scorewire import limits
from scorewire.match.inputs import Delete, Edit, Finish, Reopen, SetScore, Start
from scorewire.match.ledger import Ledger
from scorewire.model import Sport
from tests.support.league import League
from tests.support.samples import SAMPLE_2

START = Start(Sport.FOOTBALL, ("Peru", "Chile"))


def ups_and_downs():
    league = League()
    league.do("a", START)
    for score in [(1, 0), (3, 2), (2, 2), (0, 3), (4, 3)]:
        league.do("a", SetScore(score))
    league.do("a", Finish())
    return league


def test_every_cursor_leads_to_the_later_updates_and_back_to_the_state_of_its_time():
    ledger = Ledger("a")
    snapshots = [ledger.updates.snapshot()]
    for record in ups_and_downs().records:
        ledger.apply(record)
        snapshots.append(ledger.updates.snapshot())
    for snapshot in snapshots:
        steps = ledger.updates.steps_after(snapshot.cursor)
        assert [step.update.seq for step in steps] == list(range(snapshot.seq + 1, 8))
        assert ledger.updates.snapshot_before(steps) == snapshot


def test_a_cursor_of_another_match_or_history_is_not_honoured():
    updates = ups_and_downs()["a"].updates
    for cursor in (ups_and_downs()["a"].updates.cursor, Ledger("b").updates.cursor, "3", "3-", ""):
        assert updates.steps_after(cursor) is None


def test_no_cursor_from_before_a_deletion_is_honoured():
    league = ups_and_downs()
    cursors = [Ledger("a").updates.cursor, league["a"].updates.cursor]
    league.do("a", Delete())
    assert [league["a"].updates.steps_after(cursor) for cursor in cursors] == [None, None]
    assert (league["a"].updates.snapshot().match, league["a"].updates.snapshot().events) == (None, ())


def test_a_cursor_is_honoured_up_to_the_limit_and_no_further(league, monkeypatch):
    monkeypatch.setattr(limits, "RESUME_UPDATES", 10)
    league.do("a", START)
    too_old = league["a"].updates.cursor
    league.do("a", Edit(("X", "Y")))
    oldest = league["a"].updates.cursor
    for n in range(10):
        league.do("a", SetScore((1 - n % 2, 0)))
    assert len(league["a"].updates.steps_after(oldest)) == 10
    assert league["a"].updates.steps_after(too_old) is None


def test_a_revised_verdict_keeps_the_score_and_seq_first_answered(league):
    (first,) = league.send("a", SAMPLE_2[0])
    league.do("a", Finish())
    (held,) = league.send("a", SAMPLE_2[1])
    league.do("a", Reopen())
    today = list(league["a"].audit.results())[1]
    assert (held.verdict, today.verdict) == ("rejected", "accepted")
    assert (today.score, today.seq) == (held.score, held.seq) == (first.score, 2)
