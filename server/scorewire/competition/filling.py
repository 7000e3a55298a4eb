"""Brings one match into line with what its places stand for. A match that is in line gains no record."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from scorewire.competition.decider import Decision
from scorewire.match import commands
from scorewire.match.draft import Draft
from scorewire.match.inputs import Edit, ReviewPlaces
from scorewire.match.places import is_undecided
from scorewire.match.teams import team_key
from scorewire.model import Alert, AlertKind, Ending, Match, Status, Teams

_WARNING = "A result has changed since this match started."
"""Begins each alert that this module raises, which tells them from a court's `fixture` alerts."""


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
    advice = "Correct the result or this match's teams, or acknowledge this to let it stand."
    return Filling((teams[0], teams[1]), " ".join([_WARNING, *wrong, advice]) if wrong else None)


def warnings_among(alerts: Iterable[Alert]) -> list[Alert]:
    return [alert for alert in alerts if alert.message.startswith(_WARNING)]


def fill(draft: Draft, filling: Filling) -> None:
    assert draft.match is not None
    if filling.teams != draft.match.teams:
        changes = zip(draft.match.places or (), draft.match.teams, filling.teams, strict=True)
        note = " ".join(
            f"{place} is {'undecided again' if new == place else new}."
            for place, old, new in changes
            if new != old
        )
        for _ in commands.decide(draft, Edit(filling.teams, fills_places=True, note=note)):
            pass
    outdated = [a for a in warnings_among(draft.health.doubts.values()) if a.message != filling.warning]
    # A warning that a person has dealt with stays in the ledger, and is not given again.
    is_new = filling.warning and all(a.message != filling.warning for a in draft.ledger.alerts.values())
    if outdated or is_new:
        draft.add(ReviewPlaces())
        # Reworded, so that the same warning opens anew if its cause comes back.
        draft.clear_alerts(replace(a, message=f"No longer so: {a.message}") for a in outdated)
        if filling.warning and is_new:
            draft.raise_doubt(AlertKind.FIXTURE, filling.warning)
