"""A server's process: started on one core, watched through /proc, and always ended."""

import contextlib
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

PATIENCE = 60


class Failure(Exception):
    """The benchmark cannot go on, for a reason that its user can act on."""


class Process:
    """`pid` is the server's own, even where a profiler started it."""

    def __init__(self, pid: int) -> None:
        self.pid = pid

    def cpu_seconds(self) -> float:
        # What clock_getcpuclockid(3) gives on Linux. /proc counts only hundredths of a second.
        return time.clock_gettime(~self.pid << 3 | 2)

    def memory_kib(self) -> float:
        resident_pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return resident_pages * os.sysconf("SC_PAGE_SIZE") / 1024


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextlib.contextmanager
def running(command: Sequence[object], core: int, port: int, **environment: str) -> Iterator[Process]:
    """Yields once the command listens on the port."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("SCOREWIRE_")}
    with tempfile.TemporaryFile("w+") as log:
        child = subprocess.Popen(
            ["taskset", "--cpu-list", str(core), *map(str, command)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=inherited | environment,
            process_group=0,
        )
        try:
            _await_port(child, port)
            yield Process(_innermost(child.pid))
        except Exception as error:
            log.seek(0)
            error.add_note(f"The output of {command[0]} ends:\n{log.read()[-2000:]}")
            raise
        finally:
            _end(child)


def _await_port(child: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + PATIENCE
    while child.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.002)
    raise Failure(f"The server did not listen on port {port}.")


def _innermost(pid: int) -> int:
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return _innermost(int(children[-1])) if children else pid


def _end(child: subprocess.Popen[bytes]) -> None:
    """Only the server is told to stop, so that a profiler around it can write its file."""
    if child.poll() is not None:
        return
    os.kill(_innermost(child.pid), signal.SIGTERM)
    try:
        child.wait(PATIENCE)
    finally:
        if child.poll() is None:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()
