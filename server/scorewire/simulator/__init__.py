"""Invented games and their faulty feeds. A seed reproduces both."""

from collections.abc import Iterable, Sequence
from random import Random

from msgspec import Struct

from scorewire.errors import BadRequest
from scorewire.feed.item import Item
from scorewire.model import Event, Origin, Score, Teams
from scorewire.simulator.faults import FAULT_KINDS, RARE_KINDS, Sent, damage
from scorewire.simulator.invented import invent_plays, invent_teams
from scorewire.simulator.mishaps import MISHAPS, befall

__all__ = ["ALL_KINDS", "FAULT_KINDS", "Game", "simulate", "simulate_backup"]

ALL_KINDS = (*FAULT_KINDS, *RARE_KINDS, *MISHAPS)
"""Every kind of fault. Those beyond FAULT_KINDS occur only if they are named."""
SOURCES = "main", "backup"


class Game(Struct, frozen=True):
    """What really happened, and the `items` that the supplier sent for it.

    Where two suppliers did, `sources` names that of each item.
    """

    teams: Teams
    events: list[Event]
    score: Score
    items: list[str]
    sources: list[str] | None = None


def simulate(seed: int = 0, faults: float = 0.0, kinds: Iterable[str] | None = None) -> Game:
    """A game in which each play meets one of these `kinds` of fault with the chance `faults`.

    The game itself depends on the seed alone.
    """
    rng, teams, plays = _invented(seed)
    return _game(teams, plays, feed_of(plays, faults, rng, _checked_kinds(kinds)))


def simulate_backup(
    seed: int = 0, faults: float = 0.0, kinds: Iterable[str] | None = None, *, lag: int = 0
) -> Game:
    """The same game from `main` and from `backup`, which has faults of its own and is `lag` plays behind."""
    rng, teams, plays = _invented(seed)
    chosen = _checked_kinds(kinds)
    lines = merged(feed_of(plays, faults, rng, chosen), feed_of(plays, faults, rng, chosen), lag)
    return _game(teams, plays, [sent for _, sent in lines], [source for source, _ in lines])


def feed_of(plays: Sequence[Item], faults: float, rng: Random, kinds: Sequence[str]) -> list[Sent]:
    if not 0 <= faults <= 1:
        raise BadRequest(f"The rate of faults is a chance from 0 to 1, such as 0.25, not {faults}.")
    of_plays = [kind for kind in kinds if kind not in MISHAPS]
    return befall(damage(plays, faults if of_plays else 0, rng, of_plays), plays, kinds, rng)


def merged(main: Sequence[Sent], backup: Sequence[Sent], lag: int) -> list[tuple[str, Sent]]:
    """Two feeds as they arrive together, each line with its source."""
    timed = []
    for source, feed, delay in zip(SOURCES, (main, backup), (0, lag), strict=True):
        newest = -1
        for sent in feed:
            newest = max(newest, sent.index)
            timed.append((newest + delay, source, sent))
    return [(source, sent) for _, source, sent in sorted(timed, key=lambda line: line[0])]


def _invented(seed: int) -> tuple[Random, Teams, list[Item]]:
    rng = Random(f"game {seed}")  # As a number, a seed and its negative would give one game.
    return rng, invent_teams(rng), invent_plays(rng)


def _game(teams: Teams, plays: list[Item], feed: list[Sent], sources: list[str] | None = None) -> Game:
    events = [
        Event(number, play.elapsed, play.team, play.points, play.score, Origin.FEED)
        for number, play in enumerate(plays, 1)
    ]
    return Game(teams, events, plays[-1].score, [sent.text for sent in feed], sources)


def _checked_kinds(kinds: Iterable[str] | None) -> list[str]:
    if kinds is None:
        return list(FAULT_KINDS)
    chosen = [kinds] if isinstance(kinds, str) else list(kinds)
    choice = f"Choose from {', '.join(ALL_KINDS)}."
    if not chosen:
        raise BadRequest(f"No kind of fault was named. {choice}")
    for kind in chosen:
        if kind not in ALL_KINDS:
            raise BadRequest(f"{kind!r} is not a kind of fault. {choice}")
    # A set of names iterates differently in each process.
    return [kind for kind in ALL_KINDS if kind in chosen]
