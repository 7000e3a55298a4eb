"""Invented games and their faulty feeds. A seed reproduces both."""

from collections.abc import Iterable
from random import Random

from msgspec import Struct

from scorewire.errors import BadRequest
from scorewire.model import Event, Origin, Score, Teams
from scorewire.simulator.faults import FAULT_KINDS, damage
from scorewire.simulator.games import invent_plays, invent_teams

__all__ = ["FAULT_KINDS", "Game", "simulate"]


class Game(Struct, frozen=True):
    """What really happened, and the `items` that the supplier sent for it."""

    teams: Teams
    events: list[Event]
    score: Score
    items: list[str]


def simulate(seed: int = 0, faults: float = 0.0, kinds: Iterable[str] | None = None) -> Game:
    """A game in which each play meets one of these `kinds` of fault with the chance `faults`.

    The game itself depends on the seed alone.
    """
    if not 0 <= faults <= 1:
        raise BadRequest(f"The rate of faults is a chance from 0 to 1, such as 0.25, not {faults}.")
    rng = Random(f"game {seed}")  # As a number, a seed and its negative would give one game.
    teams, plays = invent_teams(rng), invent_plays(rng)
    events = [
        Event(number, play.elapsed, play.team, play.points, play.score, Origin.FEED)
        for number, play in enumerate(plays, 1)
    ]
    sent = damage(plays, faults, rng, _checked_kinds(kinds))
    return Game(teams, events, plays[-1].score, [line.text for line in sent])


def _checked_kinds(kinds: Iterable[str] | None) -> list[str]:
    if kinds is None:
        return list(FAULT_KINDS)
    chosen = [kinds] if isinstance(kinds, str) else list(kinds)
    choice = f"Choose from {', '.join(FAULT_KINDS)}."
    if not chosen:
        raise BadRequest(f"No kind of fault was named. {choice}")
    for kind in chosen:
        if kind not in FAULT_KINDS:
            raise BadRequest(f"{kind!r} is not a kind of fault. {choice}")
    # A set of names iterates differently in each process.
    return [kind for kind in FAULT_KINDS if kind in chosen]
