"""Reading a list in a process of its own, which has a limit on its time and memory.

A workbook of a few bytes can make its library take gigabytes, or abort: one cell far from all the others
is enough. In the server's process that would end every match's stream.
"""

import contextlib
import subprocess
import sys
from datetime import UTC, datetime

import msgspec

from scorewire import limits
from scorewire.calls import FixtureListQuery, Problem
from scorewire.errors import ERRORS_BY_CODE, ScorewireError, TooLarge
from scorewire.fixture_list.rows import FixtureList, read_list

_REFUSED = 3


def read_in_subprocess(data: bytes, options: FixtureListQuery) -> FixtureList:
    """Run `read_list` in a process of its own. This blocks, so a server calls it on a thread."""
    command = [sys.executable, "-P", "-m", __name__]
    given = msgspec.json.encode(options) + b"\n" + data
    advice = "Save the fixtures alone, as CSV or in a new workbook."
    try:
        ended = subprocess.run(command, input=given, capture_output=True, timeout=limits.LIST_SECONDS)
    except subprocess.TimeoutExpired:
        raise TooLarge(f"{options.name} takes over {limits.LIST_SECONDS} s to read. {advice}") from None
    if ended.returncode == _REFUSED:
        problem = msgspec.json.decode(ended.stdout, type=Problem)
        raise ERRORS_BY_CODE[problem.code](problem.message)
    # Python ends with 1 at an exception. The library aborts when it is refused memory.
    if ended.returncode == 1 and b"MemoryError" not in ended.stderr and b"Panic" not in ended.stderr:
        raise RuntimeError(f"Reading a fixture list failed: {ended.stderr.decode(errors='replace')}")
    if ended.returncode:
        raise TooLarge(
            f"{options.name} is damaged, or takes over {limits.LIST_MEMORY_BYTES >> 20} MB to read, "
            f"as a sheet does that has a cell far from the others. {advice}"
        )
    return msgspec.json.decode(ended.stdout, type=FixtureList)


def _main() -> int:
    if sys.platform != "win32":
        import resource

        # Not every system lets these be set.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (limits.LIST_MEMORY_BYTES, limits.LIST_MEMORY_BYTES))
    options = msgspec.json.decode(sys.stdin.buffer.readline(), type=FixtureListQuery)
    answer: FixtureList | Problem
    try:
        answer = read_list(sys.stdin.buffer.read(), options, datetime.now(UTC))
    except ScorewireError as error:
        answer = Problem(error.code, error.message)
    sys.stdout.buffer.write(msgspec.json.encode(answer))
    return _REFUSED if isinstance(answer, Problem) else 0


if __name__ == "__main__":
    sys.exit(_main())
