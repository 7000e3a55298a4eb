"""What the feed makes of one item."""

from msgspec import Struct
from msgspec.structs import replace

from scorewire.feed.timeline import Change
from scorewire.model import Field, Reason, Result, Verdict


class Ruling(Struct, frozen=True, gc=False):
    """The verdict on the match's nth item, with a sentence on what was wrong and what was done."""

    n: int
    verdict: Verdict
    reason: Reason | None
    message: str

    def onto(self, result: Result) -> Result:
        """The result with this verdict, and with the score and seq that it was first given."""
        return replace(result, verdict=self.verdict, reason=self.reason, message=self.message)


class Fault(Struct, frozen=True, gc=False):
    """An anomaly in the nth item, before it is given an id and a time."""

    n: int
    kind: Reason
    message: str
    suspect: tuple[Field, ...] = ()


class Outcome(Struct, frozen=True, gc=False):
    ruling: Ruling
    change: Change
    """Already made to the feed's timeline. Empty if the item changed nothing."""
    revised: tuple[Ruling, ...] = ()
    """Earlier items whose verdict this one changed."""
    faults: tuple[Fault, ...] = ()
    repeats: int | None = None
    """The item in which its source first sent the same word, if it changed nothing for that reason."""
