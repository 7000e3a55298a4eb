"""A basketball match's feed: items in, a verdict and a change to the timeline out."""

from collections.abc import Sequence

from scorewire.engine.outcome import Outcome, Ruling
from scorewire.engine.timeline import Change, Timeline
from scorewire.model import Score


class Feed:
    """Deterministic: the same calls give the same outcomes, in any process."""

    def __init__(self) -> None:
        self.timeline = Timeline()

    def receive(self, text: str) -> Outcome:
        """Take the next item; the first is number 1. Never raises, whatever the text."""
        raise NotImplementedError

    def set_score(self, score: Score, elapsed: int | None = None) -> Change:
        """As `Timeline.set_score`. Earlier items never undo it; later items that agree with each other do."""
        raise NotImplementedError

    def adopt(self, timeline: Timeline, rulings: Sequence[Ruling]) -> None:
        """After a replay of stored inputs, take what was published for them as the base of what follows.

        Later changes are differences from `timeline`, with its ids, and later revisions are differences
        from `rulings` (one for each item so far), even if another release decided otherwise. Where the
        replay agrees with what was published, this alters no later outcome.
        """
        raise NotImplementedError
