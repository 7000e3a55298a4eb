"""One receiver of Standard Webhooks (https://www.standardwebhooks.com)."""

import asyncio
import base64
import re
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from email.utils import mktime_tz, parsedate_tz
from typing import Self

import httpx
from standardwebhooks import Webhook

from scorewire.client.address import Address
from scorewire.delivery.retrying import RECEIVER_BACKOFF, Say
from scorewire.errors import BadRequest, Forbidden

ANSWER_SECONDS = 30
BODY_SECONDS, BODY_BYTES = 1, 64 << 10
LONGEST_RETRY_AFTER = 24 * 3600
MAKE_A_SECRET = "export SCOREWIRE_WEBHOOK_SECRET=whsec_$(openssl rand -base64 32)"


class Receiver:
    """A webhook's URL, for `async with`. `name` leaves out its password, path and query, as secrets."""

    def __init__(self, url: str, secret: str, say: Say) -> None:
        self._url = _checked_url(url)
        self._signer = Webhook(_key(secret))
        self._say = say
        self.name = f"{self._url.scheme}://{self._url.netloc.decode()}"
        self._address = Address(self.name, None, ANSWER_SECONDS)
        self._http = self._address.http_client(keep_alive=True)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._http.aclose()

    async def deliver(self, message_id: str, body: str) -> None:
        """Returns once the receiver has answered 2xx, however many tries that takes."""
        for failures, pause in enumerate(RECEIVER_BACKOFF):
            try:
                answer = await self._post(message_id, body)
            except (httpx.HTTPError, TimeoutError) as error:
                trouble = str(self._address.unreachable(error))
            else:
                if answer.is_success:
                    if failures:
                        self._say(f"{self.name} takes updates again.")
                    return
                trouble = f"{self.name} answered HTTP {answer.status_code}."
                if answer.status_code == httpx.codes.GONE:
                    raise Forbidden(f"{trouble} That asks a sender to stop. The position is kept.")
                if answer.is_redirect:
                    trouble += " Redirects are not followed: give the URL that it leads to."
                if (asked := retry_after(answer.headers.get("Retry-After", ""), datetime.now(UTC))) > pause:
                    trouble, pause = f"{trouble} It sent Retry-After.", asked
            self._say(f"{trouble} Waiting {pause:.1f} s to send {message_id} again.")
            await asyncio.sleep(pause)

    async def _post(self, message_id: str, body: str) -> httpx.Response:
        # Each try is signed anew, because receivers refuse a timestamp that is minutes old.
        now = datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "User-Agent": "scorewire",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(message_id, now, body),
        }
        request = self._http.build_request("POST", self._url, content=body, headers=headers)
        async with asyncio.timeout(ANSWER_SECONDS):
            answer = await self._http.send(request, stream=True, follow_redirects=False)
        await _discard_body(answer)
        return answer


async def _discard_body(answer: httpx.Response) -> None:
    """A body is read only so that its connection can be used again. A long or slow one is cut off."""
    with suppress(httpx.HTTPError, TimeoutError):
        async with aclosing(answer), asyncio.timeout(BODY_SECONDS):
            async for _ in answer.aiter_raw():
                if answer.num_bytes_downloaded > BODY_BYTES:
                    break


def retry_after(header: str, now: datetime) -> float:
    """The seconds that the header asks for, as a number or a date. 0 if it is neither."""
    seconds = 0.0
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header):
        seconds = float(header)
    elif (date := parsedate_tz(header)) and date[0] <= datetime.max.year:
        seconds = mktime_tz(date) - now.timestamp()
    return min(max(seconds, 0), LONGEST_RETRY_AFTER)


def _checked_url(url: str) -> httpx.URL:
    refusal = BadRequest("The receiver's URL must look like https://example.org/hooks/scores.")
    try:
        parsed = httpx.URL(url.strip())
    except (httpx.InvalidURL, UnicodeError):
        raise refusal from None
    if parsed.scheme not in ("http", "https") or not parsed.host or not 0 < (parsed.port or 80) < 65536:
        raise refusal
    return parsed


def _key(secret: str) -> bytes:
    """The secret's bytes, decoded strictly: our library skips stray characters, and another might not."""
    encoded = secret.strip().removeprefix("whsec_").rstrip("=")
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        key = b""
    if not key:
        raise BadRequest(
            "SCOREWIRE_WEBHOOK_SECRET must hold the secret that the receiver checks: whsec_ and then base64. "
            f"Make one with: {MAKE_A_SECRET}"
        )
    return key
