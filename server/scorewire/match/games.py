"""Two games in one match's items: telling them apart, and giving each a match of its own.

A game of 20 plays or more is defended by its feed, which holds another game's items apart. A shorter one
is not, so where a game follows it, the items of one of the two are *set aside* here, and the scoresheet is
made again without them. Either way, a split then gives those items to another match.
"""

from collections.abc import Iterator, Sequence

from scorewire.feed import other_game
from scorewire.feed.fit import START, follows
from scorewire.feed.item import Item, try_decode
from scorewire.feed.other_game import Numbered
from scorewire.feed.repair.play import start_of, within
from scorewire.feed.warm_up import game_after_warm_up
from scorewire.match import belonging
from scorewire.match.draft import Draft
from scorewire.model import AlertKind

_HELD_LOOKED_AT = 20
"""How many of the latest items after a finish are searched for the start of a new game."""
_ITEMS_OF_AN_OPENING = 3
_WARM_UP_LOOKED_AT = 240
_FAULT_WITHIN = 6
"""A warm-up's end is looked for only so many items after a fault: a new game's first items are faults."""


def opening_after_finish(draft: Draft) -> list[int]:
    """The numbers of the items with which a new game has begun after the match's finish."""
    ledger = draft.ledger
    held: list[Numbered] = []
    latest = range(draft.items, max(ledger.audit.counted, draft.items - _HELD_LOOKED_AT), -1)
    for n, item, text, _ in _own_items(draft, latest):
        # A resend opens nothing, but a new game may share its first item with the old.
        leads_on = bool(held) and held[-1][0] == n + 1 and follows(item, held[-1][1])
        if leads_on or not belonging.has_counted(ledger, text, item):
            held.append((n, item))
    held.reverse()
    events = ledger.updates.timeline.events
    if 0 < len(events) < other_game.PLAYS_OF_A_GAME:
        # So few plays say too little for the usual test, and any opening would fit among them.
        early = [(n, item) for n, item in held if item.points and other_game.may_open_a_game(item)]
        is_run = len(early) >= _ITEMS_OF_AN_OPENING and not within(events[-1].score, start_of(early[0][1]))
        if is_run or any(follows(START, item) for _, item in early):
            return [n for n, _ in held]
    return other_game.opening(held, events)


def first_after_warm_up(draft: Draft, most_plays: int = other_game.PLAYS_OF_A_GAME) -> int | None:
    """The number of the item with which a game has begun over a short one, if the last item shows that."""
    start, last = draft.ledger.replay_log.first_item, draft.items
    if not 0 < last - start < _WARM_UP_LOOKED_AT:
        return None
    source = draft.item(last)[1]
    if draft.health.sources[source].clean_run >= _FAULT_WITHIN:
        return None
    sent = _own_items(draft, range(last, start - 1, -1))
    return game_after_warm_up(((n, item) for n, item, _, sender in sent if sender == source), most_plays)


def other_games_items(draft: Draft) -> Sequence[int]:
    """The items that a person's split takes. The sheet must have had those that came after the finish."""
    ledger = draft.ledger
    if draft.sheet.other_match:
        return draft.sheet.other_match
    if (
        draft.health.doubts_of(AlertKind.OTHER_MATCH)
        and ledger.audit.counted < draft.items
        and not ledger.replay_log.set_aside
    ):
        first = _first_of_held_game(draft)
        return range(first, draft.items + 1) if first else ()
    return ledger.replay_log.set_aside


def _first_of_held_game(draft: Draft) -> int | None:
    held = _own_items(draft, range(draft.ledger.audit.counted + 1, draft.items + 1))
    return next((n for n, item, text, _ in held if not belonging.has_counted(draft.ledger, text, item)), None)


def _own_items(draft: Draft, numbers: range) -> Iterator[tuple[int, Item, str, str | None]]:
    """The number, fields, text and source of each of these items that decodes and is no other game's."""
    given_away = draft.ledger.replay_log.given_away
    for n in numbers:
        text, source = draft.item(n)
        if n not in given_away and (item := try_decode(text)):
            yield n, item, text, source
