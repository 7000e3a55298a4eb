"""The items in a request's body or a file, which may be text or JSON."""

import re
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from scorewire.calls import ItemsBody
from scorewire.errors import BadRequest
from scorewire.feed.item import HEX_WORD, PADDING
from scorewire.feed.text import split_items

T = TypeVar("T")

ITEMS_EXAMPLE = '{"items": ["0x781002"]}'
_JSON_OBJECT = re.compile(r"\s*\{")
_JSON_ARRAY = re.compile(r'\s*\[\s*["\]]')


def parse_json(text: str, kind: type[T], example: str) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadRequest(f"{error}. Send JSON such as {example}.") from None


def parse_items(text: str, labelled_json: bool = False) -> Iterator[str]:
    """Goes by what the text is, since curl and many others mislabel it."""
    if _JSON_OBJECT.match(text):
        yield from (item.strip(PADDING) for item in parse_json(text, ItemsBody, ITEMS_EXAMPLE).items)
    elif _JSON_ARRAY.match(text):
        yield from (item.strip(PADDING) for item in parse_json(text, list[str], ITEMS_EXAMPLE))
    else:
        for item in split_items(text):
            if labelled_json and not HEX_WORD.fullmatch(item):
                raise BadRequest(
                    f"The body is labelled as JSON, but is neither items nor like {ITEMS_EXAMPLE}."
                )
            yield item
