import pytest

from scorewire import BasketballMatch, ScorewireError, limits
from tests.feed.watched_feed import trading_twos, word
from tests.support.samples import SAMPLE_1


def played(items):
    match = BasketballMatch()
    for item in items:
        match.receive(item)
    return match


def test_new_match_has_no_events():
    match = BasketballMatch()
    assert (match.score, match.events(), match.last_event(), match.last_events(3)) == ((0, 0), [], None, [])


def test_result_has_the_score_and_seq_just_after_its_item():
    result = played(["0x781002"]).receive("0xf0101f")
    assert (result.n, result.item, result.verdict, result.reason) == (2, "0xf0101f", "accepted", None)
    assert (result.score, result.seq) == ((2, 3), 2)


def test_last_events_are_the_latest_and_come_oldest_first():
    match = played(SAMPLE_1)
    assert match.last_event().score == match.score == (27, 29)
    assert [event.score for event in match.last_events(2)] == [(25, 29), (27, 29)]
    assert match.last_events(0) == []
    assert match.last_events(1000) == match.events()


@pytest.mark.parametrize("count", [-1, 1.5, "2", None])
def test_last_events_refuses_what_is_not_a_count(count):
    with pytest.raises(ScorewireError, match="whole number"):
        played(SAMPLE_1).last_events(count)


def test_changing_a_returned_list_leaves_the_match_alone():
    match = played(SAMPLE_1)
    for returned in (match.events(), match.last_events(1000), match.results()):
        returned.clear()
    assert len(match.events()) == len(match.results()) == 28


def test_seq_starts_with_the_first_item_that_decodes_and_then_counts_changes():
    items = ["title", word(5, 1, 0, 0, 0), "0x781002", "0x781002", "0xf0101f"]
    assert [result.seq for result in played(items).results()] == [0, 1, 2, 2, 3]


@pytest.mark.parametrize(
    "item", ["", "zz", "0x1ffffffff", "\ud800", None, 0x781002, b"0x781002", ["0x781002"]]
)
def test_bad_input_is_a_result_and_changes_nothing(item):
    match = played(SAMPLE_1)
    result = match.receive(item)
    assert (result.verdict, result.reason, result.score, result.seq) == ("invalid", "malformed", (27, 29), 28)
    assert result.item.encode().decode() == result.item


def test_overlong_item_is_invalid_and_kept_short():
    result = BasketballMatch().receive("0" * 10_000 + "781002")
    assert (result.verdict, len(result.item)) == ("invalid", limits.ITEM_CHARACTERS)


def test_results_have_todays_verdict_with_the_score_first_answered():
    match = played(trading_twos(4))
    first = match.receive(word(150, 1, 2, 6, 6))
    match.receive(word(175, 2, 2, 6, 6))
    match.receive(word(200, 1, 2, 8, 6))
    today = match.results()[4]
    assert (first.reason, today.reason) == ("gap", "wrong_total")
    assert (today.score, today.seq) == (first.score, first.seq)
