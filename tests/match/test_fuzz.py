"""Merged feeds, set scores and corrections in any order. A seed reproduces a failure."""

from random import Random

import pytest

from scorewire import ScorewireError
from scorewire.match.inputs import AddPlay, ChangePlay, Editing, Finish, Reopen, SetScore, StrikePlay, Undo
from scorewire.simulator import ALL_KINDS, simulate, simulate_backup
from tests.scoresheet.model import assert_consistent, corrected, shown
from tests.support.league import League


def lines_of(rng):
    """Two sources of one game, with runs of another game's items among them."""
    kinds = rng.sample(ALL_KINDS, rng.randint(3, len(ALL_KINDS)))
    game = simulate_backup(rng.randrange(999), rng.choice([0, 0.1, 0.4]), kinds, lag=rng.randrange(8))
    lines, other = list(zip(game.items, game.sources, strict=True))[:140], simulate(rng.randrange(999)).items
    for _ in range(rng.randrange(3)):
        place, start = rng.randrange(len(lines)), rng.choice([0, rng.randrange(60)])
        lines[place:place] = [(item, "main") for item in other[start : start + rng.randint(1, 8)]]
    return lines


def command_for(events, rng):
    score = events[-1].score if events else (0, 0)
    play = rng.choice(events[-rng.choice([3, 99]) :]).id if events else 1
    team, points, time = rng.randint(1, 2), rng.randint(1, 3), rng.choice([None, rng.randrange(2000)])
    awaited = rng.choice([True, False, None])
    near = tuple(max(0, total + rng.randint(-6, 6)) for total in score)
    changed = rng.choice([{"team": team}, {"points": points}, {"elapsed": time}])
    return rng.choice(
        [
            SetScore(near, awaited=awaited),
            AddPlay(team, points, time, awaited=awaited),
            ChangePlay(play, **changed),
            StrikePlay(play),
            Undo(),
        ]
    )


def run(seed, rebuilds):
    """What was published after each input. `rebuilds` is the chance of a restart before each."""
    rng, restarts, league, seen = Random(seed), Random(seed), League(keeps_sheets=True), []

    def note():
        events, match = list(league.events("m")), league["m"].match
        assert_consistent(events)
        assert len({event.id for event in events}) == len(events)
        assert match is None or match.score == (events[-1].score if events else (0, 0))
        seen.append((match and (match.score, match.seq, match.provisional, match.settled), events))
        league.keeps_sheets = restarts.random() >= rebuilds

    for item, source in lines_of(rng):
        (result,) = league.send("m", item, source=source)
        assert result.reason != "error", result.message
        note()
        while league["m"].match and rng.random() < 0.12:
            is_live = league["m"].match.status == "live"
            command = command_for(league.events("m"), rng) if is_live else Reopen()
            command = Finish() if is_live and rng.random() < 0.03 else command
            before = shown(league)
            try:
                league.do("m", command)
            except ScorewireError:
                continue
            if isinstance(command, Editing):
                after = shown(league)
                assert after == corrected(before, command, sorted(after.keys() - before.keys()))
            note()
    return seen


@pytest.mark.parametrize("seed", range(6))
def test_the_timeline_stays_consistent_and_a_rebuild_changes_nothing(seed):
    assert run(seed, rebuilds=0.03) == run(seed, rebuilds=0)
