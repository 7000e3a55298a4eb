"""A store's size with --keep-days, while games are played at a steady pace, several at a time."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator

from bench.store.rig import FAULTS, Store, serving
from scorewire.simulator import simulate

GAMES = 1_200
AT_ONCE = 4
ITEMS_PER_CALL = 10
GAMES_PER_SECOND = 5
GAMES_KEPT = 100
PARTS = 6


def measure(store: Store, scale: float) -> Iterator[str]:
    rounds = max(1, round(GAMES * scale / AT_ONCE / PARTS))
    kept_for, played = GAMES_KEPT * scale / GAMES_PER_SECOND, 0
    with serving(store.name, "--keep-days", f"{kept_for / 86_400:.9f}") as server:

        def kept() -> int:
            return len(server.http.get("/api/matches?limit=500").json()["matches"])

        for _ in range(PARTS):
            most = (0, 0)
            for _ in range(rounds):
                next_round = time.monotonic() + AT_ONCE / GAMES_PER_SECOND
                games = {f"m{n}": simulate(n, FAULTS).items for n in range(played, played + AT_ONCE)}
                for start in range(0, max(map(len, games.values())), ITEMS_PER_CALL):
                    for match_id, items in games.items():
                        if batch := items[start:][:ITEMS_PER_CALL]:
                            server.send(match_id, batch)
                for match_id in games:
                    server.finish(match_id)
                played += AT_ONCE
                most = max(most[0], store.size()), max(most[1], kept())
                time.sleep(max(0, next_round - time.monotonic()))
            yield f"up to {played:,} games, at most {most[0] / 1e6:.1f} MB and {most[1]} games kept"
        while kept():
            time.sleep(0.1)
    yield f"once all have expired, {_in_use(store) / played:,.0f} bytes stay for each"


def _in_use(store: Store) -> int:
    """Without the free pages of a file, which later games fill."""
    if store.redis is not None:
        return store.size()
    with contextlib.closing(sqlite3.connect(store.name)) as db:
        (free,) = db.execute("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")
    return store.size() - int(free[0])
