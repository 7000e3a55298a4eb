"""Talking to a load generator: a line in, a line of JSON out."""

import contextlib
import json
import subprocess
from collections.abc import Iterator
from typing import Any

from bench.load.process import Failure, Process
from bench.load.rig import Rig


class Generator:
    def __init__(self, child: subprocess.Popen[str], server: Process) -> None:
        self._child = child
        self._server = server
        self.greeting = self._answer()

    def run(self, order: str = "") -> Any:
        """The generator's findings, and the share of its core that the server used meanwhile."""
        before = self._server.cpu_seconds()
        print(order, file=self._child.stdin, flush=True)
        findings = self._answer()
        findings["server_busy"] = (self._server.cpu_seconds() - before) / findings["secs"]
        return findings

    def _answer(self) -> Any:
        assert self._child.stdout
        if line := self._child.stdout.readline():
            return json.loads(line)
        raise Failure("The load generator gave up, for the reason above.")


@contextlib.contextmanager
def generator(
    rig: Rig, server: Process, name: str, *arguments: object, tls: bool = False
) -> Iterator[Generator]:
    """Yields once the program is ready. It bounds each of its own waits."""
    command = [str(word) for word in (rig.compiled(name, tls=tls), *arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        try:
            yield Generator(child, server)
        finally:
            child.kill()
