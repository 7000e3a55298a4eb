"""A game moves whole from one match to another."""

from collections import defaultdict
from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from scorewire.errors import (
    AlreadyLive,
    BadRequest,
    Confirmed,
    NotFound,
    NothingToUndo,
    NotStarted,
    ScorewireError,
    WrongSport,
)
from scorewire.feed.timeline import Change
from scorewire.match.inputs import (
    AddPlay,
    Begin,
    Confirm,
    Edit,
    Finish,
    Move,
    Reopen,
    SetClock,
    Start,
    StrikePlay,
    Undo,
    UseSource,
)
from scorewire.match.teams import UNNAMED
from scorewire.model import Ending, Format, Sport, Use
from scorewire.simulator import simulate, simulate_backup
from tests.support.days import all_doubts, doubts, enter, game, play, scores, true_scores
from tests.support.league import League


@pytest.fixture(params=[False, True], ids=["rebuilt", "kept"])
def league(request):
    league = League(keeps_sheets=request.param)
    enter(league, "a")
    enter(league, "b", 100)
    return league


def game_in(league, match_id):
    ledger = league[match_id]
    match = ledger.match
    plays = [(e.elapsed, e.team, e.points, e.score, e.origin) for e in league.events(match_id)]
    items = [(r.n, r.item, r.source, r.verdict, r.reason, r.at) for r in ledger.audit.results()]
    undoable = [(entry.action, entry.at) for entry in ledger.history if entry.undoable]
    state = match.status, match.score, match.clock, match.provisional, match.settled, match.finished_at
    return plays, items, undoable, state, league.open_alerts(match_id), doubts(league, match_id)


@pytest.mark.parametrize("seed", range(4))
def test_a_game_that_keeps_moving_ends_as_one_that_never_moved(seed):
    chance, played = Random(seed), simulate_backup(seed, 0.1, lag=2)
    still, moved = League(keeps_sheets=True), League(keeps_sheets=seed % 2)
    for league in (still, moved):
        for match_id in "abc":
            enter(league, match_id, court=None)
    home = "a"
    for turn, (item, source) in enumerate(zip(played.items[:90], played.sources, strict=False)):
        pick = chance.random()
        for league, match_id in ((still, "a"), (moved, home)):
            league.wait(20)
            league.send("a", item, source=source)
            if turn % 11 == 5:
                league.do(match_id, AddPlay(1 + turn % 2, 2, awaited=False))
            elif turn % 17 == 16:
                league.do(match_id, StrikePlay(league.events(match_id)[int(pick * 4)].id))
            elif turn % 23 == 22:
                league.do(match_id, Undo())
            elif turn == 40:
                league.do(match_id, UseSource("backup", Use.PREFER))
                league.do(match_id, SetClock(True, 1, 300))
        if turn > 3 and chance.random() < 0.08:
            home = moved.do(home, Move(to=chance.choice(sorted(set("abc") - {home})))).id
            assert game_in(moved, home) == game_in(still, "a")
    assert game_in(moved, home) == game_in(still, "a")
    assert sum(record.game is not None for record in moved.records) >= 4


def test_the_match_that_is_left_is_a_fixture_again_and_takes_a_new_game(league):
    was = league["a"].match
    league.send("a", *game(1)[:30])
    league.do("a", AddPlay(1, 2, awaited=False))
    league.do("a", Finish())
    moved = league.do("a", Move(to="b"))
    assert (moved.id, moved.status, moved.teams) == ("b", "finished", ("b home", "b away"))
    assert league["a"].match == type(was)(
        **{f: getattr(was, f) for f in was.__struct_fields__} | {"seq": league["a"].match.seq}
    )
    assert (league.events("a"), league["a"].audit.count) == ([], 0)
    league.send("a", *game(2))
    assert scores(league, "a") == true_scores(game(2)) and league.events("a")[0].id > 31
    with pytest.raises(NothingToUndo):
        league.do("a", Undo())


def test_two_games_change_places_and_their_feeds_follow(league):
    league.do("b", Edit(court="c2"))
    one, other = game(1), game(2)
    league.send("a", *one[:20])
    play(league, other[:20], "c2")
    league.do("a", Move(to="b"))
    assert (league.court("c1")[0], league.court("c2")[0], league["a"].match.court) == ("b", "a", "c2")
    for own, others in zip(one[20:90], other[20:90], strict=True):
        assert (league.send("a", own)[0].match, play(league, [others], "c2")) == ("b", "a")
    assert (scores(league, "b"), scores(league, "a")) == (true_scores(one[:90]), true_scores(other[:90]))


def test_an_unnamed_match_is_deleted_and_its_feed_follows(league):
    league.send("device", *game(1)[:30])
    league.do("device", Move(to="b"))
    assert league["device"].deleted
    league.wait(10**5)
    league.send("device", *game(1)[30:])
    assert scores(league, "b") == true_scores(game(1)) and league.events("b")[-1].period == 4


def test_a_move_answers_the_fixture_alert_and_takes_the_others_along(league):
    league.wait(100 * 60)
    assert play(league, game(1)[:30]) == "b"
    league.wait(7200)
    assert sorted(doubts(league, "b")) == ["fixture", "silent"]
    league.do("b", Move(to=league.doubts("b")[0].candidates[0]))
    assert all_doubts(league) == [("a", "silent")]
    league.acknowledge(league.doubts("a")[0])
    assert (play(league, game(1)[30:]), all_doubts(league)) == ("a", [])


def test_with_no_destination_a_game_goes_to_an_unnamed_match(league):
    play(league, game(1)[:30])
    moved = league.do("a", Move())
    assert (moved.teams, league["a"].match.status) == (UNNAMED, "scheduled")
    assert (play(league, game(1)[30:]), play(league, game(2))) == (moved.id, "a")


@pytest.mark.parametrize("mistake", [Begin(), Finish(ending=Ending.CANCELLED)])
def test_a_match_with_no_play_goes_back_to_being_a_fixture(league, mistake):
    league.do("a", mistake)
    back = league.do("a", Move())
    assert (back.id, back.status, back.ending, league.court("c1")[0]) == ("a", "scheduled", None, None)
    assert play(league, game(1)) == "a"


def test_a_move_that_is_taken_back_leaves_the_other_fixture_as_it_was(league):
    enter(league, "here", court="c3")
    enter(league, "there", court="c2", postponed=True)
    before = league["there"].match
    play(league, game(1)[:9], "c3")
    league.do("here", Move(to="there"))
    league.do("there", Move(to="here"))
    assert replace(league["there"].match, seq=before.seq) == before
    assert play(league, game(1)[9:12], "c3") == "here"


def test_a_goalless_result_changes_places_like_any_other(league):
    for match_id, finish in ("x", Finish(score=(2, 1))), ("y", Finish(shootout=(4, 3))):
        league.do(match_id, Start(Sport.FOOTBALL, (f"{match_id} home", f"{match_id} away")))
        league.do(match_id, finish)
    league.do("x", Move(to="y"))
    assert [(league[m].match.score, league[m].match.shootout) for m in "xy"] == [
        ((0, 0), (4, 3)),
        ((2, 1), None),
    ]


def test_a_fixtures_sport_can_be_put_right(league):
    league.do("a", AddPlay(1, 1))
    with pytest.raises(BadRequest):
        league.do("a", Edit(sport=Sport.FOOTBALL))
    league.do("a", Move())
    league.do("a", Edit(sport=Sport.FOOTBALL, format=Format(2, 2700)))
    with pytest.raises(WrongSport):
        league.send("a", game(1)[0])
    league.do("a", Edit(sport=Sport.BASKETBALL))
    league.send("a", *game(2)[:5])
    assert scores(league, "a") == true_scores(game(2)[:5])


def test_what_cannot_move_is_refused_and_nothing_changes(league):
    league.send("a", *game(1)[:5])
    league.do("football", Start(Sport.FOOTBALL, ("A", "B"), scheduled=True))
    league.do("busy", Start(Sport.BASKETBALL, ("b home", "Other")))
    enter(league, "done")
    league.do("done", Finish(ending=Ending.CANCELLED))
    league.do("done", Confirm())
    count = len(league.records)
    for source, to, refusal in [
        ("a", "a", BadRequest),
        ("a", "nowhere", NotFound),
        ("a", "football", WrongSport),
        ("a", "done", Confirmed),
        ("done", "a", Confirmed),
        ("a", "b", AlreadyLive),
        ("b", "a", NotStarted),
    ]:
        with pytest.raises(refusal):
            league.do(source, Move(to=to))
    assert len(league.records) == count


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_moves_feeds_and_finishes_keeps_mirrors_and_courts_consistent(seed):
    chance, league = Random(seed), League(keeps_sheets=True)
    for place in range(6):
        enter(league, f"m{place}", None, teams=(f"T{place}", f"T{(place + 2) % 6}"), court=f"c{place % 2}")
    feeds = {name: [] for name in ("c0", "c1", "m5")}
    for turn in range(150):
        name, known = chance.choice(sorted(feeds)), sorted(league.roster.live | league.roster.scheduled)
        one, other = (chance.choice([*known, f"m{chance.randrange(6)}"]) for _ in range(2))
        feeds[name] = feeds[name] or simulate(100 * seed + turn, 0.1).items[: chance.choice([8, 25, 200])]
        count = chance.randint(1, 15)
        with suppress(ScorewireError):
            if chance.random() < 0.6:
                (league.send if name == "m5" else league.send_to_court)(name, *feeds[name][:count])
                del feeds[name][:count]
            else:
                commands = [Move(to=other), Move(to=other), Move(), Finish(), AddPlay(1, 2), Undo(), Reopen()]
                league.do(one, chance.choice(commands))
        league.wait(chance.choice([5, 5, 5, 400, 8000]))
        for court in ("c0", "c1"):
            on = league.court(court)[0]
            assert on is None or (league[on].match.court, league[on].match.status != "scheduled") == (
                court,
                True,
            )
    mirrors = defaultdict(dict)
    for record in (record for record in league.records if record.match):
        mirror, change = mirrors[record.subject], record.change or Change()
        for event_id in change.retracted:
            del mirror[event_id]
        mirror.update((event.id, event) for event in change.events)
        totals = [sum(e.points for e in mirror.values() if e.team == team) for team in (1, 2)]
        assert tuple(totals) == record.match.score == max((e.score for e in mirror.values()), default=(0, 0))
    orders = [league[match_id].match.start_order for match_id in mirrors if league[match_id].match]
    assert len(set(orders)) == len(orders) and sum(r.game is not None for r in league.records) > 5
