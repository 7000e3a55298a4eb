"""The server's refusals, which speak of HTTP and JSON, in the terms of the command line."""

import re

from scorewire import limits

_OPTIONS_OF_A_LIST = "competition", "sport", "timezone", "date", "date_order", "sheet", "if_unsure"
_TERMS = {
    "(amend=true)": "with --amend",
    "Lift the confirmation first": "Lift the confirmation first, with `scorewire match unconfirm`",
    "Idempotency-Key": "--idempotency-key",
    "?source=": "--source",
    "`expires_at`": "--expires",
    **{f"`{name}`": "--" + name.replace("_", "-") for name in _OPTIONS_OF_A_LIST},
    "/api/alerts lists": "`scorewire alert list` lists",
    "/api/tokens lists": "`scorewire token list` lists",
}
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
"""By the field of a body or query that the server found invalid."""
_INVALID_FIELD = re.compile(r"(?:Bad query: )?Expected `.* - at `(?:\$\.)?(\w+)")


def reworded(message: str) -> str:
    if invalid := _INVALID_FIELD.match(message):
        return _RULES.get(invalid[1], message)
    for theirs, ours in _TERMS.items():
        message = message.replace(theirs, ours)
    return message
