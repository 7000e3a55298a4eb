"""Where a request comes from: this machine or another, the server's own pages or another site's."""

import ipaddress
from collections.abc import Mapping

from starlette.types import Scope

from scorewire.errors import Forbidden

Headers = Mapping[bytes, bytes]

_PROXY_HEADERS = frozenset(
    b"forwarded via x-forwarded-for x-forwarded-host x-forwarded-proto x-real-ip cf-connecting-ip".split()
)


def headers_of(scope: Scope) -> Headers:
    """A request's headers. HTTP/1.0 counts as a `Via`, as the only sign of nginx's bare `proxy_pass`."""
    headers = dict(scope["headers"])
    if scope["http_version"] == "1.0":
        headers.setdefault(b"via", b"1.0")
    return headers


def is_loopback(host: str) -> bool:
    if host in ("127.0.0.1", "localhost"):
        return True
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def require_same_site(headers: Headers) -> None:
    """Refuse another site's page. A browser says where a request comes from, and a page cannot lie."""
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
    """Refuse a caller that only looks local: through a proxy, or by a name rebound to this machine."""
    host = headers.get(b"host", b"").decode("latin-1").lower()
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if not is_loopback(name) or _came_through_a_proxy(headers):
        raise Forbidden(
            "Without a token, this call is only for localhost, and not through a proxy or by HTTP/1.0. "
            "Start the server with SCOREWIRE_TOKEN set."
        )


def _came_through_a_proxy(headers: Headers) -> bool:
    if not _PROXY_HEADERS.isdisjoint(headers):
        return True
    # nginx's recipes for WebSockets add no header of those, but set `Connection` on every request. Clients
    # send `upgrade` only with an `Upgrade`, and do not put these values, in lower case, ahead of `Host`.
    connection = headers.get(b"connection", b"")
    if connection.lower() == b"upgrade" and b"upgrade" not in headers:
        return True
    names = list(headers)
    return connection in (b"upgrade", b"close") and names.index(b"connection") < names.index(b"host")
