from msgspec.structs import replace

from scorewire import limits
from scorewire.feed.outcome import Ruling
from scorewire.match.ledger import Ledger
from scorewire.model import Reason, Sport, Verdict
from tests.support.records import Story


def ledger_of(story):
    ledger = Ledger(story.match.id)
    for record in story.records:
        ledger.apply(record)
    return ledger


def ups_and_downs(match_id="a"):
    story = Story(match_id)
    story.start()
    for score in [(1, 0), (3, 2), (2, 2), (0, 3), (4, 3)]:
        story.score(*score)
        story.junk()
    story.finish()
    return story


def test_every_cursor_leads_to_the_later_updates_and_back_to_the_state_of_its_time():
    ledger = Ledger("a")
    snapshots = [ledger.snapshot()]
    for record in ups_and_downs().records:
        ledger.apply(record)
        snapshots.append(ledger.snapshot())
    for snapshot in snapshots:
        steps = ledger.steps_after(snapshot.cursor)
        assert [step.update.seq for step in steps] == list(range(snapshot.seq + 1, 8))
        assert ledger.snapshot_before(steps) == snapshot


def test_a_cursor_of_another_match_or_history_is_not_honoured():
    ledger = ledger_of(ups_and_downs())
    for cursor in (ledger_of(ups_and_downs()).cursor, Ledger("b").cursor, "3", "3-", ""):
        assert ledger.steps_after(cursor) is None


def test_a_cursor_is_honoured_up_to_the_limit_and_no_further():
    story = Story("a")
    story.start()
    too_old = ledger_of(story).cursor
    story.rename("X", "Y")
    oldest = ledger_of(story).cursor
    for n in range(limits.RESUME_UPDATES):
        story.score(1 - n % 2, 0)
    assert len(ledger_of(story).steps_after(oldest)) == limits.RESUME_UPDATES
    assert ledger_of(story).steps_after(too_old) is None


def test_a_revised_verdict_keeps_the_score_and_seq_first_answered():
    story = Story("a", sport=Sport.BASKETBALL)
    story.start(), story.junk(), story.score(2, 0)
    ruling = Ruling(1, Verdict.REPAIRED, Reason.WRONG_TOTAL, "Corrected.")
    story.records[-1] = replace(story.records[-1], revised=(ruling,))
    (result,) = ledger_of(story).results
    assert (result.verdict, result.reason, result.message) == ("repaired", "wrong_total", "Corrected.")
    assert (result.score, result.seq) == ((0, 0), 1)


def test_items_are_held_from_the_finish_to_the_reopening():
    story = Story("a", sport=Sport.BASKETBALL)
    story.start(), story.junk(), story.finish(), story.junk(), story.junk()
    assert (ledger_of(story).held, ledger_of(story).idle_since) == (2, None)
    story.reopen()
    assert (ledger_of(story).held, ledger_of(story).idle_since) == (0, story.records[-1].at)
