"""A busy night: many matches under way, each with an item a second and its viewers, and the board's too."""

from random import Random

from bench.load.crowd import Crowd, post
from bench.load.feeds import game
from bench.load.node import node
from bench.load.report import HEALTH, Figures, number
from bench.load.rig import Rig

LENGTH = 5
"""Times the plan's seconds: a 99th percentile needs a few thousand items."""
AUDIENCES = {"match": "Of a match", "board": "Of the board"}


def measure(rig: Rig) -> None:
    plan = rig.plan
    viewers = {"match": max(1, plan.arena // 2 // plan.matches), "board": max(1, plan.arena // 20)}
    (rounds,) = rig.repeat("A busy night", ["scorewire"], lambda _: _round(rig, viewers)).values()
    counts = viewers | {"match": viewers["match"] * plan.matches}
    rig.report.table(
        f"A busy night: {plan.matches} matches, {plan.matches} items a second",
        ["Viewers", "Count", "Median ms", "99th percentile ms", "Worst ms", *HEALTH],
        [
            [label, f"{counts[who]:,}"]
            + [rounds.spread(f"{who}_{quantile}_ms") for quantile in ("p50", "p99", "max")]
            + rounds.health()
            for who, label in AUDIENCES.items()
        ],
    )
    for who in AUDIENCES:
        ms = rounds.median(f"{who}_p99_ms")
        rig.report.target(
            f"A busy night, {who} viewers: 99th percentile under 50 ms, nothing lost",
            f"{number(ms)} ms, {rounds.lost:,} lost",
            met=ms < 50 and not rounds.lost,
            at_size=plan.has_full_arena and plan.has_full_matches,
        )


def _round(rig: Rig, viewers: dict[str, int]) -> Figures:
    rng, seconds = Random(0), LENGTH * rig.plan.seconds
    count = max(1, round(seconds))
    with node(rig) as server:
        crowd = Crowd(rig, server)
        crowd.watch_board(viewers["board"])
        for match in range(rig.plan.matches):
            items = game(match)
            played = rng.randint(5, max(5, len(items) - count))
            crowd.stands_at(match, server.feed(match, items[:played]))
            crowd.watch(match, viewers["match"])
            # Matches do not take turns, so their items come in clumps.
            times = sorted(rng.uniform(0, seconds) for _ in range(count))
            timetable = zip(times, items[played:], strict=False)
            crowd.lane("feed", [post(match, [item], due) for due, item in timetable])
        return crowd.run()
