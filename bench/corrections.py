"""How a person's correction holds while a faulty feed goes on, and how its cost grows with the match.

python -m bench.corrections GAMES.csv --faults 0 0.05 0.25
python -m bench.corrections --growth 100 1000

Each real game is damaged by seeded faults, and corrected once in mid-game. A game counts only if the score
is what the person takes it for, and the same items end right with no correction, so that repair's own
misses are left out. Reviews are left out too: one of another basket can look exactly like agreeing.
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random

from bench.correction_growth import print_growth
from bench.real_games import read_games
from scorewire.feed.item import Item
from scorewire.match.inputs import AddPlay, ChangePlay, Editing, SetScore, StrikePlay
from scorewire.match.scoresheet import Scoresheet
from scorewire.simulator.faults import FAULT_KINDS, damage, shifted

CASES = {
    "strike": "a basket is struck, and the supplier keeps it",
    "change": "a basket loses a point, and the supplier keeps it",
    "add": "a two is added 40 s back, and the supplier never has it",
    "raise": "a set score gives a team 2 points that the supplier has missed",
    "lower": "a set score takes 2 points that the supplier keeps",
    "strike, agreed soon": "the supplier's totals lose the struck basket within 5 plays",
    "strike, agreed late": "they lose it 15 to 30 plays later",
    "add, agreed soon": "they gain the added two within 5 plays",
    "slip": "repair believes a total that is 2 too high, and a set score mends that first",
    "outage, gap": "six plays are kept by hand, and the feed returns without them",
    "outage, back-fill": "the same, and it returns with them",
}
KINDS = [kind for kind in FAULT_KINDS if kind != "review"]
OUTAGE_PLAYS = 6
LEAST_PLAYS = 76
FIGURES = ("holds", "alerted", "wrong_untold", "undone")


def measure(games: dict[str, list[Item]], rate: float, seed: int) -> dict[str, Counter[str]]:
    """For each case, the `games`, and those in which each of the `FIGURES` is true."""
    totals = {case: Counter[str]() for case in CASES}
    for name, plays in games.items():
        for case in CASES if len(plays) >= LEAST_PLAYS else ():
            totals[case].update(trial(case, plays, rate, Random(f"{seed}/{name}")))
    return totals


def trial(case: str, plays: list[Item], rate: float, rng: Random) -> dict[str, int]:
    now = rng.randrange(25, len(plays) - 45)
    target = rng.choice([play for play in plays[now - 15 : now - 4] if play.points > 1] or [plays[now - 5]])
    action, _, then = case.partition(", ")
    moved = {"strike": -target.points, "change": -1, "add": 2, "raise": 2, "lower": -2}.get(action, 0)
    since = now + {"agreed soon": rng.randint(1, 5), "agreed late": rng.randint(15, 30)}.get(then, len(plays))
    told = plays[:since] + [shifted(play, target.team, moved) for play in plays[since:]]
    last = shifted(plays[now - 1], 3 - plays[now - 1].team, 2 * (action == "slip"))
    before = [sent.text for sent in damage([*plays[: now - 1], last], rate, rng, KINDS)]
    after = [sent.text for sent in damage(told[now + OUTAGE_PLAYS * (then == "gap") :], rate, rng, KINDS)]

    sheet, alone = _fed(before), _fed(before + after).timeline.score
    ids = [e.id for e in sheet.timeline.events if Item(e.elapsed, e.team, e.points, e.score) == target]
    if not (ids and target.points > 1 and alone == told[-1].score and sheet.timeline.score == last.score):
        return {}
    by_hand: list[Editing] = [
        AddPlay(p.team, p.points, awaited=True) for p in plays[now : now + OUTAGE_PLAYS]
    ]
    corrections = {
        "strike": [StrikePlay(ids[0])],
        "change": [ChangePlay(ids[0], points=target.points - 1)],
        "add": [AddPlay(target.team, 2, max(0, last.elapsed - 40))],
        "outage": by_hand,
    }.get(action) or [SetScore(shifted(plays[now - 1], target.team, moved).score, awaited=False)]
    for number, correction in enumerate(corrections, 1):
        sheet.apply(number, sheet.editor().edits(correction))
    alerted = False
    for text in after:
        outcome = sheet.replay(text, None)
        # Drawing the sheet is the dear part, and a clean item makes a guess only about awaited plays.
        if not alerted and (outcome.ruling.reason or outcome.revised or action == "outage"):
            alerted = bool(sheet.guesses)
    alerted |= bool(sheet.guesses)
    holds = sheet.timeline.score == shifted(plays[-1], target.team, moved).score
    for number in range(len(corrections), 0, -1):
        sheet.undo(number)
    figures = holds, alerted, not (holds or alerted), sheet.timeline.score == alone
    return {"games": 1, **dict(zip(FIGURES, figures, strict=True))}


def _fed(items: Iterable[str]) -> Scoresheet:
    sheet = Scoresheet(fed=True)
    for text in items:
        sheet.receive(text, None)
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path, nargs="?", help="as bench.accuracy takes")
    parser.add_argument("--faults", type=float, nargs="+", default=[0, 0.05, 0.25])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=int, help="use only the first so many games")
    parser.add_argument("--growth", type=int, nargs="+", metavar="CORRECTIONS", default=[])
    args = parser.parse_args()
    print_growth(args.growth)
    for rate in args.faults if args.games else ():
        totals = measure(dict(list(read_games(args.games).items())[: args.limit]), rate, args.seed)
        print(
            f"\n| Faults at {rate} | Games | Holds | Alerted | Wrong with no alert | Undone |\n|{'---|' * 6}"
        )
        for case, count in (totals | {"all": sum(totals.values(), Counter())}).items():
            shares = " | ".join(f"{count[figure] / max(1, count['games']):.1%}" for figure in FIGURES)
            print(f"| {case} | {count['games']} | {shares} |")


if __name__ == "__main__":
    main()
