"""Items that come to a court, game after game.

Each step is decided afresh from what is stored, so a restart or another node goes on where one left off:
items go to the match that is on; once they show a new game, that match is finished; and the new game's
items, which a finished match holds, start the court's next one.
"""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace

from scorewire.match import commands, games, items
from scorewire.match.draft import Draft
from scorewire.match.inputs import Finish, Split
from scorewire.match.key_values import court_key
from scorewire.match.ledger import Ledger
from scorewire.match.lifecycle import Phase
from scorewire.model import Result
from scorewire.node.transactions import Transaction, Transactions
from scorewire.node.writer import Writer


class CourtIngest:
    def __init__(self, transactions: Transactions, writer: Writer) -> None:
        self._transactions = transactions
        self._replica = transactions.replica
        self._writer = writer

    async def ingest(
        self, court: str, texts: Sequence[str], *, source: str | None = None, by: str | None = None
    ) -> list[Result]:
        """One result for each item, with the match that it has gone to, once all are stored."""
        run, arrived = self._transactions.run, datetime.now(UTC)
        results: list[Result] = []
        async with self._transactions.lock(court_key(court)):
            while len(results) < len(texts):
                take = partial(self._take, court=court, texts=texts[len(results) :], source=source)
                taken, may_be_over = await run(take, by, arrived)
                results += taken
                if may_be_over and await run(lambda t: self._finish(t, court), by, arrived):
                    moved = await run(lambda t: self._move_on(t, court), by, arrived)
                    results = [moved.get((result.match, result.n), result) for result in results]
        return results

    async def _take(
        self, transaction: Transaction, court: str, texts: Sequence[str], source: str | None
    ) -> tuple[list[Result], bool]:
        """A round of items for one match, and whether they may have ended its game."""
        state = transaction.court(court)
        ledger = await self._replica.ledger(state.match) if state.match else None
        if ledger is None or ledger.deleted or not (ledger.has_feed or ledger.phase is Phase.LIVE):
            draft = await self._open_next(transaction, court)
        else:
            draft = await transaction.open(ledger, with_sheet=True)
        previous = await self._replica.ledger(state.previous) if state.previous else None
        if previous and (previous.deleted or not previous.has_feed):
            previous = None
        current = draft

        def is_late(text: str) -> bool:
            return previous is not None and games.is_late(text, previous, current)

        late = is_late(texts[0])
        if late and previous:
            draft = await transaction.open(previous, with_sheet=items.counts_items(previous.phase))
        draft.court = court
        is_held = not late and not items.counts_items(draft.phase)

        def receive() -> Iterator[None]:
            for text in texts:
                if draft.results and is_late(text) != late:
                    return
                items.receive(draft, text, source)
                yield
                if draft.sheet_moved and draft is current and draft.sheet.other_match:
                    return
                if is_held and games.may_open(text, draft.ledger):
                    return

        await self._writer.take_items(transaction, draft, texts, source, receive())
        results = [replace(result, match=draft.ledger.id) for result in draft.results]
        return results, is_held or (not late and bool(draft.sheet.other_match))

    async def _finish(self, transaction: Transaction, court: str) -> bool:
        """Finish the court's match if a new game has begun. False if it is still on."""
        if (draft := await self._open_current(transaction, court)) is None:
            return False
        if draft.phase is Phase.LIVE and draft.sheet.other_match:
            await transaction.claim_roster()
            finish = Finish(note=f"A new game began on {court}.")
            await self._transactions.slicer.finish(commands.decide(draft, finish))
        return draft.phase is not Phase.LIVE

    async def _move_on(self, transaction: Transaction, court: str) -> dict[tuple[str | None, int], Result]:
        """Start the next match if its game has begun. Gives the new result of each item that it took."""
        old = await self._open_current(transaction, court)
        if old is None or old.phase is Phase.LIVE or not (numbers := games.next_game(old)):
            return {}
        new = await self._open_next(transaction, court)
        await self._transactions.slicer.finish(
            games.split(old, new, Split(new.ledger.id, items=tuple(numbers)))
        )
        moved = zip(numbers, new.results, strict=True)
        return {(old.ledger.id, n): replace(result, match=new.ledger.id) for n, result in moved}

    async def _open_current(self, transaction: Transaction, court: str) -> Draft | None:
        match_id = transaction.court(court).match
        ledger = await self._replica.ledger(match_id) if match_id else None
        if ledger is None or ledger.match is None or not ledger.has_feed:
            return None
        return await transaction.open(ledger, with_sheet=True)

    async def _open_next(self, transaction: Transaction, court: str) -> Draft:
        await transaction.claim_roster()
        ledger: Ledger | None = None
        turn = transaction.follows[court_key(court)]
        while ledger is None or ledger.phase not in (Phase.UNKNOWN, Phase.SCHEDULED):
            ledger = await self._replica.ledger(games.next_match_id(court, self._replica.roster, turn))
            turn += "+"
        draft = await transaction.open(ledger, with_sheet=True)
        draft.court = court
        return draft
