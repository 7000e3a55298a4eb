"""The items in a file or a pipe."""

import io
import os
import stat
from collections.abc import Iterator
from itertools import chain

from scorewire import limits
from scorewire.errors import BadRequest, TooLarge
from scorewire.feed.item import as_kept, decode
from scorewire.feed.text import is_json, read_text, split_items
from scorewire.web.bodies import parse_items

JSON_CHARACTERS = 16 << 20


class ItemReader:
    """An open file or pipe. Iterating gives lists of items: those of the whole lines so far."""

    def __init__(self, path: str) -> None:
        self.name = "Standard input" if path == "-" else path
        try:
            self._file = io.FileIO(0 if path == "-" else path, closefd=path != "-")
        except OSError as error:
            raise BadRequest(f"Cannot read {path}: {error.strerror}.") from None

    def __enter__(self) -> "ItemReader":
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    @property
    def is_file(self) -> bool:
        """Whether all of it is there already."""
        return stat.S_ISREG(os.fstat(self._file.fileno()).st_mode)

    def __iter__(self) -> Iterator[list[str]]:
        """Raises at the end, naming the cause, if none of the items could be read."""
        complaint: str | None = "It is empty."
        for items in self._lots():
            complaint = complaint and _complaint_about(items)
            yield items
        if complaint:
            raise BadRequest(f"{self.name} holds no readable item. {complaint}")

    def all_items(self) -> list[str]:
        items: list[str] = []
        for lot in self:
            items += lot
            if len(items) > limits.ITEMS_PER_MATCH:
                raise TooLarge(
                    f"{self.name} holds more than the {limits.ITEMS_PER_MATCH:,} items that a match can have."
                )
        return items

    def _lots(self) -> Iterator[list[str]]:
        texts, begun = map(read_text, self._whole_lines()), False
        for text in texts:
            found = self._json_items(text, texts) if not begun and is_json(text) else split_items(text)
            if items := [as_kept(item) for item in found]:
                begun = True
                yield items

    def _json_items(self, opening: str, rest: Iterator[str]) -> list[str]:
        """JSON is read to its end, and then as the ingest call reads it."""
        whole = io.StringIO()
        for text in chain([opening], rest):
            whole.write(text)
            if whole.tell() > JSON_CHARACTERS:
                raise TooLarge(
                    f"{self.name} is JSON of over {JSON_CHARACTERS:,} characters. Put one item on a line."
                )
        try:
            return list(parse_items(whole.getvalue()))
        except BadRequest as error:
            raise BadRequest(f"{self.name}: {error}") from None

    def _whole_lines(self) -> Iterator[bytes]:
        unended = b""
        while chunk := self._file.read(limits.BODY_BYTES):
            unended += chunk
            end = max(unended.rfind(b"\n"), unended.rfind(b"\r")) + 1
            if end:
                yield unended[:end]
                unended = unended[end:]
            if len(unended) > limits.BODY_BYTES:
                raise TooLarge(
                    f"{self.name} has a line of over {limits.BODY_BYTES:,} bytes. Put one item on a line."
                )
        yield unended


def _complaint_about(items: list[str]) -> str | None:
    """None if any of the items can be read. Otherwise why the last cannot, since a title may come first."""
    complaint = None
    for item in items:
        try:
            decode(item)
        except BadRequest as error:
            complaint = error.message
        else:
            return None
    return complaint
