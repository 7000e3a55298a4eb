"""One item of the supplier's feed: a 31-bit word, written in hexadecimal."""

import re
from functools import lru_cache

from msgspec import Struct

from scorewire import limits
from scorewire.errors import BadRequest
from scorewire.model import Score

CLOCK_PERIOD = 1 << 12
"""The clock has 12 bits, so it wraps after 4095 s."""
MAX_TOTAL = 0xFF

PADDING = " \t\r\n\u00a0\u200b\ufeff\"'`\u2018\u2019\u201c\u201d"
"""What editors, spreadsheets and chat programs put around an item."""
HEX_WORD = re.compile(r"(?:0[xX])?([0-9a-fA-F]+)")
_RUN_TOGETHER = re.compile(r"(?:0[xX][0-9a-fA-F]+?){2}|^0*[1-9a-fA-F][0-9a-fA-F]{11}")
_SPREADSHEET_NUMBER = re.compile(r"\d(\.\d+)?[eE]\+\d+")


class Item(Struct, frozen=True, gc=False):
    """The fields of an item as it was sent. `points` may be 0, which no real play has."""

    elapsed: int
    team: int
    points: int
    score: Score

    @property
    def word(self) -> int:
        total1, total2 = self.score
        return (
            self.elapsed % CLOCK_PERIOD << 19
            | total1 << 11
            | total2 << 3
            | (self.team - 1) << 2
            | self.points
        )


def decode(text: str) -> Item:
    """Read an item, with or without `0x`, in either case. Raises `ScorewireError` if it is not one."""
    found = HEX_WORD.fullmatch(text.strip(PADDING)) if isinstance(text, str) else None
    if found is None or (word := int(found[1], 16)) >> 31:
        raise BadRequest(_why_malformed(text))
    return unpack(word)


def unpack(word: int) -> Item:
    return Item(word >> 19, (word >> 2 & 1) + 1, word & 3, (word >> 11 & 0xFF, word >> 3 & 0xFF))


def encode(item: Item) -> str:
    """The item as the supplier writes it. The clock wraps, as the supplier's does."""
    totals_fit = all(0 <= total <= MAX_TOTAL for total in item.score)
    if item.elapsed < 0 or item.team not in (1, 2) or not 0 <= item.points <= 3 or not totals_fit:
        raise BadRequest(f"{item} does not fit: the team is 1 or 2, points 0 to 3, and totals 0 to 255.")
    return hex(item.word)


def try_decode(text: str) -> Item | None:
    """The item that a text holds, or None if it is invalid."""
    try:
        return decode(text)
    except BadRequest:
        return None


@lru_cache(maxsize=CLOCK_PERIOD)  # Every item's message has one.
def clock(elapsed: int) -> str:
    """Seconds on the match clock, as 22:23."""
    return f"{elapsed // 60}:{elapsed % 60:02}"


def as_kept(text: str) -> str:
    """An item's text as the audit keeps it: bounded, and fit to be written as UTF-8."""
    if len(text) > limits.ITEM_CHARACTERS:
        # The ellipsis also keeps a shortened text from decoding as some other item.
        text = text[: limits.ITEM_CHARACTERS - 1] + "…"
    return text if text.isascii() else text.encode(errors="replace").decode()


def _why_malformed(text: object) -> str:
    if not isinstance(text, str):
        return f"An item is text, such as '0x781002', not {type(text).__name__}."
    word = text.strip(PADDING)
    # repr() keeps control characters out of logs and terminals.
    shown = repr(word if len(word) <= 40 else word[:39] + "…")
    if "\0" in word:
        return f"{shown} has NUL characters, as UTF-16 and compressed files do. Send plain text, in UTF-8."
    if _RUN_TOGETHER.search(word):
        return (
            f"{shown} looks like several items run together without their line ends. "
            "With curl, use --data-binary @FILE: -d @FILE drops the line ends."
        )
    if HEX_WORD.fullmatch(word):
        return f"{shown} has more than the 31 bits of an item."
    if _SPREADSHEET_NUMBER.fullmatch(word):
        return f"{shown} is an item that a spreadsheet turned into a number. Keep the column as text."
    return f"{shown} is not a hexadecimal item, such as 0x781002."
