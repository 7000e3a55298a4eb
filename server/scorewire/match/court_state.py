"""Which match a court shows, and which games it has had, as its matches change."""

from collections.abc import Mapping
from datetime import datetime

from msgspec.structs import replace

from scorewire.match.key_values import REMEMBERED_FOR, CourtState
from scorewire.match.roster import Roster
from scorewire.model import Match, Status

_MOST_REMEMBERED = 200


def court_after(
    court: CourtState, before: Match | None, after: Match | None, roster: Roster, now: datetime
) -> CourtState:
    """The court once one match has changed. The roster is that from before the change."""
    match, previous = _turns_after(court, before, after, roster)
    games = dict(court.games)
    if match != court.match and court.match:
        games.pop(court.match, None)
        games[court.match] = now
    if after and after.court == court.id and after.status is Status.FINISHED and before is None:
        games[after.id] = now
    if games != court.games:
        lately = [(match_id, at) for match_id, at in games.items() if now - at <= REMEMBERED_FOR]
        games = dict(sorted(lately, key=lambda game: game[1])[-_MOST_REMEMBERED:])
    return replace(court, match=match, previous=previous, games=games)


def exchanged(court: CourtState, ids: Mapping[str, str | None]) -> CourtState:
    """The court after a move. `ids` says which match has each match's game now, if any has."""

    def now(match_id: str | None) -> str | None:
        return ids.get(match_id, match_id) if match_id else None

    match, previous = now(court.match), now(court.previous)
    games = {new: at for old, at in court.games.items() if (new := now(old))}
    return CourtState(court.id, match or previous, previous if match else None, games)


def _turns_after(
    court: CourtState, before: Match | None, after: Match | None, roster: Roster
) -> tuple[str | None, str | None]:
    """The court's `match` and `previous` once one match has changed."""

    def is_on(match: Match | None) -> bool:
        return match is not None and match.court == court.id and match.status is Status.LIVE

    if after and is_on(after) and after.id != court.match and not is_on(before):
        # An earlier game that is reopened for a correction must not get the items of the one that is on.
        is_reopened = before is not None and before.status is Status.FINISHED
        if not (is_reopened and court.match in roster.live):
            return after.id, court.match
    elif before and before.id == court.match and not is_on(after):
        has_left = after is None or after.court != court.id
        others = [match for match in roster.live.values() if is_on(match) and match.id != before.id]
        if others and (has_left or is_on(before)):
            latest = max(others, key=lambda match: match.start_order)
            return latest.id, None if has_left else before.id
        if has_left:
            return court.previous, None
    elif before and before.id == court.previous and (after is None or after.court != court.id):
        return court.match, None
    return court.match, court.previous
