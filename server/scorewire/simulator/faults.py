"""What a supplier does to a game's plays on their way to us."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from scorewire.feed.item import CLOCK_PERIOD, Item, unpack
from scorewire.model import Score

# The first seven kinds are those of the supplier's sample 2, in its proportions.
_WEIGHTS = {
    "swap": 4, "duplicate": 2, "idle": 2, "stray": 2, "drop": 2, "wild": 2, "total": 2,
    "points": 1, "team": 1, "clock": 1, "bit": 1, "late": 1, "garbage": 0.5,
    "outage": 0.25, "resend": 0.25, "review": 0.25,
}  # fmt: skip
FAULT_KINDS = tuple(_WEIGHTS)
RARE_KINDS = ("again", "late_entry")
"""Not in the usual mix, so that a seed gives the feed that it has always given."""

_GARBAGE = ("0xzz12", "0x", "null", "0x1ffffffff", "-0x781002")
_PLAYS_AFTER_A_REVIEW = 8
_LATEST_ENTRY = 32
"""In plays."""


class Sent(Struct, frozen=True):
    """One line of a feed, and the index of the play that it stands for (-1: none)."""

    text: str
    index: int = -1
    score: Score = (0, 0)
    """As it stood in the arena after that play, which is one too high while a review is pending."""
    clock_intact: bool = False
    entered_after: int = -1
    """For a late entry, the index of the last play that was sent without it. `score` is as it stood then."""


class _LateEntry(Struct, frozen=True):
    """A play that the scorer has missed, and will enter after the play whose index is `due`."""

    index: int
    play: Item
    due: int


def damage(plays: Sequence[Item], rate: float, rng: Random, kinds: Sequence[str] = FAULT_KINDS) -> list[Sent]:
    """The feed of a game in which each play meets a fault with the chance `rate`."""
    weights = [_WEIGHTS.get(kind, 1) for kind in kinds]
    slots: list[tuple[float, Sent]] = []
    silent_until = overcount_until = overcounted_team = -1
    unentered: list[_LateEntry] = []
    for index, play in enumerate(plays):
        kind = rng.choices(kinds, weights)[0] if rng.random() < rate else ""
        reviewable = play.points == 2 and overcount_until < index < len(plays) - _PLAYS_AFTER_A_REVIEW
        if kind == "review" and reviewable:
            # A two is called a three, and the totals run one high until the review.
            overcount_until, overcounted_team = index + rng.randint(0, 3), play.team
            play = replace(play, points=3)
        if index <= overcount_until:
            play = shifted(play, overcounted_team, 1)
        elif kind == "late_entry" and index < len(plays) - 1:
            # Real ones are as often late by one or two plays as by eight to sixteen.
            due = min(index + int(_LATEST_ENTRY ** rng.random()), len(plays) - 1)
            unentered.append(_LateEntry(index, play, due))
        is_unentered = bool(unentered) and unentered[-1].index == index
        arena, play = play, _without(play, unentered)
        slots += [(index + 0.375, sent) for sent in _enter_those_due(unentered, index, arena)]
        if kind == "outage":
            silent_until = index + rng.randint(3, 12)
        if kind == "drop" or is_unentered or index <= silent_until:
            continue
        arrived = _corrupted(play, kind, rng)
        clock_intact = (arrived.elapsed - play.elapsed) % CLOCK_PERIOD == 0
        sent = Sent(hex(arrived.word), index, play.score, clock_intact)
        delay = {"swap": 1.5, "late": rng.randint(2, 8) + 0.5}.get(kind, 0)
        slots.append((index + delay, sent))
        if kind == "duplicate":
            slots.append((index + rng.choice((0, 0, 1, 3)) + 0.25, sent))
        if kind == "resend":
            slots += [(index + 0.25, earlier) for _, earlier in slots[-rng.randint(3, 15) :]]
        if line := _extra_line(play, kind, rng):
            slots.append((index + 0.25, Sent(line)))
    return [sent for _, sent in sorted(slots, key=lambda slot: slot[0])]


def _enter_those_due(unentered: list[_LateEntry], index: int, latest: Item) -> Iterator[Sent]:
    """Take out the entries that are due after this play. Each has the totals of its moment, as now known."""
    for entry in [entry for entry in unentered if entry.due == index]:
        item = _without(entry.play, unentered[: unentered.index(entry)])
        unentered.remove(entry)
        yield Sent(hex(item.word), entry.index, _without(latest, unentered).score, True, index)


def _without(play: Item, unentered: Sequence[_LateEntry]) -> Item:
    for entry in unentered:
        play = shifted(play, entry.play.team, -entry.play.points)
    return play


def shifted(play: Item, team: int, by: int) -> Item:
    totals = list(play.score)
    totals[team - 1] = max(0, totals[team - 1] + by)
    return replace(play, score=(totals[0], totals[1]))


def _corrupted(play: Item, kind: str, rng: Random) -> Item:
    match kind:
        case "total":
            return shifted(play, rng.choice((1, 2)), rng.choice((-10, -3, -2, -1, 1, 2, 3, 10)))
        case "points":
            return replace(play, points=rng.choice([points for points in range(4) if points != play.points]))
        case "team":
            return replace(play, team=3 - play.team)
        case "clock":
            return replace(play, elapsed=rng.randrange(CLOCK_PERIOD))
        case "bit":
            return unpack(play.word ^ 1 << rng.randrange(31))
    return play


def _extra_line(play: Item, kind: str, rng: Random) -> str | None:
    """A line that stands for no play, sent after this one."""
    idle = Item(play.elapsed + rng.randint(1, 9), rng.choice((1, 2)), 0, play.score)
    match kind:
        case "idle":
            return hex(idle.word)
        case "stray":
            return hex(shifted(idle, rng.choice((1, 2)), rng.randint(4, 9)).word)
        case "again":
            return hex(replace(play, elapsed=play.elapsed + rng.randint(1, 60)).word)
        case "wild":
            return hex(rng.getrandbits(31))
        case "garbage":
            return rng.choice(_GARBAGE)
    return None
