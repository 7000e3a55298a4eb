"""A call's Idempotency-Key, as the hashes that are stored."""

import hashlib
import zlib

from starlette.types import Scope

from scorewire import limits
from scorewire.errors import BadRequest
from scorewire.match.record import Key
from scorewire.web.origins import Headers


def key_of(scope: Scope, headers: Headers, caller: str, body: bytes) -> Key | None:
    if (key := headers.get(b"idempotency-key")) is None:
        return None
    if not 0 < len(key) <= limits.KEY_CHARACTERS:
        raise BadRequest(f"An Idempotency-Key has 1 to {limits.KEY_CHARACTERS} characters, such as a UUID's.")
    call = f"{scope['method']} {scope['path']}?".encode() + scope["query_string"] + b"\n" + body
    return Key(_digest(caller.encode() + b" " + key), _digest(call), f"{zlib.crc32(key):08x}")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
