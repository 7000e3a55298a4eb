"""One game after another: giving the items of a second game to a match of their own, and a court's turn."""

import hashlib
from collections.abc import Iterator, Sequence

from scorewire.errors import BadRequest
from scorewire.feed import other_game
from scorewire.feed.item import Item, decode
from scorewire.match import commands, items
from scorewire.match.draft import Draft
from scorewire.match.inputs import Split, Start
from scorewire.match.key_values import CourtState
from scorewire.match.ledger import Ledger
from scorewire.match.roster import Roster
from scorewire.match.sports import FED_SPORT
from scorewire.match.teams import UNNAMED
from scorewire.model import Match, Status

ITEMS_LOOKED_AT = 20
"""Of those that a finished match holds, to see whether a new game has begun."""


def split(old: Draft, new: Draft, command: Split) -> Iterator[None]:
    """`new` is made by this, unless it is a court's next match, which its first item starts."""
    yield from commands.decide(old, command)
    decided = old.records[-1].input
    assert isinstance(decided, Split) and old.match is not None
    if new.court is None:
        note = command.note or f"Split off from {old.match.id}."
        start = Start(old.match.sport, command.teams or UNNAMED, format=old.match.format, note=note)
        yield from commands.decide(new, start)
    for n in decided.items:
        items.receive(new, *old.item(n))
        yield


def next_game(finished: Draft) -> Sequence[int]:
    """The numbers of the items with which a new game has begun on a finished match's court, if one has."""
    ledger, audit = finished.ledger, finished.ledger.audit
    latest = range(max(audit.counted, audit.count - ITEMS_LOOKED_AT) + 1, audit.count + 1)
    held = [
        (n, item) for n in latest if n not in ledger.replay_log.moved and (item := _decoded(audit.item(n)[0]))
    ]
    if finished.sheet.other_match:
        return [*finished.sheet.other_match, *(n for n, _ in held)]
    return other_game.opening(held, ledger.updates.timeline.events)


def may_open(text: str, finished: Ledger) -> bool:
    """Whether an item that a finished match holds is anything but one of its own plays again."""
    item = _decoded(text)
    events = finished.updates.timeline.events
    return item is not None and not any(e.score == item.score and e.elapsed == item.elapsed for e in events)


def is_late(text: str, previous: Ledger, current: Draft) -> bool:
    """Whether an item that comes to a court belongs to the game before the current one."""
    timeline = (
        current.sheet.timeline if items.counts_items(current.phase) else current.ledger.updates.timeline
    )
    item = _decoded(text)
    was_sent = any((source, text) in previous.audit.first_of for source in previous.health.sources)
    return item is not None and other_game.is_late(
        item, was_sent, previous.updates.timeline.events, timeline.events
    )


def next_match_id(court: str, roster: Roster, turn: str) -> str:
    """The match that a new game on the court starts. `turn` is different for each of the court's games."""
    fixture = roster.next_fixture(court, FED_SPORT)
    if fixture is not None and not roster.is_playing(fixture):
        return fixture.id
    return f"{court[:55]}-{hashlib.sha256(f'{court} {turn}'.encode()).hexdigest()[:8]}"


def court_after(court: CourtState, before: Match | None, after: Match | None, roster: Roster) -> CourtState:
    """Who has the court once one match has changed. The roster is that from before the change."""

    def is_on(match: Match | None) -> bool:
        return match is not None and match.court == court.id and match.status is Status.LIVE

    if after and is_on(after) and after.id != court.match and not is_on(before):
        # An earlier game that is reopened for a correction must not get the items of the one that is on.
        is_reopened = before is not None and before.status is Status.FINISHED
        if not (is_reopened and court.match in roster.live):
            return CourtState(court.id, after.id, court.match)
    elif before and before.id == court.match and not is_on(after):
        has_left = after is None or after.court != court.id
        others = [match for match in roster.live.values() if is_on(match) and match.id != before.id]
        if others and (has_left or is_on(before)):
            latest = max(others, key=lambda match: match.start_order)
            return CourtState(court.id, latest.id, None if has_left else before.id)
        if has_left:
            return CourtState(court.id, court.previous)
    elif before and before.id == court.previous and (after is None or after.court != court.id):
        return CourtState(court.id, court.match)
    return court


def _decoded(text: str) -> Item | None:
    try:
        return decode(text)
    except BadRequest:
        return None
