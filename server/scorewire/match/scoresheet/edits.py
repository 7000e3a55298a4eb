"""What a correction comes to. Every kind, a set score included, is some of these two edits.

They are stored in the correction's record, so their JSON is part of the store's format.
"""

from msgspec import Struct

from scorewire.model import Event

MatchTime = tuple[int, int]
"""`elapsed`, and the seconds of stoppage time."""


class _EditOfPlay(Struct, frozen=True, gc=False, omit_defaults=True, tag_field="type"):
    id: int
    """The play's id, as it is published."""


class Added(_EditOfPlay, frozen=True, tag="added"):
    team: int
    points: int
    time: MatchTime
    untimed: bool = False
    interim: bool = False
    awaited: bool | None = None
    """Whether the feed will still send these points. None: only if they are its very next."""
    is_lump: bool = False
    """It may stand for several plays, as a set score's points do."""


class Amended(_EditOfPlay, frozen=True, tag="amended"):
    """New values for a play. What is None stays, and a play with 0 points is struck."""

    team: int | None = None
    points: int | None = None
    time: MatchTime | None = None
    is_past: bool = False
    """The new time is before the feed's latest play, so the feed is not going to send it."""
    fed: Event | None = None
    """The feed's own event for the play, if the feed gave it."""


PlayEdit = Added | Amended
