"""The commands' client, which repeats a write whose answer was lost, under one Idempotency-Key.

A person who is told to try again would otherwise count a goal twice.
"""

import asyncio
import secrets
from itertools import islice

import httpx

from scorewire.cli.terminal import note
from scorewire.client import Client
from scorewire.client.backoff import Backoff, is_outage
from scorewire.client.call_group import Query
from scorewire.errors import ScorewireError, Unavailable

RETRIES = 4
_PAUSES = Backoff(first=0.25, growth=2, longest=2)


class RetryingClient(Client):
    async def _request(
        self, method: str, path: str, query: Query | None = None, body: object = None, key: str | None = None
    ) -> bytes:
        takes_key = method != "GET" and (path.startswith("/api/matches") or path.endswith("/delay"))
        if not takes_key:
            return await super()._request(method, path, query, body, key)
        key = secrets.token_hex(8) if key is None else key
        advice = f"It may have been stored, so run it again with --idempotency-key {key}."
        pauses, may_be_stored = islice(_PAUSES, RETRIES), False
        try:
            while True:
                try:
                    return await super()._request(method, path, query, body, key)
                except ScorewireError as error:
                    never_sent = isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout)
                    if not is_outage(error, was_reached=may_be_stored) or (never_sent and not may_be_stored):
                        raise
                    if (pause := next(pauses, None)) is None:
                        raise Unavailable(f"{error.message} {advice}") from None
                may_be_stored = True
                await asyncio.sleep(pause)
        except asyncio.CancelledError:  # Ctrl-C
            note(f"scorewire: {advice}")
            raise
