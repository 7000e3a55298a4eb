"""What each fault costs in one feed. A supplier that has made a mistake often is likely to make it again."""

from collections.abc import Sequence
from math import log

from msgspec import Struct
from msgspec.structs import replace

from scorewire.feed.repair import costs
from scorewire.feed.repair.play import NOTHING, Play

REMEMBERED_PLAYS = 100
_LARGEST_LOSS = 4
"""A gap of more points than this counts as an outage."""


class Prices(Struct, frozen=True, gc=False):
    """The chances of a lost play and of an outage, and the costs of the other faults."""

    lost: float
    outage: float
    total: float
    points: float
    team: float
    clock: float
    review: float
    wild: float
    copy: float
    copy_offset: int
    """The seconds by which a second supplier's clock is usually apart from the first's."""


def prices_after(
    plays: list[Play], wild_items: int, copy_offsets: Sequence[int], *, has_backup: bool = False
) -> Prices:
    """The chances in `costs`, moved towards the record of these plays, of which the last is in doubt."""
    settled = plays[-REMEMBERED_PLAYS:-1]
    lost = outages = totals = points = teams = clocks = reviews = 0
    for play in settled:
        arrival = play.arrival
        if play.missing != NOTHING:
            outages += sum(play.missing) > _LARGEST_LOSS
            lost += sum(play.missing) <= _LARGEST_LOSS and not _could_be_wrong_points(play)
        if arrival.overtaken:
            lost += 1
        if not play.as_sent:
            item = arrival.item
            totals += play.score != item.score
            points += play.points != item.points
            teams += play.team != item.team
            clocks += not play.timed
        if arrival.item is not arrival.sent:
            reviews += arrival.was_cut

    def chance(seen: int, usual: float, among: int = len(settled)) -> float:
        return (seen + usual * costs.HABIT_PRIOR_PLAYS) / (among + costs.HABIT_PRIOR_PLAYS)

    prices = Prices(
        lost=chance(lost, costs.LOST),
        outage=chance(outages, costs.OUTAGE),
        total=-log(chance(totals, costs.WRONG_TOTAL)),
        points=-log(chance(points, costs.WRONG_POINTS) * costs.ANY_POINTS),
        team=-log(chance(teams, costs.WRONG_TEAM)),
        clock=-log(chance(clocks, costs.WRONG_CLOCK)),
        review=-log(chance(reviews, costs.REVIEW)),
        wild=-log(chance(wild_items, costs.WILD, len(plays) + wild_items) * costs.ANY_WORD),
        copy=-log(chance(len(copy_offsets), costs.COPY, max(len(settled), len(copy_offsets)))),
        copy_offset=sorted([0, *copy_offsets])[len(copy_offsets) // 2],
    )
    if not has_backup:
        return prices
    # The plays then show only the better copy of each, so the record of wrong fields is each source's own.
    # How many plays both lose depends on their lag, which `costs` knows nothing of.
    prior = costs.BACKUP_PRIOR_PLAYS
    both_lost = (lost + costs.LOST * prior) / (len(settled) + prior)
    outage = prices.outage * min(both_lost / costs.LOST, 1)
    review = USUAL.review + costs.REVIEW_BY_ONE_SOURCE
    return replace(
        USUAL, lost=both_lost, outage=outage, review=review, wild=prices.wild, copy_offset=prices.copy_offset
    )


def _could_be_wrong_points(play: Play) -> bool:
    """Whether a play's gap may be its item's wrong points instead, and so is no evidence of lost plays."""
    return play.missing[2 - play.team] == 0 and play.missing[play.team - 1] + play.points <= 3


USUAL = prices_after([], 0, [])
