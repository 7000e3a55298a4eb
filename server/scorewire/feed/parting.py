"""Comparing two sources' accounts of one game: whether they have parted, where, and by how much.

Totals are absolute, so a lost, late or garbled item leaves no lasting difference. Two accounts have parted
only where each adds up by itself, and they give different scores for the same moment of the game.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import median_low

from msgspec import Struct

from scorewire.feed.repair.play import NOTHING, total, within
from scorewire.model import Event, Origin, Score

LASTING_PLAYS = 5
"""A difference over so many plays is one for good. A review's ends sooner."""
SAME_MOMENT_SECONDS = 5
"""How far two sources' clocks for one play may be apart, beyond their usual difference."""
_PLAYS_OF_AN_AGREEMENT = 6
"""Accounts that are a basket apart can pass through a few of the same scores by chance."""


class Stoppage(Struct, frozen=True, gc=False):
    """The plays that two accounts have at one moment, such as a basket and its free throw."""

    plays: tuple[tuple[Event, ...], tuple[Event, ...]]
    scores: tuple[Score, Score]
    """Each account's, after those plays."""
    clocks: tuple[int, int]
    """Each account's, as the moment begins."""
    is_sure: bool
    """Each of the scores follows exactly from items that came as sent."""

    @property
    def lead(self) -> Score:
        """What the first account's totals have over the second's."""
        one, other = self.scores
        return one[0] - other[0], one[1] - other[1]


class Parting(Struct, frozen=True, gc=False):
    agreed: Score
    """The last score that both have."""
    stoppages: list[Stoppage]
    """The stoppages from the first at which the accounts differ, to the last of which both are sure."""
    ever_agreed: bool
    """If not, they may be of different games."""
    is_lasting: bool

    @property
    def leads(self) -> list[Score]:
        """The sure differences between the accounts, the latest last."""
        return [each.lead for each in self.stoppages if each.is_sure]

    @property
    def first_plays(self) -> tuple[list[Event], list[Event]]:
        """Each account's plays where they parted, less those that the other has too."""
        first = self.stoppages[0]
        ours, theirs = map(list, first.plays)
        skew = first.clocks[0] - first.clocks[1]
        for one, other in sorted(
            product(ours, theirs), key=lambda p: abs(p[0].elapsed - p[1].elapsed - skew)
        ):
            if one in ours and other in theirs and _shot(one) == _shot(other):
                ours.remove(one)
                theirs.remove(other)
        return ours, theirs

    def converse(self) -> "Parting":
        """The same parting, with the second account first."""
        turned = [Stoppage(s.plays[::-1], s.scores[::-1], s.clocks[::-1], s.is_sure) for s in self.stoppages]
        return Parting(self.agreed, turned, self.ever_agreed, self.is_lasting)

    def lead_at(self, elapsed: int) -> Score:
        """What to add to the totals of the second account's play, to have them as the first counts."""
        earlier = (each for each in reversed(self.stoppages) if each.is_sure and each.clocks[1] <= elapsed)
        return next((each.lead for each in earlier), NOTHING)


def parting_of(one: Sequence[Event], other: Sequence[Event]) -> Parting | None:
    """How two accounts have parted. None if they agree, as far as both are sure."""
    agreement = _last_agreement(one, other)
    i, j = agreement or (0, 0)
    skew = _skew(one[i:], other[j:]) if agreement else 0
    if all(
        _is_same(a, b) and a.elapsed - b.elapsed == skew for a, b in zip(one[i:], other[j:], strict=False)
    ):
        return None
    agreed = one[i - 1].score if i else NOTHING
    since: list[Stoppage] = []
    for stoppage in _stoppages(one, other, i, j, skew):
        since.append(stoppage)
        if _have_met(since):
            agreed, since = stoppage.scores[0], []
    while since and not since[-1].is_sure:
        since.pop()
    is_apart = bool(since) and (since[-1].lead != NOTHING or _are_enough(since[:-1]))
    if not (is_apart and _contradict(one, other, agreed, skew)):
        return None
    return Parting(agreed, since, agreement is not None, _are_enough(since))


def same_plays(one: Sequence[Event], other: Sequence[Event]) -> Iterator[tuple[Event, Event]]:
    """Pairs of events that are one play, by their moments or else by their scores. The surest come first."""
    agreement = _last_agreement(one, other)
    skews = {0, _skew(one[agreement[0] :], other[agreement[1] :])} if agreement else {0}
    for seconds in (0, SAME_MOMENT_SECONDS):
        for skew in sorted(skews, key=abs):
            for event in one:
                start = bisect_left(other, event.elapsed - skew - seconds, key=_clock)
                stop = bisect_right(other, event.elapsed - skew + seconds, key=_clock)
                yield from ((event, twin) for twin in other[start:stop] if _shot(twin) == _shot(event))
    by_total = {(_shot(twin), twin.score[twin.team - 1]): twin for twin in other}
    for event in one:
        twin = by_total.get((_shot(event), event.score[event.team - 1]))
        if twin and not (event.origin is twin.origin is Origin.FEED):
            yield event, twin


def is_sure(events: Sequence[Event], index: int) -> bool:
    """Whether a play came as sent, and follows exactly from one that did."""
    return events[index].origin is Origin.FEED and (not index or events[index - 1].origin is Origin.FEED)


def _have_met(stoppages: Sequence[Stoppage]) -> bool:
    """Whether the last of these ends a difference. After a lasting one, a fault may make it seem so once."""
    last = stoppages[-1]
    if last.lead != NOTHING or not (len(stoppages) == 1 or all(last.plays)):
        return False
    sure = [each.lead for each in stoppages if each.is_sure]
    return not _are_enough(stoppages[:-1]) or sure[-2:] == [NOTHING, NOTHING]


def _are_enough(stoppages: Sequence[Stoppage]) -> bool:
    plays = max(sum(len(each.plays[side]) for each in stoppages) for side in (0, 1))
    return plays >= LASTING_PLAYS and sum(each.is_sure for each in stoppages) > 1


def _last_agreement(one: Sequence[Event], other: Sequence[Event]) -> tuple[int, int] | None:
    """Where, in each, the last run of plays begins that is too long to be the same by chance."""
    run, i, j = 0, len(one) - 1, len(other) - 1
    if one and other:
        end = min(total(one[-1]), total(other[-1]))
        i, j = bisect_right(one, end, key=total) - 1, bisect_right(other, end, key=total) - 1
    while i >= 0 and j >= 0:
        if _is_same(one[i], other[j]):
            run += 1
            if run >= _PLAYS_OF_AN_AGREEMENT and one[i].team != one[i + 1].team:
                return i, j
            i, j = i - 1, j - 1
        elif total(one[i]) > total(other[j]):
            run, i = 0, i - 1
        else:
            run, j = 0, j - 1
    return None


def _skew(one: Sequence[Event], other: Sequence[Event]) -> int:
    """How far the first clock is ahead, in accounts that begin with an agreement."""
    return median_low(one[k].elapsed - other[k].elapsed for k in range(_PLAYS_OF_AN_AGREEMENT))


def _stoppages(one: Sequence[Event], other: Sequence[Event], i: int, j: int, skew: int) -> Iterator[Stoppage]:
    """The stoppages from these places on, for as far as both accounts reach."""
    while i < len(one) and j < len(other):
        elapsed = last = min(one[i].elapsed - skew, other[j].elapsed)
        first_i, first_j = i, j
        while True:
            if i < len(one) and one[i].elapsed - skew <= last + SAME_MOMENT_SECONDS:
                last, i = max(last, one[i].elapsed - skew), i + 1
            elif j < len(other) and other[j].elapsed <= last + SAME_MOMENT_SECONDS:
                last, j = max(last, other[j].elapsed), j + 1
            else:
                break
        ours, theirs = tuple(one[first_i:i]), tuple(other[first_j:j])
        if (i == len(one) and _has_more(theirs, ours)) or (j == len(other) and _has_more(ours, theirs)):
            return  # The rest of this moment's plays may be on their way.
        scores = one[i - 1].score if i else NOTHING, other[j - 1].score if j else NOTHING
        # Where their plays differ, an account shows by its next one that it has lost none.
        differ = list(map(_shot, ours)) != list(map(_shot, theirs))
        sure = all(
            (not plays or is_sure(events, k - 1)) and (not differ or k == len(events) or is_sure(events, k))
            for events, plays, k in ((one, ours, i), (other, theirs, j))
        )
        yield Stoppage((ours, theirs), scores, (elapsed + skew, elapsed), sure)


def _has_more(plays: Sequence[Event], begun: Sequence[Event]) -> bool:
    return len(plays) > len(begun) and all(_shot(a) == _shot(b) for a, b in zip(plays, begun, strict=False))


def _contradict(one: Sequence[Event], other: Sequence[Event], agreed: Score, skew: int) -> bool:
    """Whether no game could have the sure plays of both since that score, even if a clock or two is wrong."""
    pairs = ((a, b) for a in _sure_since(one, agreed) for b in _sure_since(other, agreed))
    return any(not (_is_same(a, b) or _are_two_plays(a, b, skew)) for a, b in pairs)


def _are_two_plays(one: Event, other: Event, skew: int) -> bool:
    """A team has at most one basket in a second, though it may have several free throws."""
    is_one_basket = one.points > 1 and _shot(one) == _shot(other) and one.elapsed - other.elapsed == skew
    return not is_one_basket and (_precedes(one, other) or _precedes(other, one))


def _sure_since(events: Sequence[Event], score: Score) -> Iterator[Event]:
    start = bisect_right(events, sum(score), key=total)
    return (events[index] for index in range(start, len(events)) if is_sure(events, index))


def _precedes(earlier: Event, later: Event) -> bool:
    side = later.team - 1
    return within(earlier.score, later.score) and earlier.score[side] <= later.score[side] - later.points


def _is_same(one: Event, other: Event) -> bool:
    return one.score == other.score and one.team == other.team and one.points == other.points


def _shot(event: Event) -> tuple[int, int]:
    return event.team, event.points


def _clock(event: Event) -> int:
    return event.elapsed
