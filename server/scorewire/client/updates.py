"""The subscription to all matches' updates, under one position."""

from collections import deque
from collections.abc import Iterator

from scorewire import messages
from scorewire.client.address import Address
from scorewire.client.subscription import Subscription
from scorewire.messages import Deleted, Message, Update, UpdatesResumed


class UpdatesSubscription(Subscription[Update | Deleted]):
    """Hands out every `Update` and `Deleted` once, in the store's order.

    It raises `Gone`, on entering or later, if the server cannot go on from its position.
    """

    _known = messages.UpdatesMessage

    def __init__(self, address: Address, after: str | None) -> None:
        super().__init__(address, "/ws/updates")
        self._after = after
        self._queued_frames: deque[bytes] = deque()
        self._frame = b""

    @property
    def position(self) -> str:
        """That of the message last handed out, or where it began. Give it as `after` to go on from there."""
        return self._position

    @property
    def raw(self) -> str:
        """The message last handed out, as the server wrote it: also with fields that are unknown here."""
        return self._frame.decode()

    def _first_query(self) -> dict[str, str]:
        return {} if self._after is None else {"after": self._after}

    def _resume_query(self) -> dict[str, str]:
        return {"after": self._queued_position}

    def _begin(self, first: Message) -> None:
        assert isinstance(first, UpdatesResumed)
        self._position = self._queued_position = first.position

    def _new_changes(self, message: Message) -> Iterator[Update | Deleted]:
        if isinstance(message, (Update, Deleted)):
            self._queued_position = message.position or self._queued_position
            self._queued_frames.append(self._latest_frame)
            yield message

    def _apply(self, change: Update | Deleted) -> None:
        self._position = change.position or self._position
        self._frame = self._queued_frames.popleft()

    def _describe(self) -> str:
        return f"the position {self._position}"
