"""The wording of notifications."""

import pytest

from scorewire.delivery.notices import Notice, Urgency, body, inert, title


@pytest.mark.parametrize(
    "text",
    [
        "Côte d'Ivoire",
        "Bosnia & Herzegovina",
        "Texas A&M (U-12) #2",
        "Lakers @ home",
        "court_1 other_match",
        "Cleared: at 14:02:33 UTC",
        "מכבי תל אביב",
    ],
)
def test_ordinary_text_is_unchanged(text):
    assert inert(text) == text


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("@everyone <!channel> <@U1> <@&1> #general", "@<>#"),
        ("**a** _b_ __c__ ~d~ `e` ||f|| \\n", "*_~`|\\"),
        ("[a](http://127.0.0.1/) :fire:", "[]:"),
        ("<b>&lt;", "<>&"),
        ("a\nCleared\r\u2028\x1b\u202e", "\n\r\u2028\x1b\u202e"),
    ],
)
def test_markup_mentions_and_line_breaks_are_disarmed_and_the_words_stay(text, signs):
    result = inert(text).replace("fire:", "fire")
    assert not set(signs) & set(result)
    assert [c for c in result if c.isalnum()] == [c for c in text if c.isalnum()]


def storm(count):
    cleared = [Notice(f"c{n}", Urgency.CLEARED, f"Cleared {n}", "x" * 50) for n in range(count)]
    return [*cleared, Notice("o", Urgency.OPENED, "Alert", "Why.")]


def test_a_message_that_is_too_long_loses_its_details_first_and_then_counts_the_rest():
    assert body(storm(2), 1000).splitlines()[:2] == ["Alert. Why.", f"Cleared 0. {'x' * 50}"]
    assert body(storm(2), 100) == "Alert\nCleared 0\nCleared 1"
    assert body(storm(100), 55) == "Alert\nCleared 0\nAnd 99 more: see the console."
    assert body(storm(0), 100, dropped=7) == "Alert\nAnd 7 more: see the console."
    assert all(len(body(storm(100), room)) <= room for room in range(40, 1500, 7))


def test_a_title_counts_the_alerts_and_leads_with_the_server():
    away = Notice("server", Urgency.SERVER_FAILING, "The server is out of reach", "")
    assert title([*storm(2), away]) == (
        "scorewire: The server is out of reach, 1 alert opened, 2 alerts cleared"
    )
