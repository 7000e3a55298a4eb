"""Who may write, and read what operators see.

With a token: whoever shows it or a named token, or a cookie that was given for one. Without: programs on
this machine, and the server's own pages opened there. In neither case a page of another site.
"""

import asyncio
import hashlib
import hmac
import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from starlette.requests import cookie_parser

from scorewire.errors import Forbidden, Unauthorized
from scorewire.journal.replica import Replica
from scorewire.match.fixtures import due
from scorewire.match.key_values import SIGNED_OUT, SignedOut, TokenState, token_key
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record
from scorewire.match.revocation import ENDED, is_revoked
from scorewire.model import Role, Token
from scorewire.web.origins import Headers, require_local, require_same_site
from scorewire.web.rights import ADMIN, LOCAL, Principal, Right

COOKIE = "scorewire_session"
SESSION_SECONDS = 24 * 3600
SESSIONS_IN_A_COOKIE = 8
"""Servers on one host share a cookie, since a browser keeps one for a host, whatever the port."""
MAKE_A_TOKEN = 'python -c "import secrets; print(secrets.token_urlsafe())"'

_ADMIN, _LOCAL = Principal(ADMIN, Role.ADMIN), Principal(LOCAL, Role.ADMIN)


def sha256(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def session_seconds(caller: Principal | None) -> int:
    """A session's length: a day, or all of a scorer's link's life, whose secret leaves the address bar."""
    if caller is None or caller.role is not Role.SCORER or caller.until is None:
        return SESSION_SECONDS
    return max(SESSION_SECONDS, int((caller.until - datetime.now(UTC)).total_seconds()) + 1)


def bearer_token(headers: Headers) -> bytes | None:
    scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
    return token.strip() if scheme.lower() == b"bearer" else None


class Access:
    def __init__(self, token: str | None, replica: Replica) -> None:
        self._token = token.encode() if token else None
        self._replica = replica
        self._by_sha256: dict[str, TokenState] = {}
        self._watched: dict[Callable[[], object], Principal] = {}
        self.restarted()
        replica.observers.append(self)

    @property
    def token_required(self) -> bool:
        return self._token is not None

    def tokens(self) -> list[Token]:
        """The named tokens that are in force."""
        return [state.token for state in self._by_sha256.values() if self._still_holds(_holder(state))]

    async def admit(self, headers: Headers, right: Right, path: Mapping[str, str]) -> Principal:
        """The caller, if it has the right on the match or the court that the path's parameters name."""
        try:
            return self._admit_as_known(headers, right, path)
        except (Unauthorized, Forbidden):
            # Another node may have made the token, or moved the court on, a moment ago.
            await self._replica.journal.sync_if_available()
            return self._admit_as_known(headers, right, path)

    async def confirm(self, caller: Principal, right: Right, path: Mapping[str, str]) -> None:
        """Check an admitted caller again: its token may have ended during the body, or on another node."""
        if not (caller.sha256 or caller.session):
            return
        # A feed is spared the trip to the store: the append of its items rests on its token.
        if right is not Right.FEED or caller.session:
            await self._replica.journal.sync_if_available()
        if not self._still_holds(caller):
            raise Unauthorized(ENDED if caller.sha256 else "This session has ended. Sign in again.")
        self.require_in_reach(caller, match=path.get("id", ""), court=path.get("court", ""))

    def identify(self, headers: Headers) -> Principal:
        require_same_site(headers)
        if self._token is None:
            require_local(headers)
            return _LOCAL
        if (offered := bearer_token(headers)) is not None:
            return self.holder_of(offered)
        if (caller := self.session_in(headers)) is None or not self._still_holds(caller):
            raise Unauthorized("This call needs the token: send 'Authorization: Bearer TOKEN', or sign in.")
        return caller

    def holder_of(self, secret: bytes) -> Principal:
        # Digests are of one length, so the time taken does not even tell the token's.
        digest = sha256(secret)
        if hmac.compare_digest(digest, sha256(self._token or b"")):
            return _ADMIN
        if (state := self._by_sha256.get(digest)) is None:
            raise Unauthorized(
                "That is not the server's token, or one of its named ones. Check SCOREWIRE_TOKEN."
            )
        if not self._still_holds(caller := _holder(state)):
            raise Unauthorized(ENDED)
        return caller

    def require_in_reach(self, caller: Principal, *, match: str = "", court: str = "") -> None:
        if not (match or court):
            return
        if caller.match is not None and match != caller.match:
            raise Forbidden(f"The token {caller.name} is only for the match {caller.match}. Ask for another.")
        if caller.court is not None and court != caller.court and match not in self._reach_of(caller):
            raise Forbidden(
                f"The token {caller.name} is only for the match that is on {caller.court} and its "
                "fixtures that are due. Ask for another."
            )

    def watch(self, caller: Principal, close: Callable[[], object]) -> Callable[[], None]:
        """Call `close` when the caller's token or session ends. Returns the way to stop watching."""
        timer = None
        if caller.until is not None:
            seconds = (caller.until - datetime.now(UTC)).total_seconds()
            timer = asyncio.get_running_loop().call_later(seconds, close)
        self._watched[close] = caller
        if not self._still_holds(caller):
            asyncio.get_running_loop().call_soon(self._close_the_ended)

        def unwatch() -> None:
            self._watched.pop(close, None)
            if timer is not None:
                timer.cancel()

        return unwatch

    def cookie_with(self, caller: Principal | None, headers: Headers) -> str:
        """The request's cookie with a new session for this caller, or with none, in place of ours."""
        sessions = [session for session in _sessions(headers) if self._owner_of(session) is None]
        if caller is not None:
            lapses = datetime.now(UTC) + timedelta(seconds=session_seconds(caller))
            sessions.append(self._signed(caller, f"{int(lapses.timestamp())}.{secrets.token_hex(8)}"))
        return "|".join(sessions[-SESSIONS_IN_A_COOKIE:])

    def session_in(self, headers: Headers) -> Principal | None:
        """The owner of the cookie's session, even if that has ended."""
        return next(filter(None, map(self._owner_of, _sessions(headers))), None)

    def applied(self, record: Record, ledger: Ledger | None) -> None:
        if ledger is not None:
            return
        if isinstance(record.input, TokenState):
            self._by_sha256[record.input.sha256] = record.input
        if isinstance(record.input, TokenState | SignedOut):
            self._close_the_ended()

    def restarted(self) -> None:
        self._by_sha256 = {state.sha256: state for state in self._replica.values(TokenState)}
        self._close_the_ended()

    def store_changed(self) -> None:
        pass

    def _admit_as_known(self, headers: Headers, right: Right, path: Mapping[str, str]) -> Principal:
        caller = self.identify(headers)
        caller.require(right)
        self.require_in_reach(caller, match=path.get("id", ""), court=path.get("court", ""))
        return caller

    def _reach_of(self, caller: Principal) -> set[str]:
        """The matches open to a court's token. A scorer may pass over a fixture, but a device need not."""
        court = caller.court or ""
        waiting = due(self._replica.roster.on_court(court), datetime.now(UTC))
        waiting = waiting if caller.role is Role.SCORER else waiting[:1]
        return {self._replica.match_on(court), *(fixture.id for fixture in waiting)} - {""}

    def _close_the_ended(self) -> None:
        for close, caller in list(self._watched.items()):
            if close in self._watched and not self._still_holds(caller):
                del self._watched[close]
                close()

    def _still_holds(self, caller: Principal) -> bool:
        if caller.sha256 and (
            caller.sha256 not in self._by_sha256 or is_revoked(caller.name, self._replica.value)
        ):
            return False
        signed_out = self._replica.value(SIGNED_OUT)
        if isinstance(signed_out, SignedOut) and caller.session in signed_out.sessions:
            return False
        return caller.until is None or caller.until > datetime.now(UTC)

    def _signed(self, caller: Principal, session: str) -> str:
        """A session's cookie text. Any node with the server's token accepts it, and a new token ends it."""
        claim = f"{session}.{caller.name}"
        signature = hmac.digest(self._token or b"", f"session {claim} {caller.sha256}".encode(), "sha256")
        return f"{claim}.{signature.hex()}"

    def _owner_of(self, signed: str) -> Principal | None:
        lapses, session, name, *_ = [*signed.split("."), "", ""]
        state = self._replica.value(token_key(name.lower()))
        caller = _holder(state) if isinstance(state, TokenState) else _ADMIN
        if not hmac.compare_digest(signed.encode(), self._signed(caller, f"{lapses}.{session}").encode()):
            return None
        until = datetime.fromtimestamp(int(lapses), UTC)
        return replace(caller, session=session, until=min(until, caller.until or until))


def _holder(state: TokenState) -> Principal:
    token = state.token
    return Principal(token.name, token.role, token.match, token.court, None, token.expires_at, state.sha256)


def _sessions(headers: Headers) -> list[str]:
    cookie = cookie_parser(headers.get(b"cookie", b"").decode("latin-1")).get(COOKIE, "")
    return [session for session in cookie.split("|") if session][-SESSIONS_IN_A_COOKIE:]
