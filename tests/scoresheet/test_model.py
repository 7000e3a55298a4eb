"""Any sequence of items and corrections, against a plain list of plays. A seed reproduces a failure."""

from random import Random

import pytest

from scorewire.errors import NothingToUndo
from scorewire.match.inputs import AddPlay, ChangePlay, SetScore, Start, StrikePlay, Undo
from scorewire.model import Sport
from scorewire.simulator import ALL_KINDS, simulate
from tests.scoresheet.model import Play, corrected, score_of, shown
from tests.support.league import League


def any_correction(plays, rng, awaited):
    """As a function of the plays, so that it can be made again in a match whose ids are others."""
    team, points, elapsed = rng.randint(1, 2), rng.randint(1, 3), rng.randrange(1500)
    place, moves = -rng.randint(1, min(len(plays), rng.choice([3, 99])) or 1), rng.choices(range(-4, 5), k=2)
    change = rng.choice([{"team": team}, {"points": points}, {"elapsed": elapsed}])
    time = rng.choice([None, None, elapsed])
    makers = [
        lambda plays: AddPlay(team, points, time, awaited=awaited),
        lambda plays: SetScore(
            tuple(max(0, total + move) for total, move in zip(score_of(plays), moves, strict=True)),
            awaited=awaited,
        ),
        lambda plays: ChangePlay(list(plays)[place], **change),
        lambda plays: StrikePlay(list(plays)[place]),
    ]
    return rng.choice(makers if plays else makers[:2])


def started(sport, *, keeps_sheets=True):
    league = League(keeps_sheets=keeps_sheets)
    league.do("m", Start(sport, ("Otters", "Herons")))
    return league


def replayed(sport, steps):
    league = started(sport)
    for step in steps:
        league.send("m", step) if isinstance(step, str) else league.do("m", step(shown(league)))
    return league


@pytest.mark.parametrize(
    ("sport", "seed"), [(Sport.BASKETBALL, s) for s in range(12)] + [(Sport.FOOTBALL, 0)]
)
def test_each_correction_is_exact_and_each_undo_gives_what_the_rest_alone_would(sport, seed):
    rng, league, steps, standing = Random(seed), started(sport), [], []
    items = simulate(seed, rng.choice([0, 0.25, 0.5]), ALL_KINDS).items[:40] * (sport is Sport.BASKETBALL)
    for _ in range(70):
        before, choice = shown(league), rng.random()
        league.keeps_sheets = rng.random() > 0.1
        if items and choice < 0.5:
            steps.append(items.pop(0))
            league.send("m", steps[-1])
        elif choice < 0.9:
            make = any_correction(before, rng, awaited=rng.choice([True, False, None]))
            league.do("m", command := make(before))
            after = shown(league)
            assert after == corrected(before, command, sorted(after.keys() - before.keys())), command
            if list(league["m"].history)[-1].undoable:
                steps.append(make)
                standing.append(make)
        elif standing:
            steps.remove(standing.pop())
            league.do("m", Undo())
            assert list(shown(league).values()) == list(shown(replayed(sport, steps)).values())
        else:
            with pytest.raises(NothingToUndo):
                league.do("m", Undo())


@pytest.mark.parametrize("sport", list(Sport))
@pytest.mark.parametrize("seed", range(4))
def test_corrections_that_the_supplier_never_makes_hold_and_any_of_them_can_be_undone(sport, seed):
    rng, league, steps = Random(seed), started(sport), {}
    """What each item and standing correction did: for a play's id, the fields that it gave."""
    items = simulate(seed, 0).items[:40] * (sport is Sport.BASKETBALL)
    for _ in range(80):
        before, choice = shown(league), rng.random()
        undoable = [entry.id for entry in league["m"].history if entry.undoable]
        if choice < 0.12 and undoable:
            del steps[(number := rng.choice(undoable))]
            league.do("m", Undo(of=number))
        elif items and choice < 0.6:
            league.send("m", items.pop(0))
            ((play_id, play),) = shown(league).items() - before.items()
            steps[league["m"].index] = {play_id: play}
        else:
            league.do("m", command := any_correction(before, rng, awaited=False)(before))
            after = corrected(before, command, sorted(shown(league).keys() - before.keys()))
            steps[league["m"].index] = differences(before, after)
        assert shown(league) == folded(steps.values())
    assert not league["m"].alerts


def differences(before, after):
    step = {play_id: play for play_id, play in after.items() if play_id not in before}
    for play_id, play in before.items():
        now = after.get(play_id, play._replace(points=0))
        step[play_id] = {
            name: new for name, old, new in zip(Play._fields, play, now, strict=True) if new != old
        }
    return step


def folded(steps):
    plays = {}
    for step in steps:
        for play_id, given in step.items():
            if isinstance(given, Play):
                plays[play_id] = given
            elif play_id in plays:
                plays[play_id] = plays[play_id]._replace(**given)
    return {play_id: play for play_id, play in plays.items() if play.points}
