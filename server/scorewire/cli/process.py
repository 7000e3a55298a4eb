"""What `scorewire serve` sets for its whole process: the log, open files, signals, the interpreter."""

import asyncio
import contextlib
import gc
import logging
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator

from scorewire import limits

log = logging.getLogger("scorewire")

SPARE_FILES = 500
"""Open files that are kept from viewers, for HTTP, the operators' sockets and the store."""


class _FloodFilter(logging.Filter):
    """Lets through so many lines of one kind in a minute, and then says that it is holding back."""

    def __init__(self) -> None:
        super().__init__()
        self._minute = 0
        self._lines: Counter[object] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
        if (minute := int(record.created // 60)) != self._minute:
            self._minute, self._lines = minute, Counter()
        self._lines[record.msg] += 1
        left = limits.LOG_LINES_PER_MINUTE - self._lines[record.msg]
        if left == 0:
            record.msg = f"{record.msg} (no more such lines in this minute)"
        return left >= 0


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """False for the traceback that Uvicorn logs for each request that a shutdown cuts short."""
    error = record.exc_info[1] if record.exc_info and record.name == "uvicorn.error" else None
    return not isinstance(error, asyncio.CancelledError)


class _RareFullCollections:
    """A garbage collector callback that allows a full collection only once the heap has doubled.

    With an arena connected, one takes hundreds of milliseconds. Left alone, Python makes one for every
    quarter of the viewers that come, even if as many leave.
    """

    def __init__(self) -> None:
        self._blocks_after_last = sys.getallocatedblocks()

    def __call__(self, phase: str, info: dict[str, int]) -> None:
        if phase == "stop" and info["generation"]:
            blocks = sys.getallocatedblocks()
            if info["generation"] == 2:
                self._blocks_after_last = blocks
            young, middle, _ = gc.get_threshold()
            gc.set_threshold(young, middle, 0 if blocks > 2 * self._blocks_after_last else 2**30)


@contextlib.contextmanager
def permanent_imports() -> Iterator[None]:
    """For imports, whose objects last as long as the process: the collector never looks through them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def prepare_process(max_connections: int, *, only_errors: bool) -> int:
    """Set up the log, the interpreter and the limit on files. Returns how many viewers there is room for."""
    _start_log(logging.ERROR if only_errors else logging.INFO)
    # The store's thread waits this long for the GIL, several times in a commit.
    sys.setswitchinterval(0.0005)
    # By default, the objects of a dozen requests under way are enough to start a collection.
    gc.set_threshold(5000, 2)
    gc.callbacks.append(_RareFullCollections())
    return make_room(max_connections)


def stop_on_signals(stop: Callable[[], None]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())


def _start_log(level: int) -> None:
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False  # No line shows them.
    formatter = logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%SZ")
    formatter.converter = time.gmtime
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    handler.addFilter(_is_worth_logging)
    handler.addFilter(_FloodFilter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    log.setLevel(level)


def make_room(connections: int) -> int:
    files = _raise_file_limit(connections + SPARE_FILES)
    room = min(connections, max(files // 2, files - SPARE_FILES))
    if room < connections:
        log.info("The limit of %d open files leaves room for %d viewers. `ulimit -n` sets it.", files, room)
    return room


def _raise_file_limit(wanted: int) -> int:
    """Returns how many of the wanted files the process may open."""
    if sys.platform == "win32":
        return wanted
    import resource

    allowed, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed == resource.RLIM_INFINITY or allowed >= wanted:
        return wanted
    # macOS reports no hard limit and yet has one, so the highest that is taken is found by bisection.
    trial = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    refused = trial + 1
    while trial > allowed:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (trial, hard))
            allowed = trial
        except (ValueError, OSError):
            refused = trial
        trial = (allowed + refused) // 2
    return allowed
