"""Takes each match's inputs in arrival order through decision and commit.

A match with waiting inputs has one task, which works in rounds: draft records on the committed state,
append them, answer. The append names what the draft was based on, so if another node got there first
the round is simply made again. Matches do not wait for each other, except to change the roster.
"""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice

from scorewire.errors import ScorewireError, Unavailable
from scorewire.journal.base import Append
from scorewire.match.draft import Draft
from scorewire.match.inputs import Command, Edit, Finish, Reopen, SetScore
from scorewire.match.record import Record
from scorewire.model import Match, Result
from scorewire.node.replica import Replica
from scorewire.node.searches import Search, Searches
from scorewire.node.slicer import Slicer

ITEMS_PER_ROUND = 128
LOST_RACES = 1_000
"""In a row, before a write is refused. Each one means that another node's write went through."""


class _Job:
    """A request's items, or a command."""

    __slots__ = ("at", "command", "done", "match", "results", "texts")

    def __init__(self, texts: Sequence[str] = (), command: Command | None = None) -> None:
        self.texts = texts
        self.command = command
        self.at = datetime.now(UTC)
        self.results: list[Result] = []
        self.match: Match | None = None
        self.done: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def end(self, error: Exception | None = None) -> None:
        if self.done.cancelled():
            return
        if error is None:
            self.done.set_result(None)
        else:
            self.done.set_exception(error)


class Writer:
    def __init__(self, replica: Replica, on_stored: Callable[[Record], None]) -> None:
        self._replica = replica
        self._journal = replica.journal
        self._on_stored = on_stored
        self._slicer = Slicer()
        self._searches = Searches(self._slicer)
        self._queues: dict[str, deque[_Job]] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        # Without it, each commit would admit one of a hundred simultaneous starts and send back the rest.
        self._roster_turn = asyncio.Lock()

    async def ingest(self, match_id: str, texts: Sequence[str]) -> list[Result]:
        """One result for each item, once all are stored."""
        job = _Job(texts)
        if texts:
            await self._submit(match_id, job)
        return job.results

    async def command(self, match_id: str, command: Command) -> Match:
        """The match just after the command, once that is stored."""
        job = _Job(command=command)
        await self._submit(match_id, job)
        assert job.match is not None
        return job.match

    async def close(self) -> None:
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _submit(self, match_id: str, job: _Job) -> asyncio.Future[None]:
        if match_id not in self._queues:
            self._queues[match_id] = deque()
            self._tasks[match_id] = asyncio.create_task(self._work(match_id, self._queues[match_id]))
        self._queues[match_id].append(job)
        return job.done

    async def _work(self, match_id: str, queue: deque[_Job]) -> None:
        lost_races = 0
        while queue:
            try:
                lost_races = 0 if await self._round(match_id, queue) else lost_races + 1
                if lost_races == LOST_RACES:
                    raise Unavailable(f"Other nodes keep writing to {match_id} first. Send this again.")
            except Unavailable as error:
                # What waits behind must not overtake what failed.
                while queue:
                    queue.popleft().end(Unavailable(error.message))
            except Exception as error:
                queue.popleft().end(error)
        del self._queues[match_id], self._tasks[match_id]

    async def _round(self, match_id: str, queue: deque[_Job]) -> bool:
        """Store the first job's command, or the next items of the first jobs. False if a race was lost."""
        command = queue[0].command
        if command is not None:
            # A refusal appends nothing, so nothing else would show that it rested on old news.
            await self._journal.sync()
        ledger = await self._replica.ledger(match_id)
        needs_search = command is None or isinstance(command, SetScore | Reopen)
        search = await self._searches.take(ledger) if needs_search else Search()
        draft = Draft(ledger, search.feed)
        stored = False
        try:
            stored = await self._decide_and_append(draft, queue)
        finally:
            if needs_search and (stored or not draft.inputs_fed):
                search.inputs_seen += draft.inputs_fed
                self._searches.put_back(ledger, search)
        if stored:
            self._answer(draft, queue)
        return stored

    async def _decide_and_append(self, draft: Draft, queue: deque[_Job]) -> bool:
        first = queue[0]
        if isinstance(first.command, Reopen):
            await self._slicer.run(draft.recount())
        needs_roster = draft.match is None or isinstance(first.command, Edit | Finish | Reopen)
        async with self._roster_turn if needs_roster else contextlib.nullcontext():
            roster_tag = self._journal.roster_tag if needs_roster else None
            if first.command is not None:
                draft.command(first.command, first.at, self._replica.roster)
            elif needs_roster or (len(queue) == 1 and len(first.texts) == 1):
                # One item that counts, and no waiting for a slice: others may be waiting for the roster.
                for _ in islice(self._receive(draft, [first]), ITEMS_PER_ROUND):
                    if draft.match is not None:
                        break
            else:
                jobs = list(islice(queue, ITEMS_PER_ROUND))
                await self._slicer.run(islice(self._receive(draft, jobs), ITEMS_PER_ROUND))
            return not draft.records or await self._journal.append(
                Append(draft.records, draft.follows, roster_tag)
            )

    def _receive(self, draft: Draft, jobs: list[_Job]) -> Iterator[None]:
        """Draft the jobs' items, one at each step, up to a job that needs a round of its own."""
        for job in jobs:
            if job.command is not None:
                return
            texts = job.texts[len(job.results) :]
            try:
                draft.admit_items(len(texts))
            except ScorewireError:
                if job is jobs[0]:
                    raise
                return
            for text in texts:
                draft.receive(text, job.at, self._replica.roster)
                yield

    def _answer(self, draft: Draft, queue: deque[_Job]) -> None:
        if queue[0].command is not None:
            queue[0].match = draft.match
            queue.popleft().end()
        for record in draft.records:
            self._on_stored(record)
            if record.result is not None:
                job = queue[0]
                job.results.append(record.result)
                if len(job.results) == len(job.texts):
                    queue.popleft().end()
