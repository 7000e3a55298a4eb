from scorewire.match.inputs import Edit, Finish, SetClock, Start
from scorewire.model import Format, Sport
from scorewire.simulator import simulate
from tests.support.calls import steady_items

ITEMS = steady_items(200)


def test_a_silence_opens_once_and_clears_with_the_next_item(league):
    league.send("m", ITEMS[0])
    for seconds, alerts in [(299, set()), (1, {(None, "silent")}), (1000, {(None, "silent")})]:
        league.wait(seconds)
        assert league.open_alerts("m") == alerts
    league.send("m", ITEMS[1])
    (alert,) = league["m"].alerts.values()
    assert (alert.cleared_at, league["m"].health.silent) == (league.now, False)
    assert [anomaly.kind for anomaly in league["m"].anomalies] == ["silent"]


def test_a_silent_backup_is_an_alert_but_viewers_are_not_told(league):
    league.send("m", ITEMS[0], source="backup")
    for item in ITEMS[:3]:
        league.send("m", item, source="main")
        league.wait(150)
    assert league.open_alerts("m") == {("backup", "silent")} and not league["m"].health.silent
    assert [(a.kind, a.source) for a in league["m"].anomalies] == [("silent", "backup")]


def test_a_fixture_is_never_silent_and_a_started_one_is_until_any_source_is_heard(league):
    league.do("fixture", Start(Sport.BASKETBALL, ("A", "B"), scheduled=True))
    league.do("m", Start(Sport.BASKETBALL, ("C", "D")))
    league.wait(300)
    assert (league.open_alerts("fixture"), league.open_alerts("m")) == (set(), {(None, "silent")})
    league.send("m", ITEMS[0], source="main")
    assert not league.open_alerts("m")


def test_a_source_that_only_repeats_is_stuck_but_neither_silent_nor_faulty(league):
    for _ in range(32):
        league.send("m", *ITEMS[:20])
        league.wait(10)
    assert league.open_alerts("m") == {(None, "stuck")}
    league.send("m", *ITEMS[:21])
    assert not league.open_alerts("m")


def test_faulty_does_not_flap_around_its_threshold(league):
    for n, item in enumerate(ITEMS[:60]):
        league.send("m", item, *["junk"] * (n % 7 != 0), *["junk"] * (n % 5 == 0))
    assert [alert.kind for alert in league["m"].alerts.values()] == ["faulty"]
    assert league.open_alerts("m") == {(None, "faulty")}
    league.send("m", *ITEMS[60:80])
    assert not league.open_alerts("m")


def test_another_game_is_one_alert_which_the_finish_clears(league):
    league.send("m", *simulate(1).items, *simulate(2).items)
    assert [alert.kind for alert in league["m"].alerts.values()] == ["other_match"]
    league.do("m", Finish())
    assert not league.open_alerts("m")


def test_a_quiet_spell_at_a_periods_end_is_a_break_for_twenty_minutes(league):
    league.send("break", *ITEMS[:85])
    league.send("dead", *ITEMS[:40])
    for match_id in ("break", "dead"):
        league.do(match_id, Edit(format=Format(4, 600)))
    league.wait(1199, finish_after=600)
    assert (league.open_alerts("break"), league["dead"].match.status) == (set(), "finished")
    league.wait(1)
    assert league["break"].health.silent


def test_a_stopped_clock_is_a_break_that_the_next_item_ends(league):
    league.send("m", ITEMS[0])
    league.wait(300)
    league.do("m", SetClock(False))
    league.wait(5000)
    assert not league.open_alerts("m") and not league["m"].health.silent
    league.send("m", ITEMS[1])
    assert league["m"].match.clock is None
    league.wait(300)
    assert league.open_alerts("m") == {(None, "silent")}
