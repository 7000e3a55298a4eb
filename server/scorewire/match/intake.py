"""Items that come to a match's id, a round at a time. `court.py` builds on the same rounds.

Beside what `items.py` does with each, an item may start a fixture whose team is still on the board, reopen
a match that the server has finished, follow its game to another match, or show that a warm-up has ended.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice

from msgspec.structs import replace

from scorewire.feed.fit import NEAR, distance, follows
from scorewire.feed.item import try_decode
from scorewire.feed.other_game import distance_from_the_end
from scorewire.match import belonging, commands, games, items, progress, rivals
from scorewire.match.draft import Draft
from scorewire.match.inputs import Reopen, SetAside
from scorewire.match.ledger import Ledger
from scorewire.match.lifecycle import Phase
from scorewire.match.proposal import Proposal, Transact
from scorewire.match.record import Key
from scorewire.model import AlertKind, Event, Result

ITEMS_PER_ROUND = 128
"""How many items are decided and stored together. Repeats share a record, so a round may hold more."""
_FOLLOWED_FOR = timedelta(days=1)
_NEVER = datetime.min.replace(tzinfo=UTC)
_HEAD_START = 3
"""How much further, by `distance`, an item may be from the game that the feed was sending."""
_PLAYS_WORTH_AN_ALERT = 10
_NOT_STARTED = Phase.UNKNOWN, Phase.SCHEDULED

Belongs = Callable[[Draft, int], bool]
"""Whether the text at this place of the round goes to the draft's match too."""


async def ingest(
    transact: Transact, match_id: str, texts: Sequence[str], source: str | None, key: Key | None = None
) -> list[Result]:
    """One result for each item, once all are stored. It names its match if that is not the id's."""
    results: list[Result] = []

    async def next_round(proposal: Proposal) -> tuple[list[Result], str | None]:
        """A round's results, and the id of the match if its warm-up may have ended."""
        rest = texts[len(results) :]
        ledger, belongs = await proposal.ledger(match_id), None
        if ledger.departure and not ledger.answer_to(key):
            ledger, belongs = await _destination(proposal, ledger, rest)
        if answered := ledger.answer_to(key):
            first = [r for run in answered.key.items for r in ledger.audit.first_answers(*run)]
            return _named(first[len(results) :], ledger, match_id), None
        draft = await take(proposal, ledger, rest, source, belongs)
        taken = _named(draft.results, ledger, match_id)
        # A call that went to two matches keeps no key. Sent again, its items are duplicates.
        if key and len(taken) == len(rest) and all(result.match == taken[0].match for result in results):
            proposal.attach_key(replace(key, items=_runs([*results, *taken])))
        return taken, ledger.id if _may_end_a_warm_up(draft) else None

    while len(results) < len(texts):
        taken, warming_up = await transact(next_round)
        results += taken
        if warming_up:
            await transact(partial(_end_warm_up, match_id=warming_up))
    return results


def _named(results: list[Result], ledger: Ledger, addressed: str) -> list[Result]:
    return results if ledger.id == addressed else [replace(result, match=ledger.id) for result in results]


def _runs(results: Sequence[Result]) -> tuple[tuple[int, int], ...]:
    """The items' numbers as runs of a first and a count. Another node's may have come between rounds."""
    runs: list[tuple[int, int]] = []
    for result in results:
        if runs and sum(runs[-1]) == result.n:
            runs[-1] = runs[-1][0], runs[-1][1] + 1
        else:
            runs.append((result.n, 1))
    return tuple(runs)


async def _destination(
    proposal: Proposal, ledger: Ledger, texts: Sequence[str]
) -> tuple[Ledger, Belongs | None]:
    """The match that the first text is for: that of the id, or one to which the id's game has gone."""
    chain, since = [ledger], proposal.now - _FOLLOWED_FOR
    while (gone := chain[-1].departure) and (gone.at >= since or chain[-1].deleted):
        if gone.to in (each.id for each in chain):
            break
        chain.append(await proposal.ledger(gone.to))
        since = gone.at
    is_swap = len(chain) > 1 and ledger.departure is not None and ledger.departure.is_swap
    chain = [each for each in chain if not each.deleted] or [ledger]
    if len(chain) == 1:
        return chain[0], None
    favoured = chain[-1] if is_swap else max(reversed(chain), key=lambda each: each.played_at or _NEVER)

    def belongs(draft: Draft, place: int) -> bool:
        return _nearest(chain, favoured, texts[place], draft) is draft.ledger

    return _nearest(chain, favoured, texts[0], None), belongs


async def take(
    proposal: Proposal,
    ledger: Ledger,
    texts: Sequence[str],
    source: str | None,
    belongs: Belongs | None = None,
    court: str | None = None,
) -> Draft:
    """Draft a round of the items: at least one, and none beyond the first that shows another game."""
    reopens = belonging.carries_on(ledger, texts[0])
    draft = await proposal.open(ledger, with_sheet=reopens or items.counts_items(ledger.phase))
    draft.court = court
    items.admit(draft, texts, source)
    starts, steps = draft.phase in _NOT_STARTED, _receive(draft, texts, source, belongs)
    if not (starts or reopens):
        await proposal.work(_until_full(draft, steps), is_long=len(texts) > 1)
        return draft
    if reopens:
        await proposal.work(items.recount(draft))
    await proposal.claim_roster()
    # An item is never refused because a team is on the board twice. A person is told instead.
    draft.excuse_rivals()
    if reopens:
        await proposal.work(commands.decide(draft, Reopen(automatic=True, note="Its game went on.")))
    # Take only the item that starts the match: we hold the roster, and other starts wait for it.
    for _ in islice(steps, ITEMS_PER_ROUND):
        if draft.match is not draft.match_before:
            break
    if (match := draft.match) and draft.phase is Phase.LIVE and not reopens:
        rivals.raise_clash(draft, await rivals.finish_those_over(proposal, draft, match))
    elif match and reopens and court is None and not progress.is_over(match):
        rivals.raise_clash(draft, proposal.roster.rivals(match))
    return draft


def _may_end_a_warm_up(draft: Draft) -> bool:
    return games.first_after_warm_up(draft) is not None and draft.phase is Phase.LIVE


async def _end_warm_up(proposal: Proposal, match_id: str) -> None:
    """Where a game has begun over a short one, the match becomes the new game's, and keeps the old items."""
    ledger = await proposal.ledger(match_id)
    draft = await proposal.open(ledger, with_sheet=True)
    if draft.phase is not Phase.LIVE or draft.sheet.other_match or any(r.edits for r in ledger.game):
        return
    if first := games.first_after_warm_up(draft):
        await proposal.claim_roster()
        await set_warm_up_aside(proposal, draft, first)


async def set_warm_up_aside(proposal: Proposal, draft: Draft, first: int) -> None:
    ledger = draft.ledger
    aside = SetAside(ledger.replay_log.first_item, first - 1, automatic=True)
    await proposal.work(commands.decide(draft, aside))
    sent = (try_decode(ledger.audit.item(n)[0]) for n in ledger.audit.distinct(aside.first, aside.last))
    plays = len({item for item in sent if item and item.points})
    if plays >= _PLAYS_WORTH_AN_ALERT and draft.court is None:
        message = (
            f"Another game began after {plays} plays, which were taken for a warm-up and set aside. "
            "If they were a game of their own, split them off."
        )
        draft.raise_doubt(AlertKind.OTHER_MATCH, message, draft.item(first)[1])


def plays_of(ledger: Ledger, draft: Draft | None) -> Sequence[Event]:
    """A match's plays, with those that the draft adds if it is of this match."""
    if draft and draft.ledger is ledger and draft.sheet_moved:
        return draft.sheet.timeline.events
    return ledger.updates.timeline.events


def _receive(
    draft: Draft, texts: Sequence[str], source: str | None, belongs: Belongs | None
) -> Iterator[None]:
    is_held = False
    for place, text in enumerate(texts):
        if place:
            if belonging.carries_on(draft.ledger, text) if is_held else _may_end_a_warm_up(draft):
                return
            if belongs and not belongs(draft, place):
                return
        items.receive(draft, text, source)
        is_held = not items.counts_items(draft.phase)
        if is_held and draft.court is None and draft.records[-1].result:
            _report_game_after_finish(draft, source)
        yield


def _until_full(draft: Draft, steps: Iterator[None]) -> Iterator[None]:
    for _ in islice(steps, 8 * ITEMS_PER_ROUND):
        if len(draft.records) >= ITEMS_PER_ROUND:
            return
        yield


def _report_game_after_finish(draft: Draft, source: str | None) -> None:
    if draft.health.doubts_of(AlertKind.OTHER_MATCH):
        return
    if draft.ledger.updates.timeline.events and games.opening_after_finish(draft):
        message = (
            "Another game is coming to this finished match, and is kept apart. Split it off, or stop it."
        )
        draft.raise_doubt(AlertKind.OTHER_MATCH, message, source)


def _nearest(chain: Sequence[Ledger], favoured: Ledger, text: str, draft: Draft | None) -> Ledger:
    if (item := try_decode(text)) is None:
        return favoured
    chain = sorted(chain, key=lambda ledger: ledger is not favoured)
    for ledger in chain:
        plays = plays_of(ledger, draft)
        if plays and follows(plays[-1], item) and distance_from_the_end(plays, item) < NEAR:
            return ledger
    for ledger in chain:
        if belonging.has_had(ledger, text, item):
            return ledger

    def cost(ledger: Ledger) -> int:
        sent = (distance(last, item) for last in belonging.last_sent(ledger))
        away = min([distance_from_the_end(plays_of(ledger, draft), item), *sent])
        return away + _HEAD_START * (ledger is not favoured)

    nearest = min(chain, key=cost)
    return nearest if cost(nearest) < NEAR + _HEAD_START else favoured
