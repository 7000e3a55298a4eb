"""The few cheapest of the hypotheses that one item gives rise to."""

from math import inf
from operator import attrgetter

from scorewire.feed.repair.hypothesis import Hypothesis

_HYPOTHESES = 3
_MARGIN = 9.0
"""How much dearer than the best a hypothesis may be, and still be kept."""
_DISTINCT_PLAYS = 4
"""Hypotheses that agree on so many of their last plays have the same future, so only the cheapest is kept."""


class Beam:
    """Collects the hypotheses that are offered, and keeps the cheapest."""

    __slots__ = ("_offered", "ceiling")

    def __init__(self) -> None:
        self._offered: list[Hypothesis] = []
        self.ceiling = inf
        """A hypothesis that costs more cannot be kept, so it need not be worked out."""

    def offer(self, hypothesis: Hypothesis | None) -> None:
        if hypothesis is not None:
            self._offered.append(hypothesis)
            self.ceiling = min(self.ceiling, hypothesis.cost + _MARGIN)

    def hypotheses(self) -> list[Hypothesis]:
        """The hypotheses that are kept, the cheapest first."""
        kept: dict[object, Hypothesis] = {}
        for hypothesis in sorted(self._offered, key=attrgetter("cost")):
            if hypothesis.cost > self.ceiling or len(kept) == _HYPOTHESES:
                break
            last_plays = hypothesis.plays[-_DISTINCT_PLAYS:]
            kept.setdefault(
                tuple((play.arrival.n, play.score, play.timed) for play in last_plays), hypothesis
            )
        return list(kept.values())
