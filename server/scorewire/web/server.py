"""A node on a listening socket. It sets nothing process-wide, so it can also run in a test's thread."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import uvicorn
from starlette.types import ASGIApp

from scorewire import limits
from scorewire.errors import BadRequest, Unavailable
from scorewire.node.demo import play_demo
from scorewire.node.node import running_node
from scorewire.node.settings import Settings
from scorewire.web.access import MAKE_A_TOKEN, Access
from scorewire.web.app import create_app
from scorewire.web.network import EVERY_ADDRESS, network_host
from scorewire.web.origins import is_loopback
from scorewire.web.reception import Reception
from scorewire.web.switchboard import Switchboard

log = logging.getLogger("scorewire")

ACCEPT_BACKLOG = 8192
SEND_BUFFER_BYTES = 128 * 1024
"""Each socket's send buffer. Left alone, the kernel would hold megabytes for a reader that stalls."""
DEAD_PEER_SECONDS = 60
CLOSING_SECONDS = 1.5
SHUTDOWN_SECONDS = 3
LISTENER_CHECK_SECONDS = 1


class _Uvicorn(uvicorn.Server):
    def __init__(self, app: ASGIApp, switchboard: Switchboard, listen: Callable[[], socket.socket]) -> None:
        super().__init__(_config(app, switchboard))
        self.switchboard = switchboard
        self.stopping = asyncio.Event()
        self._listen = listen

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        assert sockets
        self._listener = sockets[0]
        await super().startup(sockets)

    async def main_loop(self) -> None:
        # Uvicorn's own looks up only ten times a second, which every test of a fixture would wait for.
        ticking = asyncio.create_task(super().main_loop())
        try:
            while not self.stopping.is_set():
                # On Windows, asyncio closes the listener when one accept fails (cpython#93821).
                if self._listener.fileno() == -1:
                    log.warning("The listening socket was closed. Listening again")
                    await self.startup([self._listen()])
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self.stopping.wait(), LISTENER_CHECK_SECONDS)
        finally:
            ticking.cancel()

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.switchboard.connections.stop()
        # A client that has stalled, reading or writing, would never finish closing.
        asyncio.get_running_loop().call_later(CLOSING_SECONDS, self._abort_connections)
        await asyncio.gather(super().shutdown(sockets), self.switchboard.emptied(SHUTDOWN_SECONDS))

    def _abort_connections(self) -> None:
        self.switchboard.connections.drop()
        for connection in list(self.server_state.connections):
            connection.transport.abort()


class Server:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._stopping = False
        self._running: tuple[asyncio.AbstractEventLoop, _Uvicorn] | None = None

    def run(self, on_ready: Callable[[str], None]) -> None:
        """Serve until `stop`. `on_ready` gets the URL. Raises `ScorewireError` if it cannot start."""
        loop_factory = uvicorn.Config("", log_config=None).get_loop_factory()
        with _listening(self._settings) as listener, asyncio.Runner(loop_factory=loop_factory) as runner:
            runner.run(self._serve(listener, on_ready))

    def stop(self) -> None:
        """Make `run` return. Safe from any thread, and from a signal handler."""
        self._stopping = True
        if self._running:
            loop, server = self._running
            with contextlib.suppress(RuntimeError):  # It has stopped already.
                loop.call_soon_threadsafe(server.stopping.set)

    async def _serve(self, listener: socket.socket, on_ready: Callable[[str], None]) -> None:
        async with running_node(self._settings, *[play_demo] * self._settings.demo) as node:
            access = Access(node.settings.token, node.replica)
            listen_again = partial(_listening, replace(self._settings, port=listener.getsockname()[1]))
            server = _Uvicorn(create_app(node, access), Switchboard(node, access), listen_again)
            self._running = asyncio.get_running_loop(), server
            if not self._stopping:
                server.config.load()
                # The socket is listening already, so whoever connects now is answered in a moment.
                on_ready(_url(listener))
                await server.serve([listener])


def _config(app: ASGIApp, switchboard: Switchboard) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        interface="asgi3",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        backlog=ACCEPT_BACKLOG,
        http=partial(Reception, switchboard.connect),  # type: ignore[arg-type]
        timeout_keep_alive=limits.HEAD_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        ws="none",
    )


def _listening(settings: Settings) -> socket.socket:
    # `::` means every address, of whichever families the system has.
    both_families = settings.host == "::" and socket.has_dualstack_ipv6()
    host = "0.0.0.0" if settings.host == "::" and not both_families else settings.host
    try:
        found = socket.getaddrinfo(host, settings.port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        if settings.testing and not is_loopback(str(address[0])):
            raise BadRequest(f"--testing is only for localhost, and others can reach {settings.host}.")
        if not settings.token and not is_loopback(str(address[0])):
            raise BadRequest(
                f"Others can reach {settings.host}, so writes need a token. "
                f"Make one with: export SCOREWIRE_TOKEN=$({MAKE_A_TOKEN})"
            )
        listener = socket.create_server(
            address, family=family, backlog=ACCEPT_BACKLOG, dualstack_ipv6=both_families
        )
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while attempting")[0]
        raise Unavailable(
            f"Cannot listen on {settings.host}:{settings.port}: {cause}. Choose another --host or --port."
        ) from error
    # Accepted sockets inherit these.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, DEAD_PEER_SECONDS * 1000)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, DEAD_PEER_SECONDS)
    return listener


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in EVERY_ADDRESS:
        host = network_host(host) or "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
