"""The few cheapest of the accounts that one item gives rise to."""

from math import inf
from operator import attrgetter

from scorewire.feed.repair.account import Account
from scorewire.model import Score

_ACCOUNTS = 3
_MARGIN = 9.0
"""How much dearer than the best an account may be, and still be kept."""
_DISTINCT_PLAYS = 4
"""Accounts that agree on so many of their last plays have the same future, so only the cheapest is kept."""


class Shortlist:
    __slots__ = ("_offered", "_score", "ceiling")

    def __init__(self, score: Score | None = None) -> None:
        """Given a `score`, only accounts that end on it are taken."""
        self._score = score
        self._offered: list[Account] = []
        self.ceiling = inf
        """An account that costs more cannot be kept, so it need not be worked out."""

    def offer(self, account: Account | None) -> None:
        if account is not None and (self._score is None or self._score == account.head.score):
            self._offered.append(account)
            self.ceiling = min(self.ceiling, account.cost + _MARGIN)

    def accounts(self) -> list[Account]:
        """The cheapest first."""
        kept: dict[object, Account] = {}
        for account in sorted(self._offered, key=attrgetter("cost")):
            if account.cost > self.ceiling or len(kept) == _ACCOUNTS:
                break
            last_plays = account.plays[-_DISTINCT_PLAYS:]
            kept.setdefault(tuple((play.report.n, play.score, play.timed) for play in last_plays), account)
        return list(kept.values())
