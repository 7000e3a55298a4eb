"""How far a game has come: whether it is over, stopped short, or goes on after the server has finished it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from scorewire.feed.fit import NEAR, START, distance, event_at, has_room_for, runs_on
from scorewire.feed.item import CLOCK_PERIOD, Item, decode, try_decode
from scorewire.feed.other_game import may_open_a_game
from scorewire.feed.repair.play import start_of, total, wait, within
from scorewire.match import inputs
from scorewire.match.ledger import Ledger
from scorewire.match.periods import end_of, period_at
from scorewire.model import AlertKind, Match

PLAYS_OF_A_WHOLE_GAME = 40
"""Where there is no format to go by."""
_LAST_MINUTE = 60
_MOST, _NEARLY_ALL = 0.8, 0.9
_LONGER_THAN_ANY_BREAK = timedelta(minutes=30)
_SECONDS_A_POINT = 5
"""Twice the pace of the fastest games."""
_NO_TOUCH = (inputs.Start, inputs.Begin, inputs.Split)


def is_over(match: Match) -> bool:
    """Whether a game that is not tied has a play in the last minute of regulation or an overtime."""
    last = _last_second(match)
    return last is not None and last - match.elapsed <= _LAST_MINUTE and _has_a_leader(match)


def stops_short(ledger: Ledger) -> bool:
    """Whether it may not have been a whole game. A feed that loses its last plays leaves more than this."""
    return not _has_lasted(ledger, _MOST)


def lacks_its_end(ledger: Ledger) -> bool:
    return not _has_lasted(ledger, _NEARLY_ALL)


def may_be_a_warm_up(ledger: Ledger) -> bool:
    """Whether the game has lasted under half its format, and no person has had a hand in it."""
    commands = (r for r in ledger.game if isinstance(r.input, inputs.Command) and r.by is not None)
    return not _has_lasted(ledger, 0.5) and all(isinstance(r.input, _NO_TOUCH) for r in commands)


def has_run_its_course(ledger: Ledger, now: datetime) -> bool:
    """Whether a live match may be finished because one of its teams is wanted for its next."""
    if ledger.match is None or ledger.played_at is None or not ledger.updates.timeline.events:
        return False
    is_forgotten = now - ledger.played_at >= _LONGER_THAN_ANY_BREAK
    return is_forgotten or (not lacks_its_end(ledger) and _has_a_leader(ledger.match))


def quiet_since(ledger: Ledger) -> datetime | None:
    """The last play, tap or correction. Until the game is over, any item shows that its feed lives."""
    heard_at = None if ledger.match and is_over(ledger.match) else ledger.health.idle_since
    return max(filter(None, (ledger.played_at, heard_at)), default=None)


def has_had(ledger: Ledger, text: str, item: Item) -> bool:
    """Whether the item is one of this game's own, from any source, or one of its plays."""
    return _is_among(ledger, text, item, ledger.audit.count)


def has_counted(ledger: Ledger, text: str, item: Item) -> bool:
    """As `has_had`, without the items that came after the finish."""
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
    if (last := _last_second(match)) is not None and item.elapsed == last % CLOCK_PERIOD:
        return False
    if any(alert.kind is AlertKind.OTHER_MATCH for alert in ledger.health.doubts.values()):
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


def _last_second(match: Match) -> int | None:
    """Of regulation, or of the overtime that the game has reached."""
    if (format := match.format) is None:
        return None
    return end_of(match.sport, format, max(format.periods, period_at(match.sport, format, match.elapsed)))


def _has_a_leader(match: Match) -> bool:
    return match.score[0] != match.score[1]


def _has_lasted(ledger: Ledger, share: float) -> bool:
    if ledger.match is None or (format := ledger.match.format) is None:
        return len(ledger.updates.timeline.events) >= PLAYS_OF_A_WHOLE_GAME
    return ledger.match.elapsed >= share * format.periods * format.seconds
