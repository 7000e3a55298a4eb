"""What a feed knows of one source that sends to it."""

from math import log

from scorewire.feed.item import Item
from scorewire.feed.offsets import ITEMS_TO_BEAR_OUT, OffsetTracker
from scorewire.feed.other_game import Trail
from scorewire.feed.outcome import Fault, Ruling
from scorewire.model import Reason

_PRIOR_ITEMS, _PRIOR_FAULTS = 30, 3
_SENT_RIGHT = (None, Reason.DUPLICATE, Reason.OUT_OF_ORDER, Reason.LATE_ENTRY, Reason.GAP, Reason.RESTART)
_NO_FURTHER = (Reason.DUPLICATE, Reason.OUT_OF_ORDER, Reason.LATE_ENTRY)


class Sender:
    __slots__ = (
        "faults",
        "first_seen",
        "items",
        "name",
        "offsets",
        "reached",
        "trail",
        "turns",
        "unreported",
    )

    def __init__(self, name: str | None) -> None:
        self.name = name
        self.first_seen: dict[Item, int] = {}
        """The number of the item in which each word first came."""
        self.offsets = OffsetTracker()
        self.trail = Trail()
        self.turns = 0
        """How many items the source has sent, repeats included."""
        self.items = self.faults = 0
        """Its record: the items that could be judged, and those of them that were wrong."""
        self.reached = 0
        """The sum of the totals of the latest play that it has told of."""
        self.unreported: list[tuple[int, Fault]] = []
        """Faults, by their turn, of items that the next few may show to be a restart or another game."""

    @property
    def fault_rate(self) -> float:
        return (self.faults + _PRIOR_FAULTS) / (self.items + _PRIOR_ITEMS)

    def note(self, ruling: Ruling, reached: int | None) -> None:
        self.items += 1
        self.faults += ruling.reason not in _SENT_RIGHT
        if reached is not None and ruling.reason not in _NO_FURTHER:
            self.reached = reached

    def trust_among(self, sources: "list[Sender]") -> float:
        """How much more it costs to take one of its items for wrong than one of theirs, on average."""
        return log(sum(source.fault_rate for source in sources) / len(sources) / self.fault_rate)

    def due(self, *, in_doubt: bool) -> tuple[Fault, ...]:
        """Take out the faults that need wait no longer."""
        oldest = self.turns - 2 * ITEMS_TO_BEAR_OUT if in_doubt else self.turns
        due = tuple(fault for turn, fault in self.unreported if turn <= oldest)
        del self.unreported[: len(due)]
        return due
