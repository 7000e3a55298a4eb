"""The items in a file or a pipe."""

import io
import os
import re
import stat
from collections.abc import Iterable, Iterator

from scorewire import limits
from scorewire.errors import BadRequest, TooLarge
from scorewire.feed.item import as_kept
from scorewire.feed.text import read_text, split_items
from scorewire.model import Result, Verdict

_JSON = re.compile(r'\s*(\{|\[\s*(["\]]|$))')
JSON_BYTES = 16 << 20


class Source:
    """A context manager. Iterating gives the items in lots: the whole lines that have come so far."""

    def __init__(self, path: str) -> None:
        self.name = "Standard input" if path == "-" else path
        try:
            self._file = io.FileIO(0 if path == "-" else path, closefd=path != "-")
        except OSError as error:
            raise BadRequest(f"Cannot read {path}: {error.strerror}.") from None

    def __enter__(self) -> "Source":
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    @property
    def is_file(self) -> bool:
        """Whether all of it is there already."""
        return stat.S_ISREG(os.fstat(self._file.fileno()).st_mode)

    def __iter__(self) -> Iterator[list[str]]:
        begun = False
        lots = self._whole_lines()
        for lines in lots:
            # Only the start tells the encoding: a burst of noise must not end a feed in mid-match.
            text = lines.decode(errors="replace") if begun else read_text(lines)
            found = self._json_items(lines, lots) if not begun and _JSON.match(text) else split_items(text)
            if items := [as_kept(item) for item in found]:
                begun = True
                yield items

    def all_items(self) -> list[str]:
        items: list[str] = []
        for lot in self:
            items += lot
            if len(items) > limits.ITEMS_PER_MATCH:
                raise TooLarge(
                    f"{self.name} holds more than the {limits.ITEMS_PER_MATCH:,} items that a match can have."
                )
        return items

    def require_an_item(self, results: Iterable[Result]) -> None:
        """Raise, naming the cause, if none of these results is of a readable item."""
        cause = "It is empty."
        for result in results:
            if result.verdict is not Verdict.INVALID:
                return
            cause = result.message  # The last, since a title may come first.
        raise BadRequest(f"{self.name} holds no readable item. {cause}")

    def _json_items(self, opening: bytes, rest: Iterator[bytes]) -> list[str]:
        """JSON is read to its end, and then as the ingest call reads it."""
        from scorewire.web.inputs import parse_items

        whole = bytearray(opening)
        for lines in rest:
            whole += lines
            if len(whole) > JSON_BYTES:
                raise TooLarge(f"{self.name} is JSON of over {JSON_BYTES:,} bytes. Put one item on a line.")
        try:
            return list(parse_items(read_text(bytes(whole))))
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
