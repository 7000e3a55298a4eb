"""Turns a server's alerts, and its own failures, into notices for every destination."""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NoReturn

from msgspec.structs import replace

from scorewire.client import AlertSubscription, Client
from scorewire.delivery.destination import Destination
from scorewire.delivery.notices import Notice, Urgency, alert_notice, clock_time, inert
from scorewire.delivery.retrying import LOOK_UP_SECONDS, Say, stay_subscribed
from scorewire.errors import ScorewireError, Unavailable
from scorewire.model import Alert

SERVER = "the server"
"""The subject of notices on the server itself. No alert has this id."""


class Notifier:
    """Follows a server's alerts. Its failure is told only after `grace` seconds, which a restart needs."""

    def __init__(self, client: Client, destinations: Sequence[Destination], grace: float, say: Say) -> None:
        self._client, self._destinations, self._grace, self._say = client, destinations, grace, say
        self._known: dict[str, Alert] = {}
        self._was_reached = False
        self._failing_since: tuple[float, datetime] | None = None
        self._failure_told: str | None = None

    async def run(self, gather: float) -> None:
        tasks = [asyncio.create_task(destination.run(gather)) for destination in self._destinations]
        tasks.append(
            asyncio.create_task(stay_subscribed(self._client.subscribe_alerts, self._read, self._note_outage))
        )
        try:
            await asyncio.gather(*tasks)
        except ScorewireError as error:
            refusal = error
        finally:
            for task in tasks:
                task.cancel()
        # Whoever relies on these messages would take their absence for good news.
        if self._was_reached:
            self._put(
                Notice(SERVER, Urgency.SERVER_FAILING, "Notifications have stopped", inert(str(refusal)))
            )
            await _send_once(self._destinations)
        raise refusal

    async def _read(self, alerts: AlertSubscription) -> NoReturn:
        self._say(f"Watching the alerts of {self._client.url}.")
        if not self._was_reached:
            # At the start, the news is what is open and in nobody's hands.
            self._known = {alert.id: alert for alert in alerts.alerts if alert.cleared_at or alert.ack}
        self._was_reached = True
        for alert in alerts.alerts:
            await self._take(alert, alerts)
        while True:
            try:
                alert = await alerts.next(timeout=LOOK_UP_SECONDS)
            except TimeoutError:
                self._check_server(alerts)
                await self._forget_unlisted(alerts)
            else:
                await self._take(alert, alerts)

    async def _take(self, alert: Alert, alerts: AlertSubscription) -> None:
        before = self._known.get(alert.id)
        self._known[alert.id] = alert
        if before is None or before.cleared_at != alert.cleared_at:
            match = None
            if not alerts.outage:
                with contextlib.suppress(ScorewireError):
                    match = await self._client.match(alert.match)
            self._put(alert_notice(alert, match))

    async def _forget_unlisted(self, alerts: AlertSubscription) -> None:
        """An open alert leaves the list with no word when its match is deleted. That ends it too."""
        for alert_id in self._known.keys() - {alert.id for alert in alerts.alerts}:
            if not (alert := self._known[alert_id]).cleared_at:
                await self._take(replace(alert, cleared_at=datetime.now(UTC)), alerts)
            del self._known[alert_id]

    def _check_server(self, alerts: AlertSubscription) -> None:
        if alerts.outage:
            self._note_outage(alerts.outage)
        elif alerts.stale:
            self._note_failure("The server cannot use its store", f"{self._client.url} takes no scores.")
        elif self._failing_since:
            detail = (
                f"It failed from {clock_time(self._failing_since[1])} to {clock_time(datetime.now(UTC))}."
            )
            self._say(f"The server is back. {detail}")
            if self._failure_told:
                self._put(Notice(SERVER, Urgency.SERVER_BACK, "The server is back", detail))
            self._failing_since = self._failure_told = None

    def _note_outage(self, outage: ScorewireError) -> None:
        self._note_failure("The server is out of reach", str(outage))

    def _note_failure(self, headline: str, cause: str) -> None:
        if self._failing_since is None:
            self._failing_since = time.monotonic(), datetime.now(UTC)
            self._say(f"{headline}. {cause}")
        began, began_at = self._failing_since
        if self._failure_told != headline and time.monotonic() - began >= self._grace:
            self._failure_told = headline
            # The cause may quote whatever answered in the server's place. Only our own URL stays a link.
            cause = self._client.url.join(map(inert, cause.split(self._client.url)))
            self._put(
                Notice(SERVER, Urgency.SERVER_FAILING, headline, f"Since {clock_time(began_at)}. {cause}")
            )

    def _put(self, notice: Notice) -> None:
        for destination in self._destinations:
            destination.put(notice)


async def send_trial(destinations: Sequence[Destination]) -> None:
    for destination in destinations:
        destination.put(Notice(SERVER, Urgency.TRIAL, "This is a test", "Alerts will arrive here."))
    if failed := await _send_once(destinations):
        raise Unavailable(f"The test message did not reach {', '.join(failed)}.")


async def _send_once(destinations: Sequence[Destination]) -> list[str]:
    """Try each destination once, and return the names of those that failed."""
    taken = await asyncio.gather(*(destination.send() for destination in destinations))
    return [destination.name for destination, ok in zip(destinations, taken, strict=True) if not ok]
