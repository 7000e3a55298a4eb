"""The subscription to a match, or to whichever match is on a court."""

from collections.abc import Iterator

from scorewire import messages
from scorewire.client.subscription import OutOfStep, Subscription
from scorewire.feed.timeline import Change, Timeline
from scorewire.messages import Message, Snapshot, Update
from scorewire.model import Event, Match, Score, score_text


class MatchSubscription(Subscription[Update | Snapshot]):
    """Hands out every `Update` once and in order.

    A `Snapshot` comes only where the server could not resume, the match is deleted, or a court moves on.
    """

    _known = messages.MatchMessage
    _queued: Update | Snapshot

    @property
    def snapshot(self) -> Snapshot:
        """The whole state, as the server would have sent it after the message last handed out."""
        return Snapshot(self.seq, self._shown.cursor, self.match, tuple(self._timeline.events))

    @property
    def match(self) -> Match | None:
        """None until the match exists, and once it is deleted."""
        return self._shown.match

    @property
    def events(self) -> list[Event]:
        """The timeline, oldest first."""
        return list(self._timeline.events)

    @property
    def score(self) -> Score:
        return self._timeline.score

    @property
    def seq(self) -> int:
        return self._shown.seq

    def _begin(self, first: Message) -> None:
        assert isinstance(first, Snapshot)
        self._queued = first
        self._apply(first)

    def _resume_query(self) -> dict[str, str]:
        return {"after": self._queued.cursor}

    def _new_changes(self, message: Message) -> Iterator[Update | Snapshot]:
        if not isinstance(message, Update | Snapshot):
            return
        if isinstance(message, Update):
            if message.seq <= self._queued.seq:
                return
            if message.seq > self._queued.seq + 1:
                raise OutOfStep
        if (message.cursor, message.match) != (self._queued.cursor, self._queued.match):
            self._queued = message
            yield message

    def _apply(self, change: Update | Snapshot) -> None:
        self._shown = change
        if isinstance(change, Snapshot):
            self._timeline = Timeline(
                change.events, max((event.id for event in change.events), default=0) + 1
            )
        else:
            self._timeline.apply(Change(change.events, change.retracted))

    def _describe(self) -> str:
        if self.match is None:
            return "a match that was deleted" if self.seq else "a match that has not started"
        return f"the {self.match.status} match at {score_text(self.score)}, seq {self.seq}"
