"""Items that come to a court, game after game.

Items go to the match that is on, unless they are an earlier game's. Once they show that a new game has
begun, the court takes a *turn*: the old game is finished and the new one gets the likeliest fixture, or the
old one was a warm-up and gives up its own. Each step is decided afresh from what is stored, so a restart or
another node goes on where one left off.
"""

import hashlib
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from scorewire.feed.item import try_decode
from scorewire.match import belonging, commands, deciding, fixtures, games, intake, items, progress, rivals
from scorewire.match.draft import Draft
from scorewire.match.fixtures import Choice, LastGame
from scorewire.match.inputs import Edit, Finish, Reopen, SetAside, Split
from scorewire.match.key_values import court_key
from scorewire.match.ledger import Ledger
from scorewire.match.lifecycle import Phase
from scorewire.match.proposal import Proposal, Transact
from scorewire.match.resends import SURE_FROM, ResendTracker
from scorewire.match.sports import FED_SPORT
from scorewire.match.teams import UNNAMED, teams_and_id
from scorewire.model import AlertKind, Match, Result, score_text

_CANDIDATES = 5

Revised = dict[tuple[str | None, int], Result]
"""The new results of items that have been answered once, by their match and number."""


async def ingest(transact: Transact, court: str, texts: Sequence[str], source: str | None) -> list[Result]:
    """One result for each item, with the match that it has gone to, once all are stored."""
    results: list[Result] = []
    while len(results) < len(texts):
        rest = texts[len(results) :][: 8 * intake.ITEMS_PER_ROUND]
        taken, revised, may_turn = await transact(partial(_take, court=court, texts=rest, source=source))
        results = _with(results, revised) + taken
        if may_turn:
            results = _with(results, await transact(partial(_turn, court=court)))
    return results


def _with(results: list[Result], revised: Revised) -> list[Result]:
    return [revised.get((result.match, result.n), result) for result in results] if revised else results


async def _take(
    proposal: Proposal, court: str, texts: Sequence[str], source: str | None
) -> tuple[list[Result], Revised, bool]:
    """A round of items for one match, and whether they may have begun another game."""
    state = proposal.court(court)
    current = await _current(proposal, court)
    before = [await proposal.ledger(match_id) for match_id in state.before(proposal.now)]
    earlier = [each for each in before if each.audit.count]
    resent = next((each for each in earlier if each.id == state.resending), None)
    resend = ResendTracker(current, earlier, resent, state.resent)
    plays = current.updates.timeline.events if current and current.phase is Phase.LIVE else ()
    game = resend.earlier_game_of(texts[0], plays)
    shared = resend.shared(texts[0], plays) if game is None else []
    if resent and shared:
        # Items that passed for an earlier game's resends now prove to be this game's too. This round gives
        # them to it, and the new item waits for the next.
        texts = [resent.audit.item(n)[0] for n in shared]
    resend.note(texts[0], game)

    def belongs(draft: Draft, place: int) -> bool:
        if game is None and _may_turn(draft):
            return False
        now_playing = intake.plays_of(current, draft) if current and plays else ()
        if not shared and resend.earlier_game_of(texts[place], now_playing) is not game:
            return False
        resend.note(texts[place], game)
        return True

    ledger, choice = game or current, None
    if ledger is None:
        ledger, choice = await _next_match(proposal, court, None)
    draft = await intake.take(proposal, ledger, texts, source, belongs, court)
    if choice and draft.phase is Phase.LIVE:
        _report_guess(proposal, draft, court, choice, None)
    if game and game.phase is not draft.phase:
        await proposal.work(commands.decide(draft, Finish(automatic=True, note="It has had a late item.")))
    count = min(resend.count, SURE_FROM) if game else 0
    proposal.put(court_key(court), replace(state, resending=game.id if game else None, resent=count))
    results = [replace(result, match=ledger.id) for result in draft.results]
    may_turn = game is None and _may_turn(draft)
    if resent and shared:
        return [], {(resent.id, n): result for n, result in zip(shared, results, strict=False)}, may_turn
    return results, {}, may_turn


def _may_turn(draft: Draft) -> bool:
    """Whether the draft's last item may be of a new game. `_turn` then looks closely."""
    if not draft.results:
        return False
    if items.counts_items(draft.phase):
        is_held = draft.sheet_moved and bool(draft.sheet.other_match)
        return is_held or games.first_after_warm_up(draft, progress.PLAYS_OF_A_WHOLE_GAME) is not None
    text = draft.results[-1].item
    return (item := try_decode(text)) is not None and not belonging.has_counted(draft.ledger, text, item)


async def _turn(proposal: Proposal, court: str) -> Revised:
    """If a new game has begun on the court, give each of the two its match."""
    ledger = await _current(proposal, court)
    if ledger is None or ledger.match is None or not ledger.has_feed:
        return {}
    old = await proposal.open(ledger, with_sheet=True)
    old.court = court
    numbers = [*old.sheet.other_match]
    if old.phase is not Phase.LIVE:
        numbers += games.opening_after_finish(old)
    # With nothing held apart, the feed may have read a short warm-up and the game after it as one.
    is_mixed = not numbers and old.phase is Phase.LIVE
    if is_mixed and (first := games.first_after_warm_up(old, progress.PLAYS_OF_A_WHOLE_GAME)):
        numbers = [*range(first, old.items + 1)]
    if not numbers:
        return {}
    await proposal.claim_roster()
    if _gives_way(proposal, ledger, court):
        await _keep_as_unnamed(proposal, old, court, min(numbers))
        return _as_revised(old, numbers)
    is_fixture_at_stake = ledger.as_fixture or (ledger.match.teams == UNNAMED and _fixtures(proposal, court))
    if is_mixed and not is_fixture_at_stake:
        # With no fixture at stake, a warm-up gives way as it does on a match's id.
        if games.first_after_warm_up(old) and not any(record.edits for record in ledger.game):
            await intake.set_warm_up_aside(proposal, old, numbers[0])
        return _as_revised(old, numbers)
    if is_mixed:
        await proposal.work(commands.decide(old, SetAside(numbers[0], numbers[-1], automatic=True)))
    new = await _hand_over(proposal, old, court, numbers)
    moved = zip(numbers, new.results, strict=True)
    return {(ledger.id, n): replace(result, match=new.ledger.id) for n, result in moved}


def _gives_way(proposal: Proposal, ledger: Ledger, court: str) -> bool:
    """Whether the court's game was a warm-up, whose fixture is the new game's."""
    match = ledger.match
    if match is None or ledger.as_fixture is None or not progress.may_be_a_warm_up(ledger):
        return False
    is_finished_by_hand = ledger.phase is not Phase.LIVE and not match.auto_finished
    if is_finished_by_hand or not fixtures.is_due(match, proposal.now):
        return False
    return not fixtures.has_later_come(match, _fixtures(proposal, court), proposal.now)


async def _keep_as_unnamed(proposal: Proposal, fixture: Draft, court: str, first: int) -> None:
    """Give the items before the `first` to a finished match of their own."""
    ledger = fixture.ledger
    may_be_a_result = progress.ran_like_a_game(ledger, first)
    if fixture.phase is not Phase.LIVE:
        fixture.excuse_rivals()
        await proposal.work(commands.decide(fixture, Reopen(automatic=True, note="Its real game began.")))
    await intake.set_warm_up_aside(proposal, fixture, first)
    warm_up = await proposal.open(await _unnamed(proposal, court), with_sheet=True)
    numbers = ledger.audit.distinct(ledger.replay_log.first_item, first - 1)
    split = Split(warm_up.ledger.id, items=numbers, automatic=True, note=f"A warm-up before {ledger.id}.")
    await proposal.work(deciding.split(fixture, warm_up, split))
    for command in (Finish(automatic=True), Edit(court=court, automatic=True)):
        await proposal.work(commands.decide(warm_up, command))
    if may_be_a_result:
        doubt = f"the game before it, which is now match {warm_up.ledger.id}, seems to have been a warm-up"
        _report_guess(proposal, fixture, court, Choice(fixture.match, doubt), None)


async def _hand_over(proposal: Proposal, old: Draft, court: str, numbers: Sequence[int]) -> Draft:
    """Finish the old game, and start the next match with these of its items."""
    ledger = old.ledger
    assert old.match is not None
    # A result that a person has given or confirmed is in no doubt, however short its game.
    is_unchecked = old.phase is Phase.LIVE or (old.phase is Phase.FINISHED and old.match.auto_finished)
    is_short = is_unchecked and ledger.as_fixture is not None and progress.stops_short(ledger)
    if old.phase is Phase.LIVE:
        unsure = ledger.as_fixture is not None and progress.lacks_its_end(ledger) and not is_short
        finish = Finish(automatic=True, unsure=unsure, note=f"A new game began on {court}.")
        await proposal.work(commands.decide(old, finish))
    next_ledger, choice = await _next_match(proposal, court, ledger)
    new = await proposal.open(next_ledger, with_sheet=True)
    new.court = court
    new.excuse_rivals()
    split = Split(next_ledger.id, items=tuple(numbers), automatic=True)
    await proposal.work(deciding.split(old, new, split))
    assert new.match is not None
    rivals.raise_clash(new, await rivals.finish_those_over(proposal, new, new.match))
    if is_short:
        message = (
            f"This game stopped short, at {score_text(old.match.score)}, and keeps its fixture. "
            f"The next game on {court} went to {teams_and_id(new.match)}. If this one was only a warm-up, "
            "move that game here."
        )
        old.raise_doubt(AlertKind.FIXTURE, message)
        if choice.fixture and not choice.doubt:
            choice = Choice(choice.fixture, "the game before it stopped short")
    _report_guess(proposal, new, court, choice, old.match if is_short else None)
    return new


async def _current(proposal: Proposal, court: str) -> Ledger | None:
    """The match that takes the court's items, unless their first is to start one."""
    match_id = proposal.court(court).match
    ledger = await proposal.ledger(match_id) if match_id else None
    if ledger is None or ledger.match is None or not (ledger.has_feed or ledger.phase is Phase.LIVE):
        return None
    return ledger


async def _next_match(proposal: Proposal, court: str, ending: Ledger | None) -> tuple[Ledger, Choice]:
    await proposal.claim_roster()
    now, all_fixtures = proposal.now, _fixtures(proposal, court)
    waiting, last = fixtures.due(all_fixtures, now), await _last_game(proposal, court)
    choice = fixtures.likeliest(waiting, last, now) if all_fixtures else Choice(None)
    while (busy := choice.fixture) and await rivals.is_playing(proposal, busy, ending.id if ending else None):
        waiting.remove(busy)
        doubt = f"a team of {teams_and_id(busy)} is in the middle of another game"
        choice = Choice(fixtures.likeliest(waiting, last, now).fixture, doubt)
    if choice.fixture is None:
        return await _unnamed(proposal, court), choice
    return await proposal.ledger(choice.fixture.id), choice


async def _last_game(proposal: Proposal, court: str) -> LastGame | None:
    state = proposal.court(court)
    for match_id in filter(None, (state.match, *state.before(proposal.now))):
        ledger = await proposal.ledger(match_id)
        if ledger.match and ledger.as_fixture and ledger.played_at:
            in_doubt = bool(ledger.health.doubts_of(AlertKind.FIXTURE))
            return LastGame(ledger.match, ledger.played_at, in_doubt)
    return None


async def _unnamed(proposal: Proposal, court: str) -> Ledger:
    """An id that is free, and the same on every node that decides this turn."""
    turn = f"{court} {proposal.follows[court_key(court)]}"
    while True:
        ledger = await proposal.ledger(f"{court[:55]}-{hashlib.sha256(turn.encode()).hexdigest()[:8]}")
        if ledger.phase is Phase.UNKNOWN:
            return ledger
        turn += "+"


def _fixtures(proposal: Proposal, court: str) -> list[Match]:
    return [fixture for fixture in proposal.roster.on_court(court) if fixture.sport is FED_SPORT]


def _report_guess(proposal: Proposal, draft: Draft, court: str, choice: Choice, short: Match | None) -> None:
    """Raise an alert if the fixture was a guess. `short` is the court's last game, if it stopped short."""
    if choice.doubt is None:
        return
    others = [fixture for fixture in _fixtures(proposal, court) if fixture.id != draft.ledger.id]
    candidates = [*filter(None, [short]), *fixtures.nearest(others, proposal.now)][:_CANDIDATES]
    taken = (
        f"took this game for {teams_and_id(choice.fixture)}" if choice.fixture else "left this game unnamed"
    )
    message = f"Court {court} {taken}, since {choice.doubt}."
    if candidates:
        message += f" If it is {' or '.join(map(teams_and_id, candidates))}, move it there."
    draft.raise_doubt(AlertKind.FIXTURE, message, candidates=tuple(match.id for match in candidates))


def _as_revised(draft: Draft, numbers: Sequence[int]) -> Revised:
    """The results of items that the draft's records have judged again."""
    rulings = {
        ruling.n: ruling for record in draft.records for ruling in record.revised if ruling.n in numbers
    }
    revised: Revised = {}
    for n, ruling in rulings.items():
        assert draft.match is not None
        (first,) = draft.ledger.audit.first_answers(n, 1)
        now = {"score": draft.match.score, "seq": draft.match.seq, "match": draft.ledger.id}
        revised[draft.ledger.id, n] = replace(ruling.onto(first), **now)
    return revised
