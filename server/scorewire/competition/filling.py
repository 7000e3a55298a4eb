"""Brings one match into line with what its places stand for. A match that is in line gains no record."""

from collections.abc import Sequence
from typing import NamedTuple

from scorewire.competition.decider import Decision
from scorewire.match import commands
from scorewire.match.draft import Draft
from scorewire.match.inputs import Edit, ReviewPlaces
from scorewire.match.ledger import Ledger
from scorewire.match.places import is_undecided
from scorewire.match.teams import team_key
from scorewire.model import Alert, AlertKind, Ending, Match, Status, Teams


class Filling(NamedTuple):
    teams: Teams
    warning: str | None = None
    """Why the teams of a match that has started, and so keeps them, are no longer right."""


def filling_for(match: Match, sides: Sequence[Decision | None]) -> Filling:
    teams, wrong = list(match.teams), []
    for side, (place, decision) in enumerate(zip(match.places or (None, None), sides, strict=True)):
        if place is None or decision is None or match.ending is Ending.CANCELLED:
            continue
        if match.status is Status.SCHEDULED or (is_undecided(match, side) and not match.confirmed):
            teams[side] = decision.team if decision.team and not decision.question else place
        elif not is_undecided(match, side) and team_key(decision.team or "") != team_key(teams[side]):
            wrong.append(f"{place} is now {decision.team or 'undecided'}, not {teams[side]}.")
    if team_key(teams[0]) == team_key(teams[1]):
        teams = list(match.teams)
    warning = (
        f"A result has changed since this match started. {' '.join(wrong)} "
        "Correct the result or this match's teams, or acknowledge this to let it stand."
    )
    return Filling((teams[0], teams[1]), warning if wrong else None)


def fill(draft: Draft, filling: Filling) -> None:
    assert draft.match is not None
    if filling.teams != draft.match.teams:
        changes = zip(draft.match.places or (), draft.match.teams, filling.teams, strict=True)
        note = " ".join(
            f"{place} is {'undecided again' if new == place else new}."
            for place, old, new in changes
            if new != old
        )
        # The results name the team, even if one of that name is live in another match.
        draft.excused = set(draft.roster.live)
        for _ in commands.decide(draft, Edit(filling.teams, fills_places=True, automatic=True, note=note)):
            pass
    # A warning is given once, so it stays away after a person has dealt with it.
    last = _last_warning(draft.ledger)
    if filling.warning != (last and last.message):
        draft.add(ReviewPlaces())
        if last and last.id in draft.health.doubts:
            draft.clear_alerts([draft.health.doubts[last.id]])
        if filling.warning:
            draft.raise_doubt(AlertKind.FIXTURE, filling.warning)


def _last_warning(ledger: Ledger) -> Alert | None:
    """The alert that the latest review of the match's places opened, if it opened one."""
    reviews = (record.alerts for record in reversed(ledger.game) if isinstance(record.input, ReviewPlaces))
    return next((alert for alert in next(reviews, ()) if alert.cleared_at is None), None)
