"""A real server on a thread of its own, so that a test which blocks cannot block it."""

import threading
from concurrent.futures import Future

from scorewire.node.settings import Settings
from scorewire.web.server import Server

PATIENCE = 30


class ServerThread:
    """Listens at `url` by the time that it is made."""

    def __init__(self, settings: Settings) -> None:
        self.server = Server(settings)
        self._ready: Future[str] = Future()
        self._thread = threading.Thread(target=self._run, name="scorewire_server", daemon=True)
        self._thread.start()
        self.url = self._ready.result(PATIENCE)

    def stop(self) -> None:
        if self._thread.is_alive():
            self.server.stop()
            self._thread.join(PATIENCE)
        if self._thread.is_alive():
            raise TimeoutError(f"The server at {self.url} did not stop within {PATIENCE} s.")

    def _run(self) -> None:
        try:
            self.server.run(self._ready.set_result)
        except BaseException as error:
            if self._ready.done():
                raise
            self._ready.set_exception(error)
