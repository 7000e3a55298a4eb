"""Where a server is, and how to reach it."""

import os
import re
import ssl
from ipaddress import ip_address, ip_network
from urllib.parse import urlencode

import httpx
import truststore
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidProxy, InvalidStatus, WebSocketException

from scorewire.calls import MATCH_ID_PATTERN
from scorewire.client.answers import read_refusal
from scorewire.errors import BadRequest, ScorewireError, Unavailable

_PRIVATE = "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 169.254.0.0/16 100.64.0.0/10 fc00::/7 fe80::/10"
_LOCAL_DOMAINS = (".local", ".lan", ".internal", ".home.arpa")
_BAD_PROXY = (
    "A proxy variable cannot be used. HTTP_PROXY, HTTPS_PROXY and ALL_PROXY look like "
    "http://user:password@host:3128, with the password percent-encoded, and NO_PROXY lists hosts."
)
"""The libraries' own messages quote the variable, password and all."""


class Address:
    def __init__(self, url: str, token: str | None, timeout: float) -> None:
        parsed = _checked_url(url)
        self.url = str(parsed).rstrip("/")
        self.ws_url = "ws" + self.url.removeprefix("http")
        self.timeout = timeout
        self._tls = _trust() if parsed.scheme == "https" else None
        self._may_use_proxy = not is_this_machine(parsed.host)
        self._headers = _authorization(token)

    def http_client(self, keep_alive: bool) -> httpx.AsyncClient:
        try:
            return httpx.AsyncClient(
                headers=self._headers,
                timeout=self.timeout,
                trust_env=self._may_use_proxy,
                # Loading the certificates takes tens of milliseconds, and plain HTTP has no use for them.
                verify=self._tls or False,
                limits=httpx.Limits(max_connections=100, max_keepalive_connections=20 if keep_alive else 0),
            )
        except (ImportError, ValueError, OSError, httpx.InvalidURL):
            raise BadRequest(_BAD_PROXY) from None

    async def open_socket(self, path: str, query: dict[str, str] | None = None) -> ClientConnection:
        try:
            return await connect(
                self.ws_url + path + (f"?{urlencode(query)}" if query else ""),
                additional_headers=self._headers,
                ssl=self._tls,
                proxy=self._may_use_proxy or None,
                compression=None,
                max_size=None,
                open_timeout=self.timeout,
                # Pings find a connection that died without a word.
                ping_interval=self.timeout,
                ping_timeout=self.timeout,
                close_timeout=1,
            )
        except InvalidStatus as error:
            raise read_refusal(self.url, error.response.status_code, bytes(error.response.body)) from None
        except InvalidProxy:
            raise BadRequest(_BAD_PROXY) from None
        except (OSError, WebSocketException) as error:
            raise self.unreachable(error) from error

    def unreachable(self, error: BaseException) -> ScorewireError:
        """Why a connection failed. It is `Unavailable` if trying again may help."""
        if isinstance(error, TimeoutError | httpx.TimeoutException):
            return Unavailable(f"{self.url} did not answer within {self.timeout:g} s.")
        while not isinstance(error, ssl.SSLError) and (cause := error.__cause__ or error.__context__):
            error = cause.exceptions[0] if isinstance(cause, ExceptionGroup) else cause
        if isinstance(error, ssl.SSLError) and error.errno == ssl.SSL_ERROR_SSL:
            return ScorewireError(f"TLS with {self.url} failed ({error}). Check the URL and the certificate.")
        number = error.errno if isinstance(error, ConnectionError) else None
        reason = os.strerror(number) if number else str(error) or "the connection was lost"
        return Unavailable(f"Cannot reach {self.url} ({reason}). Check the URL, and that the server runs.")


def checked_id(text: str, what: str = "a match id") -> str:
    """Checked here because it goes into a path, where `a/b` or `..` would name some other call."""
    if not re.fullmatch(MATCH_ID_PATTERN, text):
        raise BadRequest(f"{text!r} is not {what}, which is 1 to 64 of A-Z a-z 0-9 _ -.")
    return text


def header_value(text: str, what: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise BadRequest(f"{what} holds only printable ASCII characters. Check how it was copied.")
    return text.strip()


def _checked_url(url: str) -> httpx.URL:
    advice = "The server's URL must look like http://127.0.0.1:8000 or https://example.org/scores"
    try:
        parsed = httpx.URL(url.strip() if "://" in url else _with_scheme(url.strip()))
    except (httpx.InvalidURL, UnicodeError):
        raise BadRequest(f"{advice}.") from None
    if parsed.userinfo or parsed.query or parsed.fragment:
        raise BadRequest(f"{advice}, with no password or query. Give the token separately.")
    if parsed.scheme not in ("http", "https") or not parsed.host or not 0 < (parsed.port or 80) < 65536:
        raise BadRequest(f"{advice}, not {url!r}.")
    return parsed


def _with_scheme(address: str) -> str:
    """A token must not cross the internet in the clear because someone left the scheme out."""
    host = httpx.URL(f"http://{address}").host
    return f"{'http' if is_this_machine(host) or _is_on_a_local_network(host) else 'https'}://{address}"


def _is_on_a_local_network(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return "." not in host or host.rstrip(".").endswith(_LOCAL_DOMAINS)
    return any(address in ip_network(network) for network in _PRIVATE.split())


def _trust() -> ssl.SSLContext:
    """The system's authorities and those in SSL_CERT_FILE, for calls and sockets alike."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if authorities := os.environ.get("SSL_CERT_FILE"):
        try:
            context.load_verify_locations(authorities)
        except OSError as error:
            raise BadRequest(f"SSL_CERT_FILE names {authorities}, which cannot be used: {error}") from error
    return context


def _authorization(token: str | None) -> dict[str, str]:
    if not token or not (token := token.strip()):
        return {}
    return {"Authorization": f"Bearer {header_value(token, 'A token')}"}


def is_this_machine(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
