"""Finding the items in text, as people and programs really send it."""

import re
from collections.abc import Iterator

from scorewire.engine.item import HEX_WORD, PADDING
from scorewire.errors import BadRequest

_LINE = re.compile(r"[^\s,;][^\r\n]*")
_WORD = re.compile(r"[^\s,;]+")


def read_text(data: bytes) -> str:
    """Bytes as text. A stray byte spoils only its own item; UTF-16 would spoil them all, so it is refused."""
    if data.count(0) * 3 > len(data) > 2:
        raise BadRequest("This looks like UTF-16 or binary data, not UTF-8 text. Save it as UTF-8.")
    return data.decode("utf-8-sig", errors="replace")


def split_items(text: str) -> Iterator[str]:
    """Items stand apart by line ends, spaces, commas or semicolons. A title line is one (invalid) item."""
    for line in _LINE.findall(text):
        if HEX_WORD.fullmatch(line):
            yield line
            continue
        words = [word for padded in _WORD.findall(line) if (word := padded.strip(PADDING))]
        if all(map(HEX_WORD.fullmatch, words)) or any(word[:2] in ("0x", "0X") for word in words):
            yield from words
        else:
            # Its words are not tried one by one: "feed" and "2016" are hexadecimal too.
            yield line.strip()
