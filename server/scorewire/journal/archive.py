"""A whole store as a JSON Lines file: a header, then each record in the log's order.

Records keep their tags, so viewers' cursors stay good in the copy.
"""

import asyncio
import hashlib
import os
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal

import msgspec

from scorewire.errors import BadRequest, Unavailable
from scorewire.journal import journal_at
from scorewire.journal.base import PAGE, Append, Journal, Overview, check_format
from scorewire.match.record import FORMAT_VERSION, Record, decode_record, encode_record

Progress = Callable[[int, int], None]
"""Is told how many records are done, and how many there are."""


class _Signature(msgspec.Struct):
    """What the header of every release starts with."""

    format: Literal["scorewire"]
    version: int


class _Header(_Signature):
    records: int
    sha256: str
    """Of the records' lines, each ended by a line feed."""


async def export_store(store: str, path: Path, progress: Progress) -> int:
    """Write the store as it is at the start. The file appears only once it is whole."""
    _require_replaceable(path)
    target = path.resolve()
    partial = target.with_name(f"{target.name}.partial")
    async with journal_at(store, read_only=True) as journal:
        overview = await journal.overview()
        if not overview.position:
            raise BadRequest("The store is empty, so nothing was written. Check --store.")
        try:
            with partial.open("wb") as file:
                await _write(journal, overview, file, progress)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    return overview.position


async def import_store(store: str, path: Path, progress: Progress) -> int:
    """The whole file is checked first, so a damaged one leaves the store untouched."""
    total = _checked_count(path)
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
                raise Unavailable(
                    "A server wrote to the store during the import. Stop it, and import into an empty store."
                )
            progress(journal.position, total)
    return total - start


async def _write(journal: Journal, overview: Overview, file: BinaryIO, progress: Progress) -> None:
    total, done, tag, digest = overview.position, 0, "", hashlib.sha256()

    def write_header() -> None:
        file.seek(0)
        file.write(
            msgspec.json.encode(_Header("scorewire", FORMAT_VERSION, total, digest.hexdigest())) + b"\n"
        )

    write_header()  # For now only to hold its place.
    while done < total and (records := (await journal.scan(done))[: total - done]):
        lines = b"".join(encode_record(record) + b"\n" for record in records)
        file.write(lines)
        digest.update(lines)
        done, tag = done + len(records), records[-1].tag
        progress(done, total)
    if tag != overview.tag:
        raise Unavailable("The store lost history during the export. Run it again.")
    write_header()
    file.flush()
    os.fsync(file.fileno())


def _require_plain(path: Path) -> None:
    """An export is moved into place, and an import reads its file more than once."""
    if str(path) == "-" or (path.exists() and not path.is_file()):
        raise BadRequest(f"{path} is not a plain file. Name one, such as backup.jsonl.")


def _require_replaceable(path: Path) -> None:
    _require_plain(path)
    if path.exists() and path.stat().st_size:
        try:
            _read_header(path)
        except BadRequest:
            raise BadRequest(
                f"{path} exists and is not an export, so it is kept. Name another file."
            ) from None


def _checked_count(path: Path) -> int:
    _require_plain(path)
    header, digest = _read_header(path), hashlib.sha256()
    if (found := sum(1 for _ in _appends(path))) != header.records:
        raise BadRequest(
            f"{path} holds {found:,} of its {header.records:,} records. Copy or export it again."
        )
    for _, line in islice(_lines(path), 1, None):
        digest.update(f"{line}\n".encode())
    if digest.hexdigest() != header.sha256:
        raise BadRequest(f"{path} has changed since it was exported. Copy or export it again.")
    return found


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with path.open(encoding="utf-8-sig") as file:
        try:
            yield from ((number, text) for number, line in enumerate(file, 1) if (text := line.strip()))
        except UnicodeDecodeError:
            raise BadRequest(f"{path} is not UTF-8 text, as an export is.") from None


def _read_header(path: Path) -> _Header:
    _, line = next(_lines(path), (0, ""))
    try:
        check_format(msgspec.json.decode(line, type=_Signature).version, str(path))
        return msgspec.json.decode(line, type=_Header)
    except msgspec.DecodeError:
        raise BadRequest(f"{path} is not a file from `scorewire export`.") from None


def _appends(path: Path) -> Iterator[Append]:
    """Each on the conditions that it was first stored on, so that none can clash with a server's writes."""
    tips: dict[str, tuple[int, str]] = {}
    roster_tag = ""
    for number, line in islice(_lines(path), 1, None):
        try:
            record = decode_record(line)
        except msgspec.DecodeError as error:
            raise BadRequest(f"Line {number:,} of {path} is damaged: {error}.") from None
        index, tag = tips.get(record.subject, (0, ""))
        if record.index != index + 1:
            raise BadRequest(f"Line {number:,} of {path} is out of order: a line is missing or repeated.")
        yield Append([record], tag, roster_tag)
        tips[record.subject] = record.index, record.tag
        if record.changes_roster:
            roster_tag = record.tag


class _Unconcerned:
    """A follower for a writer that keeps no state."""

    async def start_from(self, overview: Overview) -> None:
        pass

    def apply(self, record: Record) -> None:
        pass

    def store_changed(self) -> None:
        pass
