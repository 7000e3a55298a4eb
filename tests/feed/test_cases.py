"""Small feeds with known right readings.

In feeds.jsonl, `after` has the score after the nth item, and `events` are [elapsed, team, points, total 1,
total 2], where a null clock is left open.
"""

import json
from pathlib import Path

import pytest

from tests.feed.watched_feed import WatchedFeed
from tests.support.samples import SAMPLE_1, SAMPLE_2

CASES = [json.loads(line) for line in Path(__file__).with_name("feeds.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_small_feed_gets_its_right_reading(case):
    feed = WatchedFeed(case["items"])
    assert list(feed.score) == case["score"]
    for n, score in case.get("after", {}).items():
        assert list(feed.scores[int(n) - 1]) == score
    if "events" in case:
        for play, (elapsed, *rest) in zip(feed.plays, case["events"], strict=True):
            assert list(play[1:]) == rest
            assert elapsed in (None, play[0])


def test_sample_1_has_no_anomaly():
    assert WatchedFeed(SAMPLE_1).faults == []


def test_sample_2_gets_the_verdicts_of_its_faults_and_one_anomaly_for_each():
    feed = WatchedFeed(SAMPLE_2)
    expected = {
        3: ("rejected", "no_points"),
        8: ("duplicate", "duplicate"),
        11: ("accepted", "gap"),
        12: ("accepted", "out_of_order"),
        14: ("rejected", "no_points"),
        16: ("accepted", "gap"),
        17: ("accepted", "out_of_order"),
        19: ("accepted", "gap"),
        22: ("rejected", "implausible"),
        26: ("repaired", "wrong_total"),
    }
    assert {r.n: (r.verdict, r.reason) for r in feed.rulings if r.reason} == expected
    assert feed.anomalies == [(n, reason) for n, (_, reason) in expected.items()]
    assert max(feed.scores) == (25, 29)


def test_sample_2_item_12_takes_the_place_of_the_point_inferred_for_it():
    feed = WatchedFeed(SAMPLE_2[:11])
    inferred = feed.events[-2]
    assert (inferred.origin, inferred.score, feed.score) == ("inferred", (8, 11), (8, 13))
    (event,) = feed.send(SAMPLE_2[11]).change.events
    assert (event.id, event.elapsed, event.origin) == (inferred.id, 168, "feed")
