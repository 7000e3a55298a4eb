"""What the store holds besides matches. A key's last record is its whole value.

These are stored in records, so their JSON is part of the store's format.
"""

from datetime import datetime, timedelta

from msgspec import Struct

from scorewire.model import Tiebreak, Token

MARK = "@"
"""Starts the name of every key, and no match's id."""
REMEMBERED_FOR = timedelta(days=1)


class _StoredValue(Struct, frozen=True, gc=False, omit_defaults=True, tag_field="type"):
    pass


class CourtState(_StoredValue, frozen=True, tag="court"):
    """The match that is on or was on last, and the one before it, whose late items may still come."""

    id: str
    match: str | None = None
    previous: str | None = None
    games: dict[str, datetime] = {}
    """The court's matches of the last day, whose items may be sent again, and when it left each."""
    resending: str | None = None
    resent: int = 0
    """How many of the court's latest items went to the earlier match `resending`."""

    def before(self, now: datetime) -> list[str]:
        """The matches before the one that is on, the latest first."""
        lately = (match for match, at in reversed(self.games.items()) if now - at <= REMEMBERED_FOR)
        is_unlisted = self.previous and self.previous not in self.games  # As in store format 2.
        return [
            match for match in ([self.previous] if is_unlisted else lately) if match and match != self.match
        ]


class CompetitionSettings(_StoredValue, frozen=True, tag="competition"):
    """What an operator has said about a competition. None leaves a setting to its sport."""

    id: str
    name: str | None = None
    points: tuple[int, int, int] | None = None
    tiebreaks: tuple[Tiebreak, ...] | None = None
    order: dict[str, tuple[str, ...]] = {}


class TokenState(_StoredValue, frozen=True, tag="token"):
    token: Token
    sha256: str
    """The hash of the secret, which itself is never stored."""
    revoked: bool = False


class SignedOut(_StoredValue, frozen=True, tag="signed_out"):
    """The sessions that were ended early, each with the time at which it would have lapsed."""

    sessions: dict[str, datetime]


class Epoch(_StoredValue, frozen=True, tag="epoch"):
    """Begins an epoch of the log: see `journal/epochs.py`. Each has a name of its own, and so stays."""


KeyValue = CourtState | CompetitionSettings | TokenState | SignedOut | Epoch

SIGNED_OUT = f"{MARK}signed-out"


def epoch_key(tag: str) -> str:
    return f"{MARK}epoch:{tag}"


def court_key(court: str) -> str:
    return f"{MARK}court:{court}"


def competition_key(competition: str) -> str:
    return f"{MARK}competition:{competition}"


def token_key(name: str) -> str:
    return f"{MARK}token:{name}"
