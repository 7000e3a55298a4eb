"""What a correction, an item and a rebuild cost in a match that has many corrections, with no store."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from random import Random
from time import process_time
from timeit import repeat

from scorewire.match import commands, items
from scorewire.match.draft import Draft
from scorewire.match.inputs import AddPlay, ChangePlay, Command, SetScore, Start, StrikePlay
from scorewire.match.ledger import Ledger
from scorewire.match.roster import Roster
from scorewire.match.scoresheet import Scoresheet
from scorewire.model import Sport
from scorewire.simulator import simulate


class CorrectedMatch:
    """In football, every correction is a tap. In basketball, they come among a faulty feed's items."""

    def __init__(self, sport: Sport, corrections: int) -> None:
        self.ledger, self.sheet = Ledger("m"), Scoresheet(fed=sport is Sport.BASKETBALL)
        self.unsent = simulate(1, 0.25).items if sport is Sport.BASKETBALL else []
        self.do(Start(sport, ("Otters", "Herons")))
        rng = Random(1)
        for number in range(corrections):
            if self.unsent and number % (corrections // 100 or 1) == 0 and len(self.unsent) > 10:
                self.send()
            plays = self.sheet.timeline.events
            mixed: list[Command] = [AddPlay(1 + number % 2, awaited=False)]
            if plays and self.unsent:
                mixed += [
                    StrikePlay(rng.choice(plays).id),
                    ChangePlay(rng.choice(plays).id, points=1 + number % 3),
                ]
            self.do(rng.choice(mixed))

    def do(self, command: Command) -> None:
        self._store(lambda draft: list(commands.decide(draft, command)))

    def send(self) -> None:
        self._store(lambda draft: items.receive(draft, self.unsent.pop(0), None))

    def rebuild(self) -> None:
        self.sheet = Scoresheet(fed=self.ledger.has_feed)
        list(self.ledger.replay_log.replay(self.sheet, 0, self.ledger.index))
        self.sheet.resume(self.ledger.updates.timeline, self.ledger.audit.rulings())

    def _store(self, decide: Callable[[Draft], object]) -> None:
        decide(draft := Draft(self.ledger, self.sheet, Roster(), datetime.now(UTC)))
        for record in draft.records:
            self.ledger.apply(record)


def print_growth(sizes: Sequence[int]) -> None:
    if sizes:
        print(f"| CPU, ms | Corrections | One more | An item | A rebuild | Set 0-0 |\n|{'---|' * 6}")
    for sport, size in ((sport, size) for sport in Sport for size in sizes):
        match = CorrectedMatch(sport, size)
        times = [
            _milliseconds(lambda match=match: match.do(AddPlay(1, awaited=False))),
            _milliseconds(match.send) if match.unsent else "",
            _milliseconds(match.rebuild),
            _milliseconds(lambda match=match: match.do(SetScore((0, 0))), tries=1),
        ]
        print(f"| {sport} | {size:,} | {' | '.join(times)} |")


def _milliseconds(work: Callable[[], object], tries: int = 5) -> str:
    return f"{1000 * sorted(repeat(work, timer=process_time, number=1, repeat=tries))[tries // 2]:.1f}"
