"""Enters a fixture list: every row in one append, so that all are stored or none."""

import asyncio
import hashlib
from collections.abc import Iterator
from itertools import filterfalse

import msgspec

from scorewire.calls import EnteredList, EnteredRow, FixtureListQuery
from scorewire.errors import IdTaken, ScorewireError, Stale, Unavailable
from scorewire.fixture_list.pairing import ids_for
from scorewire.fixture_list.plan import ListPlan, PlannedRow, Planner, refusal, replaced_by_hand
from scorewire.fixture_list.reader import read_in_subprocess
from scorewire.fixture_list.rows import FixtureList
from scorewire.journal.base import PAGE, SLICE
from scorewire.journal.listing import MatchFilter
from scorewire.match import commands, inputs
from scorewire.match.draft import Draft
from scorewire.match.key_values import CourtState
from scorewire.match.ledger import Ledger
from scorewire.match.roster import Roster
from scorewire.match.scoresheet import Scoresheet
from scorewire.match.sports import SPORTS
from scorewire.model import Status
from scorewire.node.transactions import Transaction, Transactions

PLANS = 5
"""How often a list is planned anew, because its matches changed meanwhile, before it is refused."""


class _Outdated(Exception):
    """A match has changed since the plan was made."""


class FixtureLists:
    def __init__(self, transactions: Transactions) -> None:
        self._transactions = transactions
        self._replica = transactions.replica
        self._one_at_a_time = asyncio.Lock()

    async def enter(self, data: bytes, options: FixtureListQuery, by: str | None = None) -> EnteredList:
        async with self._one_at_a_time:
            listed = await asyncio.to_thread(read_in_subprocess, data, options)
            for _ in range(PLANS):
                try:
                    return await self._plan_and_enter(listed, options, by)
                except _Outdated:
                    continue
        raise Unavailable("The list's matches keep changing, so nothing was entered. Send it again.")

    async def _plan_and_enter(
        self, listed: FixtureList, options: FixtureListQuery, by: str | None
    ) -> EnteredList:
        journal = self._replica.journal
        await journal.sync()
        position = journal.position
        stored = await journal.all_matches(MatchFilter())
        matches = [match for match in stored if not match.replay]
        courts = [court.id for court in self._replica.values(CourtState)]
        edited = [match.id for match in matches if match.status is Status.SCHEDULED and match.seq > 1]
        held: list[Ledger] = []  # So that the rows which change need not read them again.
        for start in range(0, len(edited), SLICE):
            held += await asyncio.gather(*map(self._replica.ledger, edited[start : start + SLICE]))
        by_hand = ((ledger.id, replaced_by_hand(ledger)) for ledger in held)
        replaced = dict(await self._transactions.slicer.collect(by_hand))
        plan = await asyncio.to_thread(lambda: Planner(options, matches, courts, replaced).plan(listed))
        ledgers = await self._ledgers(plan, {match.id for match in stored}, position)
        digest = await asyncio.to_thread(_digest, plan)
        if options.if_plan not in (None, digest) and not plan.problems:
            raise Stale(
                "The list's matches have changed since that check, so nothing was entered. Check it again."
            )
        attempts = 0

        async def decide(transaction: Transaction) -> list[EnteredRow]:
            nonlocal attempts
            # After a lost race, an id that was free may be taken.
            if (attempts := attempts + 1) > 1:
                raise _Outdated
            if not options.dry_run:
                await transaction.claim_roster()
            drafts: list[Draft | None] = []
            for planned, ledger in zip(plan.rows, ledgers, strict=True):
                drafts.append(await _open(transaction, planned, ledger) if ledger else None)
                if not len(drafts) % SLICE:
                    await asyncio.sleep(0)
            rows: list[EnteredRow] = []
            await self._transactions.slicer.run(_draft_rows(plan, drafts, transaction.roster, rows))
            if plan.problems:
                raise refusal(options.name, plan.problems)
            if options.dry_run:
                transaction.drafts.clear()
                transaction.with_sheets.clear()
            return rows

        rows = await self._transactions.run(decide, by)
        return EnteredList(rows, listed.skipped, plan.warnings, plan.notes, digest)

    async def _ledgers(self, plan: ListPlan, taken: set[str], position: int) -> list[Ledger | None]:
        """The ledger of each row that changes something. A new row gets its id here."""
        taken |= {planned.row.id for planned in plan.rows if planned.row.id}
        ledgers: list[Ledger | None] = [None] * len(plan.rows)
        choices: dict[int, Iterator[str]] = {}
        for at, planned in enumerate(plan.rows):
            if planned.match is None:
                unused = filterfalse(taken.__contains__, ids_for(planned.row.teams))
                choices[at] = iter([planned.row.id]) if planned.row.id else unused
            elif planned.details or planned.enters_result:
                ledgers[at] = await self._replica.ledger(planned.match.id)
        while choices:
            tried = {}
            for at in list(choices)[:PAGE]:
                taken.add(match_id := next(choices[at]))
                tried[match_id] = at
            # An id that no match has may still be a deleted one's.
            used = {
                record.subject: record for record in await self._replica.journal.last_records(list(tried))
            }
            for match_id, at in tried.items():
                if match_id in used and used[match_id].position > position:
                    raise _Outdated
                if match_id not in used or plan.rows[at].row.id:
                    ledgers[at] = (
                        await self._replica.ledger(match_id) if match_id in used else Ledger(match_id)
                    )
                    del choices[at]
        return ledgers


def _digest(plan: ListPlan) -> str:
    changes = [
        (p.row.where, p.match and p.match.id, p.row.sport, p.details, p.enters_result and p.row.result)
        for p in plan.rows
    ]
    return hashlib.sha256(msgspec.json.encode(changes)).hexdigest()[:16]


async def _open(transaction: Transaction, planned: PlannedRow, ledger: Ledger) -> Draft:
    if planned.match is None and planned.enters_result and planned.row.sport:
        return transaction.draft(ledger, Scoresheet(fed=SPORTS[planned.row.sport].has_feed))
    draft = await transaction.open(ledger, with_sheet=planned.enters_result)
    if planned.match and planned.match.status is Status.SCHEDULED and draft.match != planned.match:
        raise _Outdated
    return draft


def _draft_rows(
    plan: ListPlan, drafts: list[Draft | None], roster: Roster, rows: list[EnteredRow]
) -> Iterator[None]:
    last_start_order = roster.last_start_order
    for planned, draft in zip(plan.rows, drafts, strict=True):
        row, was = planned.row, planned.match
        if draft is None:
            assert was is not None
            rows.append(
                EnteredRow(str(row.where), "unchanged" if was.status is Status.SCHEDULED else "played", was)
            )
        elif was or row.sport:
            # The real roster lacks the rows before this one, so it would give them all one `start_order`.
            # Its checks are not needed: no row makes a match live, and the plan has counted the fixtures.
            draft.roster = Roster(last_start_order=last_start_order)
            try:
                for command in _commands(planned):
                    yield from commands.decide(draft, command)
            except IdTaken:
                plan.problems.append(
                    (row.where, f"Match {row.id} was deleted, and its id with it. Give another.")
                )
            except ScorewireError as error:
                plan.problems.append((row.where, error.message))
            else:
                assert draft.match is not None
                last_start_order = max(last_start_order, draft.match.start_order)
                rows.append(EnteredRow(str(row.where), "updated" if was else "entered", draft.match, was))
        yield


def _commands(planned: PlannedRow) -> Iterator[inputs.Command]:
    row = planned.row
    if planned.match is None:
        assert row.sport is not None
        yield inputs.Start(row.sport, scheduled=True, **planned.details)
    elif planned.details:
        yield inputs.Edit(**planned.details, listed=True)
    teams = planned.details.get("teams", planned.match.teams if planned.match else row.teams)
    if planned.enters_result and (result := row.result_for(teams)):
        yield inputs.Finish(ending=result.ending, shootout=result.shootout, score=result.score, listed=True)
