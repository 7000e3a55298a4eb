"""A fixture's time."""

from datetime import time

from msgspec.structs import replace

from scorewire.errors import BadRequest
from scorewire.match.inputs import Edit, Start
from scorewire.model import Match, Status


def with_valid_time(match: Match, given: Start | Edit) -> Match:
    """A match whose details have just been given, with `date_only` and `postponed` made to fit the rest."""
    if match.postponed and match.status is not Status.SCHEDULED and not getattr(given, "scheduled", False):
        raise BadRequest(f"Only a fixture can be postponed. Move the game off {match.id} first.")
    moment = match.scheduled_at
    if given.date_only is True:
        if moment is None:
            raise BadRequest("A fixture that is date_only needs its date. Give scheduled_at.")
        return replace(match, scheduled_at=moment.replace(hour=0, minute=0, second=0, microsecond=0))
    return replace(match, date_only=match.date_only and moment is not None and moment.time() == time())
