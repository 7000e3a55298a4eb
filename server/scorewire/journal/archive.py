"""A whole store as a JSON Lines file: a header, then each record in the log's order.

Records keep their tags, so viewers' cursors stay good in the copy.
"""

import asyncio
import os
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

import msgspec

from scorewire.errors import BadRequest, Unavailable
from scorewire.journal import journal_at
from scorewire.journal.base import PAGE, Append, Overview, check_format
from scorewire.journal.record import FORMAT_VERSION, Record, decode_record, encode_record

Progress = Callable[[int, int], None]


class Header(msgspec.Struct):
    format: Literal["scorewire"]
    version: int
    records: int


async def export_store(store: str, path: Path, progress: Progress) -> int:
    """Write the store as it is at the start. The file appears only once it is whole."""
    if path.exists() and path.stat().st_size:
        try:
            _read_header(path)
        except BadRequest:
            raise BadRequest(
                f"{path} exists and is not an export, so it is kept. Name another file."
            ) from None
    partial = path.with_name(f"{path.name}.partial")
    async with journal_at(store, read_only=True) as journal:
        total, done = (await journal.overview()).position, 0
        try:
            with partial.open("wb") as file:
                file.write(msgspec.json.encode(Header("scorewire", FORMAT_VERSION, total)) + b"\n")
                while done < total:
                    records = (await journal.scan(done))[: total - done]
                    if not records:
                        raise Unavailable("The store lost history during the export. Run it again.")
                    file.writelines(encode_record(record) + b"\n" for record in records)
                    progress(done := done + len(records), total)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    return total


async def import_store(store: str, path: Path, progress: Progress) -> int:
    """The whole file is checked first, so a damaged one leaves the store untouched."""
    total = _read_header(path).records
    if (found := sum(1 for _ in _appends(path))) != total:
        raise BadRequest(f"{path} holds {found:,} of its {total:,} records. Copy or export it again.")
    async with journal_at(store) as journal:
        await journal.follow(_Unconcerned())
        appends, start = _appends(path), journal.position
        # An import that was interrupted has left the store equal to the file's beginning.
        last = next(islice(appends, start - 1, None), None) if start else None
        if start and (last is None or last.records[0].tag != journal.tag):
            raise BadRequest("The store has matches of its own. Import into a new or empty store.")
        while page := list(islice(appends, PAGE)):
            expected = journal.position + len(page)
            if not all(await asyncio.gather(*map(journal.append, page))) or journal.position != expected:
                raise Unavailable("A server wrote to the store during the import. Stop it, and start afresh.")
            progress(journal.position, total)
    return total - start


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with path.open(encoding="utf-8-sig") as file:
        try:
            yield from ((number, line) for number, line in enumerate(file, 1) if line.strip())
        except UnicodeDecodeError:
            raise BadRequest(f"{path} is not UTF-8 text, as an export is.") from None


def _read_header(path: Path) -> Header:
    try:
        header = msgspec.json.decode(next(_lines(path), (0, ""))[1], type=Header)
    except msgspec.DecodeError:
        raise BadRequest(f"{path} is not a file from `scorewire export`.") from None
    check_format(header.version, str(path))
    return header


def _appends(path: Path) -> Iterator[Append]:
    tips: dict[str, tuple[int, str]] = {}
    for number, line in islice(_lines(path), 1, None):
        try:
            record = decode_record(line)
        except msgspec.DecodeError as error:
            raise BadRequest(f"Line {number:,} of {path} is damaged: {error}.") from None
        index, tag = tips.get(record.match_id, (0, ""))
        if record.index != index + 1:
            raise BadRequest(f"Line {number:,} of {path} is out of order: a line is missing or repeated.")
        tips[record.match_id] = record.index, record.tag
        yield Append([record], tag)


class _Unconcerned:
    """A follower for a writer that keeps no state."""

    async def start_from(self, overview: Overview) -> None:
        pass

    def apply(self, record: Record) -> None:
        pass

    def store_changed(self) -> None:
        pass
