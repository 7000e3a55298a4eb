"""All updates to a receiver: in order, and at least once.

The position is written only after the receiver has taken an update. So a kill repeats at most that one,
and under the same id.
"""

import hashlib
from typing import NoReturn

from scorewire.client import Client, UpdatesSubscription
from scorewire.delivery.position import PositionFile
from scorewire.delivery.retrying import LOOK_UP_SECONDS, Say, stay_subscribed
from scorewire.delivery.webhook import Receiver
from scorewire.errors import Gone, ScorewireError, Unavailable

NOW = "now"


class Forwarder:
    def __init__(self, client: Client, receiver: Receiver, file: PositionFile, say: Say) -> None:
        self._client, self._receiver, self._file, self._say = client, receiver, file, say
        self._position = file.read()
        self._is_waiting = False

    async def run(self) -> NoReturn:
        try:
            await stay_subscribed(
                lambda: self._client.subscribe_updates(after=self._position), self._read, self._note_outage
            )
        except Gone as error:
            raise Gone(f"{error} To send everything again, delete {self._file.path}.") from None

    async def _read(self, updates: UpdatesSubscription) -> NoReturn:
        if self._position == NOW:
            self._move_to(updates.position)
        self._announce()
        while True:
            try:
                await updates.next(timeout=LOOK_UP_SECONDS)
            except TimeoutError:
                if updates.outage:
                    self._note_outage(updates.outage)
                elif updates.stale:
                    self._note_outage(Unavailable(f"{self._client.url} cannot use its store."))
                elif self._is_waiting:
                    self._announce()
            else:
                await self._receiver.deliver(message_id(updates.position), updates.raw)
                self._move_to(updates.position)

    def _move_to(self, position: str) -> None:
        self._file.write(position)
        self._position = position

    def _announce(self) -> None:
        start = f"after {self._position}" if self._position else "from the beginning"
        self._say(f"Forwarding the updates of {self._client.url} to {self._receiver.name}, {start}.")
        self._is_waiting = False

    def _note_outage(self, outage: ScorewireError) -> None:
        if not self._is_waiting:
            self._say(f"Waiting for the server. {outage}")
        self._is_waiting = True


def message_id(position: str) -> str:
    """An update's webhook id. It is a hash, because a position may hold a dot, which an id may not."""
    return f"msg_{hashlib.sha256(position.encode()).hexdigest()[:32]}"
