"""A chat, mailbox or pager, reached through Apprise. Each has its own queue, so none holds up another."""

import asyncio
import contextlib
import logging
from collections.abc import Sequence
from typing import NoReturn

from apprise import Apprise, NotifyBase, NotifyFormat, NotifyType

from scorewire.delivery import notices, services
from scorewire.delivery.notices import Notice, Urgency
from scorewire.delivery.retrying import RECEIVER_BACKOFF, Say
from scorewire.errors import BadRequest

UNSENT_NOTICES = 10_000
"""The most notices that wait. Beyond it, the least urgent are only counted."""
LONGEST_GATHERING = 5
"""Notices that never pause are sent after so many times `--gather`."""
TRIES_FOR_SEVERAL = 3
"""For targets that can only be sent to together, where those that took a message get it again."""
SHARE_OF_LIMIT = 0.75
"""How much of a service's longest message is used. The rest is for what Apprise adds, such as escapes."""

_TYPES = {
    Urgency.SERVER_FAILING: NotifyType.FAILURE,
    Urgency.OPENED: NotifyType.WARNING,
    Urgency.TRIAL: NotifyType.WARNING,
    Urgency.SERVER_BACK: NotifyType.SUCCESS,
    Urgency.CLEARED: NotifyType.SUCCESS,
}


class Destination:
    def __init__(self, service: NotifyBase, name: str, say: Say) -> None:
        self.name, self._say = name, say
        self._apprise = Apprise(service)
        longest, self._size = services.longest_body(service)
        self._room = int(longest * SHARE_OF_LIMIT) or notices.LONGEST_BODY
        self._is_pager = services.is_pager(service)
        self._most_tries = TRIES_FOR_SEVERAL if len(service) > 1 else None
        self._unsent: dict[str, Notice] = {}
        self._dropped = 0
        self._news = asyncio.Event()

    def put(self, notice: Notice) -> None:
        if self._is_pager and _TYPES[notice.urgency] == NotifyType.SUCCESS:
            # It would wake somebody with a new incident, or close one that holds other alerts too.
            self._unsent.pop(notice.subject, None)
            return
        self._unsent[notice.subject] = notice
        if len(self._unsent) > UNSENT_NOTICES:
            del self._unsent[max(self._unsent.values(), key=lambda unsent: unsent.urgency).subject]
            self._dropped += 1
        self._news.set()

    async def run(self, gather: float) -> NoReturn:
        """Send once no notice has come for `gather` seconds. A retry takes along those that came since."""
        while True:
            await self._news.wait()
            await self._wait_for_a_lull(gather)
            for tries, pause in enumerate(RECEIVER_BACKOFF, 1):
                if await self.send(last_try=tries == self._most_tries):
                    break
                self._say(f"{self.name} did not take the message. Waiting {pause:.1f} s to try again.")
                await asyncio.sleep(pause)

    async def send(self, *, last_try: bool = False) -> bool:
        """One try at all that is unsent, as one message. False if that is still to be sent."""
        self._news.clear()
        batch, dropped = list(self._unsent.values()), self._dropped
        if not batch:
            return True
        title = notices.title(batch)
        urgencies = {notice.urgency for notice in batch}
        taken = await asyncio.to_thread(
            self._apprise.notify,
            notices.body(batch, self._room, dropped, self._size),
            title,
            next(kind for urgency, kind in _TYPES.items() if urgency in urgencies),
            body_format=NotifyFormat.TEXT,
        )
        if taken or last_try:
            self._say(f"{'Sent to' if taken else 'Gave up on some or all of'} {self.name}: {title}")
            self._dropped -= dropped
            for notice in batch:
                if self._unsent.get(notice.subject) is notice:
                    del self._unsent[notice.subject]
        return bool(taken) or last_try

    async def _wait_for_a_lull(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_GATHERING * seconds):
                while self._news.is_set():
                    self._news.clear()
                    async with asyncio.timeout(seconds):
                        await self._news.wait()


class _Reasons(logging.Handler):
    """Apprise tells why a service failed only in its log."""

    def __init__(self, say: Say) -> None:
        super().__init__(logging.WARNING)
        self._say = say

    def emit(self, record: logging.LogRecord) -> None:
        self._say(f"Apprise: {record.getMessage()}")


def destinations(urls: Sequence[str], say: Say) -> list[Destination]:
    """One for each target of the URLs. Each is named by service and number, since a URL is a password."""
    found = []
    for number, url in enumerate(urls, 1):
        if (service := Apprise.instantiate(url.strip())) is None:
            raise BadRequest(
                f"Apprise cannot use URL {number}. Check it against https://github.com/caronc/apprise/wiki. "
                "A receiver of plain JSON is json://HOST/PATH."
            )
        parts = services.one_for_each_target(service)
        for target, part in enumerate(parts, 1):
            which = f", target {target}" if len(parts) > 1 else ""
            found.append(Destination(part, f"URL {number} ({service.service_name}{which})", say))
    logging.getLogger("apprise").addHandler(_Reasons(say))
    return found
