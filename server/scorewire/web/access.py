"""Who may write, and read what operators see.

With a token: whoever shows it, or a cookie signed with it. Without: programs on this machine, and the
server's own pages opened there. In neither case a page of another site.
"""

import hashlib
import hmac
import ipaddress
import time
from collections.abc import Mapping

from starlette.requests import cookie_parser

from scorewire.errors import Forbidden, Unauthorized

COOKIE = "scorewire_session"
SESSION_SECONDS = 24 * 3600
MAKE_A_TOKEN = 'python -c "import secrets; print(secrets.token_urlsafe())"'

Headers = Mapping[bytes, bytes]

_PROXY_HEADERS = frozenset(
    b"forwarded via x-forwarded-for x-forwarded-host x-forwarded-proto x-real-ip cf-connecting-ip".split()
)


def is_loopback(host: str) -> bool:
    if host in ("127.0.0.1", "localhost"):
        return True
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def require_same_site(headers: Headers) -> None:
    """A browser says where a request comes from, and a page cannot make it lie."""
    origin, site = headers.get(b"origin"), headers.get(b"sec-fetch-site")
    if site is not None:
        is_ours = site in (b"same-origin", b"none")
    else:
        # Browsers leave Sec-Fetch-Site off WebSockets, and off plain HTTP to other machines.
        ours = headers.get(b"host"), headers.get(b"x-forwarded-host")
        is_ours = origin is None or origin.partition(b"://")[2] in ours
    if not is_ours:
        raise Forbidden(
            "Another site's page may only read scores. If this page is the server's own, "
            "have the proxy pass on the Host header."
        )


class Access:
    def __init__(self, token: str | None) -> None:
        self._token = token.encode() if token else None

    @property
    def token_required(self) -> bool:
        return self._token is not None

    def require_operator(self, headers: Headers) -> None:
        require_same_site(headers)
        if self._token is None:
            _require_local(headers)
        elif (offered := bearer_token(headers)) is not None:
            self.require_token(offered)
        elif not self._has_session(headers):
            raise Unauthorized("This call needs the token: send 'Authorization: Bearer TOKEN', or sign in.")

    def require_token(self, offered: bytes) -> None:
        # Digests are of one length, so the time taken does not even tell the token's.
        if not hmac.compare_digest(_digest(offered), _digest(self._token or b"")):
            raise Unauthorized("That is not the server's token. Check SCOREWIRE_TOKEN.")

    def new_session(self) -> str:
        """Signed, not stored: any node with the token accepts it, and a new token ends it."""
        return self._signed(str(int(time.time()) + SESSION_SECONDS))

    def _signed(self, expiry: str) -> str:
        return f"{expiry}.{hmac.digest(self._token or b'', f'session {expiry}'.encode(), 'sha256').hex()}"

    def _has_session(self, headers: Headers) -> bool:
        cookie = cookie_parser(headers.get(b"cookie", b"").decode("latin-1")).get(COOKIE, "")
        expiry = cookie.partition(".")[0]
        return (
            hmac.compare_digest(cookie.encode(), self._signed(expiry).encode()) and int(expiry) > time.time()
        )


def bearer_token(headers: Headers) -> bytes | None:
    scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
    return token.strip() if scheme.lower() == b"bearer" else None


def _digest(token: bytes) -> bytes:
    return hashlib.sha256(token).digest()


def _require_local(headers: Headers) -> None:
    """A proxy makes any caller look local, and so does a name that was rebound to this machine."""
    host = headers.get(b"host", b"").decode("latin-1").lower()
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if not is_loopback(name) or not _PROXY_HEADERS.isdisjoint(headers):
        raise Forbidden(
            "Without a token, this call is only for localhost, and not through a proxy. "
            "Start the server with SCOREWIRE_TOKEN set."
        )
