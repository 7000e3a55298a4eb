"""Taking over a published match, and going on after a failure."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

from scorewire.feed.feed import Feed
from scorewire.feed.outcome import Ruling
from scorewire.feed.timeline import Timeline
from scorewire.model import Reason, Verdict
from scorewire.simulator import FAULT_KINDS, simulate
from tests.feed.watched_feed import WatchedFeed, trading_twos

GAME = trading_twos(20)


@pytest.mark.parametrize("crash", [0, 1, 31, 60, 61, 100])
def test_replayed_and_adopted_feed_goes_on_as_an_undisturbed_one(crash):
    items = simulate(6, 0.4, [*FAULT_KINDS, "late_entry"]).items
    undisturbed, replayed = WatchedFeed(items[:crash]), Feed()
    for item in items[:crash]:
        replayed.receive(item)
    replayed.adopt(undisturbed.feed.timeline, undisturbed.feed.rulings)
    for item in items[crash:]:
        assert replayed.receive(item) == undisturbed.feed.receive(item)


def published_by_another_release():
    """Other ids, and the last of ten items rejected."""
    feed = WatchedFeed(GAME[:10])
    timeline = Timeline([replace(event, id=event.id + 100) for event in feed.events[:9]], next_id=120)
    feed.adopt(timeline, [*feed.rulings[:9], Ruling(10, Verdict.REJECTED, Reason.IMPLAUSIBLE, "Ignored.")])
    return feed


def test_changes_after_adopting_another_history_are_differences_from_it():
    feed = published_by_another_release()
    outcome = feed.send(GAME[10])
    assert [(event.id, event.score) for event in outcome.change.events] == [(120, (10, 10)), (121, (12, 10))]
    assert [(ruling.n, ruling.verdict) for ruling in outcome.revised] == [(10, "accepted")]
    assert [event.id for event in feed.events[:9]] == list(range(101, 110))


def test_repeat_changes_nothing_even_after_adopting_another_history():
    outcome = published_by_another_release().send(GAME[3])
    assert not outcome.change
    assert outcome.revised == ()


@pytest.mark.slow
def test_outcomes_do_not_depend_on_the_process():
    program = (
        "from scorewire.feed.feed import Feed; from scorewire.simulator import simulate; feed = Feed();"
        "print([feed.receive(item) for item in simulate(7, 0.7).items])"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", program], env={"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


def test_an_item_on_which_repair_fails_is_reported_and_the_rest_go_on(monkeypatch):
    items, feed = trading_twos(8), Feed()
    for item in items[:4]:
        feed.receive(item)
    with monkeypatch.context() as broken:
        broken.setattr("scorewire.feed.repair.search.follow_exactly", lambda *_: [][0])
        outcome = feed.receive(items[4])
    assert (outcome.ruling.verdict, outcome.ruling.reason) == ("rejected", "error")
    assert [fault.kind for fault in outcome.faults] == ["error"]
    for item in items[5:]:
        feed.receive(item)
    assert feed.timeline.score == (8, 8)
