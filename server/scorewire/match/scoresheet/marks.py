"""What people's corrections leave on a scoresheet: plays written by hand, and feed plays struck out."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from scorewire.model import Event, Origin


class Claim(Struct, frozen=True, gc=False):
    """A hand-written play is the points that the feed gives its team after this total."""

    total: int
    event: int | None
    """The feed's play that reached the total. The claim moves with it, if a review changes that."""


class Written(Struct, frozen=True, gc=False):
    """A play as a person has entered or changed it."""

    id: int
    team: int
    points: int
    time: tuple[int, int]
    """`elapsed`, and the seconds of stoppage time."""
    rank: float
    """Among the plays of the same second. That of a feed's play is the sum of its totals."""
    new_from: int
    """The feed's plays with an id from here on came after it was written."""
    claim: Claim | None = None
    untimed: bool = False
    interim: bool = False


class Struck(Struct, frozen=True, gc=False):
    """A play of the feed that is not shown, whatever the feed says of it later."""

    event: Event
    shown_as: int
    """The id under which it was published, which a written play may have taken over."""
    new_from: int

    def hides(self, event: Event, is_gone: bool) -> bool:
        """`is_gone`: the feed no longer has a play with the struck one's id."""
        struck = self.event
        if event.id == struck.id:
            return True
        # Real points that take the place of a set score's are not what the person struck.
        if event.id < self.new_from or event.team != struck.team or struck.origin is Origin.MANUAL:
            return False
        if struck.origin is Origin.INFERRED:
            return team_total(struck) - struck.points < team_total(event) <= team_total(struck)
        return is_gone and (event.elapsed, event.points) == (struck.elapsed, struck.points)


class Amended(Struct, frozen=True, gc=False):
    """New values for some fields of a written play, so that undoing one change leaves the others."""

    id: int
    fields: dict[str, object]


Mark = Written | Struck | Amended


def team_total(event: Event) -> int:
    return event.score[event.team - 1]


def folded(marks: Iterable[Mark]) -> tuple[dict[int, Written], list[Struck]]:
    """The written plays as they now stand, oldest first, and the strikes. No points: the play was struck."""
    written: dict[int, Written] = {}
    struck = []
    for mark in marks:
        if isinstance(mark, Struck):
            struck.append(mark)
        elif isinstance(mark, Written):
            written.setdefault(mark.id, mark)
        elif mark.id in written:
            written[mark.id] = replace(written[mark.id], **mark.fields)
    return {play.id: play for play in written.values() if play.points}, struck
