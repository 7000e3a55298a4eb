"""Finding the items in text, as people and programs really send it."""

import re
from collections.abc import Iterator

from scorewire.feed.item import HEX_WORD, PADDING

# Patterns, not loops, so that a megabyte of anything takes milliseconds.
_APART = r"\s,;"
_QUOTES = "".join(character for character in PADDING if not character.isspace())
_FILLER = _APART + _QUOTES
_ONLY_ITEMS = re.compile(r"(?:(?:0[xX])?+[0-9a-fA-F]++(?:[ \r\n]++|\Z))++")
_LINE = re.compile(rf"(?:[{_FILLER}]*[\r\n])?[{_APART}]*([^\r\n]*)")
_WORD = re.compile(rf"[^{_FILLER}](?:[^{_APART}]*[^{_FILLER}])?")
_PREFIXED_WORD = re.compile(rf"(?<![^{_APART}])[{_QUOTES}]*0[xX]")
_NOT_BARE_HEX = re.compile(rf"[^0-9a-fA-F{_FILLER}]|[0-9a-fA-F][{_QUOTES}]+[0-9a-fA-F]")
_JSON = re.compile(r'\s*+(\{|\[\s*+(["\]]|$))')


def read_text(data: bytes) -> str:
    """Bytes that hold items, as text. A stray byte spoils only its own item."""
    return data.decode("utf-8-sig", errors="replace")


def is_json(text: str) -> bool:
    """Whether the text begins as a JSON object or list of strings does, and not as a title such as [2016]."""
    return bool(_JSON.match(text))


def split_items(text: str) -> Iterator[str]:
    """Items stand apart by line ends, spaces, commas or semicolons. A title line is one (invalid) item."""
    return iter(text.split()) if _ONLY_ITEMS.fullmatch(text) else _items_by_line(text)


def _items_by_line(text: str) -> Iterator[str]:
    for found in _LINE.finditer(text):
        line = found[1]
        if HEX_WORD.fullmatch(line):
            yield line
        elif _PREFIXED_WORD.search(line) or not _NOT_BARE_HEX.search(line):
            yield from (word[0] for word in _WORD.finditer(line))
        else:
            # Its words are not tried one by one: "feed" and "2016" are hexadecimal too.
            yield line.strip()
