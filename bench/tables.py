"""How soon a goal reaches the viewers of a season's table, beside as many viewers of its match.

python -m bench.tables [--viewers 2000] [--goals 40] [--other-matches 0]
"""

import argparse
import contextlib
import itertools
import random
import resource
import selectors
import socket
import statistics
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.support.calls import call, get, ok
from tests.support.process import ServerProcess
from tests.support.viewer import HANDSHAKE

TEAMS, SEASON, PLAYED = 30, 1_230, 900
ROWS_A_LIST = 2_000
PATIENCE = 60
TARGET = 2


def enter(server: ServerProcess, competition: str, count: int, played: int) -> None:
    """Eight matches a day, of which the first that is not played is today's."""
    chance, today = random.Random(1), datetime.now(UTC)
    pairs = itertools.cycle(chance.sample(list(itertools.permutations(range(TEAMS), 2)), TEAMS * (TEAMS - 1)))
    lines = ["Match,Date,Home,Away,Result"]
    for number, (home, away) in zip(range(count), pairs, strict=False):
        day = (today + timedelta(days=(number - played) // 8)).date()
        result = f"{chance.randint(0, 4)}-{chance.randint(0, 4)}" if number < played else ""
        lines.append(f"{number + 1},{day},{competition} club {home},{competition} club {away},{result}")
    query = {"competition": competition, "sport": "football"}
    ok(server.http.post("/api/fixtures", params=query, content="\n".join(lines)))


def await_all(viewers: selectors.BaseSelector, wanted: bytes, ending: bytes) -> float:
    """When the last viewer has had a whole message that holds `wanted`."""
    received = {key.fileobj: b"" for key in viewers.get_map().values()}
    while received:
        if not (ready := viewers.select(PATIENCE)):
            raise SystemExit(f"{len(received)} viewers never got {wanted!r}.")
        for key, _ in ready:
            data = key.fileobj.recv(1 << 20)
            if key.fileobj in received:
                so_far = received[key.fileobj] = received[key.fileobj] + data
                if (at := so_far.find(wanted)) >= 0 and so_far.find(ending, at) >= 0:
                    del received[key.fileobj]
    return time.perf_counter()


def seat(stack: contextlib.ExitStack, server: ServerProcess, path: str, count: int) -> selectors.BaseSelector:
    viewers = stack.enter_context(selectors.DefaultSelector())
    for _ in range(count):
        viewer = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        viewer.sendall(HANDSHAKE.format(path).encode())
        viewers.register(viewer, selectors.EVENT_READ)
    await_all(viewers, b'"type":"snapshot"', b"")
    while ready := viewers.select(0.3):
        for key, _ in ready:
            key.fileobj.recv(1 << 20)
    return viewers


def milliseconds_a_goal(
    server: ServerProcess, match_id: str, path: str, viewers: int, goals: int
) -> list[float]:
    wanted, ending = (
        (b'"type":"table"', b'"advancing"') if "?" in path else (b'"type":"update"', b'"retracted"')
    )
    request = f"POST /api/matches/{match_id}/events HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n"
    times = []
    with contextlib.ExitStack() as stack:
        seated = seat(stack, server, path, viewers)
        scorer = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        for goal in range(goals):
            sent = time.perf_counter()
            scorer.sendall(request.encode() + b'{"team":%d}' % (goal % 2 + 1))
            times.append(1000 * (await_all(seated, wanted, ending) - sent))
            assert scorer.recv(1 << 16).startswith(b"HTTP/1.1 200")
            time.sleep(0.05)
    return times


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.tables", description=__doc__)
    parser.add_argument("--viewers", type=int, default=2_000)
    parser.add_argument("--goals", type=int, default=40, help="in each of two rounds")
    parser.add_argument(
        "--other-matches", type=int, default=0, help="results of other competitions in the store"
    )
    asked = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with tempfile.TemporaryDirectory() as folder:
        server = ServerProcess(store=Path(folder) / "store.db")
        try:
            for first in range(0, asked.other_matches, ROWS_A_LIST):
                count = min(ROWS_A_LIST, asked.other_matches - first)
                enter(server, f"old{first}", count, count)
            enter(server, "league", SEASON, PLAYED)
            match_id = get(server, "/api/matches", status="scheduled", limit=500)["matches"][-1]["id"]
            ok(call(server, "POST", f"{match_id}/start"))
            today = datetime.now(UTC).date()
            period = f"since={today}T00:00:00Z&until={today + timedelta(days=1)}T00:00:00Z"
            paths = {
                "match": f"/ws/matches/{match_id}",
                "table": f"/ws/matches?competition=league&{period}&around=65",
            }
            times: dict[str, list[float]] = {name: [] for name in paths}
            for name in ("match", "table", "table", "match"):
                times[name] += milliseconds_a_goal(server, match_id, paths[name], asked.viewers, asked.goals)
        finally:
            server.http.close()
            server.kill()
    match, table = (statistics.median(times[name]) for name in paths)
    print(f"Median to the last of {asked.viewers:,} viewers: match {match:.1f} ms, table {table:.1f} ms.")
    print(f"That is {table / match:.2f} times as long; the target is at most {TARGET}.")


if __name__ == "__main__":
    main()
