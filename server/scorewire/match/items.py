"""What an item does to a match."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from scorewire import limits
from scorewire.errors import BadRequest, TooLarge, WrongSport
from scorewire.feed.item import try_decode
from scorewire.feed.outcome import Fault, Outcome, Ruling
from scorewire.feed.timeline import Change
from scorewire.match import disputes, lifecycle
from scorewire.match.draft import Draft
from scorewire.match.inputs import Receive, Repeat
from scorewire.match.item_log import ruling_after_finish, ruling_of_repeat
from scorewire.match.lifecycle import Action, Phase
from scorewire.match.periods import with_periods
from scorewire.match.sports import FED_SPORT
from scorewire.match.teams import UNNAMED
from scorewire.model import Match, Reason, Result, Status, Verdict

_EXPECTED_ON_A_COURT = (Reason.OTHER_MATCH, Reason.AFTER_FINISH)
_COUNTING = (Phase.LIVE, Phase.UNKNOWN, Phase.SCHEDULED)


def counts_items(phase: Phase) -> bool:
    """Whether an item would go to the scoresheet, rather than be held or refused."""
    return phase in _COUNTING


def admit(draft: Draft, texts: Sequence[str], source: str | None) -> None:
    """Raise unless the match takes all of these items."""
    ledger, audit = draft.ledger, draft.ledger.audit
    lifecycle.after(ledger.id, draft.phase, Action.ITEM)
    if ledger.match is not None and not ledger.has_feed:
        raise WrongSport(f"{ledger.id} is a {ledger.match.sport} match, which takes no items. Set its score.")
    if source not in draft.health.sources and len(draft.health.sources) >= limits.SOURCES_PER_MATCH:
        raise TooLarge(f"A match takes at most {limits.SOURCES_PER_MATCH} sources. Use one of their names.")
    distinct = audit.count - audit.repeats
    if (
        distinct + len(texts) <= limits.ITEMS_PER_MATCH
        and audit.count + len(texts) <= limits.REPEATS_PER_MATCH
    ):
        return
    repeats = sum((source, text) in audit.first_of for text in texts)
    if repeats < len(texts) and distinct + len(texts) - repeats > limits.ITEMS_PER_MATCH:
        raise TooLarge(
            f"A match takes at most {limits.ITEMS_PER_MATCH:,} items besides repeats, and {ledger.id} has "
            f"{distinct:,}. Use one id for each match."
        )
    if repeats and audit.repeats + repeats > limits.REPEATS_PER_MATCH:
        raise TooLarge(
            f"A match takes at most {limits.REPEATS_PER_MATCH:,} repeated items, and {ledger.id} has "
            f"{audit.repeats:,}. Send only the new ones."
        )


def receive(draft: Draft, text: str, source: str | None) -> Result:
    """Take an item that `admit` has let in."""
    before, audit = draft.match, draft.ledger.audit
    first = audit.first_of.get((source, text))
    live = before if before is not None and before.status is Status.LIVE else None
    held = live is None and before is not None and before.status is Status.FINISHED
    if held:
        outcome = _held(draft, text)
    elif first and draft.ledger.replay_log.repeats_warm_up_item(first, draft.items + 1):
        draft.sheet_to_move().skip(1)
        outcome = Outcome(ruling_of_repeat(draft.items + 1, text, first, held=False), Change(), repeats=first)
    else:
        outcome = draft.sheet_to_move().receive(text, source)
    n, faults = outcome.ruling.n, outcome.faults
    if faults and draft.court:
        faults = tuple(fault for fault in faults if fault.kind not in _EXPECTED_ON_A_COURT)
    if first and before and (held or is_plain_repeat(outcome)) and not faults:
        ruling = ruling_of_repeat(n, text, first, held=held)
        result = _answer(draft, ruling, text, source, before, updates=False)
        _add_repeat(draft, Repeat(((bisect_right(audit.firsts[source], first), 1),), source, held))
        return result

    decodes = outcome.ruling.verdict is not Verdict.INVALID
    match, change = None, outcome.change
    if not held and decodes and (change or live is None):
        match = draft.scored(live or draft.moved_to(before or _unnamed(draft), Phase.LIVE))
        if match.format:
            change = Change(tuple(with_periods(match, change.events)), change.retracted)
        if match.clock and match.clock.since is None:
            match = replace(match, clock=None)  # The break is over.
    result = _answer(draft, outcome.ruling, text, source, match or before, updates=match is not None)
    has_rivals = not held and len(draft.health.sources) + (source not in draft.health.sources) > 1
    if has_rivals:
        result = draft.results[-1] = replace(result, source_score=draft.sheet.sources.score_of(source))
    draft.add(
        Receive(text, source, first is not None),
        match,
        change,
        faults,
        result=result,
        revised=outcome.revised,
    )
    if has_rivals or (faults and not held):
        disputes.review(draft)
    return result


def is_plain_repeat(outcome: Outcome) -> bool:
    return (
        outcome.repeats is not None
        and outcome.ruling.verdict is Verdict.DUPLICATE
        and not (outcome.change or outcome.revised)
    )


def recount(draft: Draft) -> Iterator[None]:
    """Give the sheet the items that came after the finish, one at each step."""
    audit = draft.ledger.audit
    if audit.counted < audit.count:
        held = range(audit.counted + 1, audit.count + 1)
        stored = {entry.n for entry in audit.entries if isinstance(entry, Result)}
        for outcome in draft.ledger.replay_log.feed(draft.sheet_to_move(), held):
            if outcome.ruling.n in stored or outcome.faults or not is_plain_repeat(outcome):
                draft.recounted.append(outcome)
            yield


def _unnamed(draft: Draft) -> Match:
    return Match(
        draft.ledger.id, FED_SPORT, UNNAMED, Status.LIVE, (0, 0), 0, 0, 0, draft.now, court=draft.court
    )


def _answer(
    draft: Draft, ruling: Ruling, text: str, source: str | None, match: Match | None, *, updates: bool
) -> Result:
    score, seq = (match.score, match.seq + updates) if match else ((0, 0), 0)
    result = Result(ruling.n, text, ruling.verdict, ruling.reason, ruling.message, score, seq, source)
    draft.results.append(result)
    return result


def _add_repeat(draft: Draft, repeat: Repeat) -> None:
    """Add a repeat to the draft. Repeats in a row share one record."""
    last = draft.records[-1] if draft.records else None
    if last is None or not isinstance(last.input, Repeat) or last.input.source != repeat.source:
        draft.add(repeat)
        return
    place = repeat.runs[0][0]
    *runs, (start, count) = last.input.runs
    runs += [(start, count + 1)] if place == start + count else [(start, count), (place, 1)]
    draft.records[-1] = replace(last, input=replace(repeat, runs=tuple(runs)))


def _held(draft: Draft, text: str) -> Outcome:
    """The outcome of an item after the finish. Only the first is a fault, since all have one cause."""
    n = draft.items + 1
    try:
        ruling = ruling_after_finish(n, text)
    except BadRequest as error:
        ruling = Ruling(n, Verdict.INVALID, Reason.MALFORMED, error.message)
        return Outcome(ruling, Change(), faults=(Fault(n, Reason.MALFORMED, error.message),))
    earlier = range(n - 1, draft.ledger.audit.counted, -1)
    is_first = not any(try_decode(draft.item(other)[0]) is not None for other in earlier)
    return Outcome(ruling, Change(), faults=(Fault(n, Reason.AFTER_FINISH, ruling.message),) * is_first)
