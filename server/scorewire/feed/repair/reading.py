"""What it costs to take an item for a play, or for none."""

from math import inf, isnan, log, nan

from scorewire.feed.item import CLOCK_PERIOD, MAX_TOTAL, Item
from scorewire.feed.repair import costs, pace
from scorewire.feed.repair.pace import Lead
from scorewire.feed.repair.play import (
    LONG_WAIT,
    NOTHING,
    TIP_OFF,
    Arrival,
    Play,
    clocks_apart,
    play_before,
    plus,
    total,
    wait,
)
from scorewire.feed.repair.prices import USUAL, Prices
from scorewire.model import Score

_IMPOSSIBLE = 1e-40
"""Gives even an absurd play a finite cost."""
_SAME_MOMENT_SECONDS = 2
"""Two suppliers' clocks for one play."""


def read(
    before: Play, arrival: Arrival, score: Score, timed: bool, prices: Prices, budget: float
) -> Play | None:
    """The cheapest play within the budget, if any, by which the arrival leads from `before` to `score`.

    Its clock is believed if `timed`. Its scorer and points are doubted only where its totals are not.
    """
    item = arrival.item
    rise = score[0] - before.score[0], score[1] - before.score[1]
    if rise[0] < 0 or rise[1] < 0 or score[0] > MAX_TOTAL or score[1] > MAX_TOTAL:
        return None
    seconds = wait(before.elapsed, item.elapsed) if timed else None
    if timed and seconds is None:
        return None
    errors = _total_errors(item.score, score, prices)
    if not timed:
        errors += prices.clock + _clock_error(before, item)
    best = None
    for team, points, misread in _scorings(item, rise, score == item.score, prices):
        if (wrong := errors + misread and errors + misread + arrival.trust) < budget:
            play = _link(before, arrival, team, points, score, seconds, wrong, prices)
            if play.cost < budget:
                best, budget = play, play.cost
    return best


def _link(
    before: Play,
    arrival: Arrival,
    team: int,
    points: int,
    score: Score,
    seconds: int | None,
    errors: float,
    prices: Prices,
) -> Play:
    """This play, `seconds` after `before` (None: at an unknown time). It costs its `errors` and its pace."""
    own, other = team - 1, 2 - team
    unseen = score[own] - points - before.score[own], score[other] - before.score[other]
    missing = NOTHING if unseen == NOTHING else unseen if team == 1 else unseen[::-1]
    again = team == before.team
    chance = _chance(before, unseen if again else unseen[::-1], (again, points), seconds, prices)
    if missing is NOTHING and not errors and seconds is not None:
        # However unlike basketball its pace, an item that adds up stays believable.
        chance += (costs.ANY_WAIT if seconds <= LONG_WAIT else costs.ANY_LONG_WAIT) * costs.POINTS[points] / 2
    # A lone lost point just before a free throw was most likely the first of the pair.
    ends_a_stoppage = points == 1 and (unseen[0] == 1 or (again and not seconds))
    lead = Lead.LAST_FREE_THROW if ends_a_stoppage else points
    elapsed, timed = before.elapsed + (seconds or 0), seconds is not None
    return Play(arrival, team, points, score, elapsed, timed, missing, not errors, lead, errors - log(chance))


def follow(before: Play, arrival: Arrival, seconds: int | None) -> Play:
    """The play of an item that is believed as it was sent, `seconds` after `before`."""
    item = arrival.item
    return _link(before, arrival, item.team, item.points, item.score, seconds, 0.0, USUAL)


def follow_exactly(before: Play, arrival: Arrival, seconds: int) -> Play:
    """As `follow`, with no points missing. The cost is left for `cost_at`, since few are ever needed."""
    item = arrival.item
    ends_a_stoppage = item.points == 1 and item.team == before.team and not seconds
    lead = Lead.LAST_FREE_THROW if ends_a_stoppage else item.points
    elapsed = before.elapsed + seconds
    return Play(arrival, item.team, item.points, item.score, elapsed, True, NOTHING, True, lead, nan)


def cost_at(plays: list[Play], index: int) -> float:
    play = plays[index]
    if isnan(play.cost):
        before = play_before(plays, index)
        play.cost = follow(before, play.arrival, play.elapsed - before.elapsed).cost
    return play.cost


def noise(arrival: Arrival, neighbours: list[Play], prices: Prices) -> float:
    """The cost of an item that adds no play to a hypothesis in which these plays are nearest to it."""
    item = arrival.item
    copies = [copy_cost(arrival, play, prices) for play in neighbours if play.points]
    if not item.points:
        scores = [play.score for play in neighbours]
        if item.score in scores:
            return min([costs.IDLE, *copies])
        like_a_play = any(plus(item.score, item.team, -points) in scores for points in costs.POINTS)
        return costs.STRAY_LIKE_A_PLAY if like_a_play else costs.STRAY
    return min([prices.wild + arrival.trust, *copies])


def is_copy(item: Item, play: Play) -> bool:
    """Whether the item tells of the same play, whatever its clock."""
    return (item.score, item.team, item.points) == (play.score, play.team, play.points)


def skips(arrival: Arrival, before: Play) -> bool:
    """Whether the arrival's source has yet to tell of this play, which another source has sent."""
    return arrival.reached < total(before) and before.arrival.source != arrival.source and before.points > 0


def disputes_clock(arrival: Arrival, play: Play, prices: Prices) -> bool:
    """Whether two sources give a play clocks that are further apart than theirs usually are."""
    return arrival.source != play.arrival.source and _apart(arrival.item, play, prices) > _SAME_MOMENT_SECONDS


def _apart(item: Item, play: Play, prices: Prices) -> int:
    seconds = clocks_apart(item.elapsed, play.arrival.item.elapsed)
    return min(seconds, abs(seconds - prices.copy_offset))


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
    if size > pace.MOST_POINTS_OF_A_FEW:
        chance = 0.0
    elif before.timed or seconds is None:
        chance = pace.few_lost(before.lead, missing, shot, seconds, tempo, prices.lost)
    else:
        chance = pace.after_untimed(before.lead, missing, shot, seconds, tempo, prices.lost)
    if size:
        length = prices.outage * pace.outage_length(size)
        if before is TIP_OFF and seconds is not None:
            length += costs.JOINED_LATE
        chance += length * pace.outage(missing, shot[1], seconds, tempo)
    return chance + _IMPOSSIBLE


def _total_errors(sent: Score, true: Score, prices: Prices) -> float:
    return 0.0 if sent == true else prices.total + costs.wrong_totals(sent, true)


def _clock_error(before: Play, item: Item) -> float:
    if wait(before.elapsed, item.elapsed) is None:
        return costs.wrong_clock(clocks_apart(before.elapsed, item.elapsed))
    return -log(costs.ANY_CLOCK)


def copy_cost(arrival: Arrival, play: Play, prices: Prices) -> float:
    """The cost of the item's being the play sent again: with another clock, or with one field wrong."""
    item, is_backup = arrival.item, arrival.source != play.arrival.source
    apart = _apart(item, play, prices)
    # The feed's habit counts only where both tell the same. Or a second free throw, sent before the first,
    # would pass for a garbled copy of it.
    if is_copy(item, play):
        clock = costs.wrong_clock(apart)
        if is_backup:
            return (prices.clock + clock + arrival.trust) * (apart > _SAME_MOMENT_SECONDS)
        if 0 < (item.elapsed - play.arrival.item.elapsed) % CLOCK_PERIOD <= costs.SENT_AGAIN_SECONDS:
            clock = min(clock, costs.SENT_AGAIN)
        return (prices if play.as_sent else USUAL).copy + clock
    if apart > _SAME_MOMENT_SECONDS or not (item.points or is_backup):
        return inf
    errors = _total_errors(item.score, play.score, prices)
    errors += prices.team * (item.team != play.team) + prices.points * (item.points != play.points)
    return errors + (arrival.trust if is_backup else USUAL.copy + costs.wrong_clock(apart))
