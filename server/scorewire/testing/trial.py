"""A ready-made test of somebody's client: one mishap, and then the score that the client must show.

A mishap is a generator. It acts on the server, and yields each score that should then appear. That lets
one script serve a blocking test and an async one.
"""

import asyncio
import inspect
import re
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import NamedTuple
from unittest import SkipTest

from scorewire.limits import DISTURBANCE_SECONDS
from scorewire.model import Match, Score, score_text
from scorewire.testing.server import ScorewireServer

Reading = Sequence[int] | str | None
"""What a client shows: two numbers, text such as "Otters 2-3 Herons", or None for no match."""

POLL_SECONDS = 0.02
_DASHED_PAIR = re.compile(r"(\d+)\s*[-\u2010-\u2015\u2212]\s*(\d+)")


class _Expected(NamedTuple):
    score: Score | None
    advice: str
    """What a client does that gets this right."""
    more_seconds: float = 0


class Trial:
    """A live match at 2-3 on a court, and the `mishap` that will happen to it.

    Point your client at `url` and at `match_id` or `court`, and then call `run` or `run_async`.
    """

    def __init__(self, server: ScorewireServer, mishap: str) -> None:
        self.mishap, self.url, self.ws_url = mishap, server.url, server.ws_url
        self.match_id, self.court = "final", "centre"
        self._server = server.blocking
        self._story: list[str] = []
        self._start(self.match_id, "Otters", "Herons")
        self._basket(1, 2)
        self._basket(2, 3)

    def run(self, read: Callable[[], Reading], *, timeout: float = 10, silence: float = 20) -> None:
        """Fail unless `read()` gives each right score within `timeout` seconds.

        `silence` is how long your client listens to a quiet socket before it connects anew.
        """
        __tracebackhide__ = True
        for expected in self._script(silence):
            deadline = time.monotonic() + timeout + expected.more_seconds
            while not self._is_right(read(), expected, deadline, timeout):
                time.sleep(POLL_SECONDS)

    async def run_async(
        self, read: Callable[[], Reading | Awaitable[Reading]], *, timeout: float = 10, silence: float = 20
    ) -> None:
        """As `run`, for a client on the test's event loop. `read` may be async."""
        __tracebackhide__ = True
        script = self._script(silence)
        while expected := await asyncio.to_thread(next, script, None):
            deadline = time.monotonic() + timeout + expected.more_seconds
            while not self._is_right(await _settled(read()), expected, deadline, timeout):
                await asyncio.sleep(POLL_SECONDS)

    def _is_right(self, reading: Reading, expected: _Expected, deadline: float, timeout: float) -> bool:
        """Whether the client shows the expected score. Past the deadline, a wrong one fails the test."""
        __tracebackhide__ = True
        if _score_in(reading) == expected.score:
            self._story.append(f"Your client showed {_written(expected.score)}, which is right.")
            return True
        if time.monotonic() > deadline:
            raise AssertionError(
                f"Your client should have shown {_written(expected.score)}, but after "
                f"{timeout + expected.more_seconds:g} s it showed {reading!r}.\n"
                + "".join(f"  {number}. {line}\n" for number, line in enumerate(self._story, 1))
                + expected.advice
            )
        return False

    def _script(self, silence: float) -> Iterator[_Expected]:
        __tracebackhide__ = True
        self._silence = silence
        streams = f"/ws/matches/{self.match_id} or /ws/courts/{self.court}"
        yield self._expect(f"A client opens {streams} at {self.ws_url}, and shows the first snapshot.")
        # Otherwise a client that never hears of the mishap would pass.
        assert self._viewers(), f"Your client shows the score, but does not listen to {streams}."
        self._basket(1, 1)
        yield self._expect("A client applies each update.")
        yield from getattr(self, f"_{self.mishap}")()

    def _drop(self) -> Iterator[_Expected]:
        self._lost_basket()
        self._server.drop_connections()
        self._story.append("The connection was cut, with no closing handshake (code 1006).")
        yield from self._recovered("When a socket closes, connect again with ?after= and the last cursor.")

    def _restart(self) -> Iterator[_Expected]:
        self._lost_basket()
        self._server.restart()
        self._story.append("The server closed the socket (code 1012), and started again.")
        yield from self._recovered("When a socket closes, keep trying to connect until the server is back.")

    def _stall(self) -> Iterator[_Expected]:
        self._server.disturb(stall=DISTURBANCE_SECONDS)
        self._story.append("The socket went silent for good, heartbeats included, but stayed open.")
        self._basket(1, 2, "That was held back.")
        advice = f"When nothing has come for {self._silence:g} s, close the socket and connect again."
        yield from self._recovered(advice, self._silence)

    def _hole(self) -> Iterator[_Expected]:
        self._lost_basket()
        self._basket(2, 3)
        yield from self._recovered("At a hole in seq, connect again with ?after= and the last cursor.")

    def _repeat(self) -> Iterator[_Expected]:
        self._server.disturb(repeat=1)
        self._basket(1, 2, "That was sent twice.")
        yield from self._recovered("Ignore an update whose seq is not above the last that you applied.")

    def _correction(self) -> Iterator[_Expected]:
        first, second, *_ = self._server.events(self.match_id)
        struck = self._server.strike_play(self.match_id, first.id)
        self._tell(struck, f"play {first.id}, worth {first.points}, is in `retracted`")
        yield self._expect("Drop the events whose ids are in `retracted`. A score can fall.")
        changed = self._server.change_play(self.match_id, second.id, points=1)
        self._tell(changed, f"play {second.id} is in `events` again, now worth 1 and not {second.points}")
        yield from self._recovered("An event replaces the one that has its id.")

    def _deletion(self) -> Iterator[_Expected]:
        self._server.delete(self.match_id)
        self._story.append('The match was deleted, and a snapshot with "match": null was sent.')
        yield _Expected(None, "A snapshot replaces everything, whenever it comes.")

    def _court_moves_on(self) -> Iterator[_Expected]:
        self._tell(self._server.finish(self._match.id), "the match is finished")
        self._start("next", "Foxes", "Badgers")
        if not self._viewers():
            raise SkipTest(f"Only for a client of /ws/courts/{self.court}, and this one follows the match.")
        self._story.append("The court's stream sent a snapshot of that match, whose seq starts anew.")
        yield from self._recovered("A snapshot replaces everything, seq included, whenever it comes.")

    def _recovered(self, advice: str, more_seconds: float = 0) -> Iterator[_Expected]:
        """The score is right, and stays so with a further basket: a wrong client may pass through it."""
        yield self._expect(advice, more_seconds)
        self._basket(2, 2)
        yield self._expect(advice)

    def _expect(self, advice: str, more_seconds: float = 0) -> _Expected:
        return _Expected(self._match.score, advice, more_seconds)

    def _start(self, match_id: str, home: str, away: str) -> None:
        self._match = self._server.start(home, away, sport="basketball", match_id=match_id, court=self.court)
        self._story.append(f"The match {match_id} started on the court {self.court}, at 0-0.")

    def _basket(self, team: int, points: int, fate: str = "") -> None:
        match = self._server.add_play(self._match.id, team, points)
        self._tell(match, f"team {team} scored {points}", fate)

    def _lost_basket(self) -> None:
        self._server.disturb(skip=1)
        self._basket(1, 2, "That was lost on the way.")

    def _tell(self, match: Match, change: str, fate: str = "") -> None:
        self._match = match
        self._story.append(f"Update {match.seq}: {change}, for {_written(match.score)}. {fate}".strip())

    def _viewers(self) -> int:
        return int(self._server.feed(self._match.id).viewers)


async def _settled(reading: Reading | Awaitable[Reading]) -> Reading:
    return await reading if inspect.isawaitable(reading) else reading


def _score_in(reading: Reading) -> tuple[int, ...] | None:
    """In text, the score is the two numbers around a dash or, with no such pair, the only two numbers."""
    if not isinstance(reading, str):
        return None if reading is None else tuple(map(int, reading))
    numbers = pair.groups() if (pair := _DASHED_PAIR.search(reading)) else re.findall(r"\d+", reading)
    return tuple(map(int, numbers)) if len(numbers) > 1 else None


def _written(score: Score | None) -> str:
    return "no score" if score is None else score_text(score)
