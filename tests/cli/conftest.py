import os
import pty
import re
import select
import subprocess
import termios

import pytest

from tests.support.forked import Popen
from tests.support.process import SCOREWIRE, clean_environment
from tests.support.samples import SAMPLE_2
from tests.support.timing import PATIENCE


class Shell:
    """Runs `scorewire` in a folder that holds sample.txt, against the test's own server and no other."""

    def __init__(self, folder, url):
        self.folder = folder
        self.environment = clean_environment(SCOREWIRE_URL=url, TERM="xterm")
        self.processes, self.terminals = [], []
        (folder / "sample.txt").write_text("\n".join(SAMPLE_2) + "\n")

    def start(self, *arguments, **streams):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
        command = [*SCOREWIRE, *arguments]
        self.processes.append(Popen(command, cwd=self.folder, env=self.environment, bufsize=0, **pipes))
        return self.processes[-1]

    def finish(self, process, stdin=b""):
        output, errors = process.communicate(stdin, PATIENCE)
        assert b"Traceback" not in errors, errors.decode()
        return process.returncode, output.decode(), errors.decode()

    def output(self, *arguments, stdin=b""):
        code, output, errors = self.finish(self.start(*arguments), stdin)
        assert (code, errors) == (0, "")
        return output

    def refusal(self, *arguments, stdin=b""):
        """The exit code, and the one line that says why."""
        code, _, errors = self.finish(self.start(*arguments), stdin)
        assert errors.startswith("scorewire: ")
        assert errors.count("\n") == 1
        return code, errors

    def in_terminal(self, *arguments):
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 100))
        self.terminals.append(Terminal(ours, self.start(*arguments, stdout=theirs, stderr=theirs)))
        os.close(theirs)
        return self.terminals[-1]


class Terminal:
    def __init__(self, descriptor, process):
        self.descriptor, self.process = descriptor, process
        self.written = self._unread = b""

    def wait_for(self, text):
        """Read until this shows, styles apart, after what was last waited for."""
        while text.encode() not in (shown := re.sub(rb"\x1b\[[0-9;]*m", b"", self._unread)):
            assert select.select([self.descriptor], [], [], PATIENCE)[0], f"No {text!r} in {shown!r}"
            chunk = os.read(self.descriptor, 65536)
            self.written += chunk
            self._unread += chunk
        self._unread = shown.partition(text.encode())[2]


@pytest.fixture
def shell(tmp_path, scorewire_server):
    shell = Shell(tmp_path, scorewire_server.url)
    yield shell
    for process in shell.processes:
        with process:
            process.kill()
    for terminal in shell.terminals:
        os.close(terminal.descriptor)
