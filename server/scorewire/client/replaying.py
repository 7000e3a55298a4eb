"""Recording a match, and playing a recording to a server."""

import asyncio
import math
import secrets
from collections.abc import Callable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Self

from scorewire import calls
from scorewire.client.call_group import CallGroup, match_path
from scorewire.errors import BadRequest, IdTaken, NotFound, ScorewireError, Unavailable
from scorewire.match import inputs
from scorewire.match.recording import RecordedInput, fields_of, read_recording, renamed
from scorewire.match.teams import checked_teams
from scorewire.model import Match, Status, Teams

RecordingFile = str | PathLike[str] | bytes
"""A recording's path, or its content."""

LONGEST_WAIT_WHILE_NOT_LIVE = 10
"""In seconds. A fixture may be entered a week before its game, and its result confirmed days after."""


class Replay:
    """A recording on its way to a new match. After `Unavailable`, it goes on where it was."""

    def __init__(
        self, client: CallGroup, match_id: str, recorded: list[RecordedInput], teams: Teams | None
    ) -> None:
        self._client, self._path, self._id = client, match_path(match_id), match_id
        self._recorded, self._teams = recorded, teams
        self._key = secrets.token_hex(8)
        self._sent = 0
        self._id_was_free = False
        self._match: Match | None = None

    @property
    def match(self) -> Match | None:
        """The match, as the last input left it."""
        return self._match

    @property
    def left(self) -> int:
        """How many inputs are still to be sent."""
        return len(self._recorded) - self._sent

    async def step(self) -> Match | None:
        """Play up to the next update, and give the match. None if there is no further update."""
        seq = self._match.seq if self._match else 0
        while self.left:
            await self._send_next()
            if self._match and self._match.seq > seq:
                return self._match
        return None

    async def play(
        self, speed: float = math.inf, *, on_input: Callable[[Self], object] | None = None
    ) -> Match:
        """Play the rest at `speed` times its own pace, and give the match."""
        if not speed > 0:
            raise BadRequest(f"A speed is 1 for the recording's own pace, and above 0; not {speed:g}.")
        loop = asyncio.get_running_loop()
        due = loop.time()
        while self.left:
            await asyncio.sleep(due - loop.time())
            await self._send_next()
            due += self._pause() / speed
            if on_input is not None:
                on_input(self)
        if self._match is None:
            raise BadRequest("The recording holds no input that starts a match.")
        return self._match

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Match:
        if (match := await self.step()) is None:
            raise StopAsyncIteration
        return match

    def _pause(self) -> float:
        """The seconds that lay between the input just sent and the next."""
        if not self.left:
            return 0
        seconds = (self._recorded[self._sent].at - self._recorded[self._sent - 1].at).total_seconds()
        is_live = self._match is not None and self._match.status == Status.LIVE
        return seconds if is_live else min(seconds, LONGEST_WAIT_WHILE_NOT_LIVE)

    async def _send_next(self) -> None:
        if not self._id_was_free:
            with suppress(NotFound):
                await self._client._request("GET", f"{self._path}/items", {"limit": 1})
                raise IdTaken(f"{self._id} exists already, and a replay makes a new match. Give another id.")
            self._id_was_free = True
        given = self._recorded[self._sent].input
        body = {"input": fields_of(renamed(given, self._teams) if self._teams else given)}
        try:
            match = await self._send(body, f"{self._key}-{self._sent}")
            if match and self._teams and match.teams != self._teams:
                # An item has started the match, and so no input of the recording has named its teams.
                match = await self._send({"input": fields_of(inputs.Edit(self._teams))}, self._key)
        except Unavailable:
            raise
        except ScorewireError as error:
            error.args = (f"Line {self._sent + 2} of the recording was refused: {error}",)
            raise
        self._match, self._sent = match, self._sent + 1

    async def _send(self, body: object, key: str) -> Match | None:
        path = f"{self._path}/replay"
        return (await self._client._call(calls.ReplayAnswer, "POST", path, body=body, key=key)).match


class ReplayCalls(CallGroup):
    async def recording(self, match_id: str) -> bytes:
        """The match's inputs, as a file for `replay`."""
        return await self._request("GET", match_path(match_id, "/recording"))

    async def replay(
        self, match_id: str, recording: RecordingFile, *, speed: float = math.inf, teams: Teams | None = None
    ) -> Match:
        """Play a recording as a new match. A `speed` of 1 is its own pace."""
        return await self.load_replay(match_id, recording, teams=teams).play(speed)

    def load_replay(self, match_id: str, recording: RecordingFile, *, teams: Teams | None = None) -> Replay:
        """Read and check a recording, to be played one update at a time. Nothing is sent yet."""
        if isinstance(recording, bytes):
            recorded = read_recording(recording, "the recording")
        else:
            try:
                recorded = read_recording(Path(recording).read_bytes(), str(recording))
            except OSError as error:
                raise BadRequest(f"Cannot read {str(recording)[:200]}: {error.strerror}.") from None
        return Replay(self, match_id, recorded, teams and checked_teams(*teams))
