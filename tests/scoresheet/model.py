"""An independent model of corrections: a match is only its plays, by id."""

from typing import NamedTuple

from scorewire.match.inputs import AddPlay, ChangePlay, SetScore, StrikePlay


class Play(NamedTuple):
    team: int
    points: int
    elapsed: int


def assert_consistent(events):
    """Each play adds its points to the score before it, and the clock never runs back."""
    totals, elapsed = [0, 0], 0
    for event in events:
        totals[event.team - 1] += event.points
        assert event.points > 0 and event.score == tuple(totals) and event.elapsed >= elapsed
        elapsed = event.elapsed


def shown(league):
    events = league.events("m")
    assert_consistent(events)
    plays = {event.id: Play(event.team, event.points, event.elapsed) for event in events}
    assert len(plays) == len(events) and league["m"].match.score == score_of(plays)
    return plays


def score_of(plays):
    return tuple(sum(play.points for play in plays.values() if play.team == team) for team in (1, 2))


def corrected(plays, command, new_ids):
    """The model: what a correction does to plays that are in match order."""
    plays, latest = dict(plays), max((play.elapsed for play in plays.values()), default=0)
    new_ids = iter(new_ids)
    match command:
        case AddPlay(elapsed=elapsed):
            plays[next(new_ids)] = Play(command.team, command.points, latest if elapsed is None else elapsed)
        case StrikePlay():
            del plays[command.event]
        case ChangePlay():
            given = {name: value for name in Play._fields if (value := getattr(command, name)) is not None}
            plays[command.event] = plays[command.event]._replace(**given)
        case SetScore():
            for team, total in enumerate(command.score, 1):
                while (excess := score_of(plays)[team - 1] - total) > 0:
                    last = [play_id for play_id, play in plays.items() if play.team == team][-1]
                    plays[last] = plays[last]._replace(points=plays[last].points - excess)
                    plays = {play_id: play for play_id, play in plays.items() if play.points > 0}
                if excess:
                    plays[next(new_ids)] = Play(team, -excess, latest)
    return plays
