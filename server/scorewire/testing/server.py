"""The client that the `scorewire_server` fixture gives, which also commands its server."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from scorewire.client import Client
from scorewire.client.loop_thread import LoopThread
from scorewire.node.settings import Settings
from scorewire.simulator import Game, simulate, simulate_backup
from scorewire.testing.blocking import Blocking
from scorewire.testing.thread import ServerThread


class ScorewireServer(Client):
    """A `Client` of a real server of its own. It carries the server's token, if there is one."""

    # A kept connection would outlive a restart, and the event loop of the test that opened it.
    _keep_alive = False

    def __init__(self, settings: Settings) -> None:
        self._thread = ServerThread(settings)
        self._settings = replace(settings, port=urlsplit(self._thread.url).port or 0)
        super().__init__(self._thread.url, token=settings.token)
        self._loop: LoopThread | None = None

    @property
    def blocking(self) -> Any:
        """The same members without `await`, even while an event loop runs in this thread."""
        self._loop = self._loop or LoopThread()
        return Blocking(self, self._loop)

    async def play(
        self, match_id: str, *, seed: int = 0, faults: float = 0.0, kinds: Iterable[str] | None = None
    ) -> Game:
        """Send an invented basketball game, and return it with its true events.

        `faults` is the share of plays that go wrong on the way, and `kinds` the ways in which they may.
        """
        game = simulate(seed, faults, kinds)
        await self.send(match_id, game.items)
        return game

    async def play_with_backup(
        self,
        match_id: str,
        *,
        seed: int = 0,
        faults: float = 0.0,
        kinds: Iterable[str] | None = None,
        lag: int = 0,
    ) -> Game:
        """As `play`, from the source `main` and from `backup`, which is `lag` plays behind."""
        game = simulate_backup(seed, faults, kinds, lag=lag)
        for source, run in groupby(zip(game.sources or (), game.items, strict=True), lambda line: line[0]):
            await self.send(match_id, [item for _, item in run], source=source)
        return game

    async def play_court(
        self,
        court: str,
        *,
        games: int = 3,
        seed: int = 0,
        faults: float = 0.0,
        kinds: Iterable[str] | None = None,
    ) -> dict[str, Game]:
        """Send a court those games in a row that `play` gives from `seed` on. Returns them by match id.

        The last one stays live.
        """
        played, kinds = {}, kinds if kinds is None or isinstance(kinds, str) else list(kinds)
        for number in range(games):
            game = simulate(seed + number, faults, kinds)
            await self.send_to_court(court, game.items)
            if match := (await self.court(court)).match:
                played[match.id] = game
        return played

    async def restart(self) -> None:
        """Stop the server and start it again, on the same port and with the same store."""
        async with self.outage():
            pass

    @asynccontextmanager
    async def outage(self) -> AsyncIterator[None]:
        """As `restart`, but the server stays down until the `async with` ends."""
        await asyncio.to_thread(self._thread.stop)
        try:
            yield
        finally:
            # Not in a thread: a cancellation there would leave a server that nobody stops.
            self._thread = ServerThread(self._settings)

    def _stop(self) -> None:
        # The loop first: an outage that is still open on it would start the server again.
        if self._loop is not None:
            self._loop.stop()
        self._thread.stop()


@contextmanager
def running_server(
    *,
    token: str | None = None,
    silent_after: float = Settings.silent_after,
    finish_after: float | None = None,
    heartbeat: float = Settings.heartbeat,
) -> Iterator[ScorewireServer]:
    with TemporaryDirectory(prefix="scorewire-") as folder:
        settings = Settings(
            port=0,
            store=str(Path(folder, "scorewire.db")),
            token=token,
            silent_after=silent_after,
            finish_after=finish_after,
            heartbeat=heartbeat,
            testing=True,
        )
        server = ScorewireServer(settings)
        try:
            yield server
        finally:
            server._stop()
