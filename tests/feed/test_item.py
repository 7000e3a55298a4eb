import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorewire import ScorewireError, decode, limits
from scorewire.feed.item import Item, as_kept, clock, encode


@pytest.mark.parametrize(
    ("text", "time", "team", "points", "score"),
    [
        ("0x781002", "0:15", 1, 2, (2, 0)),
        ("0xf0101f", "0:30", 2, 3, (2, 3)),
        ("0x1310c8a1", "10:10", 1, 1, (25, 20)),
        ("0x29f981a2", "22:23", 1, 2, (48, 52)),
        ("0x48332327", "38:30", 2, 3, (100, 100)),
    ],
)
def test_the_formats_examples_decode_and_encode(text, time, team, points, score):
    item = decode(text)
    assert (clock(item.elapsed), item.team, item.points, item.score) == (time, team, points, score)
    assert encode(item) == text


@pytest.mark.parametrize(
    "text", ["0XF0101F", "f0101f", "0x0000f0101f", " 0xf0101f\r\n", '"0xf0101f"', "\ufefff0101f"]
)
def test_spelling_does_not_change_an_item(text):
    assert decode(text) == Item(30, 2, 3, (2, 3))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a hexadecimal"),
        ("0x", "not a hexadecimal"),
        ("-0x781002", "not a hexadecimal"),
        ("0x78_1002", "not a hexadecimal"),
        ("\uff17\uff18", "not a hexadecimal"),
        ("0x80000000", "31 bits"),
        ("0x7810020xe01016", "--data-binary"),
        ("781002e010161081014", "--data-binary"),
        ("7.81E+05", "spreadsheet"),
        (7868418, "not int"),
    ],
)
def test_what_is_no_item_is_refused_with_its_cause(text, cause):
    with pytest.raises(ScorewireError, match=cause):
        decode(text)


def test_a_refusal_holds_no_control_characters():
    with pytest.raises(ScorewireError) as refusal:
        decode("\x1b[2J\nforged line")
    assert str(refusal.value).isprintable()


@given(st.integers(0, 2**31 - 1))
def test_every_word_survives_a_round_trip(word):
    assert encode(decode(hex(word))) == hex(word)


@pytest.mark.parametrize("item", [Item(0, 1, 4, (4, 0)), Item(0, 3, 1, (1, 0)), Item(0, 1, 1, (256, 0))])
def test_a_field_that_does_not_fit_is_not_encoded(item):
    with pytest.raises(ScorewireError):
        encode(item)


def test_shortening_a_text_never_makes_it_another_item():
    kept = as_kept("0" * 1000 + "781002")
    assert len(kept) == limits.ITEM_CHARACTERS
    with pytest.raises(ScorewireError):
        decode(kept)
