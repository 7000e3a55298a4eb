"""A process that imports scorewire once, and forks a `scorewire` command for each request. See forked.py.

Its argument is a Unix socket's descriptor. A request is four descriptors on that socket: a channel, and the
command's three standard streams. The channel brings the arguments, folder and environment as a line of JSON,
and takes back two lines: the command's process id, and then its exit code.
"""

import contextlib
import gc
import importlib
import json
import os
import pkgutil
import random
import runpy
import socket
import sys

import scorewire
from scorewire.web.pages import ASSETS

IMPORTED_ON_FIRST_USE = [
    *("anyio._backends._asyncio", "httpcore", "rich.console", "rich.table", "uvloop"),
    *("encodings.idna", "uvicorn.lifespan.on", "uvicorn.loops.auto"),
]


def import_everything():
    ours = {module.name for module in pkgutil.walk_packages(scorewire.__path__, "scorewire.")}
    for name in [*sorted(ours - {"scorewire.__main__", "scorewire.pytest_plugin"}), *IMPORTED_ON_FIRST_USE]:
        importlib.import_module(name)


def serve(requests):
    """Returns only in a new command's process, with its request and streams."""
    requests.sendall(b".")  # Ready.
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if os.fork() == 0:
            requests.close()
            return supervise(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    os._exit(0)


def supervise(channel, *streams):
    """Forks again: only a parent learns an exit code, and this one has nothing else to wait for."""
    with open(channel, "rb", closefd=False) as lines:
        request = json.loads(lines.readline())
    if (pid := os.fork()) == 0:
        os.close(channel)
        return request, streams
    try:
        for stream in streams:
            os.close(stream)
        os.write(channel, b"%d\n" % pid)
        os.write(channel, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


def main():
    gc.disable()
    import_everything()
    assert ASSETS.by_path  # Bundles the pages, as each server would for its first visitor.
    generators = [each for each in gc.get_objects() if isinstance(each, random.Random)]
    gc.freeze()
    gc.enable()

    request, streams = serve(socket.socket(fileno=int(sys.argv[1])))

    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdout.reconfigure(line_buffering=os.isatty(1))
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    # Or all servers would give their records the same tags.
    for generator in generators:
        generator.seed()
    sys.argv[1:] = request["arguments"]
    runpy.run_module("scorewire", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
