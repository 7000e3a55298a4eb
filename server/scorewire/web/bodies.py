"""The items in a request's body or a file, which may be text or JSON."""

import re
from collections.abc import Iterator
from typing import TypeVar, cast

import msgspec

from scorewire.calls import ItemsBody
from scorewire.errors import BadRequest
from scorewire.feed.item import HEX_WORD, PADDING
from scorewire.feed.text import is_json, split_items

T = TypeVar("T")

ITEMS_EXAMPLE = '{"items": ["0x781002"]}'
_ITEMS_JSON = cast(type[ItemsBody | list[str]], ItemsBody | list[str])


def parse_json(text: str, kind: type[T], example: str) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadRequest(f"{error}. Send JSON such as {example}.", invalid_field(error)) from None


def invalid_field(error: Exception) -> str | None:
    """The outermost field of the value that msgspec refused. It gives the path only at its message's end."""
    found = re.search(r" - at `\$\.(\w+)[^`]*`$", str(error))
    return found[1] if found else None


def parse_items(text: str, labelled_json: bool = False) -> Iterator[str]:
    """The items in a text. Its form decides how it is read, since curl and many others mislabel it."""
    if is_json(text):
        body = parse_json(text, _ITEMS_JSON, ITEMS_EXAMPLE)
        yield from (item.strip(PADDING) for item in (body.items if isinstance(body, ItemsBody) else body))
    else:
        for item in split_items(text):
            if labelled_json and not HEX_WORD.fullmatch(item):
                raise BadRequest(
                    f"The body is labelled as JSON, but is neither items nor like {ITEMS_EXAMPLE}."
                )
            yield item
