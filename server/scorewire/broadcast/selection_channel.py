"""The stream of one selection of matches and, if they are a competition's, of its tables."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain

from msgspec.structs import replace

from scorewire.broadcast.board import may_spoil, steps_to_show
from scorewire.broadcast.channel import Channel, Flusher
from scorewire.broadcast.frames import frame
from scorewire.broadcast.selection import Selection
from scorewire.competition.season import Season
from scorewire.journal.replica import Replica
from scorewire.match.ledger import Ledger
from scorewire.messages import (
    BoardUpdate,
    CompetitionChanged,
    MatchLeft,
    SelectionSnapshot,
    TableChanged,
)
from scorewire.model import Competition, Match, Status

REWOUND_TABLES = 60
"""Beyond so many, a rewound table skips intermediate states. It is then late, and never early."""


class SelectionChannel(Channel):
    def __init__(self, flusher: Flusher, replica: Replica, selection: Selection, gather: float) -> None:
        super().__init__(flusher, shortest_gather=gather)
        self.selection = selection
        self.season: Season | None = None
        self.results: dict[str, Match] = {}
        """The finished matches to choose from, unless the season has them."""
        self.shown: dict[str, Match] = {}
        self._replica = replica
        self._competition: Competition | None = None
        self._told_of: tuple[Season, int] | None = None
        self._snapshot: bytes | None = None

    @property
    def has_old_tables(self) -> bool:
        return self.season is not None and self._told_of != (self.season, self.season.changes)

    def snapshot(self) -> bytes:
        if self._snapshot is None:
            self._snapshot = frame(SelectionSnapshot(tuple(self.shown.values()), self._competition))
        return self._snapshot

    def take(self, match_id: str, match: Match | None) -> bool:
        """Pass on a match's new state, or its deletion. Says whether the match concerns this selection."""
        was_known = self.results.pop(match_id, None) or match_id in self.shown
        if match is None or not self.selection.admits(match):
            self._hide(match_id)
        else:
            was_known = True
            if match.status is Status.FINISHED and self.season is None:
                self.results[match_id] = match
            if match_id in self.shown or self.selection.always_takes(match):
                self._show(match)
        return bool(was_known)

    def choose_again(self) -> None:
        roster = self._replica.roster
        matches: Iterable[Match] = chain(
            roster.live.values(), roster.scheduled.values(), self.results.values()
        )
        chosen = self.selection.choose(self.season.matches.values() if self.season else matches)
        for match_id in self.shown.keys() - chosen.keys():
            self._hide(match_id)
        for match in chosen.values():
            if match != self.shown.get(match.id):
                self._show(match)
        self.tell_tables()

    def tell_tables(self) -> None:
        if self.season is not None and self.has_old_tables:
            self._told_of = self.season, self.season.changes
            before, self._competition = self._competition, self.season.competition()
            for key, message in _table_changes(before, self._competition):
                self._send(message, key)

    def changed_lately(self) -> list[str]:
        """The matches whose ledgers a rewound first message is made from."""
        matches = self.season.matches if self.season else self.shown
        return [
            match.id
            for match in matches.values()
            if match.status is Status.LIVE
            or match.id in self._replica.finished
            or (match.status is Status.SCHEDULED and may_spoil(match))
        ]

    def rewound(self, ledgers: Sequence[Ledger], seconds: float) -> bytes:
        """The snapshot of so long ago, and what has changed since."""
        now = datetime.now(UTC)
        histories = {
            ledger.id: ledger.updates.steps_since(now - timedelta(seconds=seconds)) for ledger in ledgers
        }
        then = {match_id: steps[0].match_before for match_id, steps in histories.items() if steps}
        season = self.season and Season(
            self.season.settings, filter(None, (self.season.matches | then).values())
        )
        competition = season.competition() if season else None
        matches = (then.get(match_id, match) for match_id, match in self.shown.items())
        visible = {match.id: match for match in matches if match and self.selection.admits(match)}
        frames = [frame(SelectionSnapshot(tuple(visible.values()), competition, now))]

        steps = steps_to_show(histories.values())
        table_stride = 1 + len(steps) // REWOUND_TABLES
        for left, step in zip(range(len(steps) - 1, -1, -1), steps, strict=True):
            match, at = step.match, step.record.at
            if match.id in self.shown and self.selection.admits(match):
                frames.append(frame(BoardUpdate(match, at)))
            if season:
                season.put(match.id, match)
                if left % table_stride == 0:
                    before, competition = competition, season.competition()
                    frames += (frame(message) for _, message in _table_changes(before, competition, at))
        return b"".join(frames)

    def _show(self, match: Match) -> None:
        self.shown[match.id] = match
        self._send(BoardUpdate(match), match.id)

    def _hide(self, match_id: str) -> None:
        if self.shown.pop(match_id, None):
            self._send(MatchLeft(match_id), match_id)

    def _send(self, message: BoardUpdate | MatchLeft | TableChanged | CompetitionChanged, key: str) -> None:
        self._snapshot = None
        if self:
            self.publish(frame(message), supersedes=key)


def _table_changes(
    before: Competition | None, after: Competition, at: datetime | None = None
) -> Iterator[tuple[str, TableChanged | CompetitionChanged]]:
    """Each with the key that it supersedes an unsent message by. No match's id has a space."""
    if before is None or _outline(before) != _outline(after):
        yield " competition", CompetitionChanged(after, at)
        return
    for old, new in zip(before.groups, after.groups, strict=True):
        if old != new:
            yield f" table {new.name}", TableChanged(new, at)


def _outline(competition: Competition) -> object:
    return replace(competition, groups=()), [group.name for group in competition.groups]
