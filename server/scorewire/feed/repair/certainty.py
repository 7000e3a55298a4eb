"""What a client may act on: whether the score rests on a guess, and how far the plays have settled."""

from scorewire.feed.fit import runs_on
from scorewire.feed.repair.late_entry import fits_exactly
from scorewire.feed.repair.play import NOTHING, TIP_OFF, Play, start_of
from scorewire.feed.repair.search import Search
from scorewire.model import Score

SETTLING_PLAYS = 3
"""Nearly every review and wrong reading comes to light within so many plays."""


def is_provisional(search: Search) -> bool:
    """Whether the score is a guess. It is none if its last play follows exactly and has no rival."""
    head, ignored = search.best.head, search.ignored
    if head is TIP_OFF:
        return False
    if not head.as_sent or head.missing != NOTHING:
        return True
    if search.suspects and any(fits_exactly(search.best.plays, each.item) for each in search.suspects):
        return True  # The next item may show one to be a late entry.
    is_overtaken = ignored and ignored.score != head.score and runs_on(head, ignored)
    return bool(is_overtaken or (search.rivals and any(r.head.score != head.score for r in search.rivals)))


def settled(plays: list[Play]) -> Score:
    """The latest score, some plays back, that both its own item and the next one give."""
    index = len(plays) - SETTLING_PLAYS - 1
    if index >= 0 and plays[index].points == 3:
        index -= 1  # A three is what reviews are for, so it is given one more play.
    while index >= 0:
        play, after = plays[index], plays[index + 1]
        if play.score == play.arrival.sent.score == start_of(after.arrival.sent):
            return play.score
        index -= 1
    return NOTHING
