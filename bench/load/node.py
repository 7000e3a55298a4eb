"""The real `scorewire serve`, and the calls that set the scene on it."""

import contextlib
import functools
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import httpx
from websockets.sync.client import ClientConnection, connect

from bench.load.feeds import ARENA_ITEMS, items_path, viewer_path
from bench.load.process import PATIENCE, Failure, Process, free_port, running
from bench.load.rig import Rig

SCOREWIRE = Path(sysconfig.get_path("scripts")) / "scorewire"


class Node(NamedTuple):
    process: Process
    port: int
    http: httpx.Client

    def feed(self, match: int, items: Sequence[str]) -> int:
        """Returns the match's seq after the items."""
        answer = self.http.post(items_path(match), json={"items": items}).raise_for_status()
        return int(answer.json()["results"][-1]["seq"])

    def view(self, match: int) -> ClientConnection:
        return connect(f"ws://127.0.0.1:{self.port}{viewer_path(match)}", proxy=None, max_queue=None)


@contextlib.contextmanager
def node(rig: Rig, store: Path | str | None = None, *, measured: bool = True) -> Iterator[Node]:
    """A server that is ready, by default on a new SQLite file. Only a measured one gets the prefix."""
    port, prefix = free_port(), rig.next_prefix() if measured else []
    command = [*prefix, SCOREWIRE, "serve", "--port", port, "--store", store or rig.new_path("store.db")]
    with (
        running(command, rig.cores.server, port) as process,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False, verify=False
        ) as http,
    ):
        http.get("/readyz").raise_for_status()
        yield Node(process, port, http)


@functools.cache
def real_updates(rig: Rig) -> list[str]:
    """What scorewire sends for the arena's items, and so what the peers are given to relay."""
    with node(rig, measured=False) as server, server.view(0) as viewer:
        viewer.recv(PATIENCE)
        if (updates := server.feed(0, ARENA_ITEMS)) != len(ARENA_ITEMS):
            raise Failure(f"{len(ARENA_ITEMS)} clean items made {updates} updates, not one each.")
        return [str(viewer.recv(PATIENCE)) for _ in ARENA_ITEMS]
