"""The servers that are compared, and how each is started."""

import contextlib
import functools
import os
import shutil
import string
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from bench.load.feeds import ARENA_ITEMS, items_path, viewer_path
from bench.load.node import node, real_updates
from bench.load.process import Process, free_port, running
from bench.load.rig import Rig
from scorewire.cli.process import SPARE_FILES

PEERS = Path(__file__).with_name("peers")
NODE_PATH = os.environ.get("NODE_PATH", "/usr/share/nodejs")
NGINX = shutil.which("nginx") or "/usr/sbin/nginx"
NCHAN = Path("/usr/lib/nginx/modules/ngx_nchan_module.so")


class Relay(NamedTuple):
    """A running server that turns a POST of each of `bodies` into one update for every viewer."""

    process: Process
    bodies: list[str]
    viewer_port: int
    post_port: int
    viewer_path: str = "/view"
    post_path: str = "/publish"


def arena(process: Process, viewer_port: int, post_port: int) -> Relay:
    """Scorewire as a relay, on a match that has not started."""
    return Relay(process, ARENA_ITEMS, viewer_port, post_port, viewer_path(0), items_path(0))


def nginx_room(connections: int) -> int:
    """nginx closes connections that have yet to speak once it has less than a sixteenth free."""
    return connections * 9 // 8 + SPARE_FILES


@contextlib.contextmanager
def _scorewire(rig: Rig) -> Iterator[Relay]:
    with node(rig) as server:
        yield arena(server.process, server.port, server.port)


@contextlib.contextmanager
def _peer(rig: Rig, command: list[object], port: int, post_port: int | None = None) -> Iterator[Relay]:
    bodies = real_updates(rig)
    with running(command, rig.cores.server, port, NODE_PATH=NODE_PATH) as process:
        yield Relay(process, bodies, port, post_port or port)


def _on_a_port(rig: Rig, *command: object) -> AbstractContextManager[Relay]:
    port = free_port()
    return _peer(rig, [*command, port], port)


def _websockets(rig: Rig) -> AbstractContextManager[Relay]:
    port, post_port = free_port(), free_port()
    return _peer(rig, [sys.executable, PEERS / "websockets_relay.py", port, post_port], port, post_port)


def _nchan(rig: Rig) -> AbstractContextManager[Relay]:
    port, folder = free_port(), rig.new_path("nginx")
    template = string.Template((PEERS / "nchan.conf").read_text())
    folder.mkdir()
    (folder / "nginx.conf").write_text(
        template.substitute(module=NCHAN, port=port, connections=nginx_room(rig.plan.arena))
    )
    return _peer(rig, [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port)


def _output(*command: str) -> str | None:
    """None if the program is not there, or fails."""
    try:
        environment = os.environ | {"NODE_PATH": NODE_PATH}
        return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True, env=environment).strip()
    except (FileNotFoundError, subprocess.CalledProcessError):
        return None


def _ws_label() -> str | None:
    return _output("node", "-p", "`Node ${process.versions.node}, ws ${require('ws/package.json').version}`")


def _bun_label() -> str | None:
    number = _output("bun", "--version")
    return number and f"Bun {number}"


def _nchan_label() -> str | None:
    banner = _output(NGINX, "-v") if NCHAN.exists() else None
    return banner and f"nginx {banner.rpartition('/')[2]} with Nchan"


class Server(NamedTuple):
    start: Callable[[Rig], AbstractContextManager[Relay]]
    label: Callable[[], str | None]
    """With its version, or None if it is not installed."""


SERVERS = {
    "scorewire": Server(_scorewire, lambda: "**scorewire**"),
    "floor": Server(lambda rig: _on_a_port(rig, rig.compiled("floor")), lambda: "C floor"),
    "websockets": Server(_websockets, lambda: f"websockets {version('websockets')} `broadcast()`"),
    "starlette": Server(
        lambda rig: _on_a_port(rig, sys.executable, PEERS / "starlette_relay.py"),
        lambda: f"Starlette {version('starlette')}, a plain loop",
    ),
    "ws": Server(lambda rig: _on_a_port(rig, "node", PEERS / "ws_relay.cjs"), _ws_label),
    "bun": Server(lambda rig: _on_a_port(rig, "bun", PEERS / "bun_relay.js"), _bun_label),
    "nchan": Server(_nchan, _nchan_label),
}


@functools.cache
def installed(rig: Rig) -> dict[str, str]:
    """The label of each chosen server that can run. The others are named in the report."""
    labels = {}
    for name in rig.plan.servers:
        if label := SERVERS[name].label():
            labels[name] = label
        else:
            rig.report.say(f"Skipped: {name} is not installed.")
    return labels
