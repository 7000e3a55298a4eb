"""Reading a device's items after its clock or its totals have started again, or changed places.

Offsets turn an item into the one that the device would have sent had nothing happened to it. An item
that does not run on from the device's last may suggest new offsets, and a second item that agrees bears
them out.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from scorewire.feed.fit import NEAR, Position, distance, event_at, follows, has_room_for, runs_on
from scorewire.feed.item import CLOCK_PERIOD, Item, clock
from scorewire.feed.repair.findings import SWAPPED_SCORER, SWAPPED_TOTALS, Finding
from scorewire.feed.repair.play import NOTHING, Play, start_of, total, wait, within
from scorewire.model import Event, Field, Origin, Reason, Verdict, score_text

ITEMS_TO_BEAR_OUT = 4
"""A suggestion lapses if none of so many items agrees with it."""
_EARLY_SECONDS, _LOW_POINTS = 420, 30
"""How far a device may have come since its restart, if its first items were lost."""
_PLAYS_OF_A_WARM_UP = 10
"""After fewer, totals that start again at an early clock are the real game."""
_BREAK_SECONDS = 900
_LEAST_FALL = 5
"""The least fall in the sum of the totals that may be a restart. A review takes at most 3."""
_PLAYS_OF_A_SOUND_CLOCK, _PLAYS_OF_A_SOUND_SCORE = 5, 10
_PERIOD_SECONDS, _LAST_PLAY_SECONDS = (600, 720), 120


class Offsets(Struct, frozen=True, gc=False):
    clock: int = 0
    totals: tuple[int, int] = NOTHING
    swaps_totals: bool = False
    swaps_team: bool = False

    @property
    def repair(self) -> Finding | None:
        """What to say of an item that is sound once it is read with these offsets."""
        return SWAPPED_TOTALS if self.swaps_totals else SWAPPED_SCORER if self.swaps_team else None

    @property
    def of_score(self) -> "Offsets":
        """These offsets without the clock's, which cannot change a result."""
        return replace(self, clock=0)

    def read(self, sent: Item) -> Item:
        total1, total2 = sent.score[::-1] if self.swaps_totals else sent.score
        return Item(
            (sent.elapsed + self.clock) % CLOCK_PERIOD,
            3 - sent.team if self.swaps_team else sent.team,
            sent.points,
            (total1 + self.totals[0], total2 + self.totals[1]),
        )


AS_SENT = Offsets()


class Suggestion(Struct, frozen=True, gc=False):
    offsets: Offsets
    before: Play
    """Where the device stood."""
    news: Finding
    needs: int = 2
    """For a swap: so many items in a row."""


class Rereading(Struct, frozen=True, gc=False):
    """Items that are now read with other offsets, the latest last, and what to say of the first."""

    items: list[tuple[int, Item]]
    news: Finding | None = None


class OffsetTracker:
    """Tracks the clock and score offsets of one source."""

    __slots__ = ("_former", "_since", "_suggestions", "current")

    def __init__(self) -> None:
        self.current = self._former = AS_SENT
        self._suggestions: list[Suggestion] = []
        self._since: list[tuple[int, Item]] = []
        """The items as sent, from the one that made the suggestions."""

    @property
    def in_doubt(self) -> bool:
        return bool(self._since)

    @property
    def doubted(self) -> list[int]:
        """The numbers of the items that may yet be read with other offsets."""
        return [n for n, _ in self._since]

    def read(self, sent: Item) -> Item:
        return sent if self.current is AS_SENT else self.current.read(sent)

    def take(self, n: int, sent: Item, before: Play, events: Sequence[Event]) -> Rereading:
        """Read a scoring item of a device that stands at `before`."""
        if self._since and (rereading := self._weigh(n, sent)):
            return rereading
        item = self.read(sent)
        if follows(before, item) or has_room_for(events, item):
            return Rereading([(n, item)])
        late = self._former.read(sent)
        if late != item and not runs_on(before, item) and _is_in(events, late):
            return Rereading([(n, late)])
        if self._since and distance(self._suggestions[0].before, item) >= NEAR:
            return Rereading([(n, item)])
        self._suggestions = list(_suggestions(self.current, sent, before, events))
        self._since = [(n, sent)] if self._suggestions else []
        return Rereading([(n, item)])

    def _weigh(self, n: int, sent: Item) -> Rereading | None:
        """Hold the item against the suggestions. Gives a rereading if that decides how it is read."""
        self._since.append((n, sent))
        for each in self._suggestions:
            if each.offsets.repair != self.current.repair and (count := self._swapped_in_a_row(each)):
                return self._switch_to(each) if count >= each.needs else Rereading([(n, self.read(sent))])
            if any(self._agree(each, earlier, sent) for _, earlier in self._since[:-1]):
                return self._switch_to(each)
        is_over = runs_on(self._suggestions[0].before, self.read(sent))
        if is_over or len(self._since) > ITEMS_TO_BEAR_OUT:
            self._since = []
        return None

    def _swapped_in_a_row(self, swap: Suggestion) -> int:
        """How many items speak for it, if all follow exactly. Level totals read the same either way."""
        read = {swap.offsets.read(sent): self.read(sent) for _, sent in self._since if sent.points}
        befores: list[Position] = [swap.before, *read]
        is_exact = all(map(follows, befores, read))
        return is_exact * sum(swapped != item for swapped, item in read.items())

    def _agree(self, suggestion: Suggestion, earlier: Item, later: Item) -> bool:
        offsets, before = suggestion.offsets, suggestion.before
        one, other = offsets.read(earlier), offsets.read(later)
        if runs_on(before, self.read(later)):
            return False
        if not (within(before.score, start_of(other)) and wait(before.elapsed, other.elapsed) is not None):
            return False
        fits_better = all(
            distance(before, offsets.read(sent)) < distance(before, self.read(sent))
            for sent in (earlier, later)
        )
        return fits_better and (runs_on(one, other) or follows(other, one))

    def _switch_to(self, suggestion: Suggestion) -> Rereading:
        self._former, self.current = self.current, suggestion.offsets
        rereading = Rereading([(n, self.read(sent)) for n, sent in self._since], suggestion.news)
        self._since = []
        return rereading


def _is_in(events: Sequence[Event], item: Item) -> bool:
    twin = event_at(events, item)
    return has_room_for(events, item) or (twin is not None and twin.elapsed % CLOCK_PERIOD == item.elapsed)


def _suggestions(offsets: Offsets, sent: Item, before: Play, events: Sequence[Event]) -> Iterator[Suggestion]:
    item = offsets.read(sent)
    seconds = item.elapsed - before.elapsed % CLOCK_PERIOD
    if wait(before.elapsed, item.elapsed) is not None:
        yield from _swaps(offsets, sent, before)
    yield from _mendings(offsets, sent, before)
    if seconds < 0 and len(events) > 1 and before.elapsed - events[-2].elapsed > _BREAK_SECONDS:
        # The last play's clock has jumped, and may be the fault.
        before = replace(before, elapsed=events[-2].elapsed)
        seconds = item.elapsed - before.elapsed % CLOCK_PERIOD
    fall = total(before) - sum(start_of(item))
    is_low = min(start_of(sent)) >= 0 and total(sent) <= min(_LOW_POINTS, fall + 3)
    is_under_way = before.elapsed + seconds > _EARLY_SECONDS or (
        len(events) >= _PLAYS_OF_A_WARM_UP and start_of(sent) == NOTHING
    )
    if (
        0 <= seconds <= _BREAK_SECONDS
        and is_low
        and fall >= _LEAST_FALL
        and is_under_way
        and _is_told(events)
    ):
        news = (
            f"The device's totals started again at {score_text(sent.score)}, and its clock ran on. "
            f"The score carries on from {score_text(before.score)}."
        )
        restarted = replace(offsets, totals=before.score)
        yield Suggestion(restarted, before, _restart(news, Field.TOTAL1, Field.TOTAL2))
    totals_run_on = within(before.score, start_of(item)) and -fall <= _LOW_POINTS
    is_early = sent.elapsed <= _EARLY_SECONDS and wait(before.elapsed, item.elapsed) is None
    if is_early and totals_run_on and _clock_was_sound(events, before.elapsed + seconds, offsets):
        since = _end_of_period(before.elapsed)
        news = (
            f"The device's clock started again at {clock(sent.elapsed)}, and its totals ran on. "
            f"The match's clock carries on from {clock(since)}."
        )
        yield Suggestion(replace(offsets, clock=since), before, _restart(news, Field.ELAPSED))


def _restart(message: str, *suspect: Field) -> Finding:
    return Finding(Verdict.ACCEPTED, Reason.RESTART, message, suspect)


def _mendings(offsets: Offsets, sent: Item, before: Play) -> Iterator[Suggestion]:
    """Someone has put the right totals or the right time back into a device, or its restart was only junk."""
    if distance(before, offsets.read(sent)) < NEAR - 1:
        return
    for mended in (
        replace(offsets, totals=NOTHING),
        replace(offsets, clock=0),
        replace(offsets, totals=NOTHING, clock=0),
    ):
        if mended != offsets and runs_on(before, mended.read(sent)):
            yield Suggestion(
                mended, before, _restart("The device has been set right again after its restart.")
            )
    as_it_stood, resumed = replace(before, score=offsets.totals), replace(offsets, totals=NOTHING)
    # A smaller jump may be an outage, after which the restarted totals happen to have come as far.
    jump = total(offsets.read(sent)) - total(before)
    if jump > _LOW_POINTS and resumed != offsets and runs_on(as_it_stood, resumed.read(sent)):
        news = f"The totals go on from {score_text(offsets.totals)} again, so the device had not restarted."
        yield Suggestion(resumed, as_it_stood, _restart(news))


def _swaps(offsets: Offsets, sent: Item, before: Play) -> Iterator[Suggestion]:
    lead = abs(before.score[0] - before.score[1])
    if before.score == NOTHING or offsets.repair is SWAPPED_SCORER:
        yield from _swapped_scorers(offsets, sent, before)
        return
    # Items with both teams swapped agree with each other for good, so no slip may pass for that.
    for swaps_team in (False, True) if lead >= _LEAST_FALL else (False,):
        swapped = replace(
            offsets, swaps_totals=not offsets.swaps_totals, swaps_team=offsets.swaps_team != swaps_team
        )
        if (runs_on if lead >= _LEAST_FALL else follows)(before, swapped.read(sent)):
            what = "teams have" if swaps_team else "totals have"
            done = "They are swapped back from here on." if swapped.swaps_totals else "They are right again."
            news = Finding(
                Verdict.REPAIRED if swapped.swaps_totals else Verdict.ACCEPTED,
                Reason.WRONG_TOTAL,
                f"The two {what} changed places in the items. {done}",
                (Field.TOTAL1, Field.TOTAL2),
            )
            # From a tie, swapped totals look just like wrong scorers, but those seldom come in a row.
            yield Suggestion(swapped, before, news, needs=2 if lead else ITEMS_TO_BEAR_OUT + 1)


def _swapped_scorers(offsets: Offsets, sent: Item, before: Play) -> Iterator[Suggestion]:
    """From the start, either the totals or the scorers are swapped, and totals are the better evidence."""
    swapped = replace(offsets, swaps_team=not offsets.swaps_team)
    if not follows(before, swapped.read(sent)):
        return
    if swapped.swaps_team:
        message = (
            "The items name one team as the scorer and raise the other's total. The totals are believed "
            "from here on. If they are the ones that have changed places, swap the teams' names."
        )
        news = replace(SWAPPED_SCORER, message=message)
    else:
        news = Finding(Verdict.ACCEPTED, Reason.WRONG_TEAM, "The items name the right scorers again.")
    yield Suggestion(swapped, before, news)


def _clock_was_sound(events: Sequence[Event], since: int, offsets: Offsets) -> bool:
    """Whether the plays after this time are too many, and too regular, for their clocks to be the fault."""
    told = [event for event in events if event.origin is Origin.FEED]
    later = sum(event.elapsed > since for event in told)
    has_jumped = any(
        after.elapsed - before.elapsed > _BREAK_SECONDS and total(after) - total(before) < _LOW_POINTS
        for before, after in pairwise(told[-later - 1 :])
    )
    return later >= (2 if offsets.clock else _PLAYS_OF_A_SOUND_CLOCK) and not has_jumped


def _is_told(events: Sequence[Event]) -> bool:
    """Whether the score is the device's own, rather than that of a false jump."""
    last = events[-_PLAYS_OF_A_SOUND_SCORE:]
    return not any(event.points > _LOW_POINTS // 2 for event in last)


def _end_of_period(elapsed: int) -> int:
    """Most clocks that start again do so with a period. Otherwise a whole minute is as good as any time."""
    ends = (-(-elapsed // seconds) * seconds for seconds in _PERIOD_SECONDS)
    return min((end for end in ends if end - elapsed <= _LAST_PLAY_SECONDS), default=-(-elapsed // 60) * 60)
