import queue
import subprocess
import threading

import pytest

from tests.support.forked import Popen
from tests.support.process import SCOREWIRE, clean_environment
from tests.support.receiver import Receiver
from tests.support.timing import PATIENCE


class Daemon:
    """A command that runs until it is ended. `said` is all that it has written so far."""

    def __init__(self, command, folder, environment):
        self.process = Popen(
            list(map(str, command)),
            cwd=folder,
            env=clean_environment(no_proxy="*", **environment),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.said = ""
        self._unread = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self.said += line
                self._unread.put(line)

    def says(self, text):
        """The next line that holds this text."""
        try:
            while text not in (line := self._unread.get(timeout=2 * PATIENCE)):
                pass
        except queue.Empty:
            pytest.fail(f"No {text!r} in:\n{self.said}")
        return line

    def exit_code(self):
        code = self.process.wait(2 * PATIENCE)
        self._reader.join()
        return code

    def kill(self):
        self.process.kill()
        self.exit_code()


@pytest.fixture
def launch(tmp_path):
    """Starts `scorewire`, or another `program`. A traceback from it fails the test."""
    daemons = []

    def start(*arguments, program=SCOREWIRE, **environment):
        daemons.append(Daemon([*program, *arguments], tmp_path, environment))
        return daemons[-1]

    yield start
    for daemon in daemons:
        daemon.kill()
    for daemon in daemons:
        assert "Traceback" not in daemon.said, daemon.said


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver
