"""A court's day in a `League`: fixtures at so many minutes from now, and games to play on it."""

from datetime import timedelta
from functools import cache

from scorewire.feed.item import Item, decode, encode
from scorewire.match.inputs import Start
from scorewire.model import Format, Sport
from scorewire.simulator import simulate

QUARTERS = Format(4, 720)


@cache
def game(seed):
    """The items of an invented game that ends in regulation, with a play in its last minute."""
    games = (simulate(seed + 1000 * turn) for turn in range(100))
    return next(tuple(each.items) for each in games if 2820 < each.events[-1].elapsed < 2880)


def score_of(items):
    return decode(items[-1]).score


def basket_after(item, seconds=0, *, elapsed=None, team=1):
    last = decode(item)
    score = last.score[0] + 2 * (team == 1), last.score[1] + 2 * (team == 2)
    return encode(Item(elapsed or last.elapsed + seconds, team, 2, score))


def enter(league, match_id, minutes=0, *, teams=None, court="c1", format=QUARTERS, **details):
    at = None if minutes is None else league.now + timedelta(minutes=minutes)
    teams = teams or (f"{match_id} home", f"{match_id} away")
    league.do(match_id, Start(Sport.BASKETBALL, teams, True, at, court, format, **details))


def play(league, items, court="c1"):
    """Send them one at a time, and give the match that has the last."""
    return [league.send_to_court(court, item) for item in items][-1][0].match


def scores(league, match_id):
    return [event.score for event in league.events(match_id)]


def true_scores(items):
    return [decode(item).score for item in items]


def doubts(league, match_id):
    return [str(alert.kind) for alert in league.doubts(match_id)]


def all_doubts(league):
    subjects = dict.fromkeys(record.subject for record in league.records if not record.is_key_value)
    return [(match_id, kind) for match_id in subjects for kind in doubts(league, match_id)]
