"""Whole days on three courts, in the pure core: does each real game land on its own fixture?

python -m bench.courts GAMES.csv --count 1000 --mishaps 0.1

Slots are 100 minutes, and a court's day runs up to 90 minutes late. The model here knows which game is
which, and nothing of the court's rules. Nobody answers an alert. Only a no-show whose slot the next teams
take, which nothing can tell, is mended by a person's move, and it is counted apart. That is one after which
the next teams start before their own time or, on a late day, within 30 minutes of the last game's end.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import takewhile
from pathlib import Path
from random import Random

from bench.real_games import read_games
from scorewire.feed.item import Item
from scorewire.match.inputs import Edit, Move, Start
from scorewire.model import Format, Sport
from scorewire.simulator import FAULT_KINDS, feed_of
from tests.support.league import START, League

COURTS, SLOTS = 3, 6
SLOT, MOST_LATE, TURNAROUND, FIRST_SLOT = 100, 90, 5, 18 * 60
"""In minutes, as all times here are. The first slot leaves room for the evening before."""
MISHAPS = ("test", "warm-up", "no-show", "court change", "resend", "slot taken")
FORMAT = Format(4, 720)


@dataclass
class Slot:
    id: str
    court: str
    at: float
    teams: tuple[str, str]
    mishap: str | None
    last: Item | None = None
    """The last play that its feed delivered."""
    went_to: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Arrival:
    at: float
    court: str
    texts: tuple[str, ...]
    slot: Slot | None = None
    """Whose own item it is."""
    mend: str | None = None
    """A person moves the court's game to this fixture, and postpones the no-shows before it."""


def plan_day(
    games: list[list[Item]], faults: float, mishaps: float, rng: Random
) -> tuple[list[Slot], list[Arrival]]:
    unused = iter(rng.sample(games, 2 * COURTS * SLOTS))
    slots = [
        Slot(f"c{c}-g{n}", f"c{c}", FIRST_SLOT + n * SLOT, (f"Home {c}-{n}", f"Away {c}-{n}"), None)
        for n in range(SLOTS)
        for c in range(COURTS)
    ]
    for slot in slots:
        slot.mishap = rng.choice(MISHAPS) if rng.random() < mishaps else None
    arrivals: list[Arrival] = []
    for court in range(COURTS):
        arrivals += _court_day(slots[court::COURTS], unused, faults, rng)
    _change_courts(slots, arrivals)
    return slots, sorted(arrivals, key=lambda arrival: arrival.at)


def _court_day(slots: list[Slot], games: Iterator[list[Item]], faults: float, rng: Random) -> list[Arrival]:
    court, arrivals = slots[0].court, list[Arrival]()
    late, free_at, ahead = rng.uniform(0, MOST_LATE) * rng.randrange(2), 0.0, 0
    is_after_no_show = is_slot_taken = False

    def timed(plays: list[Item], start: float, minutes: float, slot: Slot | None = None) -> list[Arrival]:
        at, lines = start, []
        feed = feed_of(plays, faults, rng, FAULT_KINDS)
        for sent in feed:
            if sent.index >= 0:
                at = max(at, start + minutes * plays[sent.index].elapsed / plays[-1].elapsed)
            lines.append(Arrival(at, court, (sent.text,), slot))
        if slot:
            slot.last = plays[max(sent.index for sent in feed)]
        return lines

    for slot in slots:
        if slot.mishap == "slot taken" and (ahead or slot is slots[-1]):
            slot.mishap = "no-show"
        if slot.mishap in ("no-show", "slot taken"):
            if slot.mishap == "slot taken":
                is_slot_taken, ahead = True, SLOT
            is_after_no_show = True
            late = late if ahead else 0
            continue
        late = min(max(late + rng.uniform(-15, 25), -2), MOST_LATE)
        start = max(slot.at - ahead + late, free_at)
        if slot.mishap == "test":
            evening = rng.uniform(0, 3 * 60)
            arrivals += timed(next(games)[: rng.randint(3, 40)], evening + 20 * slots.index(slot), 10)
        elif slot.mishap == "warm-up":
            minutes = min(15.0, start - free_at + 3)
            arrivals += timed(next(games)[: rng.randint(5, 45)], start - minutes - 1, minutes)
        own = timed(next(games), start, rng.uniform(75, 92), slot)
        if slot.mishap == "resend":
            at = rng.uniform(start, own[-1].at + 4)
            sent = [
                text
                for each in sorted([*arrivals, *own], key=lambda a: a.at)
                if each.at < at
                for text in each.texts
            ]
            arrivals.append(Arrival(at, court, tuple(sent[: rng.choice([3, len(sent)])])))
        is_slot_taken |= is_after_no_show and start < slot.at - TURNAROUND
        if is_slot_taken or (is_after_no_show and own[0].at - (free_at - TURNAROUND) <= 30):
            arrivals.append(Arrival(start + 20, court, (), None, slot.id))
            slot.mishap = "mended"
        is_after_no_show = is_slot_taken = False
        arrivals += own
        free_at = own[-1].at + TURNAROUND
    return arrivals


def _change_courts(slots: list[Slot], arrivals: list[Arrival]) -> None:
    """Give such a game a team from the game on another court that has ended last before it."""
    spans: dict[str, tuple[float, float]] = {}
    for arrival in arrivals:
        if arrival.slot:
            spans[arrival.slot.id] = spans.get(arrival.slot.id, (arrival.at,))[0], arrival.at
    taken: set[str] = set()
    for slot in (slot for slot in slots if slot.mishap == "court change"):
        others = (s for s in slots if s.court != slot.court and s.id in spans and s.id not in taken)
        if before := [s for s in others if spans[s.id][1] < spans[slot.id][0]]:
            last = max(before, key=lambda s: spans[s.id][1])
            slot.teams = last.teams[1], slot.teams[1]
            taken.add(last.id)


def _mend(league: League, slots: list[Slot], court: str, playing: str) -> None:
    if (on := league.court(court)[0]) != playing:
        league.do(on, Move(to=playing))
    for slot in takewhile(lambda slot: slot.id != playing, slots):
        if slot.court == court and league[slot.id].match.status == "scheduled":
            league.do(slot.id, Edit(postponed=True))


def play_day(slots: list[Slot], arrivals: list[Arrival]) -> Counter[str]:
    league = League(keeps_sheets=True)
    for slot in slots:
        at = START + timedelta(minutes=slot.at)
        league.do(slot.id, Start(Sport.BASKETBALL, slot.teams, True, at, slot.court, FORMAT))
    for arrival in arrivals:
        league.wait((START + timedelta(minutes=arrival.at) - league.now).total_seconds())
        if arrival.mend:
            _mend(league, slots, arrival.court, arrival.mend)
        for result in league.send_to_court(arrival.court, *arrival.texts):
            if arrival.slot:
                arrival.slot.went_to[result.match] += 1
    league.wait(3 * 3600)
    alerted = {alert.match for record in league.records for alert in record.alerts if alert.kind == "fixture"}
    # An alert that a move has answered says nothing of a later game on that match.
    in_doubt = {match_id for match_id in alerted if any(a.kind == "fixture" for a in league.doubts(match_id))}
    count = Counter(days=1, fixture_alerts=len(alerted))
    if not any(slot.mishap for slot in slots):
        count.update(quiet_days=1, alerts_on_quiet_days=len(alerted))
    for slot in (slot for slot in slots if slot.went_to):
        owner, kind = slot.went_to.most_common(1)[0][0], "mended" if slot.mishap == "mended" else "games"
        count[kind] += 1
        if owner == slot.id:
            count[f"{kind}_on_own_fixture"] += 1
            count[f"{kind}_with_right_score"] += league[owner].match.score == (slot.last and slot.last.score)
        else:
            count["elsewhere_with_alert" if owner in in_doubt else "elsewhere_unalerted"] += 1
    return count


def measure(games: list[list[Item]], count: int, faults: float, mishaps: float, seed: int) -> Counter[str]:
    total: Counter[str] = Counter(elsewhere_with_alert=0, elsewhere_unalerted=0)
    while total["games"] < count:
        total.update(play_day(*plan_day(games, faults, mishaps, Random(f"{seed}/{total['days']}"))))
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path, help="a CSV file of real games of 4 x 12 minutes")
    parser.add_argument("--count", type=int, default=1000, help="play days until so many games")
    parser.add_argument("--faults", type=float, default=0.05, help="chance of one at each play")
    parser.add_argument("--mishaps", type=float, default=0.1, help="chance of one at each game")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    figures = measure(list(read_games(args.games).values()), args.count, args.faults, args.mishaps, args.seed)
    for name, figure in sorted(figures.items()):
        print(f"{name}={figure}")


if __name__ == "__main__":
    main()
