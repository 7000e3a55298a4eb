"""Reading what a caller sent: a body, a query, a match id, items."""

import asyncio
import re
from collections.abc import Iterable
from itertools import islice
from typing import TypeVar
from urllib.parse import parse_qsl

import msgspec
from starlette.types import Receive, Scope

from scorewire import limits
from scorewire.calls import MATCH_ID_PATTERN
from scorewire.errors import BadRequest, TooLarge
from scorewire.feed.item import as_kept
from scorewire.web import bodies
from scorewire.web.origins import Headers

T = TypeVar("T")

_MATCH_ID = re.compile(MATCH_ID_PATTERN)
ARRIVED_WHOLE = "scorewire.arrived_whole"
"""A key in the scope of a request whose body is here already, and so needs no timer."""
TRANSPORT = "scorewire.transport"
"""The key of the connection's transport in every scope, for an answer that lasts."""


class UnsupportedEncoding(BadRequest):
    status = 415


def checked_id(text: str, of: str) -> str:
    if not _MATCH_ID.fullmatch(text):
        raise BadRequest(f"{text[:80]!r} is not a {of} id, which is 1 to 64 of A-Z a-z 0-9 _ -.")
    return text


def match_id_in_path(scope: Scope) -> str:
    """The path's match id, checked, or empty where the path has none."""
    parameters = scope["path_params"]
    return checked_id(parameters["id"], "match") if "id" in parameters else ""


def court_in_path(scope: Scope) -> str:
    """The path's court id, checked, or empty where the path has none."""
    parameters = scope["path_params"]
    return checked_id(parameters["court"], "court") if "court" in parameters else ""


async def read_body(scope: Scope, headers: Headers, receive: Receive, most: int = limits.BODY_BYTES) -> bytes:
    if headers.get(b"content-encoding", b"").lower() not in (b"identity", b""):
        raise UnsupportedEncoding("This server takes no Content-Encoding. Send the body as it is.")
    length = headers.get(b"content-length", b"0")
    _check_size(int(length) if len(length) < 20 else most + 1, most)
    if ARRIVED_WHOLE in scope:
        return await _rest_of_body(receive, most)
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            return await _rest_of_body(receive, most)
    except TimeoutError:
        raise BadRequest(
            f"The body did not arrive within {limits.BODY_SECONDS} s. For a stream, use /ws/ingest."
        ) from None


async def _rest_of_body(receive: Receive, most: int) -> bytes:
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        _check_size(len(body), most)
        if not message.get("more_body"):
            return bytes(body)
    raise BadRequest("The connection closed before the whole body had come.")


def parse_query(scope: Scope, kind: type[T]) -> T:
    if not scope["query_string"]:
        return kind()
    try:
        return msgspec.convert(dict(parse_qsl(scope["query_string"].decode("latin-1"))), kind, strict=False)
    except msgspec.ValidationError as error:
        raise BadRequest(
            f"Bad query: {str(error).replace('`$.', '`')}.", bodies.invalid_field(error)
        ) from None


def parse_items(text: str, content_type: bytes = b"") -> list[str]:
    if content_type.startswith(b"multipart/"):
        raise BadRequest(
            "Send the items as the body itself, not as a form. With curl, use --data-binary @FILE."
        )
    return _bounded(bodies.parse_items(text, content_type.startswith(b"application/json")))


def _bounded(items: Iterable[str]) -> list[str]:
    kept = [as_kept(item) for item in islice(items, limits.ITEMS_PER_REQUEST + 1)]
    if len(kept) > limits.ITEMS_PER_REQUEST:
        raise TooLarge(f"A request holds at most {limits.ITEMS_PER_REQUEST:,} items. Send them in parts.")
    return kept


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise TooLarge(f"A body is at most {most:,} bytes. Send it in parts.")
