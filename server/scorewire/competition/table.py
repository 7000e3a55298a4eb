"""One table: a function of its matches and its rules.

It keeps running totals, which a match can be added to and taken from. So a goal costs a sort of the teams,
however long the season is.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from scorewire.competition.rules import TableRules
from scorewire.match.places import is_team
from scorewire.match.teams import team_key
from scorewire.model import Ending, Match, Sport, Status, TableRow, Tie, Tiebreak

_Name = TypeVar("_Name", bound=str)

BY_DECISION = "order"
"""What separates teams that an operator has put in order."""


@dataclass(slots=True)
class _Totals:
    won: int = 0
    drawn: int = 0
    lost: int = 0
    forfeited: int = 0
    """How many of the lost matches were forfeits."""
    scored: int = 0
    conceded: int = 0

    def count(self, scored: int, conceded: int, is_forfeit: bool, times: int) -> None:
        self.scored += scored * times
        self.conceded += conceded * times
        if scored > conceded:
            self.won += times
        elif scored == conceded:
            self.drawn += times
        else:
            self.lost += times
            self.forfeited += is_forfeit * times

    def points(self, rules: TableRules) -> int:
        win, draw, loss = rules.points
        rewarded_losses = self.lost - self.forfeited * rules.forfeit_earns_nothing
        return self.won * win + self.drawn * draw + rewarded_losses * loss


_Measure = Callable[[_Totals, TableRules], int]
_OVERALL: dict[Tiebreak, _Measure] = {
    Tiebreak.DIFFERENCE: lambda totals, _: totals.scored - totals.conceded,
    Tiebreak.SCORED: lambda totals, _: totals.scored,
    Tiebreak.WINS: lambda totals, _: totals.won,
}
_HEAD_TO_HEAD: dict[Tiebreak, _Measure] = {
    Tiebreak.HEAD_TO_HEAD_POINTS: _Totals.points,
    Tiebreak.HEAD_TO_HEAD_DIFFERENCE: _OVERALL[Tiebreak.DIFFERENCE],
    Tiebreak.HEAD_TO_HEAD_SCORED: _OVERALL[Tiebreak.SCORED],
}

_Rank = tuple[list[str], str | None]
"""The keys of the teams that share a position, and the tie-break that puts them below the teams above."""


def has_no_winner_named(match: Match) -> bool:
    """Whether it is a forfeit whose score does not say who forfeited."""
    return match.ending is Ending.FORFEIT and match.score[0] == match.score[1]


def counts(match: Match) -> bool:
    """Whether the match has a score that belongs in a table."""
    return (
        match.status is not Status.SCHEDULED
        and match.ending not in (Ending.CANCELLED, Ending.ABANDONED)
        and not has_no_winner_named(match)
    )


class LeagueTable:
    def __init__(self) -> None:
        self.matches: dict[str, Match] = {}
        self.unfinished = 0
        self._labels: Counter[str] = Counter()
        self._sports: Counter[Sport] = Counter()
        self._spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._totals: defaultdict[str, _Totals] = defaultdict(_Totals)
        self._against: defaultdict[tuple[str, str], _Totals] = defaultdict(_Totals)

    @property
    def name(self) -> str:
        """The group's label, which its matches may spell in several ways."""
        return _commonest(self._labels)

    @property
    def sport(self) -> Sport:
        return _commonest(self._sports)

    def add(self, match: Match) -> None:
        self.matches[match.id] = match
        self._count(match, 1)

    def remove(self, match_id: str) -> None:
        self._count(self.matches.pop(match_id), -1)

    def standings(self, rules: TableRules, order: Sequence[str] = ()) -> tuple[list[TableRow], list[Tie]]:
        """The rows, and what separates each two neighbours that have the same points."""
        rows: list[TableRow] = []
        ties: list[Tie] = []
        for keys, tiebreak in self._ranks(rules, [team_key(team) for team in order]):
            position = len(rows) + 1
            for key in keys:
                row = self._row(key, position, rules)
                if rows and rows[-1].points == row.points:
                    ties.append(Tie((rows[-1].team, row.team), tiebreak if key == keys[0] else None))
                rows.append(row)
        return rows, ties

    def _count(self, match: Match, times: int) -> None:
        self.unfinished += (match.status is not Status.FINISHED) * times
        self._labels[match.group or ""] += times
        self._sports[match.sport] += times
        keys = []
        for side, name in enumerate(match.teams):
            if is_team(match, side):
                keys.append(team_key(name))
                self._spellings[keys[-1]][name] += times
        if len(keys) == 2 and counts(match):
            is_forfeit = match.ending is Ending.FORFEIT
            for us, them in (0, 1), (1, 0):
                for totals in self._totals[keys[us]], self._against[keys[us], keys[them]]:
                    totals.count(match.score[us], match.score[them], is_forfeit, times)

    def _row(self, key: str, position: int, rules: TableRules) -> TableRow:
        totals = self._totals[key]
        results = totals.won, totals.drawn, totals.lost
        name, points = _commonest(self._spellings[key]), totals.points(rules)
        return TableRow(name, position, sum(results), *results, totals.scored, totals.conceded, points)

    def _ranks(self, rules: TableRules, order: list[str]) -> Iterator[_Rank]:
        keys = sorted(key for key, spellings in self._spellings.items() if spellings.total())
        for level in _parted(keys, lambda key: self._totals[key].points(rules)):
            yield from self._break_tie(level, rules, order)

    def _break_tie(self, teams: list[str], rules: TableRules, order: list[str]) -> Iterator[_Rank]:
        # A stack, with the highest teams on top. An entry has some level teams, the next tie-break's index,
        # the teams whose games count as head-to-head, and the tie-break that put it below the entry above.
        waiting: list[tuple[list[str], int, list[str], str | None]] = [(teams, 0, teams, None)]
        while waiting:
            level, step, among, below_by = waiting.pop()
            if len(level) > 1 and step < len(rules.tiebreaks):
                tiebreak = rules.tiebreaks[step]
                parts = _parted(level, self._measure(tiebreak, among, rules))
                again = rules.begins_again and len(parts) > 1
                for part in reversed(parts):
                    # Head-to-head tie-breaks in a row all read the same small table.
                    rivals = among if tiebreak in _HEAD_TO_HEAD and not again else part
                    reason = below_by if part is parts[0] else tiebreak
                    waiting.append((part, 0 if again else step + 1, rivals, reason))
            elif len(level) > 1 and set(level) <= set(order):
                first, *others = sorted(level, key=order.index)
                yield [first], below_by
                yield from (([key], BY_DECISION) for key in others)
            else:
                yield level, below_by

    def _measure(self, tiebreak: Tiebreak, among: list[str], rules: TableRules) -> Callable[[str], int]:
        if tiebreak in _OVERALL:
            return lambda key: _OVERALL[tiebreak](self._totals[key], rules)
        measure, against = _HEAD_TO_HEAD[tiebreak], self._against
        return lambda key: sum(measure(met, rules) for rival in among if (met := against.get((key, rival))))


def _parted(keys: Iterable[str], measure: Callable[[str], int]) -> list[list[str]]:
    """The teams in runs of equal measure, the highest first."""
    measures = {key: measure(key) for key in keys}
    ranked = sorted(measures, key=measures.__getitem__, reverse=True)
    return [list(level) for _, level in groupby(ranked, measures.__getitem__)]


def _commonest(uses: Counter[_Name]) -> _Name:
    """The commonest name. Between two that are as common, the choice does not depend on which came first."""
    return min(uses, key=lambda name: (-uses[name], name))
