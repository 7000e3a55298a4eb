"""How long the engine takes over one item, on clean, faulty and broken feeds.

python -m bench.engine_speed
"""

import argparse
import tracemalloc
from collections.abc import Iterable
from random import Random
from statistics import fmean, quantiles
from time import perf_counter_ns

from scorewire.feed.feed import Feed
from scorewire.feed.item import Item, encode
from scorewire.simulator import simulate

_LONGEST_MATCH = 500
_RANDOM_WORDS = 5_000


def microseconds(items: list[str]) -> list[float]:
    """The time that each item took, in one match."""
    feed, times = Feed(), []
    for item in items:
        start = perf_counter_ns()
        feed.receive(item)
        times.append((perf_counter_ns() - start) / 1000)
    return times


def bytes_held(items: list[str]) -> int:
    tracemalloc.start()
    feed = Feed()
    for item in items:
        feed.receive(item)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held


def longest_match() -> list[str]:
    """One point at a time, to 250-250."""
    return [encode(Item(5 * n, 2 - n % 2, 1, ((n + 1) // 2, n // 2))) for n in range(1, _LONGEST_MATCH + 1)]


def show(name: str, matches: Iterable[list[float]]) -> None:
    times = [time for match in matches for time in match]
    cuts = quantiles(times, n=100)
    print(f"{name:<40}{cuts[49]:>9.0f}{fmean(times):>9.0f}{cuts[98]:>9.0f}{max(times):>9.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=100, help="invented games for each rate of faults")
    games = parser.parse_args().games
    print(f"{'µs an item':<40}{'median':>9}{'mean':>9}{'p99':>9}{'most':>9}")
    for rate in (0, 0.05, 0.25):
        show(f"games, faults {rate}", [microseconds(simulate(seed, rate).items) for seed in range(games)])
    long_matches = [microseconds(longest_match()) for _ in range(20)]
    show("in order, items 1 to 100", (times[:100] for times in long_matches))
    show("in order, items 401 to 500", (times[-100:] for times in long_matches))
    show("500 items in reverse order", [microseconds(longest_match()[::-1])])
    rng = Random(1)
    noise = [hex(rng.getrandbits(31)) for _ in range(_RANDOM_WORDS)]
    times = microseconds(noise)
    show("random words 1 to 1,000", [times[:1000]])
    show("random words 4,001 to 5,000", [times[-1000:]])
    print(f"\nKiB held by a clean game: {bytes_held(simulate().items) / 1024:.0f}")
    for count in (_RANDOM_WORDS // 2, _RANDOM_WORDS):
        print(f"KiB held after {count:,} random words: {bytes_held(noise[:count]) / 1024:.0f}")


if __name__ == "__main__":
    main()
