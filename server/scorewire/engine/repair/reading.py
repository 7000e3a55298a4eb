"""What it costs to take an item for a play, or for none."""

from math import inf, log

from scorewire.engine.item import MAX_TOTAL, Item
from scorewire.engine.repair import costs, pace
from scorewire.engine.repair.pace import Lead
from scorewire.engine.repair.play import (
    NOTHING,
    TIP_OFF,
    Play,
    Report,
    clocks_apart,
    total,
    wait,
)
from scorewire.engine.repair.prices import Prices
from scorewire.model import Score

_SAME_MOMENT_SECONDS = 2
"""Two suppliers' clocks for one play."""


def read(before: Play, report: Report, score: Score, timed: bool, prices: Prices) -> Play | None:
    """The cheapest play that takes the match from `before` to `score`, if the report can be one.

    Its clock is believed if `timed`. Its scorer and points are doubted only where its totals are not.
    """
    item = report.item
    rise = score[0] - before.score[0], score[1] - before.score[1]
    if rise[0] < 0 or rise[1] < 0 or max(score) > MAX_TOTAL:
        return None
    if not report.n:
        return Play(report, before.team, 0, score, before.elapsed, False, rise, Lead.TWO, 0.0)
    seconds = wait(before.elapsed, item.elapsed) if timed else None
    if timed and seconds is None:
        return None
    errors = _total_errors(item.score, score, prices)
    if not timed:
        errors += prices.clock + _clock_error(before, item)
    best = None
    for team, points, misread in _scorings(item, rise, score == item.score, prices):
        if best is None or errors + misread < best.cost:
            play = link(before, report, team, points, score, seconds, errors + misread, prices)
            if (best is None or play.cost < best.cost) and not _defies(before, play):
                best = play
    return best


def link(
    before: Play,
    report: Report,
    team: int,
    points: int,
    score: Score,
    seconds: int | None,
    errors: float,
    prices: Prices,
) -> Play:
    """This play, `seconds` after `before` (None: at an unknown time), at the cost of its `errors` and pace."""
    own, other = team - 1, 2 - team
    unseen = score[own] - points - before.score[own], score[other] - before.score[other]
    missing = NOTHING if unseen == NOTHING else unseen if team == 1 else unseen[::-1]
    again = team == before.team
    chance = _chance(before, unseen if again else unseen[::-1], (again, points), seconds, prices)
    # A lone lost point just before a free throw was most likely the first of the pair.
    ends_a_stoppage = points == 1 and (unseen[0] == 1 or (again and not seconds))
    lead = Lead.LAST_FREE_THROW if ends_a_stoppage else points
    elapsed = before.elapsed + (seconds or 0)
    return Play(
        report, team, points, score, elapsed, seconds is not None, missing, lead, errors - log(chance)
    )


def noise(item: Item, neighbours: list[Play], prices: Prices) -> float:
    """The cost of an item that adds no play to an account in which these plays are nearest to it."""
    if not item.points:
        return costs.IDLE if any(play.score == item.score for play in neighbours) else costs.STRAY
    return min([costs.WILD, *(_copy_cost(item, play, prices) for play in neighbours if play.points)])


def is_copy(item: Item, play: Play) -> bool:
    """Whether the item tells of the same play, whatever its clock."""
    return (item.score, item.team, item.points) == (play.score, play.team, play.points)


def _scorings(item: Item, rise: Score, may_be_wrong: bool, prices: Prices) -> list[tuple[int, int, float]]:
    """Who may have scored how much, with the cost of the item's having said otherwise."""
    scorings = []
    if 0 < item.points <= rise[item.team - 1]:
        scorings.append((item.team, item.points, 0.0))
    if may_be_wrong:
        other = 3 - item.team
        own_rise, other_rise = rise[item.team - 1], rise[other - 1]
        if 0 < item.points <= other_rise:
            scorings.append((other, item.points, prices.team))
        if own_rise and own_rise != item.points:
            # Where the rise is more than one play, the commonest play is the best guess.
            scorings.append((item.team, own_rise if own_rise <= 3 else 2, prices.points))
        if not own_rise and 0 < other_rise <= 3 and other_rise != item.points:
            scorings.append((other, other_rise, prices.team + prices.points))
    return scorings


def _chance(
    before: Play, missing: pace.Missing, shot: tuple[bool, int], seconds: int | None, prices: Prices
) -> float:
    tempo = pace.tempo(before.elapsed, total(before))
    size = missing[0] + missing[1]
    if size > 6:
        chance = 1e-40
    elif before.timed or seconds is None:
        chance = pace.few_lost(before.lead, missing, shot, seconds, tempo, prices.lost)
    else:
        chance = pace.after_untimed(shot, before.lead, missing, seconds, tempo, prices.lost)
    if size:
        length = prices.outage * pace.outage_length(size) + costs.JOINED_LATE * (before is TIP_OFF)
        chance += length * pace.outage(missing, shot[1], seconds, tempo)
    return chance


def _defies(before: Play, play: Play) -> bool:
    """Whether the play hands back points that an operator has just taken away. One item may not."""
    if not before.is_set_score or play.report.item.points == sum(play.score) - total(before):
        return False
    sent = play.report.item
    for side, overruled in enumerate(before.report.item.score):
        claimed = sent.points if sent.team == side + 1 else 0
        if before.score[side] < overruled <= play.score[side] - claimed:
            return True
    return False


def _total_errors(sent: Score, true: Score, prices: Prices) -> float:
    if sent == true:
        return 0.0
    if sent[0] != true[0] and sent[1] != true[1]:
        return costs.BOTH_TOTALS
    side = int(sent[0] == true[0])
    return prices.total + costs.wrong_value(sent[side], true[side])


def _clock_error(before: Play, item: Item) -> float:
    if wait(before.elapsed, item.elapsed) is None:
        return costs.drift(clocks_apart(before.elapsed, item.elapsed))
    return -log(costs.ANY_CLOCK)


def _copy_cost(item: Item, play: Play, prices: Prices) -> float:
    """The cost of the item's being the play sent again: with another clock, or with one field wrong."""
    apart = clocks_apart(item.elapsed, play.report.item.elapsed)
    if is_copy(item, play):
        return costs.COPY + costs.drift(apart)
    if apart > _SAME_MOMENT_SECONDS:
        return inf
    errors = _total_errors(item.score, play.score, prices)
    errors += prices.team * (item.team != play.team) + prices.points * (item.points != play.points)
    return costs.COPY + costs.drift(apart) + errors
