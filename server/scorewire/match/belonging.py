"""Whether an item belongs to a match's game: as one that it has had, or as one that carries it on."""

from collections.abc import Sequence

from scorewire.feed.fit import NEAR, START, distance, event_at, has_room_for, runs_on
from scorewire.feed.item import CLOCK_PERIOD, Item, decode, try_decode
from scorewire.feed.other_game import may_open_a_game
from scorewire.feed.repair.play import start_of, total, wait, within
from scorewire.match.ledger import Ledger
from scorewire.match.progress import last_second
from scorewire.model import AlertKind

_SECONDS_A_POINT = 5
"""The fewest seconds that a point is believed to take: half as many as in the fastest games."""


def has_had(ledger: Ledger, text: str, item: Item) -> bool:
    """Whether the item is one of this game's own, from any source, or one of its plays."""
    return _is_among(ledger, text, item, ledger.audit.count)


def has_counted(ledger: Ledger, text: str, item: Item) -> bool:
    """Whether the game has had the item before its finish, or has it as a play."""
    return _is_among(ledger, text, item, ledger.audit.counted)


def _is_among(ledger: Ledger, text: str, item: Item, last: int) -> bool:
    numbers = (ledger.audit.first_of.get((source, text)) for source in ledger.audit.firsts)
    if any(n and n <= last and n not in ledger.replay_log.given_away for n in numbers):
        return True
    twin = event_at(ledger.updates.timeline.events, item)
    return twin is not None and (twin.elapsed % CLOCK_PERIOD, twin.team) == (item.elapsed, item.team)


def carries_on(ledger: Ledger, text: str) -> bool:
    """Whether an item reopens a match that the server has finished by itself."""
    match, events = ledger.match, ledger.updates.timeline.events
    if match is None or not match.auto_finished or match.confirmed:
        return False
    item = try_decode(text)
    if item is None or not item.points or has_had(ledger, text, item):
        return False
    # Players go on shooting after the buzzer, and a device goes on counting.
    if (last := last_second(match)) is not None and item.elapsed == last % CLOCK_PERIOD:
        return False
    if ledger.health.doubts_of(AlertKind.OTHER_MATCH):
        return False
    ends = [events[-1] if events else START, *last_sent(ledger)]
    if may_open_a_game(item):
        return any(runs_on(end, item) for end in ends)
    return has_room_for(events, item) or any(
        distance(end, item) < NEAR or _is_further_on(end.elapsed, end.score, item) for end in ends
    )


def _is_further_on(elapsed: int, score: tuple[int, int], item: Item) -> bool:
    seconds = wait(elapsed, item.elapsed)
    if seconds is None or not within(score, start_of(item)):
        return False
    return total(item) - sum(score) <= NEAR + seconds // _SECONDS_A_POINT


def last_sent(ledger: Ledger) -> Sequence[Item]:
    """Each source's last item. A correction or a device's restart puts its totals apart from the match's."""
    audit, gone = ledger.audit, ledger.replay_log.given_away
    numbers = (
        next((n for n in reversed(firsts) if n <= audit.counted and n not in gone), None)
        for firsts in audit.firsts.values()
    )
    return [decode(audit.item(n)[0]) for n in numbers if n]
