"""Where a request comes from: this machine or another, the server's own pages or another site's."""

import ipaddress
from collections.abc import Mapping

from scorewire.errors import Forbidden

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


def require_local(headers: Headers) -> None:
    """A proxy makes any caller look local, and so does a name that was rebound to this machine."""
    host = headers.get(b"host", b"").decode("latin-1").lower()
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if not is_loopback(name) or not _PROXY_HEADERS.isdisjoint(headers):
        raise Forbidden(
            "Without a token, this call is only for localhost, and not through a proxy. "
            "Start the server with SCOREWIRE_TOKEN set."
        )
