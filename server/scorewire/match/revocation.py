"""Whether a named token has been revoked: itself, or by way of the operator's token that made it."""

from collections.abc import Callable

from scorewire.match.key_values import KeyValue, TokenState, token_key

ENDED = "That token has been revoked, or has expired. Ask for a new one."


def is_revoked(name: str, value: Callable[[str], KeyValue | None]) -> bool:
    """Whether a token or its maker is revoked. `value` reads a key. The server's own has no record."""
    state = value(token_key(name.lower()))
    return isinstance(state, TokenState) and (state.revoked or is_revoked(state.token.by, value))
