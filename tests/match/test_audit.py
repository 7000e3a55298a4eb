import pytest

from scorewire import ScorewireError, limits
from scorewire.match.inputs import Finish, Reopen
from scorewire.match.scoresheet import Scoresheet
from tests.support.calls import steady_items

ITEMS = steady_items(40)


def test_a_resent_game_is_one_record_and_each_item_keeps_its_number(league):
    answers = league.send("m", *ITEMS) + league.send("m", *ITEMS)
    stored = len(league.records)
    answers += league.send("m", *ITEMS)
    assert len(league.records) == stored + 1 and league.records[-1].input.runs == ((1, 40),)
    audit = league["m"].audit
    assert [(r.n, r.item) for r in audit.results()] == list(enumerate(ITEMS * 3, 1))
    assert list(audit.first_answers(1, 120)) == answers
    assert [r.message for r in audit.results(99, 1)] == ["It repeats item 20, so it changed nothing."]


def test_a_game_that_grows_between_resends_is_one_run_for_each_source(league):
    sent = []
    for count in range(1, 41):
        for source in ("north", "south"):
            sent += league.send("m", *ITEMS[:count], ITEMS[count - 1], source=source)
    league.send("m", *ITEMS, *ITEMS, source="south")
    assert league.records[-1].input.runs[-1] == (1, 40)
    assert list(league["m"].audit.first_answers(1, len(sent))) == sent


def test_repeats_after_the_finish_are_held_as_cheaply_and_count_as_repeats_on_reopening(league):
    league.send("m", *ITEMS[:30])
    league.do("m", Finish())
    league.send("m", *ITEMS)
    stored = len(league.records)
    assert {result.reason for result in league.send("m", *ITEMS)} == {"after_finish"}
    assert len(league.records) == stored + 1
    assert league.do("m", Reopen()).score == (20, 20)
    verdicts = [result.verdict for result in league["m"].audit.results(30)]
    assert verdicts == ["duplicate"] * 30 + ["accepted"] * 10 + ["duplicate"] * 40


def test_a_rebuild_reads_only_the_last_of_many_resends(league, monkeypatch):
    for _ in range(30):
        league.send("m", *ITEMS[:30])
    read, receive = [], Scoresheet.receive
    monkeypatch.setattr(Scoresheet, "receive", lambda *given: read.append(given) or receive(*given))
    (result,) = league.send("m", ITEMS[30])
    assert (result.n, result.score) == (901, (16, 15))
    assert len(read) < 100


def test_new_items_and_repeats_each_have_a_limit_of_their_own(league, monkeypatch):
    # The first two repeats are anomalies, and count as items.
    monkeypatch.setattr(limits, "ITEMS_PER_MATCH", 14)
    monkeypatch.setattr(limits, "REPEATS_PER_MATCH", 50)
    for _ in range(6):
        league.send("m", *ITEMS[:10])
    with pytest.raises(ScorewireError, match="50 repeated items"):
        league.send("m", *ITEMS[:11])
    assert league.send("m", *ITEMS[10:12])[-1].score == (6, 6)
    with pytest.raises(ScorewireError, match="14 items besides repeats"):
        league.send("m", ITEMS[12])
