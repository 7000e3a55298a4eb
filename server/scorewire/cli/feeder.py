"""What `feed` does: pace the items, get each one stored, and report."""

import math
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from scorewire.cli.playback import Pace
from scorewire.cli.terminal import counted, note, plain, progress_bar, tally, verdict_text
from scorewire.cli.unstored import UnstoredItems
from scorewire.client import Client
from scorewire.client.backoff import SERVER_BACKOFF, is_outage
from scorewire.client.loop_thread import LoopThread
from scorewire.errors import ScorewireError
from scorewire.feed.item import try_decode
from scorewire.model import Reason, Result, Score, Verdict, score_text

BATCH = 200
"""Items a request: few enough that the longest items stay under the limit on a body."""
RETRY_AT_START = 5.0
"""Seconds to wait for a server that was never reached, whose URL is likely wrong."""


@dataclass(frozen=True)
class FeedTarget:
    id: str
    is_court: bool
    supplier: str | None

    async def send(self, client: Client, items: list[str]) -> list[Result]:
        send = client.send_to_court if self.is_court else client.send
        return await send(self.id, items, source=self.supplier)


class Feeder:
    """Sends items to a server. It blocks on its input, and on each call."""

    def __init__(
        self, client: Client, destination: FeedTarget, speed: float | None, retry_for: float | None
    ) -> None:
        self._client, self._destination = client, destination
        self._speed, self._retry_for = speed, retry_for
        self._pace = Pace()
        self._unstored: UnstoredItems | None = None
        # Signals reach only the main thread. A loop on that thread can swallow one that comes during a call.
        self._loop = LoopThread()
        self._verdicts: Counter[Verdict] = Counter()
        self._last: Result | None = None
        self._court_scores: dict[str, Score] = {}
        self._progress = progress_bar(redirect_stdout=sys.stdout.isatty())

    def run(self, lots: Iterable[list[str]], total: int | None = None) -> None:
        """Send the items, of which there are `total` if that is known."""
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that `finally` runs.
        try:
            # An empty batch finds a wrong URL, token or id now, and not at the first basket.
            self._deliver([], was_reached=False)
            if total is None and self._speed is None:
                lots = self._unstored = UnstoredItems(lots)
            self._send_all(lots, total)
        finally:
            if self._unstored is not None:
                _print_unstored(self._unstored.items)
            self._loop.run(self._client.close())
            self._loop.stop()
            if self._last is not None:
                print(f"{tally(self._verdicts)}. {self._scores_text(self._last)}")

    def _send_all(self, lots: Iterable[list[str]], total: int | None) -> None:
        with self._progress:
            bar = self._progress.add_task(self._destination.id, total=total)
            for batch in _paced(lots, self._pace, self._speed) if self._speed else _batched(lots):
                results = self._deliver(batch, was_reached=True)
                if self._unstored is not None:
                    self._unstored.stored(len(batch))
                self._report(results)
                description = f"{results[-1].match or self._destination.id} {score_text(results[-1].score)}"
                self._progress.update(bar, advance=len(batch), description=description)

    def _report(self, results: list[Result]) -> None:
        self._verdicts.update(result.verdict for result in results)
        self._last = results[-1]
        for result in results:
            if result.match is not None:
                self._follow_court(result.match, result.score)
            if result.reason not in (None, Reason.DUPLICATE):  # A resend is no fault.
                item = f"Item {result.n} of {result.match}" if result.match else f"Item {result.n}"
                print(plain(f"{item} ({verdict_text(result)}): {result.message}"), flush=True)

    def _follow_court(self, match_id: str, score: Score) -> None:
        if match_id not in self._court_scores:
            print(plain(f"Match {match_id} is on court {self._destination.id}."), flush=True)
            if self._court_scores:
                self._pace.begin_again()
        self._court_scores[match_id] = score

    def _scores_text(self, last: Result) -> str:
        if len(self._court_scores) < 2:
            return f"The score is {score_text(last.score)}."
        scores = (f"{score_text(score)} in {match_id}" for match_id, score in self._court_scores.items())
        return plain(f"The scores are {', '.join(scores)}.")

    def _deliver(self, items: list[str], *, was_reached: bool) -> list[Result]:
        """Send a batch, and again for as long as the server is away. What it had stored counts only once."""
        usual = math.inf if was_reached else RETRY_AT_START
        retry_for = usual if self._retry_for is None else self._retry_for
        deadline, pauses, told = time.monotonic() + retry_for, iter(SERVER_BACKOFF), False
        while True:
            try:
                results = self._loop.run(self._destination.send(self._client, items))
            except ScorewireError as error:
                if not is_outage(error, was_reached=was_reached) or time.monotonic() >= deadline:
                    raise
                if not told and retry_for > RETRY_AT_START:
                    how_long = "until the server is back" if retry_for == math.inf else f"for {retry_for:g} s"
                    note(f"{error} Retrying {how_long}.")
                    told = True
                time.sleep(next(pauses))
            else:
                if told:
                    note("The server is back.")
                return results


def _print_unstored(items: list[str]) -> None:
    """Print the items of a pipe or a supplier that would otherwise be lost, since it cannot be read again."""
    if readable := [item for item in dict.fromkeys(items) if try_decode(item)]:
        note(f"{counted(len(readable), 'item')} may not be stored. Feed again: {' '.join(readable)}")


def _batched(lots: Iterable[list[str]]) -> Iterator[list[str]]:
    for lot in lots:
        for start in range(0, len(lot), BATCH):
            yield lot[start : start + BATCH]


def _paced(lots: Iterable[list[str]], pace: Pace, speed: float) -> Iterator[list[str]]:
    due = None
    for lot in lots:
        for item, pause in zip(lot, pace.pauses(lot), strict=True):
            # Counted from the start, so that the time spent on calls and outages is made up.
            due = (due or time.monotonic()) + pause / speed
            time.sleep(max(0, due - time.monotonic()))
            yield [item]
