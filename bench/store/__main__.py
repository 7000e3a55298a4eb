"""What a store costs, on SQLite and on Redis. Every server runs on loopback.

python -m bench.store [growth] [migration] [report] [repeats]
"""

import argparse
import signal
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.load.machine import describe_machine
from bench.store import growth, migration, repeats, report
from bench.store.rig import STORES, new_store

PARTS = {"growth": growth, "migration": migration, "report": report, "repeats": repeats}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="all of them by default")
    parser.add_argument("--stores", nargs="+", choices=STORES, default=STORES)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the matches, or the resends")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"There is no part {unknown.pop()!r}. Choose from {', '.join(PARTS)}.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory() as folder:
        print(describe_machine(Path(folder)))
    for name in options.parts or PARTS:
        print(f"\n{PARTS[name].__doc__}")
        for kind in options.stores:
            with new_store(kind) as store:
                for line in PARTS[name].measure(store, options.scale):
                    print(f"  {kind}: {line}", flush=True)


if __name__ == "__main__":
    main()
