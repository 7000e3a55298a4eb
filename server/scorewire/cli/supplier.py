"""The items of a supplier's TCP stream, through any number of drops."""

import re
import socket
import threading
import time
from collections.abc import Iterator
from typing import Self
from urllib.parse import urlsplit

from scorewire.cli.terminal import note
from scorewire.client.backoff import Backoff
from scorewire.errors import BadRequest
from scorewire.feed.item import HEX_WORD, as_kept
from scorewire.feed.text import read_text, split_items

CONNECT_SECONDS = 10
QUIET_SECONDS = 60
"""A silence is mentioned after so long. It is no reason to reconnect: half-time is far longer."""
LINE_BYTES = 64 << 10
_BACKOFF = Backoff(first=0.1, growth=2, longest=5)
_READ_BYTES = 4096
_KEEPALIVE = {"TCP_KEEPIDLE": 15, "TCP_KEEPALIVE": 15, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}
"""Probes tell a dead line from a quiet one within 30 s. macOS calls the first option by the second name."""
_ENDED = re.compile(rb"(?:.*[\r\n])?(?:[\s,;]*0[xX].*[\s,;])?", re.DOTALL)
"""The whole lines, and the whole words of an unended line that plainly holds items."""


class SupplierStream:
    """Iterating gives the items in lots as they come, for as long as its `with` lasts."""

    def __init__(self, url: str) -> None:
        self._address = _host_and_port(url)
        self._url = url
        self._last_word = ""
        self._said = ""
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed.set()

    def __iter__(self) -> Iterator[list[str]]:
        pauses = iter(_BACKOFF)
        while not self._closed.is_set():
            try:
                connection = socket.create_connection(self._address, CONNECT_SECONDS)
            except OSError as error:
                self._say(f"Cannot reach {self._url} ({error.strerror or error}). Waiting for the supplier.")
            else:
                self._say(f"Connected to {self._url}. Waiting for items.")
                since = time.monotonic()
                with connection:
                    yield from self._read(connection)
                # A supplier that sends its whole game and hangs up must not be asked many times a second.
                if time.monotonic() - since > _BACKOFF.longest:
                    pauses = iter(_BACKOFF)
            self._closed.wait(next(pauses))

    def _read(self, connection: socket.socket) -> Iterator[list[str]]:
        """The items of one connection, until it ends."""
        unended, is_first, why = b"", True, "it closed the connection"
        try:
            for chunk in self._chunks(connection):
                unended += chunk
                end = found.end() if (found := _ENDED.match(unended)) else 0
                items, unended = list(map(as_kept, split_items(read_text(unended[:end])))), unended[end:]
                if items and is_first:
                    is_first = False
                    if _may_be_a_words_end(items[0], self._last_word):
                        self._leave_out(items.pop(0))
                if items:
                    self._last_word = next(filter(HEX_WORD.fullmatch, reversed(items)), self._last_word)
                    yield items
                if len(unended) > LINE_BYTES:
                    why = f"it sent a line of over {LINE_BYTES:,} bytes"
                    break
        except OSError as error:
            why = error.strerror or str(error)
        self._say(f"Lost {self._url} ({why}). Connecting again.")
        if cut_short := read_text(unended).strip():
            self._leave_out(cut_short)
            self._last_word = self._last_word or cut_short

    def _chunks(self, connection: socket.socket) -> Iterator[bytes]:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        for option, value in _KEEPALIVE.items():
            if hasattr(socket, option):
                connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)
        connection.settimeout(QUIET_SECONDS)
        is_quiet = False
        while not self._closed.is_set():
            try:
                chunk = connection.recv(_READ_BYTES)
            except TimeoutError as error:
                if error.errno:
                    raise  # The probes went unanswered. Our own timeout has no number.
                self._say(f"{self._url} has sent nothing for {QUIET_SECONDS} s. Still connected.")
                is_quiet = True
                continue
            if not chunk:
                return
            if is_quiet:
                self._say(f"{self._url} is sending again.")
                is_quiet = False
            yield chunk

    def _leave_out(self, text: str) -> None:
        self._say(f"Left out {text[:40]!r}, which the drop may have cut short.")

    def _say(self, state: str) -> None:
        """Tell the person of a state, once for as long as it lasts."""
        if state != self._said and not self._closed.is_set():
            note(state)
        self._said = state


def _may_be_a_words_end(word: str, last_word: str) -> bool:
    """Whether a connection's first word may be the end of one, as from a device that streams on regardless.

    The end of a word is hexadecimal too. But it has lost the 0x, or else is shorter than the word before
    it: the clock is in the highest bits, so a game's words only grow.
    """
    if not re.fullmatch("[xX]?[0-9a-fA-F]+", word):
        return False
    return last_word[:2].lower() == "0x" or len(word) < len(last_word)


def _host_and_port(url: str) -> tuple[str, int]:
    try:
        parts = urlsplit(url)
        has_more = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
        if parts.scheme == "tcp" and parts.hostname and parts.port and not has_more:
            return parts.hostname.encode("idna").decode(), parts.port
    except ValueError:
        pass
    raise BadRequest("A supplier's address is tcp://HOST:PORT, such as tcp://supplier.example:9000.")
