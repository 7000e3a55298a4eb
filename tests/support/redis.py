"""A real Redis or Valkey on a free loopback port, which a test can kill, freeze and restart."""

import contextlib
import os
import signal
import socket
import subprocess
import time

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.needs import program
from tests.support.timing import PATIENCE

DURABLE = {"appendonly": "yes", "appendfsync": "always", "save": ""}


class RedisServer:
    """Keeps its port and its files, in `folder`, across restarts. Use it in a `with`.

    `settings` are Redis's own, with `_` for `-`. TEST_REDIS_SERVER names another program to run.
    """

    def __init__(self, folder, **settings):
        self._program = os.environ.get("TEST_REDIS_SERVER") or program(
            "redis-server", "valkey-server", package="redis-server"
        )
        # Bound but not listening: while Redis is down, connections are refused and nobody is given its port.
        self._reservation = socket.socket()
        self._reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reservation.bind(("127.0.0.1", 0))
        self.port = self._reservation.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}"
        self.folder = folder / f"redis-{self.port}"
        self.folder.mkdir()
        self._settings = DURABLE | {"bind": "127.0.0.1", "port": self.port, "logfile": "log"} | settings
        self.client = redis.Redis(
            "127.0.0.1",
            self.port,
            password=settings.get("requirepass"),
            protocol=2,
            retry=Retry(NoBackoff(), 1),
            socket_timeout=PATIENCE,
        )
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def start(self, **changed):
        command = [self._program]
        for name, value in (self._settings | changed).items():
            command += [f"--{name.replace('_', '-')}", *(str(value).split() or [""])]
        self.process = subprocess.Popen(command, cwd=self.folder)
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(redis.ConnectionError):
                self.client.dbsize()
                return
            time.sleep(0.01)
        self.close()
        raise AssertionError(f"Redis did not start: see {self.folder}")

    def kill(self):
        self.process.kill()
        self.process.wait(PATIENCE)

    def restart(self):
        self.kill()
        self.start()

    def dump(self):
        return {key: self.client.dump(key) for key in self.client.scan_iter()}

    def go_back_to(self, dump):
        """In one step, and with its connections kept."""
        restore = self.client.pipeline().flushdb()
        for key, value in dump.items():
            restore.restore(key, 0, value)
        restore.execute()

    @contextlib.contextmanager
    def frozen(self):
        """Its connections stay open, and nothing is answered."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def close(self):
        self.client.close()
        self.kill()
        self._reservation.close()
