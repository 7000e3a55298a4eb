"""The guarantee beside the costs: a few items in a row that agree with each other always win.

The search keeps only hypotheses that are nearly as cheap as the best. So once wrong items have confirmed
each other, or an operator has set a wrong score, no hypothesis that it holds may have room for the truth.
A run of items that each follow exactly from the one before then overrules the best hypothesis, unless the
run looks like a back-fill, or like a feed that is catching up with the operator.
"""

from msgspec.structs import replace

from scorewire.feed.fit import follows
from scorewire.feed.item import Item
from scorewire.feed.repair.hypothesis import Hypothesis, lowered, place_of
from scorewire.feed.repair.play import (
    NOTHING,
    Arrival,
    Play,
    last_of,
    play_before,
    start_of,
    total,
    wait,
    within,
)
from scorewire.feed.repair.prices import USUAL
from scorewire.feed.repair.reading import follow
from scorewire.model import Score

_RUN = 3
_SHORT_RUN = 2
"""Enough against an operator, or to go back to a hypothesis that was overruled."""
_LAG_POINTS = 3
_SHORT_RUN_LAG_POINTS = 8
"""How far an operator who gave no clock may be ahead of a run, and of a short one."""
_POINTS_VOUCHED_BY_A_PLAY = 15
"""How large a gap a back-fill may have left, for each confirmed play beyond it."""
_POINTS_VOUCHED_BY_A_TIMED_SET_SCORE = 60
_POINTS_VOUCHED_BY_ANOTHER_SOURCE = 60


class Recovery:
    __slots__ = ("_by_operator", "_overruled", "_runs", "_set_score", "overruled_score")

    def __init__(self) -> None:
        self._runs: dict[str | None, tuple[list[Arrival], int]] = {}
        """Each source's run, and how many plays there were before it."""
        self._set_score = NOTHING
        self.overruled_score: Score | None = None
        """The set score that the latest run to win has overruled, if it has."""
        self._overruled: list[Play] = []
        """The plays as they stood before a run or a set score last overruled them."""
        self._by_operator = False

    def forget_runs(self) -> None:
        self._runs.clear()

    def note_set_score(self, overruled: list[Play], score: Score) -> None:
        self._runs, self._set_score = {}, score
        # Of several set scores in a row, the first is the one that left the feed's own hypothesis.
        if not (self._by_operator and overruled and overruled[-1].is_set_score):
            self._overruled = overruled
        self._by_operator = True

    def may_resume(self) -> bool:
        """Whether an overruled hypothesis may come back. If not, an item that follows only begins a run."""
        return bool(self._overruled)

    def predates_set_score(self, item: Item) -> bool:
        """Whether the item is no later than the last play that the operator had seen."""
        if not self._by_operator or not self._overruled:
            return False
        last = self._overruled[-1]
        return within(item.score, last.score) and not wait(last.elapsed, item.elapsed)

    def overrule(self, best: Hypothesis, arrival: Arrival) -> Hypothesis | None:
        """Take note of a scoring item. Returns the hypothesis of its run, if that must replace `best`."""
        (run, plays_before_run), plays = self._runs.get(arrival.source, ([], 0)), best.plays
        if self._by_operator and _fills_a_gap(self._overruled, arrival):
            return None
        if not (run and follows(run[-1].item, arrival.item)):
            self.begin_run(arrival, plays)
            return None
        run.append(arrival)
        head, resumes = best.head, self._resumes_overruled(plays, run[0])
        if head.arrival is arrival and head.as_sent and not resumes:
            self.begin_run(arrival, plays)  # What came before it is settled.
            return None
        against_operator = any(play.is_set_score for play in plays[-len(run) - 1 :])
        if len(run) < (_SHORT_RUN if resumes or against_operator else _RUN):
            return None
        displaced_none = len(plays) >= plays_before_run + len(run)
        if displaced_none and _has_room(plays, run):
            return None
        hypothesis = _ending_with(self._overruled if resumes else plays, run)
        is_overruled = against_operator or (resumes and self._by_operator)
        self.overruled_score = self._set_score if is_overruled else None
        self._overruled, self._by_operator = [] if resumes else plays, False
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


def _fills_a_gap(plays: list[Play], arrival: Arrival) -> bool:
    item = arrival.item
    place = place_of(plays, item.score)
    if place == len(plays) or plays[place].is_set_score:
        return False
    before, after = play_before(plays, place), plays[place]
    fits = within(before.score, start_of(item)) and within(item.score, start_of(after))
    return fits and _vouch_for_their_gaps(plays[place:], arrival)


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
    if len(ahead) == 1 and ahead[0].is_set_score:
        lag = total(ahead[0]) - total(plays[place])
        if lag <= (_LAG_POINTS if len(run) >= _RUN else _SHORT_RUN_LAG_POINTS):
            return True
    return plays[place].timed and _vouch_for_their_gaps(ahead, run[-1])


def _vouch_for_their_gaps(ahead: list[Play], arrival: Arrival) -> bool:
    """Whether these plays are solid enough for the item before them to be late, rather than them wrong."""
    vouched = 0
    for play in ahead:
        if play.is_set_score:
            vouched += _POINTS_VOUCHED_BY_A_TIMED_SET_SCORE * (
                play.arrival.item.elapsed > arrival.item.elapsed
            )
        elif play.arrival.source != arrival.source:
            vouched += _POINTS_VOUCHED_BY_ANOTHER_SOURCE
        elif play is ahead[0] or play.missing == NOTHING:
            vouched += _POINTS_VOUCHED_BY_A_PLAY
    return sum(sum(play.missing) for play in ahead) <= vouched and ahead[0].cost < USUAL.wild


def _ending_with(plays: list[Play], run: list[Arrival]) -> Hypothesis:
    """The run as it was sent, after as much of these plays as can come before it."""
    if min(start_of(run[0].item)) < 0:
        run = run[1:]  # No score can come before this item, and the others agree without it.
    first = run[0].item
    limit, numbers = start_of(first), {arrival.n for arrival in run}
    earlier = [play for play in plays if play.arrival.n not in numbers and not _is_refuted(play, first)]
    kept = lowered(earlier, limit)
    while kept and kept[-1].is_set_score:
        kept.pop()
    kept = _no_later_than(kept, first)
    for arrival in run:
        before = last_of(kept)
        kept.append(follow(before, arrival, wait(before.elapsed, arrival.item.elapsed)))
    return Hypothesis(0.0, kept, tuple(play.arrival.n for play in earlier if not within(play.score, limit)))


def _is_refuted(play: Play, item: Item) -> bool:
    """Whether the item shows that the play was never true. A sound one above it was taken back instead."""
    if within(play.score, start_of(item)):
        return False
    return play.is_set_score or play.missing != NOTHING or wait(play.elapsed, item.elapsed) is None


def _no_later_than(plays: list[Play], item: Item) -> list[Play]:
    """The plays, with the clocks that are later than the item's no longer believed."""
    start = len(plays)
    while start and wait(plays[start - 1].elapsed, item.elapsed) is None:
        start -= 1
    elapsed = play_before(plays, start).elapsed
    untimed = [replace(play, elapsed=elapsed, timed=False, as_sent=False) for play in plays[start:]]
    return plays[:start] + untimed
