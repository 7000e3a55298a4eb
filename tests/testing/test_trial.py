"""The Python client passes the trial, and a client with one flaw fails just the mishap that finds it."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from unittest import SkipTest

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from scorewire.client import Client
from scorewire.testing import Trial
from tests.support.timing import PATIENCE

SILENCE = 0.5
BRIEFLY = PATIENCE / 20
"""The wait for a client that is meant to fail."""


async def test_the_python_client_passes(scorewire_trial):
    async with (
        Client(scorewire_trial.url, timeout=1) as client,
        client.subscribe_court(scorewire_trial.court) as court,
        running(court.wait_for(lambda _: False, None)),
    ):
        await scorewire_trial.run_async(lambda: court.match and tally(court.events), timeout=PATIENCE)


@asynccontextmanager
async def running(work):
    task = asyncio.create_task(work)
    yield
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task


def tally(events):
    return [sum(event.points for event in events if event.team == team) for team in (1, 2)]


class HomeMade:
    """A client that adds up the plays. It follows the manual, except for its `flaws`."""

    def __init__(self, *flaws):
        self.flaws, self.events, self.seq = flaws, None, 0

    def shown(self):
        if self.events is None:
            return "No match"
        home, away = (sum(e["points"] for e in self.events if e["team"] == team) for team in (1, 2))
        return f"Team 1 {home}\u2013{away} Team 2"

    async def follow(self, url):
        while True:
            with suppress(OSError, WebSocketException):
                async with connect(url, proxy=None, close_timeout=0) as socket:
                    patience = None if "waits for ever" in self.flaws else SILENCE
                    while self.take(json.loads(await asyncio.wait_for(socket.recv(), patience))):
                        pass
            if "never reconnects" in self.flaws:
                return
            await asyncio.sleep(0.02)

    def take(self, message):
        """Whether the stream is still in step."""
        if message["type"] == "snapshot" and not (self.seq and "takes one snapshot" in self.flaws):
            self.events, self.seq = message["match"] and message["events"], message["seq"]
        elif message["type"] == "update":
            if message["seq"] != self.seq + 1 and "ignores seq" not in self.flaws:
                return message["seq"] <= self.seq
            gone = (
                [] if "appends" in self.flaws else [e["id"] for e in message["events"]] + message["retracted"]
            )
            self.events = [e for e in self.events if e["id"] not in gone] + message["events"]
            self.seq = message["seq"]
        return True


async def try_out(trial, client, path="/ws/courts/centre", timeout=PATIENCE):
    async with running(client.follow(trial.ws_url + path)):
        await trial.run_async(client.shown, timeout=timeout, silence=SILENCE)


@pytest.mark.scorewire_server(heartbeat=0.1)
async def test_a_client_that_follows_the_manual_passes(scorewire_trial):
    await try_out(scorewire_trial, HomeMade())


@pytest.mark.scorewire_server(heartbeat=0.1)
@pytest.mark.parametrize(
    ("mishap", "flaws", "right", "advice"),
    [
        ("drop", ["never reconnects"], "5-3", "connect again"),
        ("restart", ["never reconnects"], "5-3", "until the server is back"),
        ("stall", ["waits for ever"], "5-3", "nothing has come for 0.5 s"),
        ("hole", ["ignores seq", "waits for ever"], "5-6", "hole in seq"),
        ("repeat", ["ignores seq", "appends", "waits for ever"], "5-[35]", "Ignore an update"),
        ("correction", ["appends", "waits for ever"], "1-3", "retracted"),
        ("deletion", ["takes one snapshot", "waits for ever"], "no score", "snapshot replaces"),
        ("court_moves_on", ["takes one snapshot", "waits for ever"], "0-0", "seq included"),
    ],
)
async def test_a_flawed_client_is_told_what_it_should_have_shown(
    scorewire_server, mishap, flaws, right, advice
):
    with pytest.raises(AssertionError, match=rf"(?s)^Your client should have shown {right}, .*{advice}"):
        await try_out(Trial(scorewire_server, mishap), HomeMade(*flaws), timeout=BRIEFLY)


async def test_a_failure_tells_what_was_sent(scorewire_server):
    with pytest.raises(AssertionError) as failure:
        await try_out(
            Trial(scorewire_server, "hole"), HomeMade("ignores seq", "waits for ever"), timeout=BRIEFLY
        )
    assert "it showed 'Team 1 3\u20136 Team 2'." in str(failure.value)
    assert "Update 5: team 1 scored 2, for 5-3. That was lost on the way.\n" in str(failure.value)


async def test_a_client_of_one_match_is_excused_from_following_the_court(scorewire_server):
    with pytest.raises(SkipTest, match="follows the match"):
        await try_out(Trial(scorewire_server, "court_moves_on"), HomeMade(), "/ws/matches/final")


def test_a_client_that_hears_no_stream_does_not_pass(scorewire_server):
    with pytest.raises(AssertionError, match="does not listen"):
        Trial(scorewire_server, "hole").run(lambda: scorewire_server.blocking.match("final").score)
