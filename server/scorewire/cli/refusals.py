"""The server's refusals, which speak of HTTP and JSON, in the terms of the command line."""

import re

from scorewire import limits
from scorewire.errors import BadRequest, Confirmed, NotFound, ScorewireError

_OPTIONS = {
    **{name: f"--{name}" for name in ("source", "competition", "sport", "timezone", "date", "sheet")},
    "amend=true": "--amend",
    "date_order": "--date-order",
    "expires_at": "--expires",
    "Idempotency-Key": "--idempotency-key",
    "if_unsure": "--if-unsure",
}
"""The option for each parameter that a message may name between backticks."""
_UNKNOWN = {
    "alert": "There is no such alert. `scorewire alert list` lists them.",
    "name": "There is no such token. `scorewire token list` lists them.",
}
"""The message for a `NotFound`, by the field that named nothing."""
_ID = "is 1 to 64 of A-Z a-z 0-9 _ -, with no spaces."
_TIME = f"A match's time is at most {limits.ELAPSED_SECONDS // 60:,} minutes."
_RULES = {
    "id": f"A match id {_ID}",
    "match": f"A match id {_ID}",
    "court": f"A court id {_ID}",
    "competition": f"A competition's id {_ID}",
    "name": f"A token's name {_ID}",
    "source": f"A source's name {_ID}",
    "colors": 'A colour is written as "#c00" or "#0057b7", in quotes.',
    "note": f"A note is at most {limits.NOTE_CHARACTERS} characters.",
    "points": f"A play is worth at least 1 point, and at most {limits.SCORE}.",
    "period": f"A period is a number from 1 to {2 * limits.PERIODS}.",
    "elapsed": _TIME,
    "added": _TIME,
}
"""The message for a `BadRequest`, by the field that the server found invalid."""


def with_options(message: str) -> str:
    return re.sub(r"`([^`]+)`", lambda named: _OPTIONS.get(named[1], named[0]), message)


def reworded(error: ScorewireError) -> str:
    message = with_options(error.message)
    if isinstance(error, Confirmed):
        return f"{message} `scorewire match unconfirm` does that."
    ours = _RULES if isinstance(error, BadRequest) else _UNKNOWN if isinstance(error, NotFound) else {}
    return ours.get(error.field or "", message)
