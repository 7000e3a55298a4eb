"""A command's client, which itself repeats a write that may or may not have been stored.

A person who is told to try again would otherwise count a goal twice.
"""

import asyncio
import secrets
from itertools import islice

import httpx

from scorewire.client import Client
from scorewire.client.backoff import Backoff
from scorewire.client.call_group import Query
from scorewire.errors import Unavailable

RETRIES = 4
_PAUSES = Backoff(first=0.25, growth=2, longest=2)


class RetryingClient(Client):
    async def _request(
        self, method: str, path: str, query: Query | None = None, body: object = None, key: str | None = None
    ) -> bytes:
        # Only the writes to a match take an Idempotency-Key.
        if method == "GET" or not path.startswith("/api/matches"):
            return await super()._request(method, path, query, body, key)
        key = secrets.token_hex(8) if key is None else key
        pauses, may_be_stored = islice(_PAUSES, RETRIES), False
        while True:
            try:
                return await super()._request(method, path, query, body, key)
            except Unavailable as error:
                may_be_stored |= not isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout)
                if not may_be_stored:
                    raise
                if (pause := next(pauses, None)) is None:
                    advice = f"It may have been stored, so run it again with --idempotency-key {key}."
                    raise Unavailable(f"{error.message} {advice}") from None
            await asyncio.sleep(pause)
