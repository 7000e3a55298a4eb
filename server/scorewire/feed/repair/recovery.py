"""The guarantee beside the costs: a few items in a row that agree with each other always win.

The search keeps only hypotheses that are nearly as cheap as the best. So once wrong items have confirmed
each other, no hypothesis that it holds may have room for the truth. A run of items that each follow
exactly from the one before then overrules the best hypothesis, unless the run looks like a back-fill.
"""

from msgspec.structs import replace

from scorewire.feed.fit import follows
from scorewire.feed.item import Item
from scorewire.feed.repair.hypothesis import Hypothesis, amended, place_of
from scorewire.feed.repair.play import (
    NOTHING,
    Arrival,
    Play,
    last_of,
    play_before,
    start_of,
    wait,
    within,
)
from scorewire.feed.repair.prices import USUAL
from scorewire.feed.repair.reading import cost_at, follow, is_copy
from scorewire.model import Score

_RUN = 3
"""So many items in a row overrule the best hypothesis."""
_SHORT_RUN = 2
"""So many items in a row bring back a hypothesis that was overruled."""
_POINTS_VOUCHED_BY_A_PLAY = 15
"""How large a gap a back-fill may have left, for each confirmed play beyond it."""
_POINTS_VOUCHED_BY_ANOTHER_SOURCE = 60


class Recovery:
    """Tracks each source's run of items that follow from each other."""

    __slots__ = ("_overruled", "_runs")

    def __init__(self) -> None:
        self._runs: dict[str | None, tuple[list[Arrival], int]] = {}
        """Each source's run, and how many plays there were before it."""
        self._overruled: list[Play] = []
        """The plays as they stood before a run last overruled them."""

    def forget_runs(self) -> None:
        self._runs.clear()

    def may_resume(self) -> bool:
        """Whether an overruled hypothesis may come back. If not, an item that follows only begins a run."""
        return bool(self._overruled)

    def overrule(self, best: Hypothesis, arrival: Arrival) -> Hypothesis | None:
        """Take note of a scoring item. Returns the hypothesis of its run, if that must replace `best`."""
        (run, plays_before_run), plays = self._runs.get(arrival.source, ([], 0)), best.plays
        if not (run and follows(run[-1].item, arrival.item)):
            self.begin_run(arrival, plays)
            return None
        run.append(arrival)
        head, resumes = best.head, self._resumes_overruled(plays, run[0])
        if head.arrival is arrival and head.as_sent and not resumes:
            self.begin_run(arrival, plays)  # What came before it is settled.
            return None
        if len(run) < (_SHORT_RUN if resumes else _RUN):
            return None
        displaced_none = len(plays) >= plays_before_run + len(run)
        if displaced_none and _has_room(plays, run):
            return None
        hypothesis = _ending_with(self._overruled if resumes else plays, run)
        self._overruled = [] if resumes else plays
        return hypothesis

    def begin_run(self, arrival: Arrival, plays: list[Play]) -> None:
        self._runs[arrival.source] = [arrival], len(plays) - 1

    def _resumes_overruled(self, plays: list[Play], first: Arrival) -> bool:
        """Whether the run follows exactly from the overruled hypothesis, and not from these plays."""
        if not self._overruled or start_of(first.item) != self._overruled[-1].score:
            return False
        play = _play_of(plays, first)
        return play is None or play.missing != NOTHING or not play.as_sent


def _play_of(plays: list[Play], arrival: Arrival) -> Play | None:
    """The arrival's play, if its totals are believed."""
    place = place_of(plays, arrival.item.score)
    if place < len(plays) and (plays[place].arrival.n, plays[place].score) == (arrival.n, arrival.item.score):
        return plays[place]
    return None


def _has_room(plays: list[Play], run: list[Arrival]) -> bool:
    """Whether the hypothesis, which does not end with the run as sent, has a good enough place for it."""
    if not all(_play_of(plays, arrival) for arrival in run[-_RUN:]):
        return False
    last = run[-1].item
    place = place_of(plays, last.score)
    ahead = plays[place + 1 :]
    if plays[place].arrival.entered_late:
        # A feed that goes on and on behind a few plays shows them to be false.
        return len(run) <= len(ahead)
    if not ahead:
        # Only the clocks disagree. Those of the longer run are believed.
        later = sum(play.timed and wait(play.elapsed, run[0].item.elapsed) is None for play in plays)
        return not plays[place].timed and len(run) <= later
    is_plausible = cost_at(plays, place + 1) < USUAL.wild
    return plays[place].timed and is_plausible and _vouch_for_their_gaps(ahead, run[-1])


def _vouch_for_their_gaps(ahead: list[Play], arrival: Arrival) -> bool:
    """Whether these plays are solid enough for the item before them to be late, rather than them wrong."""
    vouched = 0
    for play in ahead:
        if play.arrival.source != arrival.source:
            vouched += _POINTS_VOUCHED_BY_ANOTHER_SOURCE
        elif play is ahead[0] or play.missing == NOTHING:
            vouched += _POINTS_VOUCHED_BY_A_PLAY
    return sum(sum(play.missing) for play in ahead) <= vouched


def _ending_with(plays: list[Play], run: list[Arrival]) -> Hypothesis:
    """The run as it was sent, after as much of these plays as can come before it."""
    if min(start_of(run[0].item)) < 0:
        run = run[1:]  # No score can come before this item, and the others agree without it.
    first = run[0].item
    limit, numbers = start_of(first), {arrival.n for arrival in run}
    earlier = [play for play in plays if play.arrival.n not in numbers and not _is_refuted(play, first)]
    kept = _no_later_than(_lowered(earlier, limit), first)
    for arrival in run:
        before = last_of(kept)
        kept.append(follow(before, arrival, wait(before.elapsed, arrival.item.elapsed)))
    return Hypothesis(0.0, kept, tuple(play.arrival.n for play in earlier if not within(play.score, limit)))


def _lowered(plays: list[Play], limit: Score) -> list[Play]:
    """The plays with every point above `limit` taken off."""
    kept: list[Play] = []
    for play in plays:
        score = min(play.score[0], limit[0]), min(play.score[1], limit[1])
        side = play.team - 1
        if points := score[side] - min(start_of(play)[side], limit[side]):
            cut = replace(play, points=points, score=score)
            begun, reached = start_of(cut), last_of(kept).score
            missing = begun[0] - reached[0], begun[1] - reached[1]
            if (score, missing) != (play.score, play.missing):
                arrival = amended(play, points, score)
                # The cut may leave just what a repaired item said.
                as_sent = play.timed and is_copy(arrival.item, cut)
                play = replace(cut, arrival=arrival, missing=missing, as_sent=as_sent)
            kept.append(play)
    return kept


def _is_refuted(play: Play, item: Item) -> bool:
    """Whether the item shows that the play was never true. A sound one above it was taken back instead."""
    if within(play.score, start_of(item)):
        return False
    return play.missing != NOTHING or wait(play.elapsed, item.elapsed) is None


def _no_later_than(plays: list[Play], item: Item) -> list[Play]:
    """The plays, with the clocks that are later than the item's no longer believed."""
    start = len(plays)
    while start and wait(plays[start - 1].elapsed, item.elapsed) is None:
        start -= 1
    elapsed = play_before(plays, start).elapsed
    untimed = [replace(play, elapsed=elapsed, timed=False, as_sent=False) for play in plays[start:]]
    return plays[:start] + untimed
