import pytest

from scorewire import ScorewireError, decode
from scorewire.feed.text import read_text, split_items


def items_in(data):
    return list(split_items(read_text(data)))


@pytest.mark.parametrize(
    "data",
    [
        b"0x781002\n0xf0101f",
        b"0x781002\r\n0xf0101f\r\n",
        b"0x781002\r0xf0101f\r",
        b"\xef\xbb\xbf0x781002\n\n\n0xf0101f\n\n",
        b"0x781002  0xf0101f \n",
        b"0x781002, 0xf0101f,",
        b"0x781002;0xf0101f\n;;\n",
        b"\t0x781002\xc2\xa0 0xf0101f",
        b"\"0x781002\",'0xf0101f'",
    ],
)
def test_layout_does_not_change_the_items(data):
    assert items_in(data) == ["0x781002", "0xf0101f"]


def test_a_title_is_one_item_though_some_of_its_words_are_hexadecimal():
    assert items_in(b"Game feed 2016\n781002 f0101f") == ["Game feed 2016", "781002", "f0101f"]


def test_a_bad_word_beside_an_item_spoils_only_itself():
    assert items_in(b"0x781002 oops 0xf0101f") == ["0x781002", "oops", "0xf0101f"]


def test_a_stray_byte_spoils_only_its_own_item():
    assert items_in(b"0x78\xff02\n0xf0101f") == ["0x78\ufffd02", "0xf0101f"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_no_item_is_read_from_a_wide_encoding_and_each_names_the_cause(encoding):
    items = items_in("0x781002\r\nf0101f, 2\n".encode(encoding))
    assert items
    for item in items:
        with pytest.raises(ScorewireError, match="UTF-16"):
            decode(item)
