"""How a call is made. Each group of the client's calls builds on this."""

from datetime import datetime
from typing import TypedDict

import httpx
import msgspec

from scorewire.client.address import Address, checked_id, header_value
from scorewire.client.answers import Body, read_body, read_refusal
from scorewire.errors import BadRequest
from scorewire.model import Match

Query = dict[str, str | int | datetime | None]


class CommandOptions(TypedDict, total=False):
    """What every command on a match takes."""

    note: str | None
    """Goes into the match's history."""
    if_seq: int | None
    """Raise `Stale`, and change nothing, unless this is still the match's `seq`."""
    idempotency_key: str | None
    """The same call with the same key gets the first answer again, and changes nothing."""


class CallGroup:
    """The base of each group of the client's calls: it makes the requests, and reads the answers."""

    _address: Address
    _http: httpx.AsyncClient

    async def _command(
        self,
        method: str,
        path: str,
        fields: dict[str, object] | None = None,
        amend: bool = False,
        /,
        *,
        note: str | None = None,
        if_seq: int | None = None,
        idempotency_key: str | None = None,
    ) -> Match:
        query: Query = {"amend": amend or None}
        if method == "DELETE":
            query, body = query | {"note": note, "if_seq": if_seq}, None
        else:
            body = (fields or {}) | given(note=note, if_seq=if_seq)
        return await self._call(Match, method, path, query, body, idempotency_key)

    async def _text(self, path: str, query: Query | None = None) -> str:
        return (await self._request("GET", path, query)).decode("utf-8-sig", errors="replace")

    async def _call(
        self,
        shape: type[Body],
        method: str,
        path: str,
        query: Query | None = None,
        body: object = None,
        key: str | None = None,
    ) -> Body:
        return read_body(await self._request(method, path, query, body, key), shape)

    async def _request(
        self, method: str, path: str, query: Query | None = None, body: object = None, key: str | None = None
    ) -> bytes:
        headers = {} if key is None else {"Idempotency-Key": header_value(key, "An idempotency key")}
        params = msgspec.to_builtins(given(**query or {}))
        try:
            content, content_type = _encoded(body)
            answer = await self._http.request(
                method,
                self._address.url + path,
                params=params,
                content=content,
                headers=headers | content_type,
            )
        except UnicodeEncodeError as error:
            raise BadRequest(f"{error.object!r} is not valid Unicode. Check how it was copied.") from None
        except httpx.RequestError as error:
            raise self._address.unreachable(error) from error
        if not answer.is_success:
            raise read_refusal(self._address.url, answer.status_code, answer.content)
        return answer.content


def _encoded(body: object) -> tuple[bytes | None, dict[str, str]]:
    if body is None:
        return None, {}
    if isinstance(body, str):
        return body.encode(errors="replace"), {"Content-Type": "text/plain; charset=utf-8"}
    if isinstance(body, bytes):
        return body, {"Content-Type": "application/octet-stream"}
    return msgspec.json.encode(body), {"Content-Type": "application/json"}


def match_path(match_id: str, part: str = "") -> str:
    return f"/api/matches/{checked_id(match_id)}{part}"


def court_path(court: str, part: str = "") -> str:
    return f"/api/courts/{checked_id(court, 'a court id')}{part}"


def given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def changes(**fields: object) -> dict[str, object]:
    """The fields of a call in which None removes a value, and UNSET keeps it."""
    return {name: value for name, value in fields.items() if value is not msgspec.UNSET}
