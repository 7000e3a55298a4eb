"""Ingest with no viewers: whole faulty games, sent as fast as they are stored.

200 games go as an item a request on 50 connections, or as a game a request on 10.
"""

from typing import NamedTuple

from bench.load.crowd import Crowd, Request, post
from bench.load.feeds import FAULT_RATE, game
from bench.load.node import node
from bench.load.report import HEALTH, Figures, number
from bench.load.rig import Rig


class Sending(NamedTuple):
    connections: int
    whole_games: bool
    target: int


CASES = {
    "an item a request": Sending(connections=50, whole_games=False, target=3_000),
    "a game a request": Sending(connections=10, whole_games=True, target=5_000),
}


def measure(rig: Rig) -> None:
    results = rig.repeat("Ingest", CASES, lambda case: _round(rig, CASES[case]))
    rig.report.table(
        f"Ingest alone: {rig.plan.matches} games, with a fault at {FAULT_RATE:.0%} of plays",
        ["Sent as", "Connections", "Items a second", *HEALTH],
        [
            [case, number(rounds.median("connections")), rounds.spread("rate"), *rounds.health()]
            for case, rounds in results.items()
        ],
    )
    for case, rounds in results.items():
        rate, target = rounds.median("rate"), CASES[case].target
        rig.report.target(
            f"Ingest, {case}: {target:,} items a second",
            number(rate),
            met=rate >= target and not rounds.lost,
            at_size=rig.plan.has_full_matches,
        )


def _round(rig: Rig, sending: Sending) -> Figures:
    matches = range(rig.plan.matches)
    connections = min(sending.connections, len(matches))
    with node(rig) as server:
        crowd = Crowd(rig, server)
        for lane in range(connections):
            crowd.lane(
                "feed", [each for match in matches[lane::connections] for each in _posts(match, sending)]
            )
        figures = crowd.run()
    items = sum(len(game(match)) for match in matches)
    return figures | {"rate": items / figures["secs"], "connections": connections}


def _posts(match: int, sending: Sending) -> list[Request]:
    return (
        [post(match, game(match))] if sending.whole_games else [post(match, [item]) for item in game(match)]
    )
