"""A real `scorewire serve` process, for tests that need signals, a file or a restart."""

import os
import re
import signal
import socket
import subprocess
import threading
import weakref

import httpx

from tests.support.forked import SCOREWIRE, Popen
from tests.support.timing import PATIENCE


def clean_environment(**extra):
    """This process's environment, without settings that would leak into a server under test."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("SCOREWIRE_") and k != "PORT"}
    return kept | extra


class ServerProcess:
    """Keeps its port across restarts. `http` is a client that carries the token, and `log` its output."""

    def __init__(self, *options, store=":memory:", token=None, cwd=None, preexec_fn=None, env=None):
        self.options = [*options, "--store", str(store), *(["--token", token] if token else [])]
        # Bound but not listening: while the server is down, no test in another process is given its port.
        reservation = socket.socket()
        weakref.finalize(self, reservation.close)
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.bind(("127.0.0.1", 0))
        self.port = reservation.getsockname()[1]
        self.token = token
        self._popen_options = {"cwd": cwd, "preexec_fn": preexec_fn, "env": clean_environment(**env or {})}
        self._lines = []
        self.start()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=PATIENCE, verify=False)

    @property
    def log(self):
        return "".join(self._lines)

    def start(self):
        self.process = Popen(
            [*SCOREWIRE, "serve", "--port", str(self.port), *self.options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **self._popen_options,
        )
        for line in self.process.stdout:
            self._lines.append(line)
            if ready := re.search(r"ready at http://\S+:(\d+)", line):
                break
        else:
            self.process.stdout.close()
            raise AssertionError(f"The server exited with {self.process.wait()}:\n{self.log}")
        self.port = int(ready[1])
        self.url, self.ws_url = f"http://127.0.0.1:{self.port}", f"ws://127.0.0.1:{self.port}"
        self._reader = threading.Thread(target=self._lines.extend, args=[self.process.stdout], daemon=True)
        self._reader.start()

    def stop(self, how=signal.SIGTERM):
        """Signal the server, wait for its end, and return its exit code."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self._reader.join()
            self.process.stdout.close()

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart(self):
        self.stop()
        self.start()
