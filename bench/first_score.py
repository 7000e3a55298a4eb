"""How many round trips each page takes to paint its first score, in Chromium, behind a relay that delays.

python -m bench.first_score [--round-trip 3]
"""

import argparse
import contextlib
import sys

from playwright.sync_api import Page

from tests.browser.chromium import PHONE, chromium
from tests.browser.relay import Relay
from tests.support.calls import send, start, steady_items
from tests.support.process import ServerProcess

PATHS = [
    "/",
    "/matches/final",
    "/courts/1",
    "/matches/final/overlay",
    "/competitions/cup",
    "/teams/Otters",
    "/matches/final/overlay?delay=1",
]
TARGETS = {"First visit": 4, "Later visit": 3}
SCORE = "40"
# A frame's callbacks run just before it is painted, so the time is taken in the next one.
WATCH_FOR_SCORE = f"""
window.painted = new Promise(function look(resolve) {{
  const isScore = (node) => node.textContent === "{SCORE}" && node.checkVisibility();
  const isShown = [...document.querySelectorAll(".score")].some(isScore);
  requestAnimationFrame(() => (isShown ? resolve(performance.now() / 1000) : look(resolve)));
}});
"""


def seconds_to_paint(page: Page, relay: Relay, path: str) -> float:
    """From the start of the navigation, with no connection open."""
    page.goto("about:blank")
    relay.go_down()
    relay.come_back()
    page.goto(relay.url + path)
    return float(page.evaluate("painted"))


def main() -> int:
    parser = argparse.ArgumentParser("python -m bench.first_score", description=__doc__)
    parser.add_argument("--round-trip", type=float, default=3, help="seconds; more than a page's own work")
    round_trip = parser.parse_args().round_trip
    missed = False
    server = ServerProcess()
    with contextlib.ExitStack() as stack:
        stack.callback(server.kill)
        stack.callback(server.http.close)
        relay, browser = stack.enter_context(Relay(server.port)), stack.enter_context(chromium())
        start(server, "Otters", "Herons", "basketball", id="final", court="1", competition="cup")
        send(server, "final", *steady_items(2 * int(SCORE)))
        relay.round_trip = round_trip
        print("Whole round trips, TCP's included. In brackets, the time in round trips, with all work.\n")
        print(f"| Page | {' | '.join(TARGETS)} |\n|---|---|---|")
        for path in PATHS:
            with browser.new_context(**PHONE) as profile:
                profile.add_init_script(WATCH_FOR_SCORE)
                page = profile.new_page()
                trips = [seconds_to_paint(page, relay, path) / round_trip for _ in TARGETS]
            print(f"| `{path}` | {' | '.join(f'{int(each)} ({each:.2f})' for each in trips)} |", flush=True)
            missed |= any(int(each) > most for each, most in zip(trips, TARGETS.values(), strict=True))
    print(f"\nAt most {' and '.join(map(str, TARGETS.values()))}: {'**missed**' if missed else 'met'}.")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
