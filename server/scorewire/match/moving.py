"""Moving a game from one match to another.

A match is who plays and when. Its game is what was played: the records of its items, corrections, clock and
finish. A move puts a copy of those records into one record of the other match, whose ledger then reads them
as its own. So nothing here knows one kind of input from another.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from scorewire.errors import BadRequest, WrongSport
from scorewire.feed.timeline import difference
from scorewire.match import commands, lifecycle
from scorewire.match.draft import Draft, new_tag
from scorewire.match.health import MatchHealth
from scorewire.match.inputs import Command, Delete, Move
from scorewire.match.ledger import Ledger
from scorewire.match.lifecycle import Action
from scorewire.match.periods import with_periods
from scorewire.match.proposal import Proposal
from scorewire.match.record import Record
from scorewire.match.sports import SPORTS
from scorewire.match.teams import UNNAMED
from scorewire.model import Alert, AlertKind, Event, Match, Status

_OF_THE_GAME = (
    "status", "score", "elapsed", "settled", "provisional", "untimed", "clock",
    "started_at", "start_order", "finished_at", "auto_finished", "ending", "shootout", "awarded",
)  # fmt: skip


class GameCopy(NamedTuple):
    """A match's game at one moment. Its ledger may move on while it is being copied."""

    match: Match
    events: list[Event]
    records: list[Record]


async def move(proposal: Proposal, ledger: Ledger, command: Move) -> Match:
    """The match that now has the game, or the one that it left if it went nowhere."""
    if command.to == ledger.id:
        raise BadRequest(f"The game is on {ledger.id} already. Name the match that it should go to.")
    other = await proposal.ledger(command.to or new_tag())
    await proposal.claim_roster()
    lifecycle.after(ledger.id, ledger.phase, Action.MOVE)
    if command.to is not None:
        lifecycle.after(other.id, other.phase, Action.TAKE_GAME)
    source, game, swapped = proposal.draft(ledger), _game_of(ledger), _game_of(other)
    assert game is not None
    commands.require_current(ledger, game.match, command, Action.MOVE)
    if swapped and swapped.match.sport is not game.match.sport:
        raise WrongSport(f"{other.id} is a {swapped.match.sport} match, and this game is {game.match.sport}.")
    if command.to is None and not game.events:
        _leave_empty(source, command, game)
        proposal.exchange_on_courts(game.match, None)
        return source.match or game.match

    target = proposal.draft(other)
    source.excused = target.excused = {ledger.id, other.id}
    given, taken = replace(command, to=other.id), replace(command, to=None, origin=ledger.id)
    if swapped and _was_played(swapped):
        await proposal.work(_take(source, replace(given, origin=other.id), swapped))
        await proposal.work(_take(target, replace(taken, to=ledger.id), game))
        proposal.exchange_on_courts(game.match, other.id, swapped.match)
    else:
        _leave_empty(source, given, game)
        await proposal.work(_take(target, taken, game))
        proposal.exchange_on_courts(game.match, other.id)
    assert target.match is not None
    return target.match


def _game_of(ledger: Ledger) -> GameCopy | None:
    if ledger.match is None:
        return None
    return GameCopy(ledger.match, ledger.updates.timeline.events.copy(), ledger.game.copy())


def _was_played(game: GameCopy) -> bool:
    """Whether there is a game to keep. In football, that may be one with no goal."""
    match = game.match
    is_under_way = match.clock is not None or match.status is Status.FINISHED
    return bool(game.events) or (is_under_way and not match.ending and not SPORTS[match.sport].has_feed)


def _leave_empty(draft: Draft, command: Move, game: GameCopy) -> None:
    match, was = game.match, draft.ledger.as_fixture
    if match.teams == UNNAMED and was is None:
        draft.add(Delete("removed", match.seq, match.start_order, moved_to=command.to), by=draft.by)
        draft.match = None
        return
    draft.roster.admit_fixture()
    if was:
        # A game that was moved here brought its court along, which is not the fixture's.
        was_moved_here = draft.ledger.number != draft.ledger.index
        match = replace(match, court=was.court if was_moved_here else match.court, postponed=was.postponed)
    # With the `start_order` that it had as a fixture, it takes its old place among those with no time.
    order, entered_at = (
        (was.start_order, was.started_at) if was else (draft.roster.last_start_order + 1, match.started_at)
    )
    blank = Match(match.id, match.sport, match.teams, Status.SCHEDULED, (0, 0), 0, 0, order, entered_at)
    _replace_game(draft, command, _with_game(match, blank), [], Ledger(match.id))


def _take(draft: Draft, command: Move, game: GameCopy) -> Iterator[None]:
    played = game.match
    own = draft.match or Match(
        draft.ledger.id, played.sport, UNNAMED, played.status, (0, 0), 0, 0, 0, draft.now
    )
    # A game stays on the court where it is played, so that the court's feed, screen and scorer keep it.
    court, format = played.court or own.court, own.format or played.format
    match = replace(_with_game(own, played), court=court, format=format, postponed=False)
    if match.status is Status.LIVE:
        draft.admit(match)
    copy = Ledger(match.id)
    for record in _copies(game.records, match, draft.number + 1):
        copy.apply(record)
        yield
    _replace_game(draft, command, match, with_periods(match, game.events), copy)
    yield from commands.store_tallies(draft)


def _replace_game(draft: Draft, command: Move, match: Match, events: list[Event], game: Ledger) -> None:
    ended = [replace(alert, cleared_at=draft.now) for alert in _open_alerts(draft.health)]
    draft.health = game.health.copy()
    change = difference(draft.published.events, events)
    alerts = (*ended, *_open_alerts(game.health))
    draft.add(command, match, change, alerts=alerts, game=tuple(game.game), by=draft.by)


def _open_alerts(health: MatchHealth) -> list[Alert]:
    return [*health.alerts.values(), *health.doubts.values()]


def _with_game(match: Match, game: Match) -> Match:
    return replace(match, **{name: getattr(game, name) for name in _OF_THE_GAME})


def _copies(records: list[Record], taker: Match, first_number: int) -> Iterator[Record]:
    """A game's records as the taker's own, numbered on from its last."""
    numbers = {record.index: number for number, record in enumerate(records, first_number)}
    alert_ids: dict[str, str] = defaultdict(lambda: f"{taker.id}.{new_tag()}-0")
    for record in records:
        # A `fixture` alert asks which match the game belongs to, and the move answers that.
        alerts = (alert for alert in record.alerts if alert.kind is not AlertKind.FIXTURE)
        given = record.input
        yield replace(
            record,
            subject=taker.id,
            index=numbers[record.index],
            input=given.renumbered(numbers) if isinstance(given, Command) else given,
            match=record.match and replace(record.match, id=taker.id, teams=taker.teams),
            anomalies=tuple(replace(anomaly, match=taker.id) for anomaly in record.anomalies),
            alerts=tuple(replace(alert, id=alert_ids[alert.id], match=taker.id) for alert in alerts),
            tallies=None,
            key=None,
            position=0,
        )
