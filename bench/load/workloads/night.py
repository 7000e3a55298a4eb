"""A busy night: many matches under way, each with an item a second and its viewers, and the board's too.

For `catch-up` it is run again, while a consumer reads all updates from the beginning, over and over.

200 games get their items at random times for 10 s. 5,000 viewers are spread over them, and 500 watch the
board. A delay counts from when the POST was due. A state that the board skips arrives with the next.
"""

from random import Random

from bench.load.consumer import catching_up
from bench.load.crowd import Crowd, post
from bench.load.feeds import game
from bench.load.node import node
from bench.load.report import HEALTH, Figures, Rounds, number
from bench.load.rig import Rig

LENGTH = 5
"""Times the plan's seconds: a 99th percentile needs a few thousand items."""
AUDIENCES = {"match": "Of a match", "board": "Of the board"}
ALONE, CATCHING_UP = "alone", "with a consumer catching up"
CATCH_UP_RATE = 20_000
CATCH_UP_MAY_SLOW = 2


def measure(rig: Rig) -> None:
    plan = rig.plan
    viewers = {"match": max(1, plan.arena // 2 // plan.matches), "board": max(1, plan.arena // 20)}
    cases = [ALONE, CATCHING_UP] if "catch-up" in plan.workloads else [ALONE]
    results = rig.repeat("A busy night", cases, lambda case: _round(rig, viewers, case))
    _report_night(rig, viewers, results[ALONE])
    if CATCHING_UP in results:
        _report_catch_up(rig, results[ALONE], results[CATCHING_UP])


def _report_night(rig: Rig, viewers: dict[str, int], rounds: Rounds) -> None:
    plan = rig.plan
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


def _report_catch_up(rig: Rig, alone: Rounds, rounds: Rounds) -> None:
    figures = [f"{who}_p99_ms" for who in AUDIENCES]
    rig.report.table(
        "Catching up on all updates, during that night",
        ["Updates a second", *(f"99th percentile ms, {who} viewers" for who in AUDIENCES), *HEALTH],
        [[*map(rounds.spread, ["catch_up_rate", *figures]), *rounds.health()]],
    )
    rate = rounds.median("catch_up_rate")
    slower = max(rounds.median(figure) / alone.median(figure) for figure in figures)
    rig.report.target(
        f"Catching up: {CATCH_UP_RATE:,} updates a second, "
        f"and the night's 99th percentiles within {CATCH_UP_MAY_SLOW} times",
        f"{number(rate)} a second, {slower:.2f} times",
        met=rate >= CATCH_UP_RATE and slower <= CATCH_UP_MAY_SLOW and not rounds.lost,
        at_size=rig.plan.has_full_arena and rig.plan.has_full_matches,
    )


def _round(rig: Rig, viewers: dict[str, int], case: str) -> Figures:
    rng, seconds = Random(0), LENGTH * rig.plan.seconds
    count = max(1, round(seconds))
    with node(rig) as server:
        crowd = Crowd(rig, server)
        crowd.watch_board(viewers["board"])
        stored = 0
        for match in range(rig.plan.matches):
            items = game(match)
            played = rng.randint(5, max(5, len(items) - count))
            seq = server.feed(match, items[:played])
            stored += seq
            crowd.stands_at(match, seq)
            crowd.watch(match, viewers["match"])
            # Matches do not take turns, so their items come in clumps.
            times = sorted(rng.uniform(0, seconds) for _ in range(count))
            timetable = zip(times, items[played:], strict=False)
            crowd.lane("feed", [post(match, [item], due) for due, item in timetable])
        return crowd.run(meanwhile=catching_up(server, stored) if case == CATCHING_UP else None)
