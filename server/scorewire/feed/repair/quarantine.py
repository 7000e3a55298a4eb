"""Items that were disbelieved, kept in case the match arrives at just their score."""

from scorewire.feed.repair.play import NOTHING, Arrival, Play, start_of, wait
from scorewire.model import Score

_STRETCHES = 256
"""The most stretches that are kept."""
_SECONDS = 180
"""How soon after the match's last play a stretch must begin, to be taken up again."""
_LONE_ITEMS = 16
"""Among more stretches than this, a lone item may well fit by chance, and is not taken up."""


class Quarantine:
    """Holds disbelieved items in stretches, in each of which one item follows from another."""

    __slots__ = ("_stretches",)

    def __init__(self) -> None:
        self._stretches: dict[Score, list[Arrival]] = {}
        """Each stretch, by the score just before its first item."""

    def __len__(self) -> int:
        return len(self._stretches)

    def has_any_after(self, score: Score) -> bool:
        return score in self._stretches

    def put(self, arrival: Arrival) -> list[Arrival]:
        """Begin a stretch with this arrival, and return it."""
        stretch = self._stretches[start_of(arrival.item)] = [arrival]
        if len(self._stretches) > _STRETCHES:
            del self._stretches[next(iter(self._stretches))]
        return stretch

    def put_plays(self, struck: list[Play]) -> None:
        """Keep the plays that stood beyond a gap, which may yet be filled. Any others were contradicted."""
        stretch: list[Arrival] = []
        for play in struck:
            if play.missing != NOTHING:
                stretch = self.put(play.arrival)
            else:
                stretch.append(play.arrival)

    def take_after(self, last: Play) -> list[Arrival]:
        """The stretch that follows from this play, if there is one."""
        stretch = self._stretches.pop(last.score, [])
        if len(stretch) == 1 and len(self._stretches) >= _LONE_ITEMS:
            return []
        seconds = wait(last.elapsed, stretch[0].item.elapsed) if stretch else None
        return stretch if seconds is not None and seconds <= _SECONDS else []
