"""The calls that watch over a server: its feeds, alerts, tokens and health."""

from datetime import datetime
from typing import Unpack
from urllib.parse import quote

from scorewire import calls
from scorewire.client.address import checked_id
from scorewire.client.call_group import CallGroup, CommandOptions, given, match_path
from scorewire.errors import BadRequest, Unavailable
from scorewire.model import UNNAMED_SOURCE, Alert, Anomaly, Match, Token


class OperatingCalls(CallGroup):
    async def anomalies(self, *, match_id: str | None = None) -> list[Anomaly]:
        """The recent anomalies, oldest first."""
        return (await self._call(calls.Anomalies, "GET", "/api/anomalies", {"match": match_id})).anomalies

    async def feeds(self) -> list[calls.FeedHealth]:
        """How the feed of each live match is doing."""
        return (await self._call(calls.Feeds, "GET", "/api/feeds")).feeds

    async def feed(self, match_id: str) -> calls.FeedHealth:
        """How one match's feed is doing, or did."""
        return await self._call(calls.FeedHealth, "GET", match_path(match_id, "/feed"))

    async def use_source(
        self, match_id: str, source: str | None, use: str, **options: Unpack[CommandOptions]
    ) -> Match:
        """`use` is "prefer", "mute" or "normal", and holds for the whole match so far."""
        name = (
            UNNAMED_SOURCE
            if source is None or source == UNNAMED_SOURCE
            else checked_id(source, "the name of a source")
        )
        return await self._command("PUT", match_path(match_id, f"/sources/{name}"), {"use": use}, **options)

    async def alerts(self) -> list[Alert]:
        """The open ones and the recent."""
        return (await self._call(calls.Alerts, "GET", "/api/alerts")).alerts

    async def acknowledge(self, alert_id: str, *, note: str | None = None) -> Alert:
        if not alert_id.strip("."):  # In a path, it would name some other call.
            raise BadRequest(f"{alert_id!r} is not an alert's id.")
        path = f"/api/alerts/{quote(alert_id, safe='', errors='replace')}/ack"
        return await self._call(Alert, "POST", path, body=given(note=note))

    async def report(self, *, since: datetime | None = None, until: datetime | None = None) -> calls.Report:
        """How each source has done."""
        return await self._call(calls.Report, "GET", "/api/report", {"since": since, "until": until})

    async def add_token(
        self,
        name: str,
        role: str,
        *,
        match_id: str | None = None,
        court: str | None = None,
        expires_at: datetime | None = None,
    ) -> Token:
        """Make a named token. Only this answer has its secret, as `token`."""
        body = given(name=name, role=role, match=match_id, court=court, expires_at=expires_at)
        return await self._call(Token, "POST", "/api/tokens", body=body)

    async def tokens(self) -> list[Token]:
        return (await self._call(calls.Tokens, "GET", "/api/tokens")).tokens

    async def revoke_token(self, name: str) -> Token:
        """End a token, with its sessions and sockets. Its name cannot be used again."""
        return await self._call(Token, "DELETE", f"/api/tokens/{checked_id(name, 'the name of a token')}")

    async def qr_code(self, text: str) -> list[str]:
        """The code's rows of modules, as `0` and `1`, without the quiet zone."""
        return (await self._call(calls.QrCode, "POST", "/api/qr", body={"text": text})).rows

    async def time(self) -> datetime:
        """The server's time, by which a match's `clock` runs."""
        return (await self._call(calls.Time, "GET", "/api/time")).now

    async def drop_connections(self) -> None:
        """Have a server that runs with `--testing` cut every WebSocket, as a failing network would."""
        await self._request("POST", "/api/testing/drop")

    async def disturb(
        self,
        *,
        skip: int | None = None,
        repeat: int | None = None,
        delay: float | None = None,
        stall: float | None = None,
    ) -> None:
        """Have a server that runs with `--testing` misbehave on the streams of matches and courts.

        Each subscriber misses the next `skip` updates, gets the next `repeat` twice, gets everything `delay`
        seconds late, or hears nothing for `stall` seconds. 0 ends each.
        """
        body = given(skip=skip, repeat=repeat, delay=delay, stall=stall)
        await self._request("POST", "/api/testing/disturb", body=body)

    async def session(self) -> calls.Session:
        """Whether the server wants a token, and who it takes this client for."""
        return await self._call(calls.Session, "GET", "/api/session")

    async def metrics(self) -> str:
        """In Prometheus's text format."""
        return await self._text("/metrics")

    async def healthy(self) -> bool:
        """Whether the server answers."""
        return await self._passes("/healthz")

    async def ready(self) -> bool:
        """Whether the server answers and can reach its store."""
        return await self._passes("/readyz")

    async def _passes(self, path: str) -> bool:
        try:
            await self._call(calls.Health, "GET", path)
        except Unavailable:
            return False
        return True
