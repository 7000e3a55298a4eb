"""Which of a court's games an item is for, when a supplier sends earlier games again.

Games share single items, above all their first. So an item that an earlier game has had goes to that game,
where it changes nothing, and the next item decides: if that is new and follows from it, both were the
current game's after all.
"""

from collections.abc import Sequence

from scorewire.feed.fit import NEAR, follows, has_room_for, runs_on
from scorewire.feed.item import Item, try_decode
from scorewire.feed.other_game import distance_from_the_end, is_late
from scorewire.feed.repair.play import NOTHING, start_of
from scorewire.match import belonging
from scorewire.match.ledger import Ledger
from scorewire.model import Event

SURE_FROM = 3
"""From so many items in a row a resend is certain, since no two games share as many."""


class ResendTracker:
    """Follows a court's items, and says which are for an earlier game."""

    def __init__(
        self, current: Ledger | None, earlier: Sequence[Ledger], game: Ledger | None, count: int
    ) -> None:
        """`game` got the court's last `count` items, if those were not for the current game."""
        self._current, self._earlier = current, earlier
        self.game, self.count = game, count if game else 0
        self._last: Item | None = None
        if game and game.audit.count:
            self._last = try_decode(game.audit.item(game.audit.count)[0])

    def earlier_game_of(self, text: str, plays: Sequence[Event]) -> Ledger | None:
        """The earlier game that an item is for, if any. `plays` are the current game's, if it is live."""
        if (item := try_decode(text)) is None:
            return self.game
        if self.game and (belonging.has_had(self.game, text, item) or self._goes_on(self.game, item, plays)):
            return self.game
        if plays and follows(plays[-1], item):
            return None
        if game := next((game for game in self._earlier if belonging.has_had(game, text, item)), None):
            return game
        if self._earlier and not (self._current and belonging.has_had(self._current, text, item)):
            previous = self._earlier[0]
            own = plays or (self._current.updates.timeline.events if self._current else ())
            return previous if is_late(item, previous.updates.timeline.events, own) else None
        return None

    def note(self, text: str, game: Ledger | None) -> None:
        self.count = self.count + 1 if game is self.game else 1
        self.game, self._last = game, try_decode(text)

    def shared(self, text: str, plays: Sequence[Event]) -> list[int]:
        """The numbers in `game` of the last items, if this one shows that they were the current game's."""
        game, after = self.game, try_decode(text)
        if game is None or after is None or self.count >= SURE_FROM or (plays and follows(plays[-1], after)):
            return []
        if self._current and belonging.has_had(self._current, text, after):
            return []
        numbers: list[int] = []
        for n in range(game.audit.count, max(0, game.audit.count - self.count), -1):
            item = try_decode(game.audit.item(n)[0])
            if item is None or not runs_on(item, after):
                break
            numbers, after = [n, *numbers], item
        return numbers

    def _goes_on(self, game: Ledger, item: Item, plays: Sequence[Event]) -> bool:
        """Whether a new item is part of the resend: one that was lost or damaged the first time."""
        if self._last is None or start_of(item) == NOTHING or not runs_on(self._last, item):
            return False
        if plays and distance_from_the_end(plays, item) < NEAR // 2:
            return False
        return self.count >= SURE_FROM or has_room_for(game.updates.timeline.events, item)
