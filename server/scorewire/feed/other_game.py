"""Telling one game's items from another's.

An item that lies far behind a match is a resend, a back-fill, or the opening of another game. None may
undo the plays since, so such items are kept from the search's recovery. A few of them that the match
knows nothing of, by their totals or by their clocks, show another game. From then on each item goes to
the game that it lies nearer to.
"""

from collections import deque
from collections.abc import Sequence
from itertools import islice, pairwise

from scorewire.feed.fit import NEAR, START, distance, event_at, follows, has_room_for, plays_after
from scorewire.feed.item import Item
from scorewire.feed.repair.play import NOTHING, start_of, total, within
from scorewire.model import Event, Origin

PLAYS_OF_A_GAME = 20
"""Fewer may be a warm-up, which gives way to the real game."""
_ITEMS_OF_AN_OPENING = 3
OPENING_WITHIN_ITEMS = 12
_OPENING_SECONDS, OPENING_POINTS = 420, 30
_SAME_MOMENT_SECONDS = 2
_LATE_PLAYS = 15
"""How far back among a game's last plays a late item may belong."""

Numbered = tuple[int, Item]


def may_open_a_game(sent: Item) -> bool:
    return sent.elapsed <= _OPENING_SECONDS and total(sent) <= OPENING_POINTS


def is_far_behind(events: Sequence[Event], item: Item, sent: Item) -> bool:
    """`item` is what was `sent`, as read after any restart of its device."""
    if len(events) < PLAYS_OF_A_GAME:
        return False
    least = PLAYS_OF_A_GAME // (3 if may_open_a_game(sent) else 1)
    later = plays_after(events, item)
    if later < least:
        return False
    # Wild words make plays too, but not ones that follow from each other.
    sound = (one.origin is other.origin is Origin.FEED for one, other in pairwise(events[-later - 1 :]))
    return next(islice(filter(None, sound), least - 1, None), False)


class Trail:
    """One source's latest items that lay far behind the match."""

    __slots__ = ("_items",)

    def __init__(self) -> None:
        self._items: deque[tuple[int, int, Item]] = deque(maxlen=OPENING_WITHIN_ITEMS)

    def note(self, n: int, turn: int, sent: Item) -> None:
        """`turn` counts the source's own items."""
        self._items.append((turn, n, sent))

    def opening(self, turn: int, events: Sequence[Event]) -> list[Numbered]:
        """The items with which another game has begun, if one has."""
        recent = [(n, item) for then, n, item in self._items if turn - then < OPENING_WITHIN_ITEMS]
        found = _opening(recent, events, _ITEMS_OF_AN_OPENING)
        if found:
            self._items.clear()
        return found


class OtherGame:
    """The items of another game than the match's, which are held until they are split off."""

    __slots__ = ("_latest", "_senders", "held")

    def __init__(self) -> None:
        self.held: list[int] = []
        self._latest: deque[Item] = deque(maxlen=4)
        """Several, since any one may be corrupt."""
        self._senders: set[str | None] = set()
        """The sources whose last item was of this game."""

    def __bool__(self) -> bool:
        return bool(self._latest)

    def hold(self, n: int, sent: Item, source: str | None) -> None:
        self.held.append(n)
        self._senders.add(source)
        if sent.points:
            self._latest.append(sent)

    def goes_on_with(self, sent: Item) -> bool:
        return bool(self._latest) and follows(self._latest[-1], sent) and sent.points > 0

    def claims(self, sent: Item, item: Item, source: str | None, events: Sequence[Event]) -> bool:
        """Where the two games are close, the item stays with the one that its source was sending."""
        own = min(distance(before, sent) for before in self._latest)
        match = distance_from_the_end(events, item)
        if source not in self._senders:
            return own < NEAR and own + NEAR // 2 <= match
        is_the_matchs = match < NEAR // 2 and own > match + NEAR // 2
        if is_the_matchs and events and follows(events[-1], item):
            self._senders.discard(source)
        return not is_the_matchs


def opening(held: Sequence[Numbered], played: Sequence[Event]) -> list[int]:
    """Of the items that came after a game's finish, the numbers of those with which a new game has begun."""
    if not played:
        return [n for n, _ in held]
    end = played[-1]
    earlier = [(n, i) for n, i in held if i.points and total(i) <= total(end) + 3 and not follows(end, i)]
    return [n for n, _ in _opening(earlier, played, 1)]


def is_late(item: Item, previous: Sequence[Event], current: Sequence[Event]) -> bool:
    """Whether an item that no game has had belongs to the end of the one before the current one."""
    own = distance(current[-1] if current else START, item)
    return (
        own > 3 * NEAR and len(current) < 2 * PLAYS_OF_A_GAME and distance_from_the_end(previous, item) < NEAR
    )


def distance_from_the_end(events: Sequence[Event], item: Item) -> int:
    """How far an item is from following a game's last play, or from filling a gap among its last ones."""
    if has_room_for(events, item) and plays_after(events, item) <= _LATE_PLAYS:
        return 1
    return distance(events[-1] if events else START, item)


def _opening(items: Sequence[Numbered], events: Sequence[Event], least: int) -> list[Numbered]:
    offsets, strange = {0}, []
    for index, (_, item) in enumerate(items):
        if _is_strange(item, events, offsets):
            strange.append(index)
    if not strange:
        return []
    # The first items of two games may well be alike.
    first = strange[0]
    while first and _comes_before(items[first - 1][1], items[first][1]):
        first -= 1
    found = list(items[first:])
    distinct = sorted({item for _, item in found}, key=total)
    is_whole = start_of(distinct[0]) == NOTHING and all(map(follows, distinct, distinct[1:]))
    is_enough = len({items[index][1] for index in strange}) > 1 and len(distinct) >= _ITEMS_OF_AN_OPENING
    return found if is_enough or (is_whole and len(distinct) >= least) else []


def _comes_before(one: Item, other: Item) -> bool:
    is_near = min(distance(one, other), distance(other, one)) < NEAR
    return is_near and (within(one.score, start_of(other)) or follows(other, one)) and one != other


def _is_strange(item: Item, events: Sequence[Event], offsets: set[int]) -> bool:
    """Whether the match knows nothing of it. `offsets` gathers how far such items' clocks are from ours."""

    def is_at_the_time_of(event: Event) -> bool:
        return any(abs(item.elapsed - event.elapsed - offset) <= _SAME_MOMENT_SECONDS for offset in offsets)

    if has_room_for(events, item):
        return False
    if twin := event_at(events, item):
        is_known = is_at_the_time_of(twin) or len(offsets) == 1
        if not is_at_the_time_of(twin):
            offsets.add(item.elapsed - twin.elapsed)
        return not is_known
    place = len(events) - plays_after(events, item)
    return not any(
        is_at_the_time_of(event)
        and event.team == item.team
        and (event.score[0] == item.score[0] or event.score[1] == item.score[1])
        for event in events[: place + 3]
    )
