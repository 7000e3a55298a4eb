"""What the feed makes of one item."""

from msgspec import Struct

from scorewire.feed.timeline import Change
from scorewire.model import Field, Reason
from scorewire.model import Ruling as Ruling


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
