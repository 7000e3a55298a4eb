"""How far a game has come: whether it is over, has stopped short, or may be a warm-up."""

from datetime import datetime, timedelta

from scorewire.match import inputs
from scorewire.match.ledger import Ledger
from scorewire.match.periods import end_of, period_at
from scorewire.model import Match

PLAYS_OF_A_WHOLE_GAME = 40
"""A game with no format counts as whole from this many plays."""
_LAST_MINUTE = 60
_MOST, _NEARLY_ALL = 0.8, 0.9
_LONGEST_SCORELESS_END = 180
"""Of 339 real games, none has its last play more than 133 s before the end."""
_HALF_A_GAME = timedelta(minutes=20)
_LONGER_THAN_ANY_BREAK = timedelta(minutes=30)
_NOT_SCORING = (inputs.Start, inputs.Begin, inputs.Split)


def is_over(match: Match) -> bool:
    """Whether a game that is not tied has a play in the last minute of regulation or an overtime."""
    last = last_second(match)
    return last is not None and last - match.elapsed <= _LAST_MINUTE and _has_a_leader(match)


def stops_short(ledger: Ledger) -> bool:
    """Whether the game is too short to be whole, even for one whose feed lost its last plays."""
    return not _has_lasted(ledger, _MOST)


def lacks_its_end(ledger: Ledger) -> bool:
    """Whether the game's last plays may be missing: it is tied, or stops minutes before its time is up."""
    if (match := ledger.match) is None or not _has_a_leader(match) or not _has_lasted(ledger, _NEARLY_ALL):
        return True
    return (last_second(match) or 0) - match.elapsed > _LONGEST_SCORELESS_END


def may_be_a_warm_up(ledger: Ledger) -> bool:
    """Whether the game has lasted under half its format, and no person has had a hand in it."""
    commands = (r for r in ledger.game if isinstance(r.input, inputs.Command) and r.by is not None)
    return not _has_lasted(ledger, 0.5) and all(isinstance(r.input, _NOT_SCORING) for r in commands)


def ran_like_a_game(ledger: Ledger, before_item: int) -> bool:
    """Whether the plays before an item took half a game's time, on the game clock and in real time."""
    numbers = range(ledger.replay_log.first_item, before_item)
    plays = [(r.at, r.match.elapsed) for r in ledger.game if r.match and r.result and r.result.n in numbers]
    return bool(plays) and min(plays[-1][0] - plays[0][0], timedelta(seconds=plays[-1][1])) >= _HALF_A_GAME


def may_be_finished(ledger: Ledger, now: datetime) -> bool:
    """Whether a live match may be finished because one of its teams is wanted for its next."""
    if ledger.match is None or ledger.played_at is None or not ledger.updates.timeline.events:
        return False
    is_forgotten = now - ledger.played_at >= _LONGER_THAN_ANY_BREAK
    return is_forgotten or not lacks_its_end(ledger)


def quiet_since(ledger: Ledger) -> datetime | None:
    """The time of the last play or command. Until the game is over, any item counts too."""
    heard_at = None if ledger.match and is_over(ledger.match) else ledger.health.idle_since
    return max(filter(None, (ledger.played_at, heard_at)), default=None)


def last_second(match: Match) -> int | None:
    """The last second of regulation, or of the overtime that the game has reached."""
    if (format := match.format) is None:
        return None
    return end_of(match.sport, format, max(format.periods, period_at(match.sport, format, match.elapsed)))


def _has_a_leader(match: Match) -> bool:
    return match.score[0] != match.score[1]


def _has_lasted(ledger: Ledger, share: float) -> bool:
    if ledger.match is None or (format := ledger.match.format) is None:
        return len(ledger.updates.timeline.events) >= PLAYS_OF_A_WHOLE_GAME
    return ledger.match.elapsed >= share * format.periods * format.seconds
