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
from scorewire.calls import MATCH_ID_PATTERN, ItemsBody
from scorewire.errors import BadRequest, TooLarge
from scorewire.feed.item import HEX_WORD, PADDING, as_kept
from scorewire.feed.text import split_items
from scorewire.web.access import Headers

T = TypeVar("T")

_MATCH_ID = re.compile(MATCH_ID_PATTERN)
_JSON_OBJECT = re.compile(r"\s*\{")
_JSON_ARRAY = re.compile(r'\s*\[\s*["\]]')
ARRIVED_WHOLE = "scorewire.arrived_whole"
"""In the scope of a request whose body is here already, and so needs no timer."""
ITEMS_EXAMPLE = '{"items": ["0x781002"]}'


def checked_match_id(match_id: str) -> str:
    if not _MATCH_ID.fullmatch(match_id):
        raise BadRequest(f"{match_id[:80]!r} is not a match id, which is 1 to 64 of A-Z a-z 0-9 _ -.")
    return match_id


def match_id_in_path(scope: Scope) -> str:
    """Checked, or empty where the path has none."""
    parameters = scope["path_params"]
    return checked_match_id(parameters["id"]) if "id" in parameters else ""


async def read_body(scope: Scope, headers: Headers, receive: Receive) -> bytes:
    length = headers.get(b"content-length", b"0")
    _check_size(int(length) if len(length) < 20 else limits.BODY_BYTES + 1)
    if ARRIVED_WHOLE in scope:
        return await _rest_of_body(receive)
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            return await _rest_of_body(receive)
    except TimeoutError:
        raise BadRequest(
            f"The body did not arrive within {limits.BODY_SECONDS} s. For a stream, use /ws/ingest."
        ) from None


async def _rest_of_body(receive: Receive) -> bytes:
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        _check_size(len(body))
        if not message.get("more_body"):
            return bytes(body)
    raise BadRequest("The connection closed before the whole body had come.")


def parse_json(text: str, kind: type[T], example: str) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadRequest(f"{error}. Send JSON such as {example}.") from None


def parse_query(scope: Scope, kind: type[T]) -> T:
    if not scope["query_string"]:
        return kind()
    try:
        return msgspec.convert(dict(parse_qsl(scope["query_string"].decode("latin-1"))), kind, strict=False)
    except msgspec.ValidationError as error:
        raise BadRequest(f"Bad query: {str(error).replace('`$.', '`')}.") from None


def parse_items(text: str, content_type: bytes = b"") -> list[str]:
    """Goes by what the text is, since curl and many others mislabel it."""
    if content_type.startswith(b"multipart/"):
        raise BadRequest(
            "Send the items as the body itself, not as a form. With curl, use --data-binary @FILE."
        )
    if _JSON_OBJECT.match(text):
        return _bounded(item.strip(PADDING) for item in parse_json(text, ItemsBody, ITEMS_EXAMPLE).items)
    if _JSON_ARRAY.match(text):
        return _bounded(item.strip(PADDING) for item in parse_json(text, list[str], ITEMS_EXAMPLE))
    items = _bounded(split_items(text))
    if content_type.startswith(b"application/json") and items and not all(map(HEX_WORD.fullmatch, items)):
        raise BadRequest(f"The body is labelled as JSON, but is neither items nor like {ITEMS_EXAMPLE}.")
    return items


def _bounded(items: Iterable[str]) -> list[str]:
    kept = [as_kept(item) for item in islice(items, limits.ITEMS_PER_REQUEST + 1)]
    if len(kept) > limits.ITEMS_PER_REQUEST:
        raise TooLarge(f"A request holds at most {limits.ITEMS_PER_REQUEST:,} items. Send them in parts.")
    return kept


def _check_size(size: int) -> None:
    if size > limits.BODY_BYTES:
        raise TooLarge(f"A body is at most {limits.BODY_BYTES:,} bytes. Send it in parts.")
