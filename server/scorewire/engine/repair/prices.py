"""What each fault costs in one feed. A supplier that has made a mistake often is likely to make it again."""

from math import log

from msgspec import Struct

from scorewire.engine.repair import costs
from scorewire.engine.repair.play import NOTHING, Play

_REMEMBERED_PLAYS = 100
_LARGEST_LOSS = 4
"""A gap of more points than this counts as an outage."""


class Prices(Struct, frozen=True, gc=False):
    """Two chances, and four costs."""

    lost: float
    outage: float
    total: float
    points: float
    team: float
    clock: float


def prices_after(plays: list[Play]) -> Prices:
    """The table's chances, moved towards the record of these plays. The last is still in doubt."""
    settled = plays[-_REMEMBERED_PLAYS:-1]
    lost = outages = totals = points = teams = clocks = 0
    for play in settled:
        if play.is_set_score:
            continue
        item = play.report.item
        if play.missing != NOTHING:
            is_outage = sum(play.missing) > _LARGEST_LOSS
            outages += is_outage
            lost += not is_outage
        lost += play.report.late
        totals += play.score != item.score
        points += play.points != item.points
        teams += play.team != item.team
        clocks += not play.timed

    def chance(seen: int, usual: float) -> float:
        return (seen + usual * costs.HABIT_PRIOR_PLAYS) / (len(settled) + costs.HABIT_PRIOR_PLAYS)

    return Prices(
        lost=chance(lost, costs.LOST),
        outage=chance(outages, costs.OUTAGE),
        total=-log(chance(totals, costs.WRONG_TOTAL)),
        points=-log(chance(points, costs.WRONG_POINTS) * costs.ANY_POINTS),
        team=-log(chance(teams, costs.WRONG_TEAM)),
        clock=-log(chance(clocks, costs.WRONG_CLOCK)),
    )


USUAL = prices_after([])
