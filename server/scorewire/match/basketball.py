"""One basketball match, for use in Python without a server."""

from scorewire.errors import BadRequest
from scorewire.feed.item import as_kept
from scorewire.feed.sources import Sources
from scorewire.model import Event, Result, Score, Verdict


class BasketballMatch:
    """Takes the supplier's items as they come, and holds a consistent timeline after each."""

    def __init__(self) -> None:
        self._feed = Sources()
        self._results: list[Result] = []
        self._seq = 0
        self._provisional = False

    @property
    def score(self) -> Score:
        return self._feed.timeline.score

    @property
    def provisional(self) -> bool:
        """Whether the score rests on a guess that the next items may overturn."""
        return self._provisional

    @property
    def settled(self) -> Score:
        """The plays up to this score are very unlikely to change."""
        return self._feed.settled

    def receive(self, item: str, source: str | None = None) -> Result:
        """Take the next item, from the supplier `source`. Bad input gets the verdict `invalid`."""
        is_text = isinstance(item, str)
        text = as_kept(item) if is_text else f"<{type(item).__name__}>"
        outcome = self._feed.receive(text if is_text else item, source)
        ruling = outcome.ruling
        starts_the_match = not self._seq and ruling.verdict is not Verdict.INVALID
        if outcome.change or starts_the_match:
            self._seq, self._provisional = self._seq + 1, self._feed.provisional
        for revised in outcome.revised:
            self._results[revised.n - 1] = revised.onto(self._results[revised.n - 1])
        result = Result(
            ruling.n, text, ruling.verdict, ruling.reason, ruling.message, self.score, self._seq, source
        )
        self._results.append(result)
        return result

    def results(self) -> list[Result]:
        """Every item in arrival order, with today's verdict and the `score` and `seq` first given."""
        return self._results.copy()

    def events(self) -> list[Event]:
        """All events, oldest first."""
        return self._feed.timeline.events.copy()

    def last_event(self) -> Event | None:
        events = self._feed.timeline.events
        return events[-1] if events else None

    def last_events(self, n: int) -> list[Event]:
        """The last `n` events, oldest first, or all if there are fewer."""
        if not isinstance(n, int) or n < 0:
            raise BadRequest(f"The number of events is a whole number of 0 or more, not {n!r}.")
        return self._feed.timeline.last(n)
