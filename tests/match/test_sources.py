"""A match with several suppliers: the alert, a person's choice, and how that meets their corrections."""

from random import Random

import pytest

from bench.accuracy import is_consistent
from bench.sources import with_false_basket
from scorewire import ScorewireError
from scorewire.feed.item import decode, encode
from scorewire.match.inputs import (
    AddPlay,
    Confirm,
    Finish,
    Reopen,
    SetScore,
    Split,
    StrikePlay,
    UseSource,
)
from scorewire.match.tally import ReportPeriod, tallies
from scorewire.model import Use
from scorewire.simulator import ALL_KINDS, feed_of, simulate
from tests.support.league import League

TRUE = [decode(item) for item in simulate(2).items[:50]]
FALSE = with_false_basket(TRUE, 20, 1)
BASKET = FALSE[20]


@pytest.fixture(params=[True, False], ids=["kept", "rebuilt"])
def league(request):
    return League(keeps_sheets=request.param)


def play(league, start, stop, main=FALSE, backup=TRUE):
    """The true plays in this span, from each source in turn, and the false basket where it belongs."""
    for index in range(start, stop):
        for source, items in (("main", main), ("backup", backup)):
            span = (
                items[index + (index > 20) : index + 1 + (index >= 20)] if items is FALSE else [items[index]]
            )
            league.send("m", *map(encode, span), source=source)


def doubts(league):
    return list(league["m"].health.doubts.values())


def scores(league):
    return [event.score for event in league.events("m")]


def counted(league, match_id="m"):
    ledger, always = league[match_id], ReportPeriod(None, None, league.now)
    return {
        t.source: t for t in tallies(ledger.audit, ledger.alerts.values(), league.events(match_id), always)
    }


def test_the_alert_names_the_play_and_each_score_and_blames_nobody(league):
    play(league, 0, 28)
    (alert,) = doubts(league)
    assert (alert.kind, alert.event) == ("disagree", league.events("m")[20].id)
    assert f"parted at {BASKET.elapsed // 60}:{BASKET.elapsed % 60:02}" in alert.message
    assert "main has 2 for Team 1" in alert.message and "backup has no such play" in alert.message
    main, backup = alert.sources
    assert (main.source, main.score) == ("main", (backup.score[0] + 2, backup.score[1]))
    health = league["m"].health.sources
    assert [(s.score, s.faulty) for s in health.values()] == [(FALSE[28].score, 0), (TRUE[27].score, 0)]
    assert [(t.faults, t.missed) for t in counted(league).values()] == [({}, 0), ({}, 0)]
    assert not league["m"].anomalies


@pytest.mark.parametrize("choice", [UseSource("backup", Use.PREFER), UseSource("main", Use.MUTE)])
def test_one_choice_mends_a_finished_match_in_one_update_and_can_be_taken_back(league, choice):
    play(league, 0, 30)
    finished = league.do("m", Finish())
    assert len(doubts(league)) == 1
    mended = league.do("m", choice)
    assert (mended.seq, mended.status, mended.provisional) == (finished.seq + 1, "finished", False)
    assert scores(league) == [item.score for item in TRUE[:30]] and not doubts(league)
    assert league.do("m", UseSource(choice.source, Use.NORMAL)).score == finished.score
    assert len(doubts(league)) == 1
    league.do("m", Confirm())
    assert not doubts(league)
    with pytest.raises(ScorewireError, match="confirmed"):
        league.do("m", choice)


def test_an_acknowledged_alert_does_not_open_again(league):
    play(league, 0, 28)
    league.acknowledge(doubts(league)[0])
    play(league, 28, 34)
    league.do("m", Finish())
    assert not doubts(league) and len(league["m"].alerts) == 1


def test_a_parting_just_before_the_finish_opens_the_alert_with_it(league):
    play(league, 0, 22)
    assert not doubts(league)
    league.do("m", Finish())
    assert len(doubts(league)) == 1
    league.do("m", Reopen())
    assert not doubts(league)


def test_a_muted_sources_items_are_kept_count_for_nothing_and_open_no_alert(league):
    play(league, 0, 5)
    league.do("m", UseSource("main", Use.MUTE))
    results = league.send("m", encode(TRUE[5]), *["junk"] * 12, source="main")
    assert (results[0].verdict, results[0].reason, results[0].score) == ("rejected", None, TRUE[4].score)
    league.wait(300)
    assert league.open_alerts("m") == {("backup", "silent")}
    assert league.do("m", UseSource("main", Use.NORMAL)).score == TRUE[5].score
    (item,) = league["m"].audit.results(10, 1)
    assert (item.verdict, item.first.verdict) == ("accepted", "rejected")


def test_a_source_that_the_match_lacks_is_refused_with_those_that_it_has(league):
    play(league, 0, 1)
    with pytest.raises(ScorewireError, match=r"no source 'spare'\. Its sources are main, backup"):
        league.do("m", UseSource("spare", Use.PREFER))


@pytest.mark.parametrize("how", ["strike", "set score"])
def test_points_that_a_person_took_off_and_a_change_of_source_does_too_go_once(league, how):
    play(league, 0, 28)
    league.do("m", StrikePlay(league.events("m")[20].id) if how == "strike" else SetScore(TRUE[27].score))
    assert league.do("m", UseSource("backup", Use.PREFER)).score == TRUE[27].score
    play(league, 28, 31)
    assert league["m"].match.score == TRUE[30].score
    assert league.do("m", UseSource("backup", Use.NORMAL)).score == TRUE[30].score


@pytest.mark.parametrize(
    "added",
    [
        AddPlay(1, 2, BASKET.elapsed, awaited=False),
        AddPlay(1, 2, awaited=False),
        SetScore(FALSE[28].score, FALSE[28].elapsed, awaited=False),
    ],
)
def test_points_that_a_person_added_and_a_change_of_source_brings_too_count_once(league, added):
    play(league, 0, 28, main=TRUE, backup=FALSE)  # Here the basket is real, and main has missed it.
    assert league.do("m", added).score == FALSE[28].score
    assert league.do("m", UseSource("backup", Use.PREFER)).score == FALSE[28].score
    play(league, 28, 31, main=TRUE, backup=FALSE)
    assert league["m"].match.score == FALSE[31].score
    assert league.do("m", UseSource("backup", Use.NORMAL)).score == FALSE[31].score


def test_another_correction_holds_through_a_change_of_source(league):
    play(league, 0, 28)
    struck = next(event for event in league.events("m")[22:] if event.team == 2)
    league.do("m", StrikePlay(struck.id))
    home, away = TRUE[27].score
    assert league.do("m", UseSource("main", Use.MUTE)).score == (home, away - struck.points)


def test_the_report_has_the_plays_that_a_source_missed_and_how_late_it_was():
    league = League(keeps_sheets=True)
    for index, item in enumerate(TRUE):
        league.send("m", encode(item), source="main")
        league.wait(4 if index % 10 else 30)
        if index % 3 != 1:
            league.send("m", encode(item), source="backup")
    main, backup = counted(league).values()
    assert (main.missed, main.lags, main.faults) == (0, {0: 50}, {})
    assert (backup.missed, backup.lags) == (17, {4000: 30, 30000: 3})


def test_a_resend_is_no_fault_before_or_after_the_finish(league):
    items = list(map(encode, TRUE[:40]))
    league.send("m", *items, *items)
    assert league["m"].health.sources[None].faulty == 0
    league.do("m", Finish())
    league.send("m", *items)
    (tally,) = counted(league).values()
    assert (tally.items, tally.repeats, tally.faults, tally.missed, tally.lags) == (120, 80, {}, 0, {})


def test_items_that_are_split_off_count_only_in_their_new_match(league):
    first, second = simulate(1).items[:98], simulate(2).items[:40]
    league.send("m", *first, *second)
    league.do("m", Split("next"))
    totals = [(t.items, t.faults) for match_id in ("m", "next") for t in counted(league, match_id).values()]
    assert totals == [(98, {}), (40, {})]


def chaos(seed):
    """Three faulty sources, of which one may part, restart or send another game, and people who step in."""
    rng = Random(seed)
    true = [decode(item) for item in simulate(seed).items[:45]]
    games = {"a": true, "b": with_false_basket(true, rng.randrange(1, 40), 1), None: true}
    feeds = {name: [s.text for s in feed_of(game, 0.2, rng, ALL_KINDS)][:70] for name, game in games.items()}
    heard = set()
    while any(feeds.values()):
        name = rng.choice([name for name, items in feeds.items() if items])
        heard.add(name)
        yield name, feeds[name].pop(0)
        if rng.random() < 0.05:
            yield UseSource(rng.choice(sorted(heard, key=str)), rng.choice(list(Use)))
        if rng.random() < 0.01:
            yield AddPlay(rng.choice((1, 2)), 2)


@pytest.mark.parametrize("seed", [0, 1, 18])
def test_a_match_is_consistent_and_the_same_after_restarts_whatever_its_sources_do(seed):
    steady, restarted = League(keeps_sheets=True), League(keeps_sheets=True)
    for count, step in enumerate(chaos(seed)):
        if count % 25 == 0:
            restarted._sheets.clear()
        for league in (steady, restarted):
            if isinstance(step, tuple):
                assert league.send("m", step[1], source=step[0])[0].reason != "error"
            elif league["m"].match:
                league.do("m", step)
        assert steady.events("m") == restarted.events("m") and is_consistent(steady.events("m"))
    assert list(steady["m"].audit.results()) == list(restarted["m"].audit.results())
    assert [a.message for a in doubts(steady)] == [a.message for a in doubts(restarted)]
