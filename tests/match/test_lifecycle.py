import pytest

from scorewire import ScorewireError, limits
from scorewire.match.inputs import (
    AddPlay,
    Begin,
    ChangePlay,
    Confirm,
    Delete,
    Edit,
    Finish,
    Reopen,
    SetClock,
    SetScore,
    Split,
    Start,
    StrikePlay,
    Unconfirm,
    Undo,
)
from scorewire.model import Ending, Sport
from scorewire.simulator import simulate
from tests.support.calls import steady_items

TEAMS = ("Peru", "Chile")
FIXTURE = Start(Sport.FOOTBALL, TEAMS, scheduled=True)
PLAYED = [FIXTURE, AddPlay(1)]
WAYS = {
    "unknown": [],
    "scheduled": [FIXTURE],
    "live": PLAYED,
    "finished": [*PLAYED, Finish()],
    "confirmed": [*PLAYED, Finish(), Confirm()],
    "deleted": [*PLAYED, Delete()],
}
# What each command leads to, or its refusal, from: scheduled, live, finished.
OUTCOMES = [
    (Begin(), "live already_live finished!"),
    (Edit(court="c1"), "scheduled live finished"),
    (SetClock(True), "not_started live finished!"),
    (SetScore((2, 2)), "live live finished!"),
    (SetScore((2, 2), amend=True), "live live finished"),
    (AddPlay(2), "live live finished!"),
    (StrikePlay(1, amend=True), "not_found live finished"),
    (ChangePlay(1, team=2), "not_found live finished!"),
    (Undo(), "nothing_to_undo live finished!"),
    (Finish(), "not_started finished finished!"),
    (Finish(ending=Ending.FORFEIT), "finished finished finished!"),
    (Reopen(), "not_started already_live live"),
    (Confirm(), "not_started not_finished confirmed"),
    (Unconfirm(), "not_started not_finished not_confirmed"),
    (Delete(), "deleted deleted deleted"),
]


def outcome(league, command):
    """The phase that it leads to, or the code of its refusal. `finished!` is that refusal."""
    stored = len(league.records)
    try:
        league.do("m", command)
    except ScorewireError as error:
        assert len(league.records) == stored
        return error.code + "!" * (error.code in ("finished", "confirmed"))
    return league["m"].phase.value


@pytest.mark.parametrize("phase", WAYS)
@pytest.mark.parametrize(("command", "outcomes"), OUTCOMES, ids=lambda value: type(value).__name__)
def test_every_command_in_every_phase(league, phase, command, outcomes):
    expected = dict(zip(("scheduled", "live", "finished"), outcomes.split(), strict=True))
    expected |= {"unknown": "not_found", "deleted": "id_taken"}
    expected["confirmed"] = "finished" if command == Unconfirm() else "confirmed!"
    for step in WAYS[phase]:
        league.do("m", step)
    assert outcome(league, command) == expected[phase]


@pytest.mark.parametrize("phase", list(WAYS)[1:])
def test_an_id_is_taken_for_ever(league, phase):
    for step in WAYS[phase]:
        league.do("m", step)
    assert outcome(league, Start(Sport.FOOTBALL, ("A", "B"))) == "id_taken"


def test_a_fixture_clashes_with_nobody_until_it_starts_and_is_then_the_latest_started(league):
    entered = league.do("later", FIXTURE)
    league.do("now", Start(Sport.FOOTBALL, TEAMS))
    with pytest.raises(ScorewireError, match="Peru is already playing Chile"):
        league.do("later", Begin())
    league.do("now", Finish())
    league.wait(60)
    started = league.do("later", Begin())
    assert (entered.start_order, started.start_order, started.started_at) == (1, 3, league.now)


def test_a_fixtures_first_item_starts_it_and_an_invalid_one_does_not(league):
    league.do("m", Start(Sport.BASKETBALL, TEAMS, scheduled=True))
    league.send("m", "title")
    assert league["m"].match.status == "scheduled"
    (result,) = league.send("m", "0x781002")
    assert (league["m"].match.status, result.score, result.seq) == ("live", (2, 0), 2)


def test_a_result_is_amended_although_its_teams_play_again(league):
    for step in WAYS["finished"]:
        league.do("m", step)
    league.do("next", Start(Sport.FOOTBALL, TEAMS))
    finished_at = league["m"].match.finished_at
    league.wait(60)
    league.do("m", SetScore((1, 1), amend=True))
    match = league.do("m", Finish(shootout=(4, 3), amend=True))
    assert (match.status, match.score, match.shootout, match.finished_at) == (
        "finished", (1, 1), (4, 3), finished_at
    )  # fmt: skip


def test_a_forfeit_has_its_score_as_events_and_a_reopening_takes_the_ending_away(league):
    league.do("m", FIXTURE)
    match = league.do("m", Finish(ending=Ending.FORFEIT, score=(3, 0)))
    assert (match.ending, match.score, [e.points for e in league.events("m")]) == ("forfeit", (3, 0), [3])
    match = league.do("m", Reopen())
    assert (match.ending, match.finished_at, match.score) == (None, None, (3, 0))
    assert league.do("m", Undo()).score == (0, 0)


def test_a_shoot_out_needs_a_winner_and_a_sport_that_has_one(league):
    league.do("m", Start(Sport.FOOTBALL, TEAMS))
    assert outcome(league, Finish(shootout=(3, 3))) == "bad_request"
    league.send("hoops", "0x781002")
    with pytest.raises(ScorewireError, match="no shoot-out"):
        league.do("hoops", Finish(shootout=(4, 3)))


def test_confirming_settles_every_play_and_items_then_change_nothing(league):
    items = steady_items(12)
    league.send("m", *items[:10])
    league.do("m", Finish())
    confirmed = league.do("m", Confirm())
    assert (confirmed.settled, confirmed.provisional) == ((5, 5), False)
    assert {result.reason for result in league.send("m", *items[10:])} == {"after_finish"}
    assert league["m"].match == confirmed


def test_a_game_sent_after_the_finish_is_one_anomaly(league):
    items = steady_items(60)
    league.send("m", *items[:10])
    league.do("m", Finish())
    league.send("m", *items[:30])
    league.send("m", *items)
    assert [anomaly.kind for anomaly in league["m"].anomalies] == ["after_finish"]
    assert league.do("m", Reopen()).score == (30, 30)
    assert "after_finish" not in {result.reason for result in league["m"].audit.results()}


def test_a_scorers_undo_takes_back_their_own_latest(league):
    league.do("m", Start(Sport.FOOTBALL, TEAMS))
    league.do("m", AddPlay(1), by="left")
    league.do("m", AddPlay(2), by="right")
    assert league.do("m", Undo(only_own=True), by="left").score == (0, 1)
    with pytest.raises(ScorewireError, match="of yours"):
        league.do("m", Undo(only_own=True), by="left")
    assert league.do("m", Undo()).score == (0, 0)


def test_the_history_has_every_command_with_its_author_note_and_scores(league):
    league.do("m", FIXTURE)
    league.do("m", AddPlay(1, note="Header"), by="left")
    league.do("m", Edit(teams=(None, "Bolivia")))
    league.do("m", Finish())
    assert [(h.action, h.by, h.note, h.before, h.after) for h in league["m"].history] == [
        ("schedule", "admin", None, (0, 0), (0, 0)),
        ("add", "left", "Header", (0, 0), (1, 0)),
        ("edit", "admin", None, (1, 0), (1, 0)),
        ("finish", "admin", None, (1, 0), (1, 0)),
    ]
    assert league["m"].match.teams == ("Peru", "Bolivia")


def test_past_the_limit_on_commands_a_match_can_still_be_ended(league, monkeypatch):
    monkeypatch.setattr(limits, "COMMANDS_PER_MATCH", 2)
    for step in PLAYED:
        league.do("m", step)
    steps = AddPlay(1), Finish(), Reopen(), Confirm(), Unconfirm(), Delete()
    assert [outcome(league, step) for step in steps] == [
        "too_large", "finished", "too_large", "confirmed", "finished", "deleted"
    ]  # fmt: skip


@pytest.mark.parametrize("finished_first", [False, True])
def test_a_split_makes_a_match_of_another_game_and_leaves_the_first_alone(league, finished_first):
    first, second = simulate(1), simulate(2)
    league.send("m", *first.items)
    events = league.events("m").copy()
    assert outcome(league, Split("new")) == "nothing_to_split"
    if finished_first:
        league.do("m", Finish())
    league.send("m", *second.items)
    new = league.do("m", Split("new", TEAMS))
    assert (new.teams, new.status, league.events("new")) == (TEAMS, "live", list(second.events))
    assert outcome(league, Split("again")) == "nothing_to_split"
    if finished_first:
        league.do("m", Reopen())
    assert league.events("m") == events and not league.open_alerts("m")
