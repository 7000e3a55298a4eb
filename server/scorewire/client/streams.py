"""The three subscriptions: to a match, to the board, and to the anomalies."""

from collections import deque
from collections.abc import Iterator

from scorewire import limits, messages
from scorewire.client.subscription import OutOfStep, Subscription
from scorewire.match.roster import board_order
from scorewire.messages import BoardSnapshot, BoardUpdate, Message, Snapshot, Update
from scorewire.model import Anomaly, Event, Match, Score, Status
from scorewire.timeline import Change, Timeline


class MatchSubscription(Subscription[Update | Snapshot]):
    """Hands out every `Update` once and in order; a `Snapshot` only where the server could not resume."""

    _known = messages.MatchMessage
    _queued: Update | Snapshot
    _in_step = True

    @property
    def snapshot(self) -> Snapshot:
        """The whole state, as the server would have sent it after the message last handed out."""
        return Snapshot(self.seq, self._shown.cursor, self.match, tuple(self._timeline.events))

    @property
    def match(self) -> Match | None:
        """None until the match starts."""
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
        return {"after": self._queued.cursor} if self._in_step else {}

    def _sift(self, message: Message) -> Iterator[Update | Snapshot]:
        if not isinstance(message, Update | Snapshot):
            return
        self._in_step = isinstance(message, Snapshot) or message.seq == self._queued.seq + 1
        if not self._in_step:
            raise OutOfStep
        if (message.cursor, message.match) != (self._queued.cursor, self._queued.match):
            self._queued = message
            yield message

    def _apply(self, news: Update | Snapshot) -> None:
        self._shown = news
        if isinstance(news, Snapshot):
            self._timeline = Timeline(news.events, max((event.id for event in news.events), default=0) + 1)
        else:
            self._timeline.apply(Change(news.events, news.retracted))

    def _describe(self) -> str:
        if self.match is None:
            return "a match that has not started"
        return f"the {self.match.status} match at {self.score[0]}-{self.score[1]}, seq {self.seq}"


class BoardSubscription(Subscription[BoardUpdate | BoardSnapshot]):
    """Hands out each `BoardUpdate`, and a `BoardSnapshot` if the board moved while it was cut off."""

    _known = messages.BoardMessage

    @property
    def matches(self) -> list[Match]:
        """The live matches, in the board's order."""
        return board_order(self._shown.values())

    def _begin(self, first: Message) -> None:
        assert isinstance(first, BoardSnapshot)
        self._shown = {match.id: match for match in first.matches}
        self._queued = dict(self._shown)

    def _sift(self, message: Message) -> Iterator[BoardUpdate | BoardSnapshot]:
        if isinstance(message, BoardUpdate | BoardSnapshot) and _move(self._queued, message):
            yield message

    def _apply(self, news: BoardUpdate | BoardSnapshot) -> None:
        _move(self._shown, news)

    def _describe(self) -> str:
        leaders = ", ".join(f"{match.id} {match.score[0]}-{match.score[1]}" for match in self.matches[:3])
        return f"{len(self._shown)} live ({leaders})" if leaders else "an empty board"


def _move(board: dict[str, Match], message: BoardUpdate | BoardSnapshot) -> bool:
    """Apply a message to the live matches, and say whether it is news."""
    if isinstance(message, BoardSnapshot):
        before = dict(board)
        board.clear()
        board.update((match.id, match) for match in message.matches)
        return board != before
    if message.match.status == Status.FINISHED:
        board.pop(message.match.id, None)
    else:
        board[message.match.id] = message.match
    return True


class AnomalySubscription(Subscription[Anomaly]):
    """Hands out each new `Anomaly` once, those raised while it was cut off included."""

    _known = messages.AnomalyMessage

    @property
    def anomalies(self) -> list[Anomaly]:
        """The recent ones, oldest first."""
        return list(self._shown)

    def _begin(self, first: Message) -> None:
        self._queued_ids: deque[str] = deque(maxlen=limits.RECENT_ANOMALIES)
        self._shown = deque(self._sift(first), maxlen=limits.RECENT_ANOMALIES)

    def _sift(self, message: Message) -> list[Anomaly]:
        fresh = []
        if isinstance(message, messages.AnomalyRaised):
            fresh = [message.anomaly]
        elif isinstance(message, messages.AnomalySnapshot):
            seen = set(self._queued_ids)
            fresh = [anomaly for anomaly in message.anomalies if anomaly.id not in seen]
        self._queued_ids.extend(anomaly.id for anomaly in fresh)
        return fresh

    def _apply(self, news: Anomaly) -> None:
        self._shown.append(news)

    def _describe(self) -> str:
        if not self._shown:
            return "no anomaly"
        return f"{len(self._shown)} in all, the latest a {self._shown[-1].kind} in {self._shown[-1].match}"
