"""One explanation of all the items so far, and the ways to rewrite part of it."""

from bisect import bisect_left

from msgspec import Struct
from msgspec.structs import replace

from scorewire.feed.repair.play import NOTHING, TIP_OFF, Arrival, Play, play_before, start_of, total
from scorewire.feed.repair.prices import Prices
from scorewire.feed.repair.reading import is_copy, read
from scorewire.model import Score

PlayDraft = tuple[Arrival, Score, bool]
"""An arrival, the score after it, and whether its clock is believed: what `read` makes a play of."""


class Hypothesis(Struct, gc=False):
    """The plays, in match order, that the items stand for. Every other item is noise."""

    cost: float
    plays: list[Play]
    overturned: tuple[int, ...] = ()
    """The items whose plays were most recently taken back, rather than disbelieved."""

    @property
    def head(self) -> Play:
        return self.plays[-1] if self.plays else TIP_OFF


def place_of(plays: list[Play], score: Score) -> int:
    """The index that a play which ends on this score has, or would have."""
    return bisect_left(plays, score[0] + score[1], key=total)


def rewritten(
    hypothesis: Hypothesis,
    start: int,
    stop: int,
    drafts: list[PlayDraft],
    surcharge: float,
    prices: Prices,
    ceiling: float,
) -> Hypothesis | None:
    """The hypothesis with `drafts` in place of `plays[start:stop]`, unless inconsistent or too dear."""
    plays = hypothesis.plays
    # A play is read from the one before it. So what follows is read again, up to a clock that stands firm.
    end = stop
    while end < len(plays) and (end == stop or not plays[end - 1].timed):
        end += 1
    cost = hypothesis.cost + surcharge
    for play in plays[start:end]:
        cost -= play.cost
    before, new = play_before(plays, start), []
    for arrival, score, timed in drafts + [
        (play.arrival, play.score, play.timed) for play in plays[stop:end]
    ]:
        if (reading := read(before, arrival, score, timed, prices, ceiling - cost)) is None:
            return None
        new.append(before := reading)
        cost += reading.cost
    if end < len(plays) and before.elapsed != plays[end - 1].elapsed:
        return None  # It would move the rest of the match across the clock's wrap.
    return Hypothesis(cost, [*plays[:start], *new, *plays[end:]], hypothesis.overturned)


def amended(play: Play, points: int, score: Score) -> Arrival:
    """The play's arrival, once it is cut to these points and this score. Any error in it stays as large."""
    item = play.arrival.item
    totals = item.score[0] + score[0] - play.score[0], item.score[1] + score[1] - play.score[1]
    claimed = points if item.points == play.points else item.points
    return replace(play.arrival, item=replace(item, points=claimed, score=totals))


def lowered(plays: list[Play], limit: Score) -> list[Play]:
    """The plays with every point above `limit` taken off, as a set score takes them off the timeline."""
    kept: list[Play] = []
    reached = NOTHING
    for play in plays:
        score = min(play.score[0], limit[0]), min(play.score[1], limit[1])
        side = play.team - 1
        points = score[side] - min(start_of(play)[side], limit[side])
        if points or (play.is_set_score and score != reached):
            cut = replace(play, points=points, score=score)
            begun = start_of(cut)
            missing = begun[0] - reached[0], begun[1] - reached[1]
            if (score, missing) != (play.score, play.missing):
                arrival = play.arrival if play.is_set_score else amended(play, points, score)
                play = replace(cut, arrival=arrival, missing=missing)
                if not play.is_set_score:
                    # The cut may leave just what a repaired item said.
                    play = replace(play, as_sent=play.timed and is_copy(arrival.item, play))
            kept.append(play)
            reached = score
    return kept
