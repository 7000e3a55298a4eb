"""Starts `scorewire` without the half second of imports, which the tests would pay over a thousand times.

The command is forked from fork_server.py. It is still a process of its own, with its own streams, signals,
folder, environment and exit code. The manual's examples and the installs start new interpreters, and
TEST_FORK=0 has every test do so.
"""

import atexit
import functools
import itertools
import json
import os
import select
import socket
import subprocess
import sys
from pathlib import Path

SCOREWIRE = [sys.executable, "-m", "scorewire"]
# macOS's system libraries do not survive a fork.
ENABLED = sys.platform == "linux" and os.environ.get("TEST_FORK") != "0"
READ_AT_START_UP = ("PYTHON", "LANG", "LC_", "TZ")

_ENVIRONMENT = dict(os.environ)
# Two fork servers take turns, so that two nodes, or a server and its restart, hash strings differently.
_turns = itertools.cycle(range(2))


@functools.cache
def _fork_server(turn):
    """Starts a fork server, and returns the socket that takes its requests. It ends when that closes."""
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("fork_server.py"), str(theirs.fileno())],
            pass_fds=[theirs.fileno()],
            env=_ENVIRONMENT,
            # Python asks once whether a stream can seek, and the commands' streams cannot.
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
        )
    if not ours.recv(1):
        ours.close()
        raise AssertionError(f"scorewire could not be imported:\n{process.communicate()[1].decode()}")
    atexit.register(process.communicate)
    atexit.register(ours.close)
    return ours


def _start_up_variables(environment):
    return {name: value for name, value in environment.items() if name.startswith(READ_AT_START_UP)}


class Popen(subprocess.Popen):
    """Forks a `scorewire` command where a new interpreter would be no different, and runs anything else."""

    _channel = None

    def _execute_child(self, args, executable, preexec_fn, close_fds, pass_fds, cwd, env, *rest):
        env = dict(os.environ) if env is None else env
        same_start = _start_up_variables(env) == _start_up_variables(_ENVIRONMENT)
        if not (ENABLED and list(args[:3]) == SCOREWIRE and same_start) or preexec_fn or pass_fds:
            super()._execute_child(args, executable, preexec_fn, close_fds, pass_fds, cwd, env, *rest)
            return
        sys.audit("subprocess.Popen", executable, args, cwd, env)
        pipe_ends = stdin, _, _, stdout, _, stderr = rest[3:9]
        streams = [number if end == -1 else end for number, end in enumerate([stdin, stdout, stderr])]
        request = {"arguments": args[3:], "cwd": Path(cwd or ".").absolute(), "env": env}
        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(_fork_server(next(_turns)), [b"."], [theirs.fileno(), *streams])
            ours.sendall(json.dumps(request, default=os.fsdecode).encode() + b"\n")
            self._channel = ours.makefile("rb", buffering=0)
        self._close_pipe_fds(*pipe_ends)
        self.pid = int(self._channel.readline())

    def poll(self):
        return self._exit_code(0) if self._channel else super().poll()

    def wait(self, timeout=None):
        if not self._channel:
            return super().wait(timeout)
        if self._exit_code(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def _exit_code(self, timeout):
        if self.returncode is None and select.select([self._channel], [], [], timeout and max(timeout, 0))[0]:
            with self._channel:
                self.returncode = int(self._channel.readline())
        return self.returncode


def run(command, *, timeout, input=None, **options):
    """As `subprocess.run`."""
    with Popen(command, **options) as process:
        try:
            output, errors = process.communicate(input, timeout)
        finally:
            process.kill()
    return subprocess.CompletedProcess(command, process.returncode, output, errors)
