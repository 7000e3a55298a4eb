"""The file in which `forward` keeps its place."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from scorewire.errors import BadRequest

LONGEST_POSITION = 500


class PositionFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> str | None:
        """The saved position, or None if the file is missing or empty."""
        try:
            with self.path.open(encoding="utf-8-sig", errors="replace") as file:
                text = file.read(LONGEST_POSITION).strip()
                is_longer = bool(file.read(1))
        except FileNotFoundError:
            return None
        if is_longer or not (text.isascii() and text.isprintable()):
            raise BadRequest(f"{self.path} holds something other than a position. Name a new file.")
        return text or None

    def write(self, position: str) -> None:
        """Save a position. A kill or a power cut leaves the old one or the new, and never a part."""
        partial = Path(f"{self.path}.partial")
        with partial.open("w", encoding="utf-8") as file:
            file.write(f"{position}\n")
            file.flush()
            os.fsync(file.fileno())
        partial.replace(self.path)


@contextmanager
def locked_position_file(path: Path) -> Iterator[PositionFile]:
    """Lock the file: two senders would each move it past updates that the other has not sent."""
    if path.is_dir() or not path.parent.is_dir():
        raise BadRequest(f"--position-file must name a file in a folder that exists, not {path}.")
    try:
        lock = FileLock(f"{path.resolve()}.lock").acquire(blocking=False)
    except Timeout:
        raise BadRequest(f"Another `scorewire forward` is using {path}. Give each its own file.") from None
    with lock:
        yield PositionFile(path.resolve())
