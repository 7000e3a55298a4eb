"""Taking items out of a match's game: to set them aside, or to give them to another match."""

from collections.abc import Iterator

from msgspec.structs import replace

from scorewire.errors import NothingToSplit
from scorewire.feed.outcome import Ruling
from scorewire.feed.sources import relabelled
from scorewire.feed.timeline import difference
from scorewire.match import disputes, games, periods
from scorewire.match.draft import Draft
from scorewire.match.inputs import SetAside, Split
from scorewire.match.scoresheet import Scoresheet
from scorewire.model import AlertKind, Match, Reason, Verdict


def set_aside(draft: Draft, aside: SetAside, match: Match) -> Iterator[None]:
    """Make the scoresheet again without some items."""
    ledger, sheet = draft.ledger, Scoresheet(fed=True)
    log = ledger.replay_log.without(aside)
    yield from log.replay(sheet, 0, ledger.number)
    for _ in log.feed(sheet, range(ledger.audit.counted + 1, ledger.audit.count + 1)):
        yield
    draft.use_trial_sheet(sheet)
    published = draft.published
    events = periods.with_periods(match, relabelled(sheet.timeline.events, published).events)
    message = "It belongs to another game, and has been set aside."
    gone = ledger.audit.distinct(aside.first, aside.last)
    rulings = ledger.audit.rulings()
    revised = [Ruling(n, Verdict.REJECTED, Reason.OTHER_MATCH, message) for n in gone]
    revised += (ruling for n, ruling in sheet.sources.rulings.items() if _is_revised(rulings.get(n), ruling))
    match = draft.scored(match)
    if aside.last < ledger.audit.count:
        match = replace(match, started_at=draft.now.replace(microsecond=0))
    draft.add(aside, match, difference(published.events, events), revised=tuple(revised))
    disputes.review(draft)


def split(draft: Draft, split: Split, match: Match) -> None:
    """Take another game's items out of the old match. `deciding.split` gives them to the new one."""
    draft.sheet_spoiled |= draft.sheet_moved
    items = split.items or tuple(games.other_games_items(draft))
    if not items:
        raise NothingToSplit(f"{match.id} holds no items of another game, so there is nothing to split off.")
    draft.sheet_to_move().release()
    message = f"It belongs to another game, and has gone to the match {split.into}."
    revised = tuple(Ruling(n, Verdict.REJECTED, Reason.OTHER_MATCH, message) for n in items)
    # A warm-up is over, and a court finds its own way to its next match.
    goes_on = not split.automatic and items != draft.ledger.replay_log.set_aside
    draft.add(replace(split, items=items, feed_follows=goes_on), revised=revised)
    draft.clear_alerts(draft.health.doubts_of(AlertKind.OTHER_MATCH))


def _is_revised(old: Ruling | None, new: Ruling) -> bool:
    return (old or replace(new, verdict=Verdict.DUPLICATE, reason=Reason.DUPLICATE)) != new
