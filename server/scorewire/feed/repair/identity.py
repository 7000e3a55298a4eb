"""Which new event is the same play as which old one, so that an id stays with its play and no other."""

from collections.abc import Callable, Hashable

from scorewire.feed.repair.unnumbered import UnnumberedEvent
from scorewire.model import Origin

_EventKey = Callable[[UnnumberedEvent], Hashable]
"""Equal for two events that are the same play. False or 0 where it does not apply."""


def _item(event: UnnumberedEvent) -> Hashable:
    return event.n


def _points(event: UnnumberedEvent) -> Hashable:
    return event.team, event.points, event.score[event.team - 1]


def _points_of_a_stand_in(event: UnnumberedEvent) -> Hashable:
    # A play that was believed as sent, and is now gone, is not the one that scores its points instead.
    return not (event.n and event.origin is Origin.FEED) and _points(event)


def _basket(event: UnnumberedEvent) -> Hashable:
    begun = event.score[event.team - 1] - event.points
    return event.origin is not Origin.INFERRED and (event.team, event.elapsed, begun)


def _estimate(event: UnnumberedEvent) -> Hashable:
    return event.origin is Origin.INFERRED and (event.team, event.points, event.elapsed)


def _gap_end(event: UnnumberedEvent) -> Hashable:
    return event.origin is Origin.INFERRED and (event.team, event.score[event.team - 1])


def _gap_start(event: UnnumberedEvent) -> Hashable:
    return event.origin is Origin.INFERRED and (event.team, event.score[event.team - 1] - event.points)


# The keys of the old event and of the new one, the surest first.
_SIGNS: tuple[tuple[_EventKey, _EventKey], ...] = (
    (_item, _item),  # The same item, however it is read now.
    (_estimate, _estimate),  # The same inferred points, though a review or a late entry has moved the totals.
    (_points_of_a_stand_in, _points),  # The real item for inferred points.
    (_basket, _basket),  # A basket sent again with another worth.
    (_gap_end, _gap_end),  # What is left of a gap that was partly filled.
    (_gap_start, _gap_start),
)


def inherited_ids(old: dict[int, UnnumberedEvent], new: list[UnnumberedEvent]) -> dict[int, int]:
    """By its index, the id that each new event takes over from an old one."""
    ids: dict[int, int] = {}
    unclaimed = dict(old)
    for key_of_old, key_of_new in _SIGNS:
        if not unclaimed:
            break
        by_key = {key: event_id for event_id, event in unclaimed.items() if (key := key_of_old(event))}
        for index, event in enumerate(new):
            if index not in ids and (event_id := by_key.pop(key_of_new(event), None)) is not None:
                ids[index] = event_id
                del unclaimed[event_id]
    return ids
