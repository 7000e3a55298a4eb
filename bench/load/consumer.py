"""A consumer of all updates that is for ever catching up, as fast as the server lets it."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from bench.load.node import Node
from bench.load.process import Failure
from bench.load.report import Figures

EVENT_END = b"}\n\n"


@contextlib.contextmanager
def catching_up(server: Node, stored: int) -> Iterator[Figures]:
    """Reads the first `stored` updates again and again. On leaving, the figures have `catch_up_rate`."""
    figures: Figures = {}
    stop = threading.Event()

    def consume() -> float:
        # It shares a core with the viewers, whose delays are being measured.
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 10)
        started, count = time.perf_counter(), 0
        while not stop.is_set():
            count += _read_from_the_beginning(server, stored)
        return count / (time.perf_counter() - started)

    with ThreadPoolExecutor(1) as pool:
        rate = pool.submit(consume)
        try:
            yield figures
        finally:
            stop.set()
        figures["catch_up_rate"] = rate.result()


def _read_from_the_beginning(server: Node, wanted: int) -> int:
    count, rest = 0, b""
    with server.http.stream("GET", "/api/updates", headers={"Accept": "text/event-stream"}) as stream:
        for piece in stream.raise_for_status().iter_raw():
            count += (rest + piece).count(EVENT_END)
            rest = (rest + piece)[1 - len(EVENT_END) :]
            if count >= wanted:
                return count
    raise Failure(f"The stream of all updates ended after {count:,} of {wanted:,}.")
