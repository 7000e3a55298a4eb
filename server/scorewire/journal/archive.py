"""A whole store as a JSON Lines file: a header, then each record in the log's order.

Records keep their tags and positions, so viewers' cursors and consumers' positions stay good in the copy.
"""

import hashlib
import os
import secrets
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal

import msgspec
from msgspec.structs import replace

from scorewire.errors import BadRequest, Unavailable
from scorewire.journal import journal_at
from scorewire.journal.base import PAGE, Journal, Overview, check_format
from scorewire.journal.epochs import Bookmark, Epochs, parse_bookmark
from scorewire.match.key_values import KeyValue, TokenState
from scorewire.match.record import FORMAT_VERSION, Record, decode_record, encode_record
from scorewire.match.revocation import is_revoked
from scorewire.model import Token

ReportProgress = Callable[[int, int | None], None]
"""A callback that is told how many records are done, and how many there are, if that is known."""


class _Signature(msgspec.Struct):
    """What the header of every release starts with."""

    format: Literal["scorewire"]
    version: int


class _Header(_Signature):
    records: int
    sha256: str
    """The hash of the records' lines, each ended by a line feed."""


_HEADER_BYTES = 140
"""The header is written last, so it is padded to a length that is known at the start."""


async def export_store(store: str, path: Path, progress: ReportProgress) -> int:
    """Write the store as it is at the end. The file appears only once it is whole."""
    backed_up = _end_of_backup(path)
    target = path.resolve()
    partial = target.with_name(f"{target.name}.{secrets.token_hex(4)}.partial")
    async with journal_at(store, read_only=True) as journal:
        await journal.require_whole()
        if not await journal.scan(0):
            raise BadRequest("The store is empty, so nothing was written. Check --store.")
        try:
            with partial.open("xb") as file:
                count = await _write(journal, file, progress)
            # Only now, since the journal has learnt its epochs from the records that it gave.
            if not await journal.has(backed_up):
                raise BadRequest(
                    f"{path} holds records that this store lacks, so it is kept. If the store has lost them, "
                    "import that file into an empty store. Otherwise check --store, or name another file."
                )
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    return count


async def import_store(store: str, path: Path, progress: ReportProgress) -> int:
    """The whole file is checked first, so a damaged one leaves the store untouched."""
    total = _checked_count(path)
    async with journal_at(store) as journal:
        overview = await journal.overview()
        if overview.position and not _continues(path, overview):
            raise BadRequest("The store has matches of its own. Import into a new or empty store.")
        records = (record for record in _records(path) if record.position > overview.position)
        position, count = overview.position, 0
        while page := list(islice(records, PAGE)):
            if not await journal.restore(page, position):
                raise Unavailable(
                    "A server wrote to the store during the import. Stop it, and import into an empty store."
                )
            position, count = page[-1].position, count + len(page)
            progress(count, total)
        await journal.end_import()
    return count


async def tokens_in_force(store: str) -> list[Token]:
    async with journal_at(store, read_only=True) as journal:
        records = (await journal.overview()).key_values
    values = {record.subject: record.input for record in records if isinstance(record.input, KeyValue)}
    tokens = sorted((v.token for v in values.values() if isinstance(v, TokenState)), key=lambda t: t.name)
    now = datetime.now(UTC)
    return [
        t for t in tokens if not (is_revoked(t.name, values.get) or (t.expires_at and t.expires_at <= now))
    ]


def _continues(path: Path, store: Overview) -> bool:
    """Whether the store holds the beginning of the file's history, as an earlier import of it leaves it."""
    ours, theirs = Epochs(), Epochs()
    for record in store.key_values:
        ours.note(record)
    for record in _records(path):
        theirs.note(record)
        if record.position == store.position:
            return record.tag == store.tag
        if record.position > store.position:
            return ours.at(store.position) == theirs.at(store.position) != ""
    return False


async def _write(journal: Journal, file: BinaryIO, progress: ReportProgress) -> int:
    """Write up to the log's very end, or a match that is deleted meanwhile would lack its deletion."""
    count, digest, place = 0, hashlib.sha256(), Bookmark(0, "", "")
    file.seek(_HEADER_BYTES)
    while True:
        records = await journal.scan(place.position)
        if not await journal.has(place):
            raise Unavailable("The store lost history during the export. Run it again.")
        lines = b"".join(encode_record(record) + b"\n" for record in records)
        file.write(lines)
        digest.update(lines)
        count += len(records)
        progress(count, None)
        if len(records) < PAGE:
            break
        place = parse_bookmark(journal.bookmark(records[-1].position, records[-1].tag))
    header = msgspec.json.encode(_Header("scorewire", FORMAT_VERSION, count, digest.hexdigest()))
    file.seek(0)
    file.write(header.ljust(_HEADER_BYTES - 1) + b"\n")
    file.flush()
    os.fsync(file.fileno())
    return count


def _require_plain(path: Path) -> None:
    """An export is moved into place, and an import reads its file more than once."""
    if path.exists() and not path.is_file():
        raise BadRequest(f"{path} is not a plain file. Name one, such as backup.jsonl, or - for a pipe.")


def _end_of_backup(path: Path) -> Bookmark:
    """The last record of the export at this path. With no file there, the start of every log."""
    _require_plain(path)
    epochs, position, tag = Epochs(), 0, ""
    if path.exists() and path.stat().st_size:
        try:
            _read_header(path)
            for record in _records(path):
                epochs.note(record)
                position, tag = record.position, record.tag
        except BadRequest as error:
            raise BadRequest(f"{error} It is kept, so name another file.") from None
    return Bookmark(position, tag, epochs.at(position))


def _checked_count(path: Path) -> int:
    _require_plain(path)
    header, digest = _read_header(path), hashlib.sha256()
    if (found := sum(1 for _ in _records(path))) != header.records:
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


def _records(path: Path) -> Iterator[Record]:
    indexes: dict[str, int] = {}
    position = 0
    for number, line in islice(_lines(path), 1, None):
        try:
            record = decode_record(line)
        except msgspec.DecodeError as error:
            raise BadRequest(f"Line {number:,} of {path} is damaged: {error}.") from None
        # Format 1 counted its records, and so wrote no positions.
        record = replace(record, position=record.position or position + 1)
        step = record.index - indexes.get(record.subject, 0)
        if record.position <= position or not (step == 1 or (step > 1 and record.erases)):
            raise BadRequest(f"Line {number:,} of {path} is out of order: a line is missing or repeated.")
        yield record
        indexes[record.subject], position = record.index, record.position
