"""Plays as events that have no ids yet: gaps are filled with inferred points, and clocks are estimated."""

from bisect import bisect_left
from collections.abc import Iterator

from msgspec import Struct

from scorewire.feed.repair import pace
from scorewire.feed.repair.play import Play, plus
from scorewire.model import Origin, Score

_UNKNOWN = -1


class UnnumberedEvent(Struct, gc=False):
    """An event, with the number of the item behind it (0: none) in place of an id."""

    n: int
    elapsed: int
    team: int
    points: int
    score: Score
    origin: Origin


def events_of(before: Play, plays: list[Play]) -> list[UnnumberedEvent]:
    """The events of these plays, which come after `before`."""
    events: list[UnnumberedEvent] = []
    since = before.elapsed
    for play in plays:
        events += _gap(before, play)
        elapsed = play.elapsed if play.timed else _UNKNOWN
        events.append(
            UnnumberedEvent(play.arrival.n, elapsed, play.team, play.points, play.score, origin_of(play))
        )
        before = play
    _estimate_clocks(events, since)
    return events


def origin_of(play: Play) -> Origin:
    return Origin.FEED if play.as_sent and not play.arrival.was_cut else Origin.REPAIRED


def _gap(before: Play, play: Play) -> Iterator[UnnumberedEvent]:
    """One event for each team that has points missing before the play. No baskets are made up."""
    score = before.score
    for team in _gap_order(before, play):
        points = play.missing[team - 1]
        score = plus(score, team, points)
        elapsed = _shared_clock(before, team, points, play)
        yield UnnumberedEvent(0, elapsed, team, points, score, Origin.INFERRED)


def _gap_order(before: Play, play: Play) -> list[int]:
    teams = [team for team in (1, 2) if play.missing[team - 1]]
    if len(teams) < 2:
        return teams
    last, other = before.team, 3 - before.team
    missing = play.missing[last - 1], play.missing[other - 1]
    goes_on = pace.same_team_first(before.lead, missing, (play.team == last, play.points))
    return [last, other] if goes_on else [other, last]


def _shared_clock(before: Play, team: int, points: int, after: Play) -> int:
    """Where a lone lost play and a neighbour were one trip to the free-throw line, the neighbour's clock."""
    if points == sum(after.missing) <= 3:
        if after.timed and (after.team, after.points) == (team, 1):
            return after.elapsed
        if before.timed and before.points and (before.team, points) == (team, 1):
            return before.elapsed
    return _UNKNOWN


def _estimate_clocks(events: list[UnnumberedEvent], since: int) -> None:
    """Spread unknown clocks evenly between those that items told."""
    told = [index for index, event in enumerate(events) if event.n and event.elapsed != _UNKNOWN]
    for index, event in enumerate(events):
        if (following := bisect_left(told, index)) < len(told):
            steps, until = told[following] - index, events[told[following]].elapsed
            if event.elapsed == _UNKNOWN:
                event.elapsed = since + (until - since) // (steps + 1)
            event.elapsed = min(event.elapsed, until)
        event.elapsed = since = max(event.elapsed, since)
