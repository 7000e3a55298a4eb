"""Telling a position in this log from the same position in another, even once its record has been erased.

A record's random tag does that for as long as it is there. For the rest, each server begins an *epoch*
with its first write after it starts or sees history lost. An epoch's record is never erased, and two
histories can part only where a new epoch begins.
"""

import re
from bisect import bisect_right, insort
from typing import NamedTuple

from scorewire.errors import Gone
from scorewire.match.key_values import Epoch
from scorewire.match.record import Record

_BOOKMARK = re.compile(r"(\d{1,15})-([0-9a-f]*)-([0-9a-f]*)", re.ASCII)


class Bookmark(NamedTuple):
    """A position, with the tags of its record and its epoch, which tie it to one history."""

    position: int
    tag: str
    epoch: str

    def text(self) -> str:
        return f"{self.position}-{self.tag}-{self.epoch}"


def parse_bookmark(bookmark: str) -> Bookmark:
    if (found := _BOOKMARK.fullmatch(bookmark)) is None:
        raise gone()
    return Bookmark(int(found[1]), found[2], found[3])


def gone() -> Gone:
    return Gone(
        "That position is not in this store's history: it is from another store, or from records that were "
        "lost. Empty your copy, and read again from the beginning, with no position."
    )


class Epochs:
    def __init__(self) -> None:
        self._begun: list[tuple[int, str]] = []

    def note(self, record: Record) -> None:
        if type(record.input) is Epoch and self.at(record.position) != record.tag:
            insort(self._begun, (record.position, record.tag))

    def at(self, position: int) -> str:
        """The tag of the epoch that a position is in. Empty in the part of a log that format 1 wrote."""
        place = bisect_right(self._begun, position, key=lambda epoch: epoch[0])
        return self._begun[place - 1][1] if place else ""
