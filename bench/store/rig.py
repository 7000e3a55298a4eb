"""Empty stores, servers on them, and ways to fill one faster than by playing every game."""

import contextlib
import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
from redis import Redis

from bench.load.process import PATIENCE, Process, free_port, running

STORES = ["sqlite", "redis"]
SCOREWIRE = [sys.executable, "-m", "scorewire"]
FIRST_RELEASE = "e00068c"
FAULTS = 0.05
ORIGINAL = "original"
"""The id of the match that `import_clones` copies."""


class Store(NamedTuple):
    name: str
    folder: Path
    redis: Redis | None

    def size(self) -> int:
        """The bytes of Redis's keys, or of the file without its write-ahead log, which is reused."""
        if self.redis is None:
            return Path(self.name).stat().st_size
        keys = self.redis.pipeline(transaction=False)
        for key in self.redis.scan_iter(count=1000):
            keys.memory_usage(key, samples=0)
        return sum(filter(None, keys.execute()))


class Server(NamedTuple):
    process: Process
    port: int
    http: httpx.Client

    def send(self, match_id: str, items: list[str]) -> None:
        self.http.post(f"/api/matches/{match_id}/items", json=items).raise_for_status()

    def finish(self, match_id: str) -> None:
        self.http.post(f"/api/matches/{match_id}/finish").raise_for_status()


@contextlib.contextmanager
def new_store(kind: str) -> Iterator[Store]:
    with TemporaryDirectory() as folder:
        if kind == "sqlite":
            yield Store(f"{folder}/store.db", Path(folder), None)
            return
        port = free_port()
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", ""]
        command += ["--appendonly", "yes", "--appendfsync", "always"]
        with running(command, min(os.sched_getaffinity(0)), port), Redis("127.0.0.1", port) as client:
            yield Store(f"redis://127.0.0.1:{port}", Path(folder), client)


@contextlib.contextmanager
def serving(store: str, *options: object, **environment: str) -> Iterator[Server]:
    port = free_port()
    command = [*SCOREWIRE, "serve", "--port", port, "--store", store, *options]
    with (
        running(command, max(os.sched_getaffinity(0)), port, **environment) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False) as http,
    ):
        http.get("/readyz").raise_for_status()
        yield Server(process, port, http)


def first_release(folder: Path) -> dict[str, str]:
    """Takes it from this repository's history, and gives the variables with which a process runs it."""
    command = ["git", "-C", str(Path(__file__).parents[2]), "archive", FIRST_RELEASE, "server", "static"]
    subprocess.run(["tar", "-x", "-C", folder], input=subprocess.check_output(command), check=True)
    return {"PYTHONPATH": str(folder / "server")}


def import_clones(origin: Path, store: Store, count: int, **environment: str) -> int:
    """Fill the store with copies of the origin's one match, through an export. Returns the records."""

    def run(*arguments: object) -> None:
        command = [*SCOREWIRE, *map(str, arguments)]
        subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)

    def clones() -> Iterator[bytes]:
        for n in range(1, count + 1):
            text = original.replace(ORIGINAL, f"m{n}")
            yield text.replace('"start_order":1,', f'"start_order":{n},').encode()

    file = store.folder / "clones.jsonl"
    run("export", file, "--store", origin)
    header, *lines = map(json.loads, file.read_bytes().splitlines())
    # Without a position, each record gets the next.
    records = [line for line in lines if line["match_id"] == ORIGINAL and line.pop("position", True)]
    original = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
    digest = hashlib.sha256()
    for clone in clones():
        digest.update(clone)
    header |= {"records": count * len(records), "sha256": digest.hexdigest()}
    with file.open("wb") as out:
        out.write(json.dumps(header).encode() + b"\n")
        out.writelines(clones())
    run("import", file, "--store", store.name)
    file.unlink()
    return count * len(records)
