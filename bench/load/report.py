"""Figures over several rounds, and their Markdown. Each table is printed as soon as it is known."""

import statistics
from collections.abc import Iterable, Sequence

Figures = dict[str, float]
"""One round of one case. `checked` counts its deliveries and requests, and `lost` those that went wrong."""


def number(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 3):.3g}"


class Rounds:
    def __init__(self) -> None:
        self._rounds: list[Figures] = []

    def add(self, figures: Figures) -> None:
        self._rounds.append(figures)

    def values(self, name: str) -> list[float]:
        return [figures[name] for figures in self._rounds]

    def median(self, name: str) -> float:
        return statistics.median(self.values(name))

    def spread(self, name: str) -> str:
        values, median = self.values(name), number(self.median(name))
        return (
            median
            if min(values) == max(values)
            else f"{median} ({number(min(values))} to {number(max(values))})"
        )

    @property
    def lost(self) -> int:
        return int(sum(self.values("lost")))

    def health(self) -> list[str]:
        """The cells under `HEALTH`, which say whether the other figures can be believed."""
        busy = [f"{self.median(name):.0%}" for name in ("server_busy", "generator_busy")]
        return [*busy, number(max(self.values("stolen_ms"))), f"{self.lost:,}"]


HEALTH = ["Server busy", "Generator busy", "Stolen ms", "Lost"]


class Report:
    def __init__(self) -> None:
        self.lost = 0
        self._checked = 0
        self._targets: list[list[str]] = []

    def say(self, paragraph: str) -> None:
        print(paragraph, end="\n\n", flush=True)

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        self.say(f"### {title}")
        self.say("\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)))

    def count(self, figures: Figures) -> None:
        self._checked += int(figures["checked"])
        self.lost += int(figures["lost"])

    def target(self, target: str, measured: str, *, met: bool, at_size: bool = True) -> None:
        verdict = "not judged at this size" if not at_size else "met" if met else "**missed**"
        self._targets.append([target, measured, verdict])

    def conclude(self) -> None:
        if self._targets:
            self.table("Targets", ["Target", "Measured", "Verdict"], self._targets)
        self.say(f"Lost or refused: {self.lost:,} of {self._checked:,} deliveries and requests.")
