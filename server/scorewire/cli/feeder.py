"""What `feed` does: pace the items, get each one stored, and report."""

import asyncio
import random
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from scorewire.cli.playback import Pace
from scorewire.cli.source import Source
from scorewire.cli.terminal import console, note, plain, score_text, tally, verdict_text
from scorewire.client import Client
from scorewire.errors import Unavailable
from scorewire.model import Result, Verdict

BATCH = 200
"""Items a request: few enough that the longest items stay under the limit on a body."""
RETRY_AT_START, RETRY_LATER = 5.0, 600.0
"""A server that was never there is likely a wrong URL; one that has gone is likely to come back."""
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 2.0


class Feeder:
    """Blocks on its source and its pauses, and runs the event loop only for a call."""

    def __init__(self, client: Client, match_id: str, speed: float | None, retry_for: float | None) -> None:
        self._client, self._match_id, self._speed, self._retry_for = client, match_id, speed, retry_for
        self._loop = asyncio.Runner()
        self._verdicts: Counter[Verdict] = Counter()
        self._last: Result | None = None
        screen = console(stderr=True)
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            console=screen,
            transient=True,
            disable=not screen.is_terminal,
            redirect_stdout=sys.stdout.isatty(),
        )

    def run(self, source: Source) -> None:
        items = source.all_items() if source.is_file else None
        with self._loop:
            try:
                # An empty batch finds a wrong URL, token or id now, and not at the first basket.
                self._deliver([], RETRY_AT_START)
                self._send_all(source if items is None else [items], None if items is None else len(items))
            finally:
                self._loop.run(self._client.close())
                if self._last is not None:
                    print(f"{tally(self._verdicts)}. The score is {score_text(self._last.score)}.")
        if self._verdicts.keys() <= {Verdict.INVALID}:
            source.require_an_item([self._last] if self._last else [])

    def _send_all(self, lots: Iterable[list[str]], total: int | None) -> None:
        with self._progress:
            bar = self._progress.add_task(self._match_id, total=total)
            for batch in _paced(lots, self._speed) if self._speed else _batched(lots):
                results = self._deliver(batch, RETRY_LATER)
                self._report(results)
                description = f"{self._match_id} {score_text(results[-1].score)}"
                self._progress.update(bar, advance=len(batch), description=description)

    def _report(self, results: list[Result]) -> None:
        self._verdicts.update(result.verdict for result in results)
        self._last = results[-1]
        for result in results:
            if result.reason is not None:
                print(plain(f"Item {result.n} ({verdict_text(result)}): {result.message}"), flush=True)

    def _deliver(self, items: list[str], usual_retry: float) -> list[Result]:
        """Sends again for as long as the server is away. What it had stored already counts only once."""
        retry_for = usual_retry if self._retry_for is None else self._retry_for
        deadline, pause, told = time.monotonic() + retry_for, FIRST_PAUSE, False
        while True:
            try:
                results = self._loop.run(self._client.send(self._match_id, items))
            except Unavailable as error:
                if time.monotonic() >= deadline:
                    raise
                if not told and retry_for > RETRY_AT_START:
                    note(f"{error} Retrying for {retry_for:g} s.")
                    told = True
                time.sleep(pause * random.uniform(0.5, 1))
                pause = min(pause * 1.5, LONGEST_PAUSE)
            else:
                if told:
                    note("The server is back.")
                return results


def _batched(lots: Iterable[list[str]]) -> Iterator[list[str]]:
    for lot in lots:
        for start in range(0, len(lot), BATCH):
            yield lot[start : start + BATCH]


def _paced(lots: Iterable[list[str]], speed: float) -> Iterator[list[str]]:
    pace, due = Pace(), None
    for lot in lots:
        for item, pause in zip(lot, pace.pauses(lot), strict=True):
            # Counted from the start, so that the time spent on calls and outages is made up.
            due = (due or time.monotonic()) + pause / speed
            time.sleep(max(0, due - time.monotonic()))
            yield [item]
